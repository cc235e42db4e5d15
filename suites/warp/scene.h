// Draws the circumstances of a warp-wide call: the block's shape, and what each lane does.
#pragma once

#include "reference/warp.h"
#include "suites/group.h"

namespace ulpgate::warp {

// As warp.cuh numbers them.
enum class Path : std::uint8_t { exits, waits, first_arm, second_arm, loops };
inline constexpr std::array<std::string_view, 5> kPathNames{"exits", "waits", "if", "else", "loop"};

struct Scene {
  struct Seat {
    Path path = Path::waits;
    Mask mask = 0;  // Of its call; in a loop, of its last one.

    bool calls() const { return path > Path::waits; }
  };

  std::array<Seat, kLanes> seats{};
  Mask exited = 0;
  // A loop's first mask, and the lanes that stay for another trip. Those rotate by one each trip.
  Mask loop_mask = 0;
  Mask staying = 0;
};

Scene converged_scene();
// Every mask keeps to the guide's rules, and names only `present` lanes.
Scene draw_scene(Random& random, Mask present);
// Whole tiles call or exit.
Scene draw_tile_scene(Random& random, Mask present, unsigned size);

// A quick run's first blocks are plain ones of eight warps: enough for a warp to try each lane
// operand from -64 to 64 at each width. The others take turns at many shapes.
inline constexpr std::size_t kPlainBlocks = 97;
inline constexpr std::size_t kQuickBlocks = kPlainBlocks + 384;
BlockShape shape_of(Bits key);

}  // namespace ulpgate::warp
