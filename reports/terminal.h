// Runs and diffs as text for a terminal or a CI log. What needs attention comes last.
#pragma once

#include <string>

#include "reports/report.h"

namespace ulpgate {

struct TerminalStyle {
  bool color = false;
  std::size_t name_width = 0;  // Of the longest case label.
};

std::string table_heading(const TerminalStyle& style);
std::string table_row(const TerminalStyle& style, const CaseRecord& record);
// In place of the table, for many cases: one line for each suite and argument type.
std::string family_rows(const RunRecord& run);

// Every case that did not simply pass, the gravest last.
std::string problem_list(const TerminalStyle& style, const RunRecord& run);
// Every case that is not the same, the gravest last.
std::string change_list(const TerminalStyle& style, const Diff& diff);

// "PASS: 122 pass, on cpu ..."
std::string last_line(const TerminalStyle& style, Status status, const std::string& counts,
                      const Environment& environment);

}  // namespace ulpgate
