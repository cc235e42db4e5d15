#include "harness/judge/judge.h"

#include <fmt/format.h>
#include <xxh_x86dispatch.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/number_text.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr std::size_t kShortestScreened = 4;
// MPFR audits one result in each span, and one in every so many of a long one.
constexpr std::size_t kAuditPeriod = std::size_t{1} << 18;

}  // namespace

Judge::Judge(const Referee& referee, const Chunk& chunk, Tally& tally, bool screen)
    : referee_(referee), chunk_(chunk), tally_(tally) {
  if (!screen) return;
  const Case& subject = referee.subject();
  inputs_ = std::make_unique<BlockInputs>(referee.arguments());
  sifted_ = std::make_unique_for_overwrite<Sifted>();
  if (subject.estimator) pointwise_ = std::make_unique<PointwiseJudge>(referee, tally);
  for (std::size_t i = 0; i < referee.results().size(); ++i) {
    screens_.push_back(
        std::make_unique<Screen>(subject.references[i], *inputs_, referee.results()[i],
                                 EstimatedPart{pointwise_ ? &subject.estimator : nullptr, i}));
  }
  joins_segments_ =
      std::ranges::all_of(subject.references, [](auto& each) { return each.exact || each.bits; }) &&
      std::ranges::none_of(referee.bound(),
                           [](auto& clause) { return clause.formula.has_value(); });
}

void Judge::judge(const ResultColumns& results, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    if (offset_ == span_.count) next_span();
    // Blocks end at the same inputs whatever the size of a launch, because the digest needs that.
    Block block{offset_, std::min({span_.count - offset_, kBlock - judged_ % kBlock, count - done}),
                chunk_.first_index + judged_};
    for (std::size_t r = 0; r < results.size(); ++r) {
      block.got[r] = results[r].data() + done * referee_.results()[r].format->bytes();
    }
    add_digest(block);
    screened_ ? screen(block) : judge_unscreened(block);
    done += block.count;
    judged_ += block.count;
    offset_ += block.count;
  }
  if (pointwise_) pointwise_->finish();
}

void Judge::next_span() {
  if (rest_of_run_.count == 0) rest_of_run_ = chunk_.runs.at(next_run_++);
  bin_ = bin_of(to_double(*referee_.arguments()[0], rest_of_run_.first[0]));
  span_ = extended(first_segment(rest_of_run_, *referee_.arguments()[rest_of_run_.axis]));
  rest_of_run_ = rest_of_run_.part(span_.count, rest_of_run_.count - span_.count);
  offset_ = 0;
  screened_ = suits_screens();
  if (!screened_) return;

  Run seen = span_;
  seen.first = referee_.flushed(span_.first);
  if (seen.first[seen.axis] != span_.first[seen.axis]) seen.stride = 0;
  inputs_->start(seen);
  for (const auto& screen : screens_) screen->start();
  next_audit_ = Random(chunk_.first_index + judged_).below(std::min(span_.count, kAuditPeriod));
}

// A short format's binades are too short to pay for a start each.
Run Judge::extended(const Run& segment) const {
  const Format& format = *referee_.arguments()[segment.axis];
  const Bits first = format.magnitude(segment.first[segment.axis]);
  if (!joins_segments_ || segment.count == rest_of_run_.count || !format.is_floating() ||
      format.precision >= kF32.precision || first < format.least_normal() ||
      first > format.largest_finite()) {
    return segment;
  }
  const Bits last = segment.axis == 0 ? largest_in_bin(bin_, format) : format.largest_finite();
  return segment.part(0, std::min(rest_of_run_.count, (last - first) / segment.stride + 1));
}

bool Judge::suits_screens() const {
  if (screens_.empty() || span_.count < kShortestScreened) return false;
  if (!pointwise_) return true;
  // Where nothing is measured, the reference may be slow.
  return !referee_.has_two_readings(span_.first) &&
         !tolerance_at(referee_.bound(), to_point(referee_.arguments(), span_.first)).unmeasured;
}

Judge::Block Judge::part_of(const Block& block, std::size_t first, std::size_t count) const {
  Block part{block.offset + first, count, block.index + first};
  for (std::size_t r = 0; r < referee_.results().size(); ++r) {
    part.got[r] = block.got[r] + first * referee_.results()[r].format->bytes();
  }
  return part;
}

// Each segment's share of the block is hashed apart.
void Judge::add_digest(const Block& block) {
  const Format& axis = *referee_.arguments()[span_.axis];
  const Bits start = span_.first[span_.axis] + block.offset * span_.stride;
  for (std::size_t done = 0; done < block.count;) {
    const std::size_t count =
        segment_length(axis, start + done * span_.stride, span_.stride, block.count - done);
    for (std::size_t r = 0; r < referee_.results().size(); ++r) {
      const std::size_t bytes = referee_.results()[r].format->bytes();
      const std::uint64_t hash = XXH3_64bits(block.got[r] + done * bytes, count * bytes);
      const std::uint64_t place = Random((block.index + done) * kMaxScalars + r).bits();
      tally_.add_digest(bin_, Random(hash ^ place).bits());
    }
    done += count;
  }
}

