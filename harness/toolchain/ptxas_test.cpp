// NVIDIA's assembler must accept every kernel, for old and new GPUs.
#include <gtest/gtest.h>

#include "harness/run/kernel_source.h"
#include "harness/testing/scratch.h"
#include "harness/toolchain/toolchain.h"
#include "reference/embedded.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

// ./dev sets ULPGATE_PTXAS to the assembler that came with the NVRTC in use.
bool assembles(const std::string& ptx, int architecture) {
  const ScratchFolder scratch;
  const ScopedVariable file("PTX", scratch.write("kernels.ptx", ptx));
  const std::string command =
      R"("${ULPGATE_PTXAS:-ptxas}" "$PTX" -o "$PTX.cubin" -Werror -arch=sm_)";
  return std::system((command + std::to_string(architecture)).c_str()) == 0;
}

class Ptxas : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, Ptxas, ::testing::Values(75, 90, 120),
                         [](const auto& test) { return "sm_" + std::to_string(test.param); });

TEST_P(Ptxas, AcceptsEveryKernel) {
  const int architecture = GetParam();
  const Toolchain toolchain(locate_nvrtc(""), {{architecture}});
  std::vector<const Case*> cases;
  for (const Case& subject : catalog()) {
    if (!subject.guards_against.empty()) continue;  // It has another case's callable.
    if (subject.cuda && subject.cuda->least_architecture <= architecture &&
        subject.cuda->least_toolkit <= toolchain.version()) {
      cases.push_back(&subject);
    }
  }
  ASSERT_GE(cases.size(), 120);
  const std::string ptx = toolchain.compile(kernel_source(cases, Mode::standard)).ptx;
  for (const Case* subject : cases) {
    EXPECT_TRUE(ptx.find(".entry " + kernel_name(*subject) + "(") != std::string::npos)
        << subject->id;
  }
  EXPECT_TRUE(assembles(ptx, architecture));

  const Source ramps{.main = {"ramps.cu", std::string(harness_files().at("ramps.cu"))}};
  const std::string ramps_ptx = toolchain.compile(ramps).ptx;
  EXPECT_TRUE(assembles(ramps_ptx, architecture));
  EXPECT_FALSE(assembles(ramps_ptx + "planted fault", architecture));
}

}  // namespace
}  // namespace ulpgate
