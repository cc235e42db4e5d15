// The blocks that the warp and reinterpret suites deal are legal, and cover what the manual says.
#include <gtest/gtest.h>

#include <set>

#include "suites/catalog.h"
#include "suites/warp/scene.h"

namespace ulpgate::warp {
namespace {

using Visit = std::function<void(const ThreadBlock&, const ThreadBlock::Thread&)>;

void for_each_judged(const std::string& id, const Visit& visit) {
  const Group& group = *select(catalog(), std::span(&id, 1)).at(0)->group;
  for (Bits number = 0; number < group.quick_blocks; ++number) {
    ThreadBlock block;
    group.deal(Bits{7} << kBlockNumberBits | number, block);
    for (const ThreadBlock::Thread& thread : block.threads) {
      if (thread.judged) visit(block, thread);
    }
  }
}

TEST(WarpModels, ShufflesKeepToTheirSections) {
  LaneValues values;
  for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = lane;
  const auto source = [&](Model model, unsigned lane, int operand, unsigned width,
                          Mask exited = 0) {
    return model({values, kI32, lane, ~Mask{0}, exited, operand, width});
  };
  EXPECT_EQ(source(shuffle, 0, 33, 32), 1);
  EXPECT_EQ(source(shuffle, 9, -1, 8), 15);
  EXPECT_EQ(source(shuffle_up, 9, 2, 8), 9);
  EXPECT_EQ(source(shuffle_up, 10, 2, 8), 8);
  EXPECT_EQ(source(shuffle_down, 14, 2, 8), 14);
  EXPECT_EQ(source(shuffle_down, 13, 34, 8), 15);
  EXPECT_EQ(source(shuffle_xor, 1, 8, 8), 1);
  EXPECT_EQ(source(shuffle_xor, 9, 8, 8), 1);
  EXPECT_EQ(source(shuffle, 0, 5, 32, bit_of(5)), std::nullopt);
}

TEST(WarpModels, CollectivesSeeOnlyTheirMembers) {
  const LaneValues values{1, 2, 0, 0xffffffff, 2};
  const auto of = [&](Model model, Mask mask, const Format& format = kI32) {
    return model({values, format, 1, mask, /*exited=*/bit_of(5)});
  };
  EXPECT_EQ(of(uniform, 0b100011), 1);
  EXPECT_EQ(of(uniform, 0b111), 0);
  EXPECT_EQ(of(ballot, 0b1110), 0b1010);
  EXPECT_EQ(of(match_any, 0b11111), 0b10010);
  EXPECT_EQ(of(match_all, 0b10010), 0b10010);
  EXPECT_EQ(of(match_all, 0b110010), std::nullopt);
  EXPECT_EQ(of(least, 0b1011), 0xffffffff);
  EXPECT_EQ(of(least, 0b1011, kU32), 1);
  EXPECT_EQ(of(sum, 0b1011), 2);
  EXPECT_EQ(of(exclusive_sum, 0b1111), 1);
}

// An illegal mask could hang a GPU.
TEST(WarpScenes, EveryMaskNamesOnlyLanesThatMakeTheSameCall) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Mask present = first_lanes(random.between(1, kLanes));
    const Scene scene = draw_scene(random, present);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Scene::Seat& own = scene.seats[lane];
      if (!own.calls()) continue;
      ASSERT_EQ(own.mask & bit_of(lane) & present, bit_of(lane));
      ASSERT_EQ(own.mask & ~present, 0);
      for (unsigned other = 0; other < kLanes; ++other) {
        if ((own.mask & ~scene.exited & bit_of(other)) == 0) continue;
        const Scene::Seat& partner = scene.seats[other];
        // A partner that stays in the loop ends with a smaller mask.
        ASSERT_TRUE(partner.path == own.path && (partner.mask & ~own.mask) == 0 &&
                    (partner.mask == own.mask || own.path == Path::loops));
      }
    }
  }
}

TEST(WarpScenes, AQuickRunHasEveryOperandWidthPathAndKindOfBlock) {
  std::set<std::pair<Bits, Bits>> operands_and_widths;
  std::set<Bits> paths;
  std::set<BlockShape> shapes;
  for_each_judged("warp/f64/shfl_up", [&](const auto& block, const auto& thread) {
    if (thread.inputs[2] == ~Mask{0})
      operands_and_widths.emplace(thread.inputs[4], thread.inputs[5]);
    paths.insert(thread.inputs[0]);
    shapes.insert(block.shape);
  });
  EXPECT_EQ(operands_and_widths.size(), 129 * 6);
  EXPECT_EQ(paths, (std::set<Bits>{2, 3, 4}));
  EXPECT_TRUE(shapes.contains({3, 5, 7}) && shapes.contains({5, 7, 1}));
}

TEST(Views, AQuickRunHasEveryOffsetInEverySpace) {
  for (const auto& [id, spaces, offsets] : {std::tuple{"reinterpret/u8/view_f64x4", 4, 225},
                                            {"reinterpret/u8/store_f64x4", 3, 225},
                                            {"reinterpret/u8/store_i8", 3, 256}}) {
    std::set<std::pair<Bits, Bits>> places;
    for_each_judged(id, [&](const auto& /*block*/, const auto& thread) {
      places.emplace(thread.inputs[0], thread.inputs[2]);
    });
    EXPECT_EQ(places.size(), spaces * offsets) << id;
  }
}

}  // namespace
}  // namespace ulpgate::warp
