#include "reports/triage.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "reference/bound.h"
#include "reports/summary.h"

namespace ulpgate {
namespace {

std::string text_key(std::string_view key, const std::string& value) {
  if (value.empty()) return {};
  std::ostringstream line;
  line << key << " = "
       << toml::toml_formatter(toml::value(value), toml::format_flags::allow_unicode_strings)
       << '\n';
  return line.str();
}

std::string comment(const std::string& text) {
  std::istringstream lines(text);
  std::string commented;
  for (std::string line; std::getline(lines, line);) commented += "# " + line + "\n";
  return commented;
}

// TOML's integers stop at 2^63, and a limit is held as a double.
std::string steps_text(std::uint64_t steps) {
  if (steps <= std::uint64_t{1} << 53) return fmt::format("{}", steps);
  return fmt::format("{:.17e}", std::nextafter(static_cast<double>(steps), kInfinity));
}

// The span of the first argument's failures, so that the entry excuses none elsewhere. No region
// holds a NaN, and the key of a block of threads changes with the seed.
std::string where_key(const CaseRecord& record) {
  std::optional<Interval> span;
  for (const ErrorBin& bin : record.profile) {
    if (bin.failed == 0) continue;
    const bool outermost = bin.low == bin.high || std::max(-bin.low, bin.high) > 0x1p512;
    if (outermost || (record.worst && record.worst->lanes)) return {};
    span = Interval{span ? span->low : bin.low, bin.high};
  }
  return span ? fmt::format("where = {{ low = {:.17e}, high = {:.17e} }}\n", span->low, span->high)
              : "";
}

std::string entry(const Environment& environment, const CaseRecord& record) {
  const std::string& toolchain = environment.toolchain;
  std::string text = comment(describe_outcome(record) + "\n" + describe_worst(environment, record));
  text += "[[expect]]\n" + text_key("selector", record.id) +
          text_key("reason", "TODO: say why this failure is accepted") +
          text_key("mode", record.mode) + text_key("device", environment.device) +
          (environment.device == "opencl"
               ? text_key("toolchain", toolchain) + fmt::format("width = {}\n", record.width)
               : text_key("toolkit", toolchain.substr(toolchain.rfind(' ') + 1))) +
          text_key("driver", environment.driver) +
          // No depth need show what a search found, so the entry waits for the deepest.
          text_key("depth", environment.depth == kSearch ? "exhaustive" : environment.depth);
  // Inputs with several results can be wrong in both ways at once.
  const bool several = record.result_formats.size() > 1 && record.max_steps > 0;
  if (record.failed > record.wrong_special || several) {
    text += fmt::format("max_steps = {}\n", steps_text(record.max_steps));
  }
  if (record.wrong_special > 0) text += "wrong_special = true\n";
  return text + where_key(record) + fmt::format("max_failed = {}\n", record.failed);
}

}  // namespace

std::string draft_expectations(const RunRecord& run) {
  std::string text =
      comment(fmt::format("Drafted from a run on {}; {}.\nReview each entry, and give its reason.",
                          describe_device(run.environment), describe_settings(run.environment)));
  for (const CaseRecord& record : run.cases) {
    if (record.verdict == Verdict::fail) {
      text += "\n" + entry(run.environment, record);
    } else if (status_of(record.verdict) != Status::conforms) {
      text += "\n" + comment(fmt::format("No entry for {}, whose verdict is {}: {}", label(record),
                                         name_of(record.verdict), describe_outcome(record)));
    }
  }
  return text;
}

}  // namespace ulpgate
