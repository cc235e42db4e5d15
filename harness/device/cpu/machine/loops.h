// The vector loops: each applies one operation to whole warps of lanes.
#pragma once

#include <array>
#include <cstddef>

#include "harness/device/cpu/types.h"

namespace ulpgate::ptx {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kBatchWarps = 32;
inline constexpr unsigned kBatchLanes = kWarpLanes * kBatchWarps;
inline constexpr unsigned kMaxLoopSources = 16;

// Each has a narrow and a wide form. Floating-point ones round as the host is set to.
enum class Loop : u8 {
  add,
  subtract,
  multiply,
  multiply_high_unsigned,
  multiply_high_signed,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right_unsigned,
  shift_right_signed,
  min_unsigned,
  min_signed,
  max_unsigned,
  max_signed,
  leading_zeros,
  carry,   // Out of a + b + c, where c and the result are narrow.
  borrow,  // Out of a - b - c, likewise.
  select,  // c ? a : b, where c is a predicate.
  // These give predicates.
  equal,
  less_unsigned,
  less_signed,
  float_equal,
  float_less,
  float_less_equal,
  float_differ,
  float_unordered,
  float_add,
  float_subtract,
  float_multiply,
  float_fma,
  float_divide,
  float_sqrt,
  float_min,
  float_max,
  float_abs,
  float_negate,
  copy_sign,
  saturate,
  round_nearest,
  round_zero,
  round_down,
  round_up,
  horner,  // r = a; then r = fma(r, b, s) for each further source s.
  // The form is that of the floating-point side. Conversions to integers truncate.
  from_s32,
  from_s64,
  from_u64,
  to_s32,
  to_u32,
  to_s64,
  to_u64,
  // Narrow only.
  flush,
  add_ftz,
  subtract_ftz,
  multiply_ftz,
  fma_ftz,
  divide_ftz,
  // The form is that of the result.
  float_resize,
  // From narrow sources to a wide result.
  zero_extend,
  sign_extend,
  join,
  // a * b + c, where c is wide too.
  multiply_wide_unsigned,
  multiply_wide_signed,
  // From a wide source to a narrow result.
  low_half,
  high_half,
  count
};

struct LoopSource {
  const std::byte* data;
  std::size_t warp_bytes;  // Zero if every warp reads the same lanes.
};

struct LoopCall {
  std::byte* out;  // It overlaps no source.
  u32 warps;       // One bit for each warp to compute.
  u32 source_count;
  std::array<LoopSource, kMaxLoopSources> sources;
};

using LoopFunction = void (*)(const LoopCall&);
// Indexed by the loop, and then by whether it is wide.
using LoopTable = std::array<std::array<LoopFunction, 2>, static_cast<std::size_t>(Loop::count)>;

// For the best instruction set that the host has.
const LoopTable& host_loops();

// Fills whole warps with a pattern. Its stores are as wide as the loops' loads, which would
// otherwise stall.
using Broadcast = void (*)(u64 pattern, std::byte* out, std::size_t bytes);
Broadcast host_broadcast();

}  // namespace ulpgate::ptx
