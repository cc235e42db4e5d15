#include "suites/warp/operation.h"

#include <fmt/core.h>

#include <bit>

#include "suites/carried.h"
#include "suites/family.h"
#include "suites/warp/scene.h"

namespace ulpgate::warp {
namespace {

constexpr int kFarthestOperand = 64;
constexpr unsigned kWidths = 6;  // 1 to 32

using Threads = std::span<ThreadBlock::Thread>;

bool is_tiled(Form form) { return form >= Form::tile_collective; }
bool takes_operand(Form form) { return form == Form::shuffle || form == Form::tile_shuffle; }

void for_each_warp(Bits key, ThreadBlock& block, const std::function<void(Threads)>& deal) {
  block.reshape(shape_of(key));
  for (Threads rest = block.threads; !rest.empty();) {
    const Threads threads = rest.first(std::min<std::size_t>(rest.size(), kLanes));
    deal(threads);
    rest = rest.subspan(threads.size());
  }
}

Bits loop_of(const Scene& scene) { return Bits{scene.staying} << kLanes | scene.loop_mask; }

// Deals one block of a case.
class Dealer {
 public:
  Dealer(const Operation& operation, const Type& type, Bits key)
      : operation_(operation),
        type_(type),
        random_(Random(key).bits()),
        plain_(block_number(key) % kQuickBlocks < kPlainBlocks),
        turn_(block_number(key) % kQuickBlocks * 8),
        // A tile's size divides the block's.
        tile_size_(std::min(1U << block_number(key) % kWidths,
                            1U << std::countr_zero(threads_in(shape_of(key))))) {}

  void deal_warp(Threads threads) {
    const Scene scene = next_scene(first_lanes(threads.size()));
    LaneValues values = operation_.values(random_, type_);
    for (Bits& value : values) value &= ~operation_.padding;
    Call call{.values = values, .format = *type_.format, .exited = scene.exited};
    const bool per_lane = choose_operand_and_width(call);
    for (call.lane = 0; call.lane < threads.size(); ++call.lane) {
      const Scene::Seat& seat = scene.seats[call.lane];
      call.mask = seat.mask;
      Outcome outcome;
      if (seat.calls()) outcome = per_lane ? with_own_operand(call) : operation_.model(call);
      ThreadBlock::Thread& thread = threads[call.lane];
      thread.inputs = inputs(call, seat.path, scene);
      thread.judged = outcome.has_value();
      thread.want[0] = outcome.value_or(0);
      if (operation_.form == Form::with_predicate) thread.want[1] = thread.want[0] != 0;
    }
    ++turn_;
  }

 private:
  Scene next_scene(Mask present) {
    if (is_tiled(operation_.form)) return draw_tile_scene(random_, present, tile_size_);
    const bool converged = plain_ && (operation_.form == Form::shuffle || turn_ % 2 == 0);
    return converged ? converged_scene() : draw_scene(random_, present);
  }

  // Cooperative groups do not say what an operand beyond the tile does.
  int draw_operand() {
    if (is_tiled(operation_.form)) return static_cast<int>(random_.below(tile_size_));
    return random_.between(-kFarthestOperand, kFarthestOperand);
  }

  // Returns whether each lane is to have an operand of its own.
  bool choose_operand_and_width(Call& call) {
    constexpr unsigned kOperands = 2 * kFarthestOperand + 1;
    if (operation_.form == Form::shuffle && plain_) {
      call.operand = static_cast<int>(turn_ % kOperands) - kFarthestOperand;
      call.width = 1U << turn_ / kOperands % kWidths;
      return false;
    }
    call.width = is_tiled(operation_.form) ? tile_size_ : 1U << random_.below(kWidths);
    call.operand = draw_operand();
    return takes_operand(operation_.form) && random_.below(3) != 0;
  }

  // Under a sparse mask most operands name a lane that takes no part.
  Outcome with_own_operand(Call& call) {
    Outcome outcome;
    for (int tries = 0; tries < 4 && !outcome; ++tries) {
      call.operand = draw_operand();
      outcome = operation_.model(call);
    }
    return outcome;
  }

  // In the order of columns_of().
  Values inputs(const Call& call, Path path, const Scene& scene) {
    const Bits value = call.values[call.lane] | (random_.bits() & operation_.padding);
    const Bits operand = static_cast<std::uint32_t>(call.operand);
    const auto way = static_cast<Bits>(path);
    if (is_tiled(operation_.form)) return {way, call.width, value, operand};
    return {way, loop_of(scene), call.mask, value, operand, call.width};
  }

