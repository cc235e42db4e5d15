// CSV (RFC 4180): one row for each case and mode.
#include <fmt/format.h>

#include "reports/report.h"

namespace ulpgate {
namespace {

std::string cell(std::string_view text) {
  std::string quoted = "\"";
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) quoted += '\'';
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// In parentheses, so that a spreadsheet takes a negative hex float for text.
std::string values_cell(const std::vector<std::string>& values) {
  return values.empty() ? "" : cell(fmt::format("({})", fmt::join(values, ", ")));
}

std::string row(const Report& report, const CaseRecord& record) {
  const Environment& environment = report.run.environment;
  const Difference* difference = report.diff ? find_difference(*report.diff, record) : nullptr;
  const Witness worst = record.worst.value_or(Witness{});
  return fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{},0x{:016x},{:.3f},{},{},{},{},{},{},{},{}\r\n",
      cell(record.id), cell(record.mode), name_of(record.verdict),
      difference ? name_of(difference->change) : "", record.checked, record.failed,
      record.incorrectly_rounded, record.max_steps, record.max_ulp, cell(record.bound),
      cell(record.source), cell(record.reason), record.digest, record.seconds,
      values_cell(worst.inputs), values_cell(worst.got), values_cell(worst.want),
      record.worst ? cell(replay_command(environment, record, worst)) : "",
      cell(environment.device), cell(environment.toolchain), cell(environment.depth), record.width);
}

}  // namespace

std::string to_csv(const Report& report) {
  std::string text =
      "id,mode,verdict,change,checked,failed,incorrectly_rounded,max_steps,max_ulp,bound,source,"
      "reason,digest,seconds,worst_inputs,worst_got,worst_want,replay,device,toolchain,depth,"
      "width\r\n";
  for (const CaseRecord& record : report.run.cases) text += row(report, record);
  return text;
}

}  // namespace ulpgate
