// All of a case's inputs at one depth, each a function of the seed, the case and its index.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/inputs/chunk.h"
#include "harness/inputs/sampler.h"
#include "reference/depth.h"

namespace ulpgate {

// Changes whenever a seed would give other inputs.
inline constexpr int kInputGenerator = 1;

class Plan {
 public:
  // `listed` replaces the generated inputs. The case outlives the plan.
  Plan(const Case& subject, Depth depth, std::uint64_t seed,
       std::optional<KeyRange> range = std::nullopt,
       std::optional<std::vector<Values>> listed = std::nullopt);

  std::string_view coverage() const;  // As records name it.
  std::size_t chunk_count() const { return chunk_count_; }
  Chunk chunk(std::size_t number) const;
  const Sampler& sampler() const { return sampler_; }
  std::uint64_t seed() const { return seed_; }  // This case's own.

 private:
  enum class Coverage : std::uint8_t { sampled, exhaustive, listed };

  Chunk listed_chunk(std::size_t number) const;
  Chunk keys_chunk(std::size_t number) const;
  Chunk enumerated_chunk(std::size_t number) const;
  Chunk quick_chunk() const;
  Chunk stratified_chunk(std::size_t number) const;
  Chunk lane_chunk(std::size_t number) const;
  void add_admitted(Chunk& chunk, Run run) const;
  void add_sweeps(Chunk& chunk, Random& random) const;
  void fill_with_runs(Chunk& chunk, std::size_t count, std::size_t length, Random& random) const;

  const Case& subject_;
  Depth depth_;
  std::uint64_t seed_;
  std::optional<KeyRange> range_;
  Sampler sampler_;
  Coverage coverage_ = Coverage::sampled;
  std::size_t chunk_count_ = 1;
  std::size_t lane_chunks_ = 0;  // The last ones, which give each packed lane every pair.
  std::vector<Values> listed_;
  std::vector<KeyRange> first_encodings_;  // The first argument's, in ascending order.
  std::uint64_t space_ = 0;                // The number of inputs, if there are at most 2^32.
};

}  // namespace ulpgate
