#include "harness/judge/judge.h"

#include <fmt/format.h>
#include <xxh_x86dispatch.h>

#include <algorithm>

#include "reference/number_text.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr std::size_t kShortestScreened = 4;
// MPFR audits one result in each segment, and one in every so many of a long one.
constexpr std::size_t kAuditPeriod = std::size_t{1} << 18;

}  // namespace

Judge::Judge(const Referee& referee, const Chunk& chunk, Tally& tally, bool screen)
    : referee_(referee), chunk_(chunk), tally_(tally), sifted_(new Sifted) {
  if (screen && referee.subject().estimator) {
    pointwise_ = std::make_unique<PointwiseJudge>(referee, tally);
    return;
  }
  for (std::size_t i = 0; screen && i < referee.results().size(); ++i) {
    screens_.push_back(std::make_unique<Screen>(referee.subject().references[i],
                                                referee.arguments(), referee.results()[i]));
  }
}

void Judge::judge(const ResultColumns& results, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    if (offset_ == segment_.count) next_segment();
    // Blocks end at the same inputs whatever the size of a launch, because the digest needs that.
    Block block{offset_,
                std::min({segment_.count - offset_, kBlock - judged_ % kBlock, count - done}),
                chunk_.first_index + judged_};
    for (std::size_t r = 0; r < results.size(); ++r) {
      block.got[r] = results[r].data() + done * referee_.results()[r].format->bytes();
    }
    add_digest(block);
    if (pointwise_) {
      pointwise_->add(segment_.part(block.offset, block.count), block.index, bin_, block.got);
    } else if (screened_) {
      screen(block);
    } else {
      for (std::size_t i = 0; i < block.count; ++i) ask_mpfr(unassessed(block, i));
    }
    done += block.count;
    judged_ += block.count;
    offset_ += block.count;
  }
  if (pointwise_) pointwise_->finish();
}

void Judge::next_segment() {
  if (rest_of_run_.count == 0) rest_of_run_ = chunk_.runs.at(next_run_++);
  segment_ = first_segment(rest_of_run_, *referee_.arguments()[rest_of_run_.axis]);
  rest_of_run_ = rest_of_run_.part(segment_.count, rest_of_run_.count - segment_.count);
  offset_ = 0;
  bin_ = bin_of(to_double(*referee_.arguments()[0], segment_.first[0]));
  screened_ = !screens_.empty() && segment_.count >= kShortestScreened;
  if (!screened_) return;

  Run seen = segment_;
  seen.first = referee_.flushed(segment_.first);
  if (seen.first[seen.axis] != segment_.first[seen.axis]) seen.stride = 0;
  for (const auto& screen : screens_) screen->start(seen);
  next_audit_ = Random(chunk_.first_index + judged_).below(std::min(segment_.count, kAuditPeriod));
}

void Judge::add_digest(const Block& block) {
  for (std::size_t r = 0; r < referee_.results().size(); ++r) {
    const std::uint64_t hash =
        XXH3_64bits(block.got[r], block.count * referee_.results()[r].format->bytes());
    tally_.add_digest(bin_, Random(hash ^ Random(block.index * kMaxScalars + r).bits()).bits());
  }
}

void Judge::screen(Block block) {
  const std::size_t end = block.offset + block.count;
  while (block.offset < end) {
    std::size_t reach = end;
    for (const auto& screen : screens_) reach = std::min(reach, screen->reach(block.offset));
    block.count = reach - block.offset;
    for (std::size_t r = 0; r < screens_.size(); ++r) {
      screens_[r]->load(block.offset, block.count, block.got[r]);
    }
    screen_within_pieces(block);
    block.offset = reach;
    block.index += block.count;
    for (std::size_t r = 0; r < screens_.size(); ++r) {
      block.got[r] += block.count * referee_.results()[r].format->bytes();
    }
  }
}

void Judge::screen_within_pieces(const Block& block) {
  const Tolerance tolerance = referee_.tolerance_over(segment_.part(block.offset, block.count));
  const bool audited = next_audit_ < block.offset + block.count;
  const std::optional<Glance> glance = audited ? std::nullopt : glance_at(block, tolerance);
  if (glance && glance->ulp < tally_.ulp_to_beat(bin_, block.index)) {
    count_settled(block.count, *glance);
    return;
  }

  std::fill_n(sifted_->steps.data(), block.count, 0.0);
  std::fill_n(sifted_->ulp.data(), block.count, 0.0);
  for (const auto& screen : screens_) screen->sift(tolerance, *sifted_);
  const SiftSummary summary = summarise(*sifted_, block.count);
  count_settled(block.count - summary.further - summary.unsettled, summary.settled);
  if (audited) {
    audit(block, next_audit_ - block.offset);
    next_audit_ += kAuditPeriod;
  }
  rank_settled(block, summary.settled.ulp);

  if (summary.further > 0)
    tally_.count_beyond_two(bin_, std::span(sifted_->steps).first(block.count));
  for (std::size_t i = 0, left = summary.unsettled; left > 0; ++i) {
    if (sifted_->steps[i] != kUnsettled) continue;
    settle(block, i);
    --left;
  }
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

void Judge::count_settled(std::size_t count, const Glance& settled) {
  tally_.count(bin_, 0, count - settled.one_step - settled.two_steps);
  tally_.count(bin_, 1, settled.one_step);
  tally_.count(bin_, 2, settled.two_steps);
}

// The largest goes first: where errors grow with the index, each would otherwise beat the last.
void Judge::rank_settled(const Block& block, double largest) {
  for (double least : {largest, 0.0}) {
    double to_beat = tally_.ulp_to_beat(bin_, block.index);
    for (std::size_t i = 0; i < block.count && largest >= to_beat; ++i) {
      const double ulp = sifted_->ulp[i];
      if (ulp < least || ulp < to_beat || sifted_->steps[i] == kUnsettled) continue;
      if (ulp >= tally_.ulp_to_beat(bin_, block.index + i)) audit(block, i);
      if (least > 0) break;
      to_beat = tally_.ulp_to_beat(bin_, block.index + i + 1);
    }
  }
}

void Judge::audit(const Block& block, std::size_t i) {
  if (sifted_->steps[i] == kUnsettled) return;
  Judged judged = unassessed(block, i);
  const Assessment& truth = judged.assessment = referee_.assess(judged.inputs, judged.got);
  if (truth.failed || static_cast<double>(truth.steps) != sifted_->steps[i] ||
      truth.ulp > recorded_ulp(sifted_->ulp[i])) {
    std::vector<std::string> inputs;
    for (const Format* format : referee_.arguments()) {
      inputs.push_back(exact_text(*format, judged.inputs[inputs.size()]));
    }
    throw RunError(fmt::format(
        "the screen and MPFR disagree at ({}): {} steps and at most {} ulp, against {} steps and "
        "{} ulp. This is a fault in ulpgate; --judge mpfr avoids it",
        fmt::join(inputs, ", "), sifted_->steps[i], sifted_->ulp[i], truth.steps, truth.ulp));
  }
  tally_.rank(bin_, judged);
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
  Judged judged{block.index + i, segment_.at(block.offset + i)};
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