void Judge::screen(const Block& block) {
  for (std::size_t done = 0; done < block.count;) {
    std::size_t reach = block.offset + block.count;
    for (const auto& screen : screens_) reach = std::min(reach, screen->reach(block.offset + done));
    const Block part = part_of(block, done, reach - block.offset - done);
    inputs_->load(part.offset, part.count);
    for (std::size_t r = 0; r < screens_.size(); ++r) screens_[r]->load(part.got[r]);
    screen_within_pieces(part);
    done += part.count;
  }
}

void Judge::screen_within_pieces(const Block& block) {
  const std::optional<Tolerance> tolerance = referee_.tolerance_over(inputs_of(block));
  if (std::ranges::any_of(screens_, &Screen::knows_nothing) ||
      (tolerance && tolerance->unmeasured)) {
    take_audit(block);
    return judge_unscreened(block);
  }
  if (tolerance && settle_at_a_glance(block, *tolerance)) return;

  sift(block, tolerance);
  SiftSummary summary = summarise(*sifted_, block.count);
  if (const auto audited = take_audit(block)) audit(block, *audited);
  if (!tally_.records_in(bin_, block.index).stand(summary.ulp, summary.normwise)) {
    rank_settled(block, summary);
    if (pointwise_) summary = summarise(*sifted_, block.count);
  }
  tally_.count(bin_, summary);
  settle_the_rest(block, summary.unsettled);
}

bool Judge::settle_at_a_glance(const Block& block, const Tolerance& tolerance) {
  const std::optional<Glance> glance = glance_at(block, tolerance);
  if (!glance || !tally_.records_in(bin_, block.index).stand(glance->ulp, glance->ulp))
    return false;
  const std::size_t wrong = glance->one_step + glance->two_steps;
  // An audit needs its input's own steps.
  if (wrong > 0 && next_audit_ < block.offset + block.count) return false;
  if (const auto audited = take_audit(block)) {
    audit(unassessed(block, *audited), 0, glance->ulp, glance->ulp);
  }
  tally_.count(bin_, 0, block.count - wrong);
  tally_.count(bin_, 1, glance->one_step);
  tally_.count(bin_, 2, glance->two_steps);
  return true;
}

std::optional<Glance> Judge::glance_at(const Block& block, const Tolerance& tolerance) {
  if (screens_.size() == 1) return screens_[0]->glance(tolerance, nullptr);
  GlancedSteps each;
  std::fill_n(each.data(), block.count, 0);
  Glance all;
  for (const auto& screen : screens_) {
    const std::optional<Glance> one = screen->glance(tolerance, &each);
    if (!one) return std::nullopt;
    all.ulp = std::max(all.ulp, one->ulp);
  }
  std::uint32_t odd = 0;
  std::uint32_t two = 0;
  for (std::size_t i = 0; i < block.count; ++i) {
    odd += each[i] & 1;
    two += each[i] >> 1;
  }
  return Glance{odd, two, all.ulp};
}

void Judge::sift(const Block& block, const std::optional<Tolerance>& tolerance) {
  const bool normwise = referee_.subject().normwise;
  sifted_->is_blank = true;
  sifted_->distance_unit = tolerance ? std::nullopt : std::optional(0);
  if (normwise) {
    sifted_->distance_unit = std::max(screens_[0]->least_unit(), screens_.back()->least_unit());
  }
  for (const auto& screen : screens_) screen->sift(tolerance.value_or(kUnbounded), *sifted_);
  if (!tolerance) hold_each_to_its_bound(block);
  if (!normwise) sifted_->distance_unit.reset();
}

void Judge::hold_each_to_its_bound(const Block& block) {
  const double unit = std::ldexp(1, sifted_->distance_unit.value());
  const bool normwise = referee_.subject().normwise;
  const double* const along = inputs_->numbers()[span_.axis];
  Point point = to_point(referee_.arguments(), span_.first);
  for (std::size_t i = 0; i < block.count; ++i) {
    std::int64_t& steps = sifted_->steps[i];
    // Only the bound of a case with an estimator may leave inputs unmeasured.
    if (steps == kUnsettled || (steps == 0 && !pointwise_)) continue;
    point[span_.axis] = inputs_->span().stride == 0
                            ? to_point(referee_.arguments(), span_.at(block.offset + i))[span_.axis]
                            : along[i];
    const Tolerance tolerance = tolerance_at(referee_.bound(), point);
    const Measurement at_most{.steps = static_cast<std::uint64_t>(steps),
                              .ulp = sifted_->ulp[i],
                              .absolute = std::max(sifted_->distance[i] * unit, 0x1p-1000),
                              .relative = kInfinity,
                              .normwise = normwise ? sifted_->normwise(i) : sifted_->ulp[i]};
    if (tolerance.unmeasured || !conforms(at_most, tolerance)) steps = kUnsettled;
  }
}

std::optional<std::size_t> Judge::take_audit(const Block& block) {
  if (next_audit_ >= block.offset + block.count) return std::nullopt;
  return std::exchange(next_audit_, next_audit_ + kAuditPeriod) - block.offset;
}

