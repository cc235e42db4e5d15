#include "reports/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "reports/speed_report.h"

namespace ulpgate {
namespace {

constexpr std::array<std::string_view, 7> kChangeNames{
    "same", "added", "improved", "changed", "removed", "regressed", "incomparable"};

using Notes = std::vector<std::string>;

std::string joined(const Notes& notes) { return fmt::format("{}", fmt::join(notes, ", ")); }

template <class Value>
std::string move_text(std::string_view name, const Value& before, const Value& after) {
  return fmt::format("{} {} -> {}", name, before, after);
}

std::string move_text(std::string_view name, double before, double after) {
  if (ulp_text(before) == ulp_text(after)) return move_text<double>(name, before, after);
  return move_text(name, ulp_text(before), ulp_text(after));
}

bool ran(const CaseRecord& record) {
  return record.verdict != Verdict::skip && record.verdict != Verdict::error;
}

// An unexpected pass has sound results, so it ranks with a pass.
int severity(Verdict verdict) {
  if (verdict == Verdict::fail) return 2;
  return verdict == Verdict::xfail || verdict == Verdict::inconclusive ? 1 : 0;
}

const ErrorBin* find_bin(const CaseRecord& record, int number) {
  const auto found = std::ranges::find(record.profile, number, &ErrorBin::bin);
  return found == record.profile.end() ? nullptr : &*found;
}

// A bin with no width is an outermost one, and holds only an infinity and NaNs.
std::string range_text(const ErrorBin& first, const ErrorBin& last) {
  const auto end = [](const ErrorBin& bin, double value) {
    if (bin.low == bin.high) value = std::copysign(HUGE_VAL, value);
    const std::string decimal = fmt::to_string(value);
    const std::string hex = fmt::format("{:a}", value);
    return hex.size() < decimal.size() ? hex : decimal;
  };
  return fmt::format("{}:{}", end(first, first.low), end(last, last.high));
}

// A failure can be new although there are fewer in all.
const ErrorBin* newly_failing_bin(const CaseRecord& before, const CaseRecord& after) {
  for (const ErrorBin& bin : after.profile) {
    const ErrorBin* old = find_bin(before, bin.bin);
    if (old != nullptr && (bin.failed > old->failed || bin.wrong_special > old->wrong_special)) {
      return &bin;
    }
  }
  return nullptr;
}

// Where part of the range has no bound in steps, or fails, its errors would hide any others'
// growth.
std::array<std::uint64_t, 2> steps_where_bounded(const CaseRecord& before,
                                                 const CaseRecord& after) {
  std::array<std::uint64_t, 2> largest{};
  for (const ErrorBin& bin : after.profile) {
    const ErrorBin* old = find_bin(before, bin.bin);
    if (old == nullptr || !old->bound || !bin.bound || old->failed + bin.failed > 0) continue;
    largest = {std::max(largest[0], old->max_steps), std::max(largest[1], bin.max_steps)};
  }
  return largest;
}

// Neighbouring bins are joined.
std::vector<std::string> changed_ranges(const CaseRecord& before, const CaseRecord& after) {
  std::vector<std::string> ranges;
  const ErrorBin* first = nullptr;
  for (const ErrorBin& bin : after.profile) {
    const ErrorBin* old = find_bin(before, bin.bin);
    if (old == nullptr || old->digest == bin.digest) {
      first = nullptr;
      continue;
    }
    if (first == nullptr) {
      first = &bin;
      ranges.emplace_back();
    }
    ranges.back() = range_text(*first, bin);
  }
  return ranges;
}

struct Finding {
  Change change;
  std::string reason;
};

Finding compare_measures(const CaseRecord& before, const CaseRecord& after) {
  Notes notes;
  bool worse = after.checked < before.checked || severity(after.verdict) > severity(before.verdict);
  bool better = false;
  const auto note = [&](std::string_view name, const auto& was, const auto& is) {
    if (was != is) notes.push_back(move_text(name, was, is));
  };
  const auto weigh = [&](std::string_view name, auto was, auto is) {
    note(name, was, is);
    worse = worse || is > was;
    better = better || is < was;
  };
  note("verdict", name_of(before.verdict), name_of(after.verdict));
  note("checked", before.checked, after.checked);
  weigh("failed", before.failed, after.failed);
  weigh("wrong special values", before.wrong_special, after.wrong_special);
  weigh("max steps", before.max_steps, after.max_steps);
  if (const auto [was, is] = steps_where_bounded(before, after); is < after.max_steps) {
    weigh("max steps where a bound holds", was, is);
  }
  weigh("max ulp", before.max_ulp, after.max_ulp);
  if (before.max_normwise && after.max_normwise) {
    weigh("max normwise", *before.max_normwise, *after.max_normwise);
  }
  note("incorrectly rounded", before.incorrectly_rounded, after.incorrectly_rounded);
  if (const ErrorBin* bin = newly_failing_bin(before, after)) {
    notes.push_back("new failures in " + range_text(*bin, *bin));
    worse = true;
  }
  if (notes.empty()) {
    if (before.digest == after.digest) return {Change::same};
    return {Change::changed, "some results differ; the counts and maxima do not"};
  }
  return {worse ? Change::regressed : better ? Change::improved : Change::changed, joined(notes)};
}

Finding classify(const CaseRecord* before, const CaseRecord* after) {
  if (after == nullptr) return {Change::removed, "it is only in the old record"};
  if (before == nullptr) return {Change::added, fmt::format("verdict {}", name_of(after->verdict))};
  if (ran(*before) && ran(*after)) {
    if (after->coverage == kSearched && before->checked != after->checked) {
      return {Change::incomparable, move_text("evaluations", before->checked, after->checked)};
    }
    return compare_measures(*before, *after);
  }
  if (before->verdict == after->verdict) {
    if (after->verdict == Verdict::skip) return {Change::same};
    return {Change::incomparable, "it could not run either time"};
  }
  std::string reason = move_text("verdict", name_of(before->verdict), name_of(after->verdict));
  if (!after->reason.empty()) reason += ": " + after->reason;
  if (ran(*before) || after->verdict == Verdict::fail || after->verdict == Verdict::error) {
    return {Change::regressed, reason};
  }
  return {ran(*after) ? Change::improved : Change::changed, reason};
}

// A loss in either accuracy or speed is a regression.
void add_speed(const SpeedChange& speed, Finding& finding) {
  if (speed.notes.empty()) return;
  const Change change = speed.worse        ? Change::regressed
                        : speed.incomplete ? Change::removed
                        : speed.better     ? Change::improved
                                           : Change::changed;
  finding.change = std::max(finding.change, change);
  finding.reason += (finding.reason.empty() ? "" : ", ") + joined(speed.notes);
}

Status status_under(const DiffPolicy& policy, const Difference& difference) {
  const auto fails_if = [](bool failing) { return failing ? Status::fails : Status::conforms; };
  const CaseRecord* before = difference.before;
  const CaseRecord* after = difference.after;
  switch (difference.change) {
    case Change::same:
      return Status::conforms;
    case Change::added:
      return fails_if(after->verdict == Verdict::fail || after->verdict == Verdict::error);
    case Change::removed:
      // It may be only a speed that is missing.
      return fails_if(ran(*before) &&
                      (!policy.allow_removed || (policy.bit_for_bit && after != nullptr &&
                                                 before->digest != after->digest)));
    case Change::improved:
    case Change::changed:
      return fails_if(policy.bit_for_bit && ran(*before) && before->digest != after->digest);
    case Change::regressed:
      return Status::fails;
    case Change::incomparable:
      break;
  }
  return Status::bad_usage;
}

// Whichever worst input ranks first would be the other record's worst too, had it the same result
// there. That holds only while both judge by the same rules, so the error itself must bear it out.
void choose_witness(const Witness& before, const Witness& after, Difference& difference) {
  if (before.inputs == after.inputs) {
    if (before.got == after.got) return;
    difference.witness_before = before;
    difference.witness_after = after;
    return;
  }
  const CaseRecord& was = *difference.before;
  const CaseRecord& is = *difference.after;
  const bool reranked = before.failed && after.failed && (was.nominal_sfu || is.nominal_sfu);
  const bool same_rules = was.bound == is.bound && !before.expected && !after.expected && !reranked;
  const auto stands_out = [&](const Witness& mine, const Witness& theirs, const CaseRecord& other) {
    if (same_rules) return is_worse(mine, theirs);
    if (!mine.wrong_special.empty()) return other.wrong_special == 0;
    return mine.ulp > other.max_ulp || mine.normwise > other.max_normwise;
  };
  if (stands_out(after, before, was)) {
    difference.witness_after = after;
  } else if (stands_out(before, after, is)) {
    difference.witness_before = before;
  }
}

void find_evidence(Difference& difference) {
  const CaseRecord* before = difference.before;
  const CaseRecord* after = difference.after;
  if (difference.change == Change::same || after == nullptr || !after->worst) return;
  if (before == nullptr || !before->worst) {
    if (after->worst->failed) difference.witness_after = after->worst;
  } else if (before->digest != after->digest) {
    choose_witness(*before->worst, *after->worst, difference);
    difference.ranges = changed_ranges(*before, *after);
  }
}

}  // namespace

std::string_view name_of(Change change) { return kChangeNames[static_cast<std::size_t>(change)]; }

std::string why_incomparable(const Environment& before, const Environment& after) {
  Notes notes;
  const auto require = [&](std::string_view name, const auto& was, const auto& is) {
    const auto shown = [](const auto& value) {
      const std::string text = fmt::to_string(value);
      return text.empty() ? "none" : text;
    };
    if (was != is) notes.push_back(move_text(name, shown(was), shown(is)));
  };
  require("depth", before.depth, after.depth);
  require("seed", before.seed, after.seed);
  require("input generator", before.input_generator, after.input_generator);
  require("range", before.range, after.range);
  require("listed inputs", before.inputs, after.inputs);
  require("shard", before.shard, after.shard);
  require("shards", before.shards, after.shards);
  require("SFU profile", before.sfu_profile, after.sfu_profile);
  return joined(notes);
}

Diff compare(const RunRecord& before, const RunRecord& after, const DiffPolicy& policy) {
  Diff diff{&before, &after, why_incomparable(before.environment, after.environment)};
  std::map<std::tuple<std::string, std::string, unsigned>, Difference> pairs;
  for (const CaseRecord& record : before.cases)
    pairs[{record.id, record.mode, record.width}].before = &record;
  for (const CaseRecord& record : after.cases)
    pairs[{record.id, record.mode, record.width}].after = &record;
  for (auto& [key, difference] : pairs) {
    Finding finding = diff.obstacle.empty() ? classify(difference.before, difference.after)
                                            : Finding{Change::incomparable, diff.obstacle};
    const CaseRecord* was = difference.before;
    const CaseRecord* is = difference.after;
    if (diff.obstacle.empty() && was != nullptr && is != nullptr && was->speed && is->speed) {
      const bool with_times = times_compare(before.environment, after.environment);
      add_speed(compare_speeds(*was->speed, *is->speed, with_times, policy.speed_tolerance),
                finding);
    }
    std::tie(difference.id, difference.mode, difference.width) = key;
    difference.change = finding.change;
    difference.reason = finding.reason;
    difference.status = status_under(policy, difference);
    if (diff.obstacle.empty()) find_evidence(difference);
    diff.cases.push_back(std::move(difference));
  }
  return diff;
}

Status status_of(const Diff& diff) {
  Status status = Status::conforms;
  for (const Difference& difference : diff.cases) status = std::max(status, difference.status);
  return status;
}

const Difference* find_difference(const Diff& diff, const CaseRecord& record) {
  const auto found = std::ranges::find(diff.cases, &record, &Difference::after);
  return found == diff.cases.end() ? nullptr : &*found;
}

std::string count_changes(const Diff& diff) {
  Notes parts;
  for (std::size_t i = 0; i < kChangeNames.size(); ++i) {
    const auto count = std::ranges::count(diff.cases, static_cast<Change>(i), &Difference::change);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, kChangeNames[i]));
  }
  return joined(parts);
}

std::string describe_evidence(const Diff& diff, const Difference& difference) {
  std::string text;
  const auto show = [&](std::string_view side, const RunRecord& run, const CaseRecord* record,
                        const std::optional<Witness>& witness) {
    if (!witness) return;
    text += fmt::format("  in the {} record:\n{}", side,
                        describe_witness(run.environment, *record, *witness));
  };
  show("old", *diff.before, difference.before, difference.witness_before);
  show("new", *diff.after, difference.after, difference.witness_after);
  if (!difference.ranges.empty()) {
    text += fmt::format("  results differ where the first argument is in {}\n",
                        fmt::join(difference.ranges, ", "));
  }
  return text;
}

}  // namespace ulpgate
