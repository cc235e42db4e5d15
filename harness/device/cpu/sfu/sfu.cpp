// The instructions of sfu.h: the f64 and 16-bit forms in terms of the f32 unit, and the nudging.
#include "harness/device/cpu/sfu/sfu.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "harness/device/cpu/sfu/datapath.h"
#include "harness/device/cpu/sfu/nudge.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/device/cpu/sfu/sfu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::sfu::HWY_NAMESPACE {
namespace {

constexpr std::size_t kBlock = 512;
using Block = std::array<std::uint32_t, kBlock>;

constexpr std::uint32_t kSign = 0x80000000;
constexpr std::uint32_t kNan = 0x7fffffff;
constexpr std::uint32_t kOne = 0x3f800000;
// High words of f64 values.
constexpr std::int32_t kWideLeastNormal = 0x00100000;
constexpr std::int32_t kWideOne = 0x3ff00000;
constexpr std::int32_t kWideInfinity = 0x7ff00000;

// The mantissa bits and, for rsqrt, the exponent's parity: what selects a position in the table.
HWY_INLINE std::uint32_t position_mask(bool root) { return root ? 0x1fffff : 0xfffff; }

// `reduced` is the f32 unit's result for the high word `x`, scaled into [1, 2) or [1, 4).
HWY_INLINE std::uint32_t high_word_result(bool root, std::uint32_t x, std::uint32_t reduced) {
  const auto magnitude = static_cast<std::int32_t>(x & ~kSign);
  const auto exponent = static_cast<std::int32_t>((magnitude - kWideOne) & ~position_mask(root));
  std::int32_t y = (static_cast<std::int32_t>(reduced - kOne) >> 3) + kWideOne -
                   (root ? exponent >> 1 : exponent);
  y = ((y < kWideLeastNormal) | (magnitude == kWideInfinity)) ? 0 : y;
  y = magnitude < kWideLeastNormal ? kWideInfinity : y;
  const bool negative_root = root & (x >= kSign + kWideLeastNormal);
  return ((magnitude > kWideInfinity) | negative_root) ? kNan : y | (x & kSign);
}

HWY_INLINE bool is_subnormal(std::uint64_t bits) { return (bits >> 52 & 0x7ff) == 0; }

HWY_INLINE std::uint64_t normalised(std::uint64_t bits) {
  return std::bit_cast<std::uint64_t>(std::bit_cast<double>(bits) *
                                      (is_subnormal(bits) ? 0x1p54 : 1.0));
}

// rsqrt.approx.f64 refines the unit's 20 bits with one step.
HWY_INLINE std::uint64_t refined_rsqrt(std::uint64_t bits, std::uint64_t seed) {
  const auto a = std::bit_cast<double>(normalised(bits));
  const auto y = std::bit_cast<double>(seed);
  const double error = std::fma(a, -(y * y), 1.0);
  const double root = std::fma(std::fma(error, 0.375, 0.5), y * error, y);
  const auto result = std::bit_cast<std::uint64_t>(root * (is_subnormal(bits) ? 0x1p27 : 1.0));
  const std::uint64_t special = a < 0 ? 0xfff8000000000000 : seed;
  const bool ordinary = (a > 0) & (a < HUGE_VAL);
  return ordinary ? result : std::isnan(a) ? bits | 0x0008000000000000 : special;
}

void f64_lanes(Operation operation, const Context& context, const std::uint64_t* in,
               std::uint64_t* out, std::size_t total) {
  const bool root = operation == Operation::rsqrt;
  const bool refined = root && !context.ftz;
  for (std::size_t first = 0; first < total; first += kBlock, in += kBlock, out += kBlock) {
    const std::size_t count = std::min(kBlock, total - first);
    Block x, y;
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = (refined ? normalised(in[i]) : in[i]) >> 32;
      y[i] = (((x[i] - kWideOne) & position_mask(root)) << 3) + kOne;
    }
    run_datapath(operation, *context.profile, true, y.data(), y.data(), count);
    for (std::size_t i = 0; i < count; ++i) y[i] = high_word_result(root, x[i], y[i]);
    for (std::size_t i = 0; context.nudge != 0 && i < count; ++i) {
      y[i] = nudge_high_word(context, first + i, x[i], y[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t seed = std::uint64_t{y[i]} << 32;
      out[i] = refined ? refined_rsqrt(in[i], seed) : seed;
    }
  }
}

HWY_INLINE std::uint32_t widened_f16(std::uint32_t half) {
  const std::uint32_t magnitude = half & 0x7fff;
  const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const std::uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
  return (half & 0x8000) << 16 | (magnitude < 0x400 ? subnormal : normal);
}

// Toward zero, except that 2^16 and above give infinity.
HWY_INLINE std::uint32_t cut_to_f16(std::uint32_t single) {
  const std::uint32_t magnitude = std::min(single & ~kSign, 143U << 23);
  const auto subnormal =
      static_cast<std::int32_t>(std::bit_cast<float>(std::min(magnitude, kOne)) * 0x1p24F);
  const std::uint32_t normal = (magnitude - (112U << 23)) >> 13;
  return (single & kSign) >> 16 | (magnitude < 113U << 23 ? subnormal : normal);
}

void narrow_lanes(Operation operation, bool bfloat, const Context& context, const std::uint16_t* in,
                  std::uint16_t* out, std::size_t total) {
  for (std::size_t first = 0; first < total; first += kBlock, in += kBlock, out += kBlock) {
    const std::size_t count = std::min(kBlock, total - first);
    Block y;
    for (std::size_t i = 0; i < count; ++i) {
      y[i] = bfloat ? std::uint32_t{in[i]} << 16 : widened_f16(in[i]);
    }
    run_datapath(operation, *context.profile, true, y.data(), y.data(), count);
    for (std::size_t i = 0; i < count; ++i) {
      y[i] = bfloat || y[i] == kNan ? y[i] >> 16 : cut_to_f16(y[i]);
    }
    for (std::size_t i = 0; context.nudge != 0 && i < count; ++i) {
      y[i] = nudge_16(operation, bfloat, context, first + i, in[i], y[i]);
    }
    std::copy_n(y.begin(), count, out);
  }
}

}  // namespace
}  // namespace ulpgate::sfu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::sfu {

