// Decoded PTX: the steps that the decoder writes and the machine runs.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/device/cpu/machine/loops.h"
#include "harness/device/cpu/machine/value.h"
#include "harness/device/cpu/sfu/sfu.h"

namespace ulpgate::ptx {

// A register's number, or a constant's with kConstant set.
using Ref = u32;
inline constexpr Ref kConstant = 1U << 31;
inline constexpr Ref kNoRef = ~Ref{0};
constexpr bool is_register(Ref ref) { return ref < kConstant; }

// A space's generic addresses start at its window, which no host address reaches. Global variables
// have a window too, but their global and generic addresses are the same.
constexpr u64 window_of(Space space) { return (u64{0x7f00} + static_cast<u64>(space)) << 48; }
constexpr bool in_window(u64 address, Space space) {
  return address >> 48 == window_of(space) >> 48;
}
// What cvta adds.
constexpr u64 generic_offset(Space space) {
  return space == Space::generic || space == Space::global ? 0 : window_of(space);
}
// A function's address is this plus its index.
inline constexpr u64 kFunctionWindow = u64{0x7e00} << 48;
inline constexpr u64 kMaxLocalBytes = 64 << 10;

enum class Action : u8 {
  // These only compute their result.
  copy,
  loop,
  logic,    // A narrow loop over the bits of predicates.
  compare,  // A loop that gives a predicate.
  select,
  lanewise,  // A loop that the decoder supplies, from narrow sources to a narrow result.
  scalar,    // For instructions too rare to have a loop.
  approximate,
  special,
  frame_address,
  sync_predicate,  // The second result of the last sync.
  // These have effects, or may fail.
  load,
  store,
  atomic,
  skip,  // Over `offset` steps, if its predicate is true (or `inverted`, false) in every lane.

  sync,
  // These end a block.
  jump,
  branch,
  call,
  leave,
  exit,
  trap,
};

enum class Special : u8 { thread, block_size, block, grid_size, lane, warp, active_mask };

// An instruction at which threads wait for each other. Its sources are the member mask (or the
// barrier's number), then a value, and then two more operands.
enum class Sync : u8 {
  warp_barrier,
  shuffle_up,
  shuffle_down,
  shuffle_butterfly,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  match_any,
  match_all,
  reduce,
  elect,
  // These span a block. Their third source is the number of threads, or zero for all.
  barrier,
  barrier_arrive,
  barrier_count,
  barrier_all,
  barrier_any,
};

using LaneFunction = std::function<u64(u64, u64, u64, u64)>;
using LaneColumns = std::array<const u32*, 3>;
using ColumnFunction = std::function<void(const LaneColumns& in, std::size_t count, u32* out)>;

// Part of a function's frame in local memory.
struct FrameSlot {
  u64 offset = 0;
  u64 bytes = 0;
};

struct Step;

// What only a few steps need.
struct Detail {
  LaneFunction function;   // For scalar; atomic, where the old value is first; and Sync::reduce.
  ColumnFunction columns;  // For lanewise.
  std::string text;        // A trap's message, or a sync's full opcode.
  std::vector<FrameSlot> arguments;
  std::vector<FrameSlot> results;
};

// A mul, add or sub without a rounding modifier, which ptxas may contract.
struct Contraction {
  enum class Role : u8 { product, sum, difference };
  Role role = Role::product;
  const Type* type = nullptr;
  bool ftz = false;
  std::shared_ptr<const Step> fused;  // The fma that would replace it, without its operands.
};

struct Approximation {
  enum class Form : u8 { f32, f64, f16, bf16, divide, divide_full };
  Form form = Form::f32;
  sfu::Operation operation = sfu::Operation::ex2;
  bool ftz = false;
};

struct Step {
  Action action = Action::copy;
  Width width = Width::none;  // Of the result.
  Loop loop = Loop::add;
  bool wide = false;      // The loop's form.
  bool inverted = false;  // For compare and skip.
  Rounding rounding = Rounding::nearest;
  Space space = Space::generic;
  u8 bytes = 0;  // Of a memory access.
  u8 alignment = 1;
  Special special = Special::thread;
  Sync sync = Sync::warp_barrier;
  Approximation approximation;
  Ref result = kNoRef;
  u32 line = 0;
  u64 offset = 0;  // Added to an address; or a special register's axis.
  std::vector<Ref> sources;
  std::shared_ptr<const Detail> detail;
  std::shared_ptr<const Contraction> contraction;
};

struct Block {
  std::vector<Step> steps;  // The last one ends the block.
  // Where it goes on. A branch takes the first if its predicate holds, and else the second.
  std::vector<u32> successors;
  std::vector<Ref> live;  // The registers that matter on entry.
  u32 instructions = 0;   // How many PTX instructions it stands for.
};

struct Routine {
  std::string name;
  // Once laid out, they are in an order where paths that part meet again at a later block.
  std::vector<Block> blocks;
  std::vector<Value> constants;
  u32 registers = 0;
  u64 frame_bytes = 0;
  u64 frame_alignment = 16;
  std::vector<FrameSlot> parameters;
  std::vector<FrameSlot> results;

  Ref add_constant(u64 bits, Width width) {
    constants.push_back(Value::uniform(bits, width));
    return kConstant | static_cast<Ref>(constants.size() - 1);
  }
};

// A variable, or a kernel's parameter.
struct Datum {
  Space space = Space::global;
  u64 address = 0;  // Generic.
  u64 bytes = 0;
  std::vector<std::byte> initial;  // It may be shorter; zeros follow.
};

// A kernel, with all that it can reach.
struct Executable {
  std::vector<Routine> routines;  // The kernel is first. An undefined function has no blocks.
  std::vector<Datum> data;        // The kernel's parameters are first.
  std::size_t parameter_count = 0;
  bool uses_sfu = false;
  bool cooperates = false;  // Whether it has shared memory or barriers.
};

}  // namespace ulpgate::ptx
