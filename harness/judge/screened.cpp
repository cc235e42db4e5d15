#include "harness/judge/screened.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr std::size_t kShortestScreened = 4;
// MPFR audits one result in each span, and one in every so many of a long one.
constexpr std::size_t kAuditPeriod = std::size_t{1} << 18;

}  // namespace

ScreenedJudge::ScreenedJudge(const Referee& referee, Tally& tally)
    : referee_(referee), tally_(tally), inputs_(referee.arguments()) {
  const Case& subject = referee.subject();
  if (subject.estimator) pointwise_ = std::make_unique<PointwiseJudge>(referee, tally);
  for (std::size_t i = 0; i < referee.results().size(); ++i) {
    screens_.push_back(
        std::make_unique<Screen>(subject.references[i], inputs_, referee.results()[i],
                                 EstimatedPart{pointwise_ ? &subject.estimator : nullptr, i}));
  }
  crosses_binades_ =
      std::ranges::all_of(subject.references, [](auto& each) { return each.exact || each.bits; }) &&
      std::ranges::none_of(referee.bound(),
                           [](auto& clause) { return clause.formula.has_value(); });
}

void ScreenedJudge::start(const Run& span, std::uint64_t index) {
  is_screened_ = suits_screens(span);
  if (!is_screened_) return;
  Run seen = span;
  seen.first = referee_.flushed(span.first);
  if (seen.first[seen.axis] != span.first[seen.axis]) seen.stride = 0;
  inputs_.start(seen);
  for (const auto& screen : screens_) screen->start();
  first_index_ = index;
  next_audit_ = index + Random(index).below(std::min(span.count, kAuditPeriod));
}

bool ScreenedJudge::suits_screens(const Run& span) const {
  if (span.count < kShortestScreened) return false;
  if (!pointwise_) return true;
  // Where nothing is measured, the reference may be slow.
  return !referee_.has_two_readings(span.first) &&
         !tolerance_at(referee_.bound(), to_point(referee_.arguments(), span.first)).unmeasured;
}

void ScreenedJudge::judge(const Block& block) {
  if (!is_screened_) return judge_unscreened(block);
  for (std::size_t done = 0; done < block.count();) {
    const std::size_t offset = block.index + done - first_index_;
    std::size_t count = block.count() - done;
    for (const auto& screen : screens_) count = std::min(count, screen->reach(offset) - offset);
    const Block part = block.part(done, count);
    inputs_.load(offset, count);
    for (std::size_t r = 0; r < screens_.size(); ++r) screens_[r]->load(part.got[r]);
    judge_within_pieces(part);
    done += count;
  }
}

void ScreenedJudge::finish() {
  if (pointwise_) pointwise_->finish();
}

void ScreenedJudge::judge_within_pieces(const Block& block) {
  const std::optional<Tolerance> tolerance = referee_.tolerance_over(block.inputs);
  if (std::ranges::any_of(screens_, &Screen::knows_nothing) ||
      (tolerance && tolerance->unmeasured)) {
    take_audit(block);
    return judge_unscreened(block);
  }
  if (tolerance && settle_at_a_glance(block, *tolerance)) return;

  sift(block, tolerance);
  SiftSummary summary = summarise(sifted_, block.count());
  if (const auto audited = take_audit(block)) audit_sifted(block, *audited);
  if (!tally_.records_in(block.bin, block.index).stand(summary.ulp, summary.normwise)) {
    rank_settled(block, summary);
    if (pointwise_) summary = summarise(sifted_, block.count());
  }
  tally_.count(block.bin, summary);
  settle_the_rest(block, summary.unsettled);
}

bool ScreenedJudge::settle_at_a_glance(const Block& block, const Tolerance& tolerance) {
  const std::optional<Glance> glance = glance_at(block, tolerance);
  if (!glance || !tally_.records_in(block.bin, block.index).stand(glance->ulp, glance->ulp)) {
    return false;
  }
  const std::size_t wrong = glance->one_step + glance->two_steps;
  // An audit needs its input's own steps.
  if (wrong > 0 && next_audit_ < block.index + block.count()) return false;
  if (const auto audited = take_audit(block)) {
    audit_and_rank(block, *audited, {.ulp = recorded_ulp(glance->ulp)});
  }
  tally_.count(block.bin, 0, block.count() - wrong);
  tally_.count(block.bin, 1, glance->one_step);
  tally_.count(block.bin, 2, glance->two_steps);
  return true;
}

std::optional<Glance> ScreenedJudge::glance_at(const Block& block, const Tolerance& tolerance) {
  if (screens_.size() == 1) return screens_[0]->glance(tolerance, nullptr);
  const std::size_t count = block.count();
  GlancedSteps each;
  std::fill_n(each.data(), count, 0);
  Glance all;
  for (const auto& screen : screens_) {
    const std::optional<Glance> one = screen->glance(tolerance, &each);
    if (!one) return std::nullopt;
    all = {all.one_step + one->one_step, all.two_steps + one->two_steps,
           std::max(all.ulp, one->ulp)};
  }
  if (all.one_step + all.two_steps == 0) return all;
  std::uint32_t odd = 0;
  std::uint32_t two = 0;
  for (std::size_t i = 0; i < count; ++i) {
    odd += each[i] & 1;
    two += each[i] >> 1;
  }
  return Glance{odd, two, all.ulp};
}

void ScreenedJudge::sift(const Block& block, const std::optional<Tolerance>& tolerance) {
  const bool normwise = referee_.subject().normwise;
  sifted_.is_blank = true;
  sifted_.distance_unit = tolerance ? std::nullopt : std::optional(0);
  if (normwise) {
    sifted_.distance_unit = std::max(screens_[0]->least_unit(), screens_.back()->least_unit());
  }
  for (const auto& screen : screens_) screen->sift(tolerance.value_or(kUnbounded), sifted_);
  if (!tolerance) hold_each_to_its_bound(block);
  if (!normwise) sifted_.distance_unit.reset();
}