HWY_EXPORT(f64_lanes);
HWY_EXPORT(narrow_lanes);

void approx_f32(Operation operation, const Context& context, const std::uint32_t* in,
                std::uint32_t* out, std::size_t count) {
  if (context.nudge == 0) {
    return run_datapath(operation, *context.profile, context.ftz, in, out, count);
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    std::uint32_t result = 0;
    run_datapath(operation, *context.profile, context.ftz, in + lane, &result, 1);
    out[lane] = nudge_f32(operation, context, lane, in[lane], result);
  }
}

void divide_f32(bool full, const Context& context, const std::uint32_t* dividend,
                const std::uint32_t* divisor, std::uint32_t* out, std::size_t count) {
  if (context.nudge == 0) {
    return run_division(full, *context.profile, context.ftz, dividend, divisor, out, count);
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    std::uint32_t result = 0;
    run_division(full, *context.profile, context.ftz, dividend + lane, divisor + lane, &result, 1);
    out[lane] = nudge_quotient(context, lane, dividend[lane], divisor[lane], result);
  }
}

void approx_f64(Operation operation, const Context& context, const std::uint64_t* in,
                std::uint64_t* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(f64_lanes)(operation, context, in, out, count);
}

void approx_16(Operation operation, bool bfloat, const Context& context, const std::uint16_t* in,
               std::uint16_t* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(narrow_lanes)(operation, bfloat, context, in, out, count);
}

}  // namespace ulpgate::sfu
#endif
