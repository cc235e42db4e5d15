// Compares two records, case by case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/record.h"
#include "reports/summary.h"

namespace ulpgate {

enum class Change : std::uint8_t {
  same,
  added,
  improved,
  changed,
  removed,
  regressed,
  incomparable
};
std::string_view name_of(Change change);

struct DiffPolicy {
  bool bit_for_bit = false;       // Any other result fails, even a better one.
  bool allow_removed = false;     // The new record may cover only part of the old one.
  double speed_tolerance = 0.05;  // The share by which a call may get dearer, noise aside.
};

struct Difference {
  std::string id;
  std::string mode;
  unsigned width = 1;
  Change change = Change::same;
  Status status = Status::conforms;  // Under the policy.
  std::string reason;
  const CaseRecord* before = nullptr;  // Null if it was added.
  const CaseRecord* after = nullptr;   // Null if it was removed.
  // An input that tells the two apart, as each record has it; one of them may not have it.
  std::optional<Witness> witness_before;
  std::optional<Witness> witness_after;
  // The ranges of the first argument, as "LOW:HIGH", in which some result differs.
  std::vector<std::string> ranges;
};

// It points into both records.
struct Diff {
  const RunRecord* before = nullptr;
  const RunRecord* after = nullptr;
  std::string obstacle;           // Why nothing can be compared, if so.
  std::vector<Difference> cases;  // By id, mode and width.
};

// Empty if runs in these environments try the same inputs on the same model of the hardware.
std::string why_incomparable(const Environment& before, const Environment& after);
Diff compare(const RunRecord& before, const RunRecord& after, const DiffPolicy& policy = {});

Status status_of(const Diff& diff);
const Difference* find_difference(const Diff& diff, const CaseRecord& record);
std::string count_changes(const Diff& diff);  // "118 same, 2 regressed"
// Indented lines: the input that tells the records apart, its replay command, and the ranges.
std::string describe_evidence(const Diff& diff, const Difference& difference);

}  // namespace ulpgate