void ScreenedJudge::hold_each_to_its_bound(const Block& block) {
  const double unit = std::ldexp(1, sifted_.distance_unit.value_or(0));
  const bool normwise = referee_.subject().normwise;
  const Run& run = block.inputs;
  BlockOf<double> along;  // The screens' own may be flushed.
  write_numbers(*referee_.arguments()[run.axis], run.first[run.axis], run.stride, run.count,
                along.data());
  Point point = to_point(referee_.arguments(), run.first);
  for (std::size_t i = 0; i < run.count; ++i) {
    std::int64_t& steps = sifted_.steps[i];
    if (steps == kUnsettled || (steps == 0 && !pointwise_)) continue;
    point[run.axis] = along[i];
    const Tolerance tolerance = tolerance_at(referee_.bound(), point);
    const Measurement at_most{.steps = static_cast<std::uint64_t>(steps),
                              .ulp = sifted_.ulp[i],
                              .absolute = std::max(sifted_.distance[i] * unit, 0x1p-1000),
                              .relative = kInfinity,
                              .normwise = normwise ? sifted_.normwise(i) : sifted_.ulp[i]};
    if (tolerance.unmeasured || !conforms(at_most, tolerance)) steps = kUnsettled;
  }
}

// The largest go first: where errors grow with the index, each would otherwise beat the last.
void ScreenedJudge::rank_settled(const Block& block, const SiftSummary& summary) {
  const std::size_t count = block.count();
  Tally::Records records = tally_.records_in(block.bin, block.index);
  const auto contends = [&](std::size_t i) {
    if (records.stand(sifted_.ulp[i], sifted_.normwise(i)) || sifted_.steps[i] == kUnsettled) {
      return false;
    }
    records = tally_.records_in(block.bin, block.index + i);
    return !records.stand(sifted_.ulp[i], sifted_.normwise(i));
  };
  const auto audit_first = [&](const auto& is_largest) {
    std::size_t i = 0;
    while (i < count && (!is_largest(i) || sifted_.steps[i] == kUnsettled)) ++i;
    if (i < count && contends(i)) audit_sifted(block, i);
    records = tally_.records_in(block.bin, block.index);
  };
  audit_first([&](std::size_t i) { return sifted_.ulp[i] == summary.ulp; });
  if (sifted_.distance_unit && summary.normwise >= records.normwise) {
    audit_first([&](std::size_t i) { return sifted_.normwise(i) == summary.normwise; });
  }
  for (std::size_t i = 0; i < count && !records.stand(summary.ulp, summary.normwise); ++i) {
    if (!contends(i)) continue;
    // An estimate is closer than the sift's limits, and far cheaper than MPFR.
    if (pointwise_) {
      sifted_.steps[i] = kUnsettled;
    } else {
      audit_sifted(block, i);
    }
  }
}

void ScreenedJudge::settle_the_rest(const Block& block, std::size_t unsettled) {
  const auto is_unsettled = [](std::int64_t steps) { return steps == kUnsettled; };
  const std::span steps = std::span(sifted_.steps).first(block.count());
  for (auto end = steps.begin(); unsettled > 0;) {
    const auto begin = std::find_if(end, steps.end(), is_unsettled);
    end = std::find_if_not(begin, steps.end(), is_unsettled);
    const auto first = static_cast<std::size_t>(begin - steps.begin());
    const auto count = static_cast<std::size_t>(end - begin);
    unsettled -= count;
    if (pointwise_) {
      pointwise_->add(block.part(first, count));
    } else {
      for (std::size_t i = first; i < first + count; ++i) settle(block, i);
    }
  }
}

// Without this, a callable that is wrong nearly everywhere would take MPFR hours to sweep.
void ScreenedJudge::settle(const Block& block, std::size_t i) {
  std::array<Bracket, kMaxScalars> brackets;
  for (std::size_t r = 0; r < screens_.size(); ++r) {
    const std::optional<Bracket> bracket = screens_[r]->bracket(i);
    if (!bracket) return ask_mpfr(referee_, block, i, tally_);
    brackets[r] = *bracket;
  }
  Judged judged = block.unassessed(i);
  const auto certain = referee_.assess(judged.inputs, judged.got, brackets);
  if (!certain || tally_.could_rank(block.bin, judged.index, *certain)) {
    return ask_mpfr(referee_, block, i, tally_);
  }
  judged.assessment = *certain;
  tally_.count(block.bin, judged);
}

void ScreenedJudge::judge_unscreened(const Block& block) {
  if (pointwise_) return pointwise_->add(block);
  for (std::size_t i = 0; i < block.count(); ++i) ask_mpfr(referee_, block, i, tally_);
}

std::optional<std::size_t> ScreenedJudge::take_audit(const Block& block) {
  if (next_audit_ >= block.index + block.count()) return std::nullopt;
  return std::exchange(next_audit_, next_audit_ + kAuditPeriod) - block.index;
}

void ScreenedJudge::audit_sifted(const Block& block, std::size_t i) {
  if (sifted_.steps[i] == kUnsettled) return;
  audit_and_rank(block, i,
                 {.steps = static_cast<std::uint64_t>(sifted_.steps[i]),
                  .ulp = recorded_ulp(sifted_.ulp[i]),
                  .normwise = recorded_ulp(sifted_.normwise(i))});
}

void ScreenedJudge::audit_and_rank(const Block& block, std::size_t i, const Assessment& claim) {
  Judged judged = block.unassessed(i);
  judged.assessment = claim;
  audit(referee_, judged);
  tally_.rank(block.bin, judged);
}

}  // namespace ulpgate
