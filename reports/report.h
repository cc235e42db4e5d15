// A run, with its comparison against a baseline if there is one, in each form that it is written.
#pragma once

#include <span>
#include <string>

#include "reports/diff.h"
#include "reports/record.h"

namespace ulpgate {

struct Report {
  const RunRecord& run;
  const Diff* diff = nullptr;  // Its `after` is the run.

  Status status() const;
  std::string counts() const;  // Of verdicts, and of changes.
};

std::string to_junit(const Report& report);
std::string to_markdown(const Report& report);
std::string to_csv(const Report& report);

// One column of the HTML page.
struct NamedReport {
  std::string name;
  Report report;
};
std::string to_html(std::span<const NamedReport> reports);

}  // namespace ulpgate
