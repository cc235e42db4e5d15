#include "suites/warp/scene.h"

#include <bit>

namespace ulpgate::warp {
namespace {

// Most end in a partial warp.
constexpr std::array<BlockShape, 12> kShapes{{{32, 1, 1},
                                              {128, 1, 1},
                                              {1, 1, 1},
                                              {31, 1, 1},
                                              {33, 1, 1},
                                              {112, 1, 1},
                                              {8, 8, 1},
                                              {5, 7, 1},
                                              {12, 6, 1},
                                              {4, 4, 6},
                                              {3, 5, 7},
                                              {2, 9, 4}}};

Mask draw_lanes(Random& random) {
  const auto word = [&] { return static_cast<Mask>(random.bits()); };
  const int turn = random.between(0, kLanes - 1);
  const Mask some = word();
  switch (random.below(6)) {
    case 0:
      return bit_of(turn);
    case 1:
      return some & word();
    case 2:
      return some | word();
    case 3:
      return std::rotl(first_lanes(random.between(1, kLanes - 1)), random.below(2) == 0 ? 0 : turn);
    case 4:
      return std::rotl(random.below(2) == 0 ? 0x55555555U : 0x00ff00ffU, turn);
    default:
      return some;
  }
}

void seat(Scene& scene, Mask mask, Path path) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    if ((mask & bit_of(lane)) != 0) scene.seats[lane] = {path, mask};
  }
}

void seat_in_loop(Scene& scene, Mask mask, Random& random) {
  scene.loop_mask = mask;
  // Each lane must meet a zero within a few trips.
  scene.staying = static_cast<Mask>(random.bits()) & 0x77777777U;
  for (Mask staying = scene.staying; mask != 0; mask &= staying, staying = std::rotl(staying, 1)) {
    seat(scene, mask, Path::loops);
  }
}

void seat_disjoint_groups(Scene& scene, Mask left, Random& random) {
  for (int groups = random.between(2, 5); groups > 0; --groups) {
    const Mask mask = groups == 1 && random.below(2) == 0 ? left : left & draw_lanes(random);
    seat(scene, mask, groups % 2 == 0 ? Path::first_arm : Path::second_arm);
    left &= ~mask;
  }
}

}  // namespace

Scene converged_scene() {
  Scene scene;
  seat(scene, first_lanes(kLanes), Path::first_arm);
  return scene;
}

Scene draw_scene(Random& random, Mask present) {
  Scene scene;
  const std::uint64_t kind = random.below(6);
  if (kind == 0) seat(scene, present, Path::first_arm);
  if (kind == 1 || kind == 2) seat(scene, present & draw_lanes(random), Path::first_arm);
  if (kind == 3 || kind == 4) seat_disjoint_groups(scene, present, random);
  if (kind == 5) seat_in_loop(scene, present, random);
  // They stay in the masks that name them.
  if (random.below(4) == 0) scene.exited = present & draw_lanes(random);
  seat(scene, scene.exited, Path::exits);
  return scene;
}

Scene draw_tile_scene(Random& random, Mask present, unsigned size) {
  Scene scene;
  const bool some_exit = random.below(2) == 0;
  for (unsigned first = 0; first < kLanes; first += size) {
    const bool exits = some_exit && random.below(3) == 0;
    seat(scene, present & first_lanes(size) << first, exits ? Path::exits : Path::first_arm);
  }
  return scene;
}

// Neighbours share a shape, and so a launch.
BlockShape shape_of(Bits key) {
  const std::size_t number = block_number(key) % kQuickBlocks;
  if (number < kPlainBlocks) return {8 * kLanes, 1, 1};
  return kShapes[(number - kPlainBlocks) * kShapes.size() / (kQuickBlocks - kPlainBlocks)];
}

}  // namespace ulpgate::warp
