// The `ulpgate_gtest` program: the catalog as GoogleTest tests, such as math/f32.exp.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "harness/cache/files.h"
#include "harness/cli/request.h"
#include "reports/terminal.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

struct Session {
  Request request;
  std::unique_ptr<Device> device;
  std::map<const testing::TestInfo*, const Case*> cases;
  RunRecord suite;  // The test suite that is running.
  RunRecord whole;
  Status obstacle = Status::conforms;
};
Session session;

// Runs the suite's selected cases together, so that they share one compilation.
void run_suite() {
  const testing::TestSuite& suite = *testing::UnitTest::GetInstance()->current_test_suite();
  std::vector<const Case*> cases;
  for (int i = 0; i < suite.total_test_count(); ++i) {
    const testing::TestInfo* test = suite.GetTestInfo(i);
    if (test->should_run()) cases.push_back(session.cases.at(test));
  }
  prepare(session.request, cases);
  if (!session.device) session.device = open_device(session.request.device);
  session.suite = execute(*session.device, cases, session.request);
  session.whole.environment = session.suite.environment;
  for (const CaseRecord& record : session.suite.cases) session.whole.cases.push_back(record);
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(const Case& tested) : tested_(tested) {}

  static void SetUpTestSuite() {
    try {
      run_suite();
    } catch (const std::exception& error) {
      const bool usage = dynamic_cast<const UsageError*>(&error) != nullptr;
      session.obstacle = usage ? Status::bad_usage : Status::could_not_run;
      FAIL() << error.what();
    }
  }

  void TestBody() override {
    std::string reasons;
    bool ran = false;
    for (const CaseRecord& record : session.suite.cases) {
      if (record.id != tested_.id) continue;
      check(record);
      ran = ran || record.verdict != Verdict::skip;
      reasons += record.reason;
    }
    if (!ran) GTEST_SKIP() << reasons;
  }

 private:
  static void check(const CaseRecord& record) {
    const std::string verdict(name_of(record.verdict));
    const std::string variant =
        record.mode + (record.width == 1 ? "" : ".width" + std::to_string(record.width));
    RecordProperty(variant + ".verdict", verdict);
    RecordProperty(variant + ".max_ulp", ulp_text(record.max_ulp));
    if (status_of(record.verdict) == Status::conforms) return;
    ADD_FAILURE() << verdict << " " << label(record) << ": " << describe_outcome(record) << "\n"
                  << describe_worst(session.suite.environment, record);
  }

  const Case& tested_;
};

Status run_tests(const std::vector<std::string>& selectors) {
  for (const Case* tested : select(language_of(session.request.device), selectors)) {
    const std::size_t slash = tested->id.rfind('/');
    const testing::TestInfo* test = testing::RegisterTest(
        tested->id.substr(0, slash).c_str(), tested->id.substr(slash + 1).c_str(), nullptr, nullptr,
        __FILE__, __LINE__, [tested] { return new CaseTest(*tested); });
    session.cases[test] = tested;
  }
  const Status tests = RUN_ALL_TESTS() == 0 ? Status::conforms : Status::fails;
  if (session.obstacle != Status::conforms) return session.obstacle;
  if (!session.whole.cases.empty()) {
    const Status status = std::max(tests, status_of(session.whole.cases));
    std::fputs(last_line({}, status, count_verdicts(session.whole.cases), session.whole.environment)
                   .c_str(),
               stdout);
    return status;
  }
  if (GTEST_FLAG_GET(list_tests) || !environment_variable("GTEST_TOTAL_SHARDS").empty())
    return tests;
  throw UsageError("no test matches the filter; the names are like math/f32.exp");
}

}  // namespace
}  // namespace ulpgate

int main(int argc, char** argv) {
  using namespace ulpgate;
  testing::InitGoogleTest(&argc, argv);
  std::vector<std::string> selectors;
  Command command{"ulpgate_gtest", "Every case as a GoogleTest test"};
  command.add(selector_operand(selectors));
  add_input_options(command, session.request);
  add_kernel_options(command, session.request);
  command.run = [&] { return run_tests(selectors); };
  return run_program(command, argc, argv);
}
