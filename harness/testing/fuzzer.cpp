// The libFuzzer program. ULPGATE_FUZZ names the parser; harness/cli/testing/fuzz_test.py runs each.
#include <fmt/core.h>

#include <cctype>
#include <fstream>
#include <map>

#include "harness/cache/files.h"
#include "harness/calibrate/compression.h"
#include "harness/calibrate/storage.h"
#include "harness/cli/input_file.h"
#include "harness/device/cpu/testing/snippet.h"
#include "harness/toolchain/foreign_ptx.h"
#include "reference/number_text.h"
#include "reports/expectation.h"
#include "reports/json.h"
#include "reports/merge.h"
#include "reports/triage.h"

namespace ulpgate {
namespace {

void require(bool condition, std::string_view rule) {
  if (condition) return;
  fmt::print(stderr, "broken rule: {}\n", rule);
  std::abort();
}

// Whether `parse` takes its text. It may refuse only by a UsageError that starts "file:LINE".
bool accepts(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const UsageError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("file:") && message.size() > 5 && std::isdigit(message[5]) != 0,
            message);
    return false;
  }
}

ptx::testing::Snippet on_two_warps() {
  static const auto profile = sfu::load_profile("nominal");
  const auto spread = [](std::uint64_t i) { return i * 0x9e3779b97f4a7c15; };
  return {.a = ptx::testing::tabulate(40, spread),
          .b = ptx::testing::tabulate(40, [](std::uint64_t i) { return i - 4; }),
          .dispatch = {.block = {0, 1, 1}, .sfu = profile.get(), .patience_seconds = 0.05}};
}

// The text is instructions, which are also executed.
void fuzz_instructions(const std::string& text) {
  ptx::testing::Snippet snippet = on_two_warps();
  snippet.body = text;
  snippet.error();
}

// The text is a module, with a function f or a kernel k.
void fuzz_ptx(const std::string& text) {
  constexpr std::string_view kCaller = ".version 8.0\n.target sm_90\n.address_size 64\n";
  const ForeignFunction foreign{{"file", text}, "f"};
  if (accepts([&] { read_prototype(foreign); })) accepts([&] { link_ptx(foreign, kCaller); });
  try {
    on_two_warps().run(text);
  } catch (const RunError&) {
  }
}

void fuzz_inputs(const std::string& text) {
  for (const Formats& formats : {Formats{&kF32}, Formats{&kI32, &kF64}}) {
    accepts([&] { parse_inputs(text, "file", formats); });
  }
}

void fuzz_numbers(const std::string& text) {
  for (const Format* format : {&kF16, &kF32, &kF64, &kI32, &kU64, &kBool}) {
    Bits bits = 0;
    try {
      bits = parse_value(*format, text);
    } catch (const UsageError&) {
      continue;
    }
    for (const auto write : {decimal_text, bits_text, exact_text}) {
      const Bits again = parse_value(*format, write(*format, bits));
      const bool loses_payload =
          write == decimal_text && format->is_floating() && format->is_nan(bits);
      require(loses_payload || again == bits, "a number reads back as it was written");
    }
  }
}

void fuzz_profile(const std::string& text) {
  sfu::Profile profile;
  if (!accepts([&] { profile = sfu::parse_profile(text, "file"); })) return;
  require(sfu::parse_profile(sfu::to_text(profile), "again").rows == profile.rows,
          "a profile reads back as it was written");
}

// The text is what is inside the Zstandard frame, whose checksum would stop every mutation. The
// files go to the working directory.
void fuzz_recording(const std::string& text) {
  const auto frame = calibrate::compress(std::vector<std::uint8_t>(text.begin(), text.end()));
  for (const char* name : {"recording.zst.1", "verification.zst"}) {
    std::ofstream(name, std::ios::binary) << std::string(frame.begin(), frame.end());
  }
  const calibrate::Folder folder(".");
  try {
    for (const calibrate::Track& track : folder.load_recording().tracks) unpack(track);
  } catch (const UsageError&) {
  }
  try {
    folder.load_verification();
  } catch (const UsageError&) {
  }
}

void fuzz_record(const std::string& text) {
  RunRecord record;
  if (!accepts([&] { record = parse_record(text, "file"); })) return;
  const Diff diff = compare(record, record);
  const Report report{record, &diff};
  const std::string json = to_json(Report{record});
  const RunRecord again = parse_record(json, "again");
  require(to_json(Report{again}) == json, "a record reads back as it was written");
  for (const auto write : {to_junit, to_markdown, to_csv}) write(report);
  to_page_json(std::vector<NamedReport>{{"file", report}});
  try {
    draft_expectations(record);
    merge_shards(std::vector<NamedRecord>{{"file", record}});
  } catch (const UsageError&) {
  }
}

void fuzz_expectations(const std::string& text) {
  accepts([&] { parse_expectations(text, "file"); });
}

const std::map<std::string, void (*)(const std::string&)> kTargets{
    {"instructions", fuzz_instructions},
    {"ptx", fuzz_ptx},
    {"inputs", fuzz_inputs},
    {"numbers", fuzz_numbers},
    {"profile", fuzz_profile},
    {"recording", fuzz_recording},
    {"record", fuzz_record},
    {"expectations", fuzz_expectations}};

}  // namespace
}  // namespace ulpgate

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto target = ulpgate::kTargets.at(ulpgate::environment_variable("ULPGATE_FUZZ"));
  target(std::string(data, size));
  return 0;
}