// The largest go first: where errors grow with the index, each would otherwise beat the last.
void Judge::rank_settled(const Block& block, const SiftSummary& summary) {
  Tally::Records records = tally_.records_in(bin_, block.index);
  const auto contends = [&](std::size_t i) {
    if (records.stand(sifted_->ulp[i], sifted_->normwise(i)) || sifted_->steps[i] == kUnsettled) {
      return false;
    }
    records = tally_.records_in(bin_, block.index + i);
    return !records.stand(sifted_->ulp[i], sifted_->normwise(i));
  };
  const auto audit_first = [&](const auto& is_largest) {
    std::size_t i = 0;
    while (i < block.count && (!is_largest(i) || sifted_->steps[i] == kUnsettled)) ++i;
    if (i < block.count && contends(i)) audit(block, i);
    records = tally_.records_in(bin_, block.index);
  };
  audit_first([&](std::size_t i) { return sifted_->ulp[i] == summary.ulp; });
  if (sifted_->distance_unit && summary.normwise >= records.normwise) {
    audit_first([&](std::size_t i) { return sifted_->normwise(i) == summary.normwise; });
  }
  for (std::size_t i = 0; i < block.count && !records.stand(summary.ulp, summary.normwise); ++i) {
    if (!contends(i)) continue;
    // An estimate is closer than the sift's limits, and far cheaper than MPFR.
    if (pointwise_) {
      sifted_->steps[i] = kUnsettled;
    } else {
      audit(block, i);
    }
  }
}

void Judge::audit(const Block& block, std::size_t i) {
  if (sifted_->steps[i] == kUnsettled) return;
  audit(unassessed(block, i), static_cast<std::uint64_t>(sifted_->steps[i]), sifted_->ulp[i],
        sifted_->normwise(i));
}

void Judge::audit(Judged judged, std::uint64_t steps, double ulp, double normwise) {
  const Assessment& truth = judged.assessment = referee_.assess(judged.inputs, judged.got);
  if (truth.failed || truth.steps != steps || truth.ulp > recorded_ulp(ulp) ||
      truth.error() > recorded_ulp(normwise)) {
    std::vector<std::string> inputs;
    for (const Format* format : referee_.arguments()) {
      inputs.push_back(exact_text(*format, judged.inputs[inputs.size()]));
    }
    throw RunError(fmt::format(
        "the screen and MPFR disagree at ({}): {} steps and at most {} ulp, against {} steps and "
        "{} ulp. This is a fault in ulpgate; --judge mpfr avoids it",
        fmt::join(inputs, ", "), steps, normwise, truth.steps, truth.error()));
  }
  tally_.rank(bin_, judged);
}

void Judge::settle_the_rest(const Block& block, std::size_t unsettled) {
  const auto is_unsettled = [](std::int64_t steps) { return steps == kUnsettled; };
  const std::span steps = std::span(sifted_->steps).first(block.count);
  for (auto end = steps.begin(); unsettled > 0;) {
    const auto begin = std::find_if(end, steps.end(), is_unsettled);
    end = std::find_if_not(begin, steps.end(), is_unsettled);
    const auto first = static_cast<std::size_t>(begin - steps.begin());
    const auto count = static_cast<std::size_t>(end - begin);
    unsettled -= count;
    if (pointwise_) {
      judge_unscreened(part_of(block, first, count));
    } else {
      for (std::size_t i = first; i < first + count; ++i) settle(block, i);
    }
  }
}

void Judge::judge_unscreened(const Block& block) {
  if (pointwise_) return pointwise_->add(inputs_of(block), block.index, bin_, block.got);
  for (std::size_t i = 0; i < block.count; ++i) ask_mpfr(unassessed(block, i));
}

// Without this, a callable that is wrong nearly everywhere would take MPFR hours to sweep.
void Judge::settle(const Block& block, std::size_t i) {
  Judged judged = unassessed(block, i);
  std::array<Bracket, kMaxScalars> brackets;
  for (std::size_t r = 0; r < screens_.size(); ++r) {
    const std::optional<Bracket> bracket = screens_[r]->bracket(i);
    if (!bracket) return ask_mpfr(judged);
    brackets[r] = *bracket;
  }
  const auto certain = referee_.assess(judged.inputs, judged.got, brackets);
  if (!certain || tally_.could_rank(bin_, judged.index, *certain)) return ask_mpfr(judged);
  judged.assessment = *certain;
  tally_.count(bin_, judged);
}

Judged Judge::unassessed(const Block& block, std::size_t i) const {
  Judged judged{block.index + i, span_.at(block.offset + i)};
  for (std::size_t r = 0; r < referee_.results().size(); ++r) {
    judged.got[r] = element(block.got[r], referee_.results()[r].format->bytes(), i);
  }
  return judged;
}

void Judge::ask_mpfr(Judged judged) {
  judged.assessment = referee_.assess(judged.inputs, judged.got);
  tally_.count(bin_, judged);
  tally_.rank(bin_, judged);
}

}  // namespace ulpgate
