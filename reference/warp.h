// What one lane gets from a warp-wide call, as the CUDA Programming Guide and the PTX ISA say.
#pragma once

#include <optional>

#include "reference/format.h"

namespace ulpgate::warp {

inline constexpr unsigned kLanes = 32;
using Mask = std::uint32_t;
using LaneValues = std::array<Bits, kLanes>;

constexpr Mask bit_of(unsigned lane) { return Mask{1} << lane; }
constexpr Mask first_lanes(unsigned count) {
  return count >= kLanes ? ~Mask{0} : bit_of(count) - 1;
}

struct Call {
  const LaneValues& values;  // What each lane passes.
  const Format& format;      // Of those.
  unsigned lane = 0;
  Mask mask = 0;
  Mask exited = 0;
  int operand = 0;          // A shuffle's source lane, distance or lane mask.
  unsigned width = kLanes;  // A shuffle's width, or a tile's size.

  Mask members() const { return mask & ~exited; }
};

using Outcome = std::optional<Bits>;  // Empty where it is undefined.
using Model = Outcome (*)(const Call&);

// Only the operand's low five bits count, as for shfl.sync.
Outcome shuffle(const Call& call);
Outcome shuffle_up(const Call& call);
Outcome shuffle_down(const Call& call);
Outcome shuffle_xor(const Call& call);

Outcome all(const Call& call);
Outcome any(const Call& call);
Outcome uniform(const Call& call);
Outcome ballot(const Call& call);
Outcome tile_ballot(const Call& call);  // Bit 0 is the tile's first lane.

Outcome match_any(const Call& call);
Outcome match_all(const Call& call);
Outcome all_equal(const Call& call);

// Sums wrap around.
Outcome sum(const Call& call);
Outcome least(const Call& call);
Outcome greatest(const Call& call);
Outcome bitwise_and(const Call& call);
Outcome bitwise_or(const Call& call);
Outcome bitwise_xor(const Call& call);
Outcome inclusive_sum(const Call& call);
Outcome exclusive_sum(const Call& call);

}  // namespace ulpgate::warp