  const Operation& operation_;
  const Type& type_;
  Random random_;
  bool plain_;
  std::size_t turn_;  // Counts the warps of the plain blocks.
  unsigned tile_size_;
};

const Group::Column kPathColumn{.name = "path", .type = carried::u8, .words = kPathNames};
const Group::Column kLoopColumn{.type = carried::u64};

std::vector<Group::Column> columns_of(Form form, const Type& type) {
  std::vector<Group::Column> columns{kPathColumn, kLoopColumn, {"mask", carried::u32}};
  if (is_tiled(form)) columns = {kPathColumn, {"tile size", carried::u8, true}};
  columns.push_back({"input", type});
  if (takes_operand(form)) columns.push_back({"operand", carried::i32, true});
  if (form == Form::shuffle) columns.push_back({"width", carried::i32, true});
  return columns;
}

constexpr std::array<std::string_view, 5> kDrivers{
    "ulpgate::drive_collective", "ulpgate::drive_with_predicate", "ulpgate::drive_shuffle",
    "ulpgate::drive_tile", "ulpgate::drive_tile"};

Signature call_of(Form form, const Type& type, const Type& result) {
  constexpr Type kTile{"tile"};
  Signature call{{is_tiled(form) ? kTile : carried::u32, type}, {result}};
  if (takes_operand(form)) call.arguments.push_back(carried::i32);
  if (form == Form::shuffle) call.arguments.push_back(carried::i32);
  if (form == Form::with_predicate) call.results.push_back(carried::i32);
  return call;
}

std::vector<std::string> converged_arguments(Form form) {
  constexpr const char* kWholeTile =
      "cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block())";
  std::vector<std::string> arguments{is_tiled(form) ? kWholeTile : "~0u", ""};
  if (takes_operand(form)) arguments.emplace_back("1");
  if (form == Form::shuffle) arguments.emplace_back("32");
  return arguments;
}

// A lane may see any of the others that make the call, or none, and so those bits are left out.
void deal_active_mask(Random& random, Threads threads) {
  const Scene scene = draw_scene(random, first_lanes(threads.size()));
  Mask idle = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    if (!scene.seats[lane].calls()) idle |= bit_of(lane);
  }
  for (unsigned lane = 0; lane < threads.size(); ++lane) {
    const Scene::Seat& seat = scene.seats[lane];
    threads[lane] = {{static_cast<Bits>(seat.path), loop_of(scene), idle | bit_of(lane)},
                     {bit_of(lane), 1},
                     seat.calls()};
  }
}

}  // namespace

void add_cases(std::vector<Case>& cases, const Operation& operation) {
  const auto shared = std::make_shared<const Operation>(operation);
  for (const Type& type : operation.types) {
    const Type result = operation.result.value_or(type);
    Case& made = cases.emplace_back();
    made.id = fmt::format("warp/{}/{}", type.name, operation.name);
    made.signature = {{kBlockKey}, {result}};
    if (operation.form == Form::with_predicate) made.signature.results.push_back(kBoolean);
    made.cuda = carried::exactly(std::string(operation.callable),
                                 is_tiled(operation.form) ? "warp_tiles.cuh" : "warp.cuh",
                                 operation.source, type);
    made.cuda->least_architecture =
        std::max(made.cuda->least_architecture, operation.least_architecture);
    made.group = std::make_shared<const Group>(
        Group{.driver = std::string(kDrivers[static_cast<std::size_t>(operation.form)]),
              .call = call_of(operation.form, type, result),
              .columns = columns_of(operation.form, type),
              .converged = converged_arguments(operation.form),
              .quick_blocks = kQuickBlocks,
              .deal = [shared, type](Bits key, ThreadBlock& block) {
                Dealer dealer(*shared, type, key);
                for_each_warp(key, block, [&](Threads threads) { dealer.deal_warp(threads); });
              }});
  }
}

void add_active_mask(std::vector<Case>& cases, std::string_view source) {
  const auto deal = [](Bits key, ThreadBlock& block) {
    Random random(Random(key).bits());
    for_each_warp(key, block, [&](Threads threads) { deal_active_mask(random, threads); });
  };
  cases.push_back({.id = "warp/u32/activemask",
                   .signature = {{kBlockKey}, {carried::u32, kBoolean}},
                   .cuda = carried::exactly("__activemask", "warp.cuh", source),
                   .group = std::make_shared<const Group>(
                       Group{.driver = "ulpgate::drive_active_mask",
                             .call = {{}, {carried::u32}},
                             .columns = {kPathColumn, kLoopColumn, {"judged bits", carried::u32}},
                             .converged = std::vector<std::string>{},
                             .quick_blocks = kQuickBlocks,
                             .deal = deal})});
}

}  // namespace ulpgate::warp
