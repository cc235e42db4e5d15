#include "harness/inputs/plan.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "harness/inputs/chosen.h"
#include "suites/group.h"

namespace ulpgate {
namespace {

constexpr std::size_t kChunk = std::size_t{1} << 20;
constexpr std::size_t kListedChunk = std::size_t{1} << 14;
// By depth: the inputs to try. At `quick` it is only the most that are tried exhaustively.
constexpr std::array<std::uint64_t, 3> kBudgets{1U << 16, 1U << 28, std::uint64_t{1} << 32};
// By depth, for a case that runs whole blocks. Each chunk is as large as a quick run.
constexpr std::array<std::size_t, 3> kChunksOfKeys{1, 1U << 8, 1U << 12};

// MPFR judges each single sample, but a run needs only a few of its values.
constexpr std::size_t kQuickSingles = 1 << 12;
constexpr std::size_t kQuickInRuns = 1 << 15;
constexpr std::size_t kQuickRun = 1 << 9;
constexpr std::size_t kDeepRun = 1 << 13;

constexpr std::size_t kHalfValues = 1 << 16;
constexpr std::size_t kChunksOfHalfPairs = kHalfValues * kHalfValues / kChunk;

bool is_half(const Type& type) { return type.format->is_floating() && type.format->width == 16; }

bool has_two_packed_halves(const Signature& signature) {
  return signature.arguments.size() == 2 &&
         std::ranges::all_of(signature.arguments,
                             [](const Type& type) { return is_half(type) && type.scalars == 2; });
}

// Zero and up come first, so that of two equal errors the one at a positive input is reported.
std::vector<KeyRange> encodings_in(const Format& format, const std::optional<KeyRange>& range) {
  if (!range) return {{0, format.mask()}};
  std::vector<KeyRange> parts;
  for (const Bits sign : {Bits{0}, format.sign_bit()}) {
    const Bits a = sort_key(format, sign);
    const Bits b = sort_key(format, sign | (format.sign_bit() - 1));
    const Bits least = std::max(std::min(a, b), range->least);
    const Bits greatest = std::min(std::max(a, b), range->greatest);
    if (least > greatest) continue;
    const Bits x = from_sort_key(format, least);
    const Bits y = from_sort_key(format, greatest);
    parts.push_back({std::min(x, y), std::max(x, y)});
  }
  return parts;
}

Uint128 size_of(const std::vector<KeyRange>& parts) {
  Uint128 size = 0;
  for (const KeyRange& part : parts) size += Uint128{part.greatest - part.least} + 1;
  return size;
}

}  // namespace

Plan::Plan(const Case& subject, Depth depth, std::uint64_t seed, std::optional<KeyRange> range,
           std::optional<std::vector<Values>> listed)
    : subject_(subject),
      depth_(depth),
      seed_(XXH3_64bits_withSeed(subject.id.data(), subject.id.size(), seed)),
      range_(range),
      sampler_(subject, range) {
  if (listed || !subject.inputs.only.empty()) {
    coverage_ = Coverage::listed;
    listed_ = listed ? std::move(*listed) : std::vector(subject.inputs.only);
    for (const Values& values : listed_) {
      for (std::size_t i = 0; i < subject.inputs.limits.size(); ++i) {
        sampler_.require_within_limits(i, values[i]);
      }
    }
    std::erase_if(listed_, [&](const Values& values) { return !sampler_.admits(values); });
    chunk_count_ = (listed_.size() + kListedChunk - 1) / kListedChunk;
    return;
  }
  if (subject.group) {
    chunk_count_ = kChunksOfKeys[static_cast<std::size_t>(depth)];
    return;
  }
  const auto formats = sampler_.formats();
  first_encodings_ = encodings_in(*formats[0], range);
  int other_bits = 0;
  for (const Format* format : formats.subspan(1)) other_bits += format->width;
  const Uint128 space = size_of(first_encodings_) << std::min(other_bits, 33);
  if (space <= kBudgets.back()) space_ = static_cast<std::uint64_t>(space);

  const std::uint64_t budget = kBudgets[static_cast<std::size_t>(depth)];
  if (space <= budget) coverage_ = Coverage::exhaustive;
  chunk_count_ = ((space <= budget ? space_ : budget) + kChunk - 1) / kChunk;
  if (depth == Depth::exhaustive && !range && has_two_packed_halves(subject.signature)) {
    lane_chunks_ = 2 * kChunksOfHalfPairs;
    chunk_count_ = kBudgets[static_cast<std::size_t>(Depth::deep)] / kChunk + lane_chunks_;
  }
}

std::string_view Plan::coverage() const {
  constexpr std::array<std::string_view, 3> kNames{"sampled", "exhaustive", "listed"};
  return kNames[static_cast<std::size_t>(coverage_)];
}

Chunk Plan::chunk(std::size_t number) const {
  if (coverage_ == Coverage::listed) return listed_chunk(number);
  if (subject_.group) return keys_chunk(number);
  if (coverage_ == Coverage::exhaustive) return enumerated_chunk(number);
  if (number >= chunk_count_ - lane_chunks_) return lane_chunk(number);
  if (number > 0 && space_ != 0 && !range_ && sampler_.formats().size() == 1) {
    return stratified_chunk(number);
  }
  // A deeper run begins with the quick one's inputs.
  Chunk chunk = number == 0 ? quick_chunk() : Chunk{number * kChunk};
  Random random(Random(seed_ + number + 1).bits());
  if (depth_ != Depth::quick) fill_with_runs(chunk, kChunk, kDeepRun, random);
  return chunk;
}

Chunk Plan::listed_chunk(std::size_t number) const {
  Chunk chunk{number * kListedChunk};
  const std::size_t end = std::min(listed_.size(), (number + 1) * kListedChunk);
  for (std::size_t i = chunk.first_index; i < end; ++i) chunk.add({listed_[i]});
  return chunk;
}

Chunk Plan::keys_chunk(std::size_t number) const {
  const std::size_t count = subject_.group->quick_blocks;
  Chunk chunk{number * count};
  chunk.add({{seed_ << kBlockNumberBits | chunk.first_index}, 0, 1, count});
  return chunk;
}

// The first argument varies fastest.
Chunk Plan::enumerated_chunk(std::size_t number) const {
  const auto formats = sampler_.formats();
  const auto row = static_cast<std::uint64_t>(size_of(first_encodings_));
  Chunk chunk{number * kChunk};
  const std::uint64_t end = std::min<std::uint64_t>(space_, chunk.first_index + kChunk);
  for (std::uint64_t index = chunk.first_index; index < end;) {
    Run run;
    std::uint64_t others = index / row;
    for (std::size_t i = 1; i < formats.size(); others >>= formats[i++]->width) {
      run.first[i] = others & formats[i]->mask();
    }
    Bits place = index % row;
    const KeyRange* part = first_encodings_.data();
    if (place > part->greatest - part->least) {
      place -= part->greatest - part->least + 1;
      ++part;
    }
    run.first[0] = part->least + place;
    run.count = std::min(end - index, part->greatest - run.first[0] + 1);
    chunk.add(run);
    index += run.count;
  }
  return chunk;
}

Chunk Plan::quick_chunk() const {
  Random random(Random(seed_).bits());
  Chunk chunk;
  for (const Values& values : chosen_inputs(subject_, sampler_, random)) {
    if (sampler_.admits(values)) chunk.add({values});
  }
  if (range_) {
    for (const Bits end : {range_->least, range_->greatest}) {
      Values values = sampler_.draw_typical(random);
      values[0] = from_sort_key(*sampler_.formats()[0], end);
      chunk.add({values});
    }
  }
  for (std::size_t i = 0; i < kQuickSingles; ++i) chunk.add({sampler_.draw(random)});
  fill_with_runs(chunk, chunk.count + kQuickInRuns, kQuickRun, random);
  add_sweeps(chunk, random);
  if (subject_.inputs.runs) {
    for (const Run& run : subject_.inputs.runs()) add_admitted(chunk, run);
  }
  return chunk;
}

// Within one sign, the inputs that a range admits are consecutive.
void Plan::add_admitted(Chunk& chunk, Run run) const {
  while (run.count > 0 && !sampler_.admits(run.first)) run = run.part(1, run.count - 1);
  while (run.count > 0 && !sampler_.admits(run.at(run.count - 1))) --run.count;
  if (run.count > 0) chunk.add(run);
}

// Each lane of a lone 16-bit argument takes every value, beside samples of the other lane.
void Plan::add_sweeps(Chunk& chunk, Random& random) const {
  const Type& first = subject_.signature.arguments[0];
  if (subject_.signature.arguments.size() > 1 || !is_half(first)) return;
  for (std::size_t lane = 0; lane < first.scalars; ++lane) {
    for (Bits start = 0; start < kHalfValues; start += kQuickRun) {
      Run run{sampler_.draw(random), lane, 1, kQuickRun};
      run.first[lane] = start;
      add_admitted(chunk, run);
    }
  }
}

Chunk Plan::lane_chunk(std::size_t number) const {
  const std::size_t place = number - (chunk_count_ - lane_chunks_);
  const std::size_t lane = place / kChunksOfHalfPairs;
  Random random(Random(seed_ + number + 1).bits());
  Chunk chunk{number * kChunk};
  for (Bits other = place % kChunksOfHalfPairs * (kChunk / kHalfValues); chunk.count < kChunk;) {
    Run run{sampler_.draw(random), lane, 1, kHalfValues};
    run.first[lane] = 0;
    run.first[2 + lane] = other++;
    chunk.add(run);
  }
  return chunk;
}

// Each run has its own share of the encodings, so that none is tried twice and no range is missed.
Chunk Plan::stratified_chunk(std::size_t number) const {
  constexpr std::size_t kRun = kChunk / 16;
  const std::uint64_t runs = (chunk_count_ - 1) * (kChunk / kRun);
  Random random(Random(seed_ + number + 1).bits());
  Chunk chunk{number * kChunk};
  for (std::uint64_t cell = (number - 1) * (kChunk / kRun); chunk.count < kChunk; ++cell) {
    // An odd stride, so that the low bits take every value.
    const Bits stride = (space_ / runs / kRun - 1) | 1;
    const Bits slack = space_ / runs - (kRun - 1) * stride;
    chunk.add({{space_ * cell / runs + random.below(slack)}, 0, stride, kRun});
  }
  return chunk;
}

void Plan::fill_with_runs(Chunk& chunk, std::size_t count, std::size_t length,
                          Random& random) const {
  while (chunk.count < count) {
    chunk.add(sampler_.draw_run(random, std::min(length, count - chunk.count)));
  }
}

}  // namespace ulpgate
