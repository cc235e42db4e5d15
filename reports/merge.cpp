#include "reports/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "reference/errors.h"
#include "reports/diff.h"

namespace ulpgate {
namespace {

std::vector<const NamedRecord*> in_order(std::span<const NamedRecord> shards) {
  const NamedRecord& first = shards.front();
  const unsigned count = first.record.environment.shards;
  std::map<unsigned, const NamedRecord*> by_number;
  for (const NamedRecord& shard : shards) {
    const Environment& environment = shard.record.environment;
    if (environment.shards != count) {
      throw UsageError(fmt::format("{} is one of {}, but {} is one of {}", first.name,
                                   count_text(count, "shard"), shard.name, environment.shards));
    }
    const auto [other, is_new] = by_number.emplace(environment.shard, &shard);
    if (!is_new) {
      throw UsageError(fmt::format("shard {}/{} is repeated: {} and {}", environment.shard, count,
                                   other->second->name, shard.name));
    }
  }
  std::vector<const NamedRecord*> ordered;
  for (unsigned number = 1; number <= count; ++number) {
    if (!by_number.contains(number)) {
      throw UsageError(fmt::format("shard {}/{} is missing", number, count));
    }
    ordered.push_back(by_number[number]);
  }
  return ordered;
}

// Empty if the two come from one run. The hosts of a cpu run may differ; its results do not.
std::string mismatch(const RunRecord& first, const RunRecord& other) {
  const Environment& a = first.environment;
  Environment b = other.environment;
  b.shard = a.shard;
  if (b.device == "cpu") b.device_name = a.device_name;
  if (std::string why = why_incomparable(a, b); !why.empty()) return why;
  for (const auto member :
       {&Environment::ulpgate, &Environment::device, &Environment::device_name,
        &Environment::architecture, &Environment::toolchain, &Environment::driver,
        &Environment::code_path, &Environment::implementation, &Environment::bound,
        &Environment::judge}) {
    if (a.*member != b.*member) return fmt::format("'{}' against '{}'", a.*member, b.*member);
  }
  if (a.implementation_digest != b.implementation_digest) {
    return fmt::format("they ran different code as {}", a.implementation);
  }
  const auto same_case = [](const CaseRecord& x, const CaseRecord& y) {
    return x.id == y.id && x.mode == y.mode && x.width == y.width && x.bound == y.bound;
  };
  return std::ranges::equal(first.cases, other.cases, same_case) ? "" : "their cases differ";
}

// A shard's verdict stands for the whole unless another's comes later in this list.
std::ptrdiff_t weight(Verdict verdict) {
  constexpr std::array kOrder{Verdict::pass, Verdict::xpass, Verdict::xfail, Verdict::inconclusive,
                              Verdict::skip, Verdict::fail,  Verdict::error};
  return std::ranges::find(kOrder, verdict) - kOrder.begin();
}

void add_allowances(CaseRecord& whole, const CaseRecord& part) {
  for (const Allowance& allowance : part.allowances) {
    const auto found = std::ranges::find(whole.allowances, allowance.origin, &Allowance::origin);
    if (found == whole.allowances.end()) {
      whole.allowances.push_back(allowance);
    } else {
      found->failed += allowance.failed;
    }
  }
}

void add_profile(std::vector<ErrorBin>& whole, const std::vector<ErrorBin>& part) {
  for (const ErrorBin& bin : part) {
    const auto place = std::ranges::lower_bound(whole, bin.bin, {}, &ErrorBin::bin);
    if (place == whole.end() || place->bin != bin.bin) {
      whole.insert(place, bin);
      continue;
    }
    place->max_steps = std::max(place->max_steps, bin.max_steps);
    place->max_ulp = std::max(place->max_ulp, bin.max_ulp);
    place->digest += bin.digest;
    place->failed += bin.failed;
    place->wrong_special += bin.wrong_special;
  }
}

bool fails_unexpectedly(const CaseRecord& record) {
  return record.verdict == Verdict::fail && !(record.worst && record.worst->expected);
}

// A failure that the nominal SFU explains ranks below one that it does not, however large.
bool has_worse_input(const CaseRecord& a, const CaseRecord& b) {
  if (!a.worst || !b.worst) return a.worst.has_value();
  if (fails_unexpectedly(a) != fails_unexpectedly(b)) return fails_unexpectedly(a);
  return is_worse(*a.worst, *b.worst);
}

// The verdict that a shard took from its own allowances is worked out afresh from their sums.
CaseRecord before_allowances(CaseRecord part) {
  if (part.verdict == Verdict::xfail ||
      (part.verdict == Verdict::fail && !fails_unexpectedly(part))) {
    if (part.allowances.empty()) return part;
    part.verdict = Verdict::pass;
    part.reason.clear();
  }
  return part;
}

void add(CaseRecord& whole, const CaseRecord& part) {
  if (whole.reason == kInOtherShards) {
    whole = part;
    return;
  }
  if (part.reason == kInOtherShards) return;
  if (has_worse_input(part, whole)) whole.worst = part.worst;
  if (weight(part.verdict) > weight(whole.verdict)) {
    whole.verdict = part.verdict;
    whole.reason = part.reason;
  }
  whole.nominal_sfu = whole.nominal_sfu || part.nominal_sfu;
  whole.checked += part.checked;
  whole.failed += part.failed;
  whole.wrong_special += part.wrong_special;
  whole.incorrectly_rounded += part.incorrectly_rounded;
  whole.digest += part.digest;
  whole.seconds += part.seconds;
  whole.max_steps = std::max(whole.max_steps, part.max_steps);
  whole.max_ulp = std::max(whole.max_ulp, part.max_ulp);
  whole.max_normwise = std::max(whole.max_normwise, part.max_normwise);
  std::vector<std::uint64_t>& histogram = whole.steps_histogram;
  histogram.resize(std::max(histogram.size(), part.steps_histogram.size()));
  for (std::size_t i = 0; i < part.steps_histogram.size(); ++i) {
    histogram[i] += part.steps_histogram[i];
  }
  add_profile(whole.profile, part.profile);
  add_allowances(whole, part);
}

}  // namespace

RunRecord merge_shards(std::span<const NamedRecord> shards) {
  if (shards.empty()) throw UsageError("there are no shards to merge");
  const std::vector<const NamedRecord*> ordered = in_order(shards);
  const NamedRecord& first = *ordered.front();
  RunRecord whole = first.record;
  for (CaseRecord& record : whole.cases) record = before_allowances(record);
  for (const NamedRecord* shard : std::span(ordered).subspan(1)) {
    if (const std::string why = mismatch(first.record, shard->record); !why.empty()) {
      throw UsageError(
          fmt::format("{} and {} are not shards of one run: {}", first.name, shard->name, why));
    }
    for (std::size_t i = 0; i < whole.cases.size(); ++i) {
      add(whole.cases[i], before_allowances(shard->record.cases[i]));
    }
  }
  for (CaseRecord& record : whole.cases) apply_allowances(record, true);
  whole.environment.shards = 1;
  return whole;
}

}  // namespace ulpgate
