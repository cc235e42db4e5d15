// Draws a case's inputs at random: over all exponents, and where the function is interesting.
#pragma once

#include <optional>
#include <vector>

#include "reference/run.h"
#include "suites/case.h"

namespace ulpgate {

// The encodings whose sort keys lie between these, both included.
struct KeyRange {
  Bits least = 0;
  Bits greatest = 0;

  bool holds(Bits key) const { return least <= key && key <= greatest; }
};

class Sampler {
 public:
  // `range` limits the first argument. The case outlives the sampler.
  Sampler(const Case& subject, std::optional<KeyRange> range);

  Values draw(Random& random) const;
  // Every argument at an ordinary value; the range is not applied.
  Values draw_typical(Random& random) const;
  // Up to `count` inputs, close enough together to share a screen's polynomial.
  Run draw_run(Random& random, std::size_t count) const;
  // Up to `count` inputs from `first`, or from as near to it as leaves them room.
  Run run_from(const Values& first, std::size_t axis, Bits widest_stride, Random& random,
               std::size_t count) const;

  Values from_point(const Point& point) const;
  bool admits(const Values& values) const;
  void require_within_limits(std::size_t argument, Bits value) const;  // Throws UsageError.
  std::span<const Format* const> formats() const { return formats_; }
  std::span<const std::size_t> axes() const { return axes_; }  // Those that a run may follow.
  const std::vector<Bits>& specials(std::size_t argument) const { return specials_[argument]; }

 private:
  bool is_within_limits(std::size_t argument, Bits value) const;
  Values draw_unlimited(Random& random) const;
  Bits typical(Random& random, std::size_t argument) const;
  bool is_fitted() const;
  void keep_to_doubles(Run& run, const KeyRange& room) const;
  KeyRange room_for(const Values& values, std::size_t axis) const;

  const Case& subject_;
  std::optional<KeyRange> range_;
  std::vector<const Format*> formats_;
  std::vector<std::vector<Bits>> specials_;
  std::vector<std::size_t> axes_;
};

}  // namespace ulpgate
