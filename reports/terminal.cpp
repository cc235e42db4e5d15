#include "reports/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace ulpgate {
namespace {

constexpr std::size_t kBoundWidth = 34;
constexpr std::size_t kNamesShown = 5;

std::string paint(const TerminalStyle& style, Status status, std::string_view text) {
  if (!style.color) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", status == Status::conforms ? "32" : "1;31", text);
}

constexpr std::string_view kRow = "{:<{}}  {} {:>10} {:>7} {:>9} {:>9}  {}\n";

std::string shortened(const std::string& text) {
  return text.size() <= kBoundWidth ? text : text.substr(0, kBoundWidth - 3) + "...";
}

std::string some_of(std::span<const std::string> names) {
  const std::size_t shown = std::min(names.size(), kNamesShown);
  return fmt::format("{}{}", fmt::join(names.first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

std::string heading(const TerminalStyle& style, Status status, std::string_view word,
                    const std::string& names, const std::string& reason) {
  const std::string shown =
      status == Status::conforms ? std::string(word) : paint(style, status, word);
  return fmt::format("{} {}: {}\n", shown, names, reason);
}

// Cases that share a reason share a line: one broken driver should not print a thousand.
std::string by_reason(const TerminalStyle& style, const RunRecord& run, Verdict verdict) {
  std::map<std::string, std::vector<std::string>> names;
  for (const CaseRecord& record : run.cases) {
    if (record.verdict != verdict) continue;
    names[describe_outcome(record)].push_back(label(record));
  }
  std::string text;
  for (const auto& [reason, cases] : names) {
    text += heading(style, status_of(verdict), name_of(verdict), some_of(cases), reason);
  }
  return text.empty() ? text : "\n" + text;
}

std::string in_full(const TerminalStyle& style, const RunRecord& run, Verdict verdict) {
  std::string text;
  for (const CaseRecord& record : run.cases) {
    if (record.verdict != verdict) continue;
    text += "\n" +
            heading(style, status_of(verdict), name_of(verdict), label(record),
                    describe_outcome(record)) +
            describe_worst(run.environment, record);
  }
  return text;
}

std::string_view family_of(const CaseRecord& record) {
  return std::string_view(record.id).substr(0, record.id.rfind('/'));
}

}  // namespace

std::string table_heading(const TerminalStyle& style) {
  return fmt::format(kRow, "case", style.name_width, "verdict     ", "checked", "failed",
                     "max steps", "max ulp", "bound");
}

std::string table_row(const TerminalStyle& style, const CaseRecord& record) {
  const bool judged = record.checked > 0;
  const std::string verdict = fmt::format("{:<12}", name_of(record.verdict));
  const Status status = status_of(record.verdict);
  const bool neutral = status == Status::conforms && record.verdict != Verdict::pass;
  const auto steps = record.max_steps < 1'000'000'000
                         ? fmt::to_string(record.max_steps)
                         : ulp_text(static_cast<double>(record.max_steps));
  return fmt::format(kRow, label(record), style.name_width,
                     neutral ? verdict : paint(style, status, verdict), record.checked,
                     record.failed, judged ? steps : "-", judged ? ulp_text(record.max_ulp) : "-",
                     shortened(record.bound));
}

std::string family_rows(const RunRecord& run) {
  std::map<std::string_view, std::vector<CaseRecord>> families;
  std::size_t width = 0;
  for (const CaseRecord& record : run.cases) {
    families[family_of(record)].push_back({.verdict = record.verdict});
    width = std::max(width, family_of(record).size());
  }
  std::string text;
  for (const auto& [family, cases] : families) {
    text += fmt::format("{:<{}}  {}\n", family, width, count_verdicts(cases));
  }
  return text;
}

std::string problem_list(const TerminalStyle& style, const RunRecord& run) {
  return by_reason(style, run, Verdict::skip) + by_reason(style, run, Verdict::xfail) +
         in_full(style, run, Verdict::inconclusive) + by_reason(style, run, Verdict::xpass) +
         in_full(style, run, Verdict::fail) + by_reason(style, run, Verdict::error);
}

std::string change_list(const TerminalStyle& style, const Diff& diff) {
  if (!diff.obstacle.empty()) return "\nThe records cannot be compared: " + diff.obstacle + "\n";
  // Cases that would print the same lines share them.
  using Key = std::tuple<Status, Change, std::string, std::string>;
  std::map<Key, std::vector<std::string>> groups;
  for (const Difference& difference : diff.cases) {
    if (difference.change == Change::same) continue;
    const std::string name = label(difference.id, difference.mode, difference.width);
    groups[{difference.status, difference.change, describe_evidence(diff, difference),
            difference.reason}]
        .push_back(name);
  }
  std::vector<std::pair<Key, std::vector<std::string>>> ordered(groups.begin(), groups.end());
  std::ranges::sort(ordered, {}, [](const auto& group) {
    return std::tie(std::get<Status>(group.first), std::get<Change>(group.first), group.second);
  });
  std::string text;
  for (const auto& [key, names] : ordered) {
    const auto& [status, change, evidence, reason] = key;
    text += "\n" + heading(style, status, name_of(change), some_of(names), reason) + evidence;
    if (change == Change::removed && status != Status::conforms) {
      text += "  To compare only a part of the old record, pass --allow-removed.\n";
    }
  }
  return text;
}

std::string last_line(const TerminalStyle& style, Status status, const std::string& counts,
                      const Environment& environment) {
  return fmt::format("{}: {}, on {}\n", paint(style, status, headline(status)), counts,
                     describe_device(environment));
}

}  // namespace ulpgate
