// Markdown for a CI job's summary: the verdict, then the problems, then every case, folded away.
#include <fmt/core.h>

#include <algorithm>

#include "reports/report.h"

namespace ulpgate {
namespace {

// GitHub drops a summary of more than 1 MiB, so each part stops short of its share of that.
constexpr std::size_t kPartBytes = 300'000;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~!#$").find(c) != std::string_view::npos) result += '\\';
    result += c == '\n' || c == '\r' ? ' ' : c;
  }
  return result;
}

// The fence is longer than any run of backticks inside.
std::string code_block(const std::string& text) {
  if (text.empty()) return {};
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}text\n{1}{0}\n\n", fence, text);
}

std::string item(std::string_view word, const std::string& name, const std::string& reason,
                 const std::string& detail) {
  return fmt::format("**{}** {}: {}\n\n{}", word, escaped(name), escaped(reason),
                     code_block(detail));
}

std::string limited(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (text.size() + items[i].size() > kPartBytes) {
      return text +
             fmt::format("\n{} more are left out; the JSON record has them.\n\n", items.size() - i);
    }
    text += items[i];
  }
  return text;
}

std::string section(std::string_view title, const std::vector<std::string>& items) {
  return items.empty() ? "" : fmt::format("### {}\n\n{}", title, limited(items));
}

std::vector<std::string> problems(const RunRecord& run) {
  std::vector<std::string> items;
  for (const CaseRecord& record : run.cases) {
    if (status_of(record.verdict) == Status::conforms) continue;
    items.push_back(item(name_of(record.verdict), label(record), describe_outcome(record),
                         describe_worst(run.environment, record)));
  }
  return items;
}

std::vector<std::string> changes(const Diff& diff) {
  if (!diff.obstacle.empty()) return {escaped(diff.obstacle) + "\n\n"};
  std::vector<std::string> items;
  for (const bool failing : {true, false}) {
    for (const Difference& difference : diff.cases) {
      if (difference.change == Change::same) continue;
      if ((difference.status != Status::conforms) != failing) continue;
      items.push_back(item(name_of(difference.change),
                           label(difference.id, difference.mode, difference.width),
                           difference.reason, describe_evidence(diff, difference)));
    }
  }
  return items;
}

std::vector<std::string> rows(const RunRecord& run) {
  std::vector<std::string> items;
  for (const CaseRecord& record : run.cases) {
    items.push_back(fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", escaped(label(record)),
                                name_of(record.verdict), record.checked, record.failed,
                                record.max_steps, ulp_text(record.max_ulp), escaped(record.bound)));
  }
  return items;
}

}  // namespace

std::string to_markdown(const Report& report) {
  const Environment& environment = report.run.environment;
  std::string text =
      fmt::format("## ulpgate: {}\n\n{}\n\n- Device: {}\n- Settings: {}\n",
                  headline(report.status()), report.counts(), escaped(describe_device(environment)),
                  escaped(describe_settings(environment)));
  if (report.diff != nullptr) {
    text += "- Baseline: " + escaped(describe_device(report.diff->before->environment)) + "\n";
  }
  text += "\n" + section("Problems", problems(report.run));
  if (report.diff != nullptr) text += section("Against the baseline", changes(*report.diff));
  return text +
         "<details><summary>Every case</summary>\n\n"
         "| Case | Verdict | Checked | Failed | Max steps | Max ulp | Bound |\n"
         "|---|---|--:|--:|--:|--:|---|\n" +
         limited(rows(report.run)) + "\n</details>\n";
}

}  // namespace ulpgate
