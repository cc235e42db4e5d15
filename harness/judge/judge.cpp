#include "harness/judge/judge.h"

#include <xxh_x86dispatch.h>

#include <algorithm>

#include "reference/random.h"

namespace ulpgate {

Judge::Judge(const Referee& referee, const Chunk& chunk, Tally& tally, bool screen)
    : referee_(referee),
      chunk_(chunk),
      tally_(tally),
      screened_(screen ? std::make_unique<ScreenedJudge>(referee, tally) : nullptr) {}

void Judge::judge(const ResultColumns& results, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    if (rest_of_span_.count == 0) next_span();
    // Blocks end at the same inputs whatever the size of a launch, because the digest needs that.
    const std::size_t size =
        std::min({rest_of_span_.count, kBlock - judged_ % kBlock, count - done});
    Block block{rest_of_span_.part(0, size), chunk_.first_index + judged_, bin_,
                referee_.results()};
    for (std::size_t r = 0; r < results.size(); ++r) {
      block.got[r] = results[r].data() + done * referee_.results()[r].format->bytes();
    }
    add_digest(block);
    if (screened_) {
      screened_->judge(block);
    } else {
      for (std::size_t i = 0; i < size; ++i) ask_mpfr(referee_, block, i, tally_);
    }
    done += size;
    judged_ += size;
    rest_of_span_ = rest_of_span_.after(size);
  }
  if (screened_) screened_->finish();
}

void Judge::next_span() {
  if (rest_of_run_.count == 0) rest_of_run_ = chunk_.runs.at(next_run_++);
  bin_ = bin_of(to_double(*referee_.arguments()[0], rest_of_run_.first[0]));
  rest_of_span_ = extended(first_segment(rest_of_run_, *referee_.arguments()[rest_of_run_.axis]));
  rest_of_run_ = rest_of_run_.after(rest_of_span_.count);
  if (screened_) screened_->start(rest_of_span_, chunk_.first_index + judged_);
}

// A short format's binades are too short to pay for a start each.
Run Judge::extended(const Run& segment) const {
  const Format& format = *referee_.arguments()[segment.axis];
  if (segment.count == rest_of_run_.count || !screened_ || !screened_->crosses_binades() ||
      !format.is_floating() || format.precision >= kF32.precision) {
    return segment;
  }
  const Bits first = format.magnitude(segment.first[segment.axis]);
  if (first < format.least_normal() || first > format.largest_finite()) return segment;
  const Bits last = segment.axis == 0 ? largest_in_bin(bin_, format) : format.largest_finite();
  return segment.part(0, std::min(rest_of_run_.count, (last - first) / segment.stride + 1));
}

// Each segment's share of the block is hashed apart.
void Judge::add_digest(const Block& block) {
  const Run& run = block.inputs;
  for (std::size_t done = 0; done < run.count;) {
    const std::size_t count =
        segment_length(*referee_.arguments()[run.axis], run.first[run.axis] + done * run.stride,
                       run.stride, run.count - done);
    for (std::size_t r = 0; r < block.results.size(); ++r) {
      const std::size_t bytes = block.results[r].format->bytes();
      const std::uint64_t hash = XXH3_64bits(block.got[r] + done * bytes, count * bytes);
      const std::uint64_t place = Random((block.index + done) * kMaxScalars + r).bits();
      tally_.add_digest(bin_, Random(hash ^ place).bits());
    }
    done += count;
  }
}

}  // namespace ulpgate
