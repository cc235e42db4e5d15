#include "harness/device/cpu/machine/loops.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/device/cpu/machine/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::ptx::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Unsigned = hwy::MakeUnsigned<T>;
template <class T>
using Signed = hwy::MakeSigned<T>;
template <class T>
constexpr unsigned kBits = 8 * sizeof(T);
template <class T>
constexpr Unsigned<T> kSign = Unsigned<T>{1} << (kBits<T> - 1);

template <class T>
HWY_INLINE const T* warp_of(const LoopSource& source, std::size_t warp) {
  return reinterpret_cast<const T*>(source.data + warp * source.warp_bytes);
}

// The compiler vectorises this for each target.
template <auto kLane, class Out, class... In, std::size_t... kIndex>
HWY_INLINE void map_lanes(const LoopCall& call, Out (* /*signature*/)(In...),
                          std::index_sequence<kIndex...>) {
  const LoopSource sources[] = {call.sources[kIndex]...};
  auto* const results = reinterpret_cast<Out*>(call.out);
  for (u32 warps = call.warps; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    Out* const out = results + warp * kWarpLanes;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < kWarpLanes; ++i)
      out[i] = kLane(warp_of<In>(sources[kIndex], warp)[i]...);
  }
}

template <class Out, class... In>
constexpr auto indices_of(Out (* /*signature*/)(In...)) {
  return std::index_sequence_for<In...>{};
}

template <auto kLane>
void each(const LoopCall& call) {
  map_lanes<kLane>(call, kLane, indices_of(kLane));
}

// Integers.

template <class T>
HWY_INLINE T add(T a, T b) {
  return a + b;
}
template <class T>
HWY_INLINE T subtract(T a, T b) {
  return a - b;
}
template <class T>
HWY_INLINE T multiply(T a, T b) {
  return a * b;
}
template <class T>
HWY_INLINE T bit_and(T a, T b) {
  return a & b;
}
template <class T>
HWY_INLINE T bit_or(T a, T b) {
  return a | b;
}
template <class T>
HWY_INLINE T bit_xor(T a, T b) {
  return a ^ b;
}
template <class T>
HWY_INLINE T least(T a, T b) {
  return a < b ? a : b;
}
template <class T>
HWY_INLINE T greatest(T a, T b) {
  return a < b ? b : a;
}
template <class T>
HWY_INLINE u32 leading_zeros(T a) {
  return std::countl_zero(a);
}
template <class T>
HWY_INLINE u32 carry(T a, T b, u32 c) {
  return (T(a + b) < a) | (T(a + b + c) < c);
}
template <class T>
HWY_INLINE u32 borrow(T a, T b, u32 c) {
  return (a < b) | (T(a - b) < c);
}
template <class Out, class In>
HWY_INLINE Out cast(In a) {
  return static_cast<Out>(a);
}
HWY_INLINE u64 multiply_add_wide_signed(s32 a, s32 b, u64 c) { return s64{a} * b + c; }
HWY_INLINE u64 join(u32 low, u32 high) { return u64{high} << 32 | low; }
HWY_INLINE u32 high_half(u64 a) { return a >> 32; }

template <class T>
HWY_INLINE T multiply_high(T a, T b) {
  using Long = std::conditional_t<sizeof(T) == 8, __uint128_t,
                                  std::conditional_t<std::is_signed_v<T>, s64, u64>>;
  return static_cast<T>(static_cast<Long>(a) * static_cast<Long>(b) >> kBits<T>);
}

template <class T>
HWY_INLINE T shift_left(T a, u32 count) {
  return (a << static_cast<T>(count & (kBits<T> - 1))) & -T{count < kBits<T>};
}

template <class T>
HWY_INLINE T shift_right(T a, u32 count) {
  const T shifted = a >> static_cast<T>(least(count, kBits<T> - 1));
  return std::is_signed_v<T> ? shifted : shifted & -T{count < kBits<T>};
}

// Floating point. Hosts differ in the NaNs that they produce, so every result's is chosen here.

template <class F>
HWY_INLINE Unsigned<F> bits_of(F a) {
  return std::bit_cast<Unsigned<F>>(a);
}
HWY_INLINE double first_nan() { return std::bit_cast<double>(u64{0xfff8} << 48); }

template <class... Rest>
HWY_INLINE double first_nan(double a, Rest... rest) {
  return std::isnan(a) ? a : first_nan(rest...);
}

template <class F, class... Operands>
HWY_INLINE F settle(F result, Operands... operands) {
  if constexpr (sizeof(F) == 4) {
    return std::isnan(result) ? std::bit_cast<F>(0x7fffffff) : result;
  } else {
    return std::isnan(result) ? std::bit_cast<F>(bits_of(first_nan(operands...)) | u64{1} << 51)
                              : result;
  }
}

template <class F>
HWY_INLINE F float_add(F a, F b) {
  return settle(a + b, a, b);
}
template <class F>
HWY_INLINE F float_subtract(F a, F b) {
  return settle(a - b, a, b);
}
template <class F>
HWY_INLINE F float_multiply(F a, F b) {
  return settle(a * b, a, b);
}
template <class F>
HWY_INLINE F float_divide(F a, F b) {
  return settle(a / b, a, b);
}
template <class F>
HWY_INLINE F float_fma(F a, F b, F c) {
  return settle(std::fma(a, b, c), a, b, c);
}
template <class F>
HWY_INLINE F float_sqrt(F a) {
  return settle(std::sqrt(a), a);
}
template <class F>
HWY_INLINE F float_abs(F a) {
  return settle(std::fabs(a), a);
}
template <class F>
HWY_INLINE F float_negate(F a) {
  return settle(-a, a);
}
template <class F>
HWY_INLINE F round_nearest(F a) {
  return settle(std::nearbyint(a), a);
}
template <class F>
HWY_INLINE F round_zero(F a) {
  return settle(std::trunc(a), a);
}
template <class F>
HWY_INLINE F round_down(F a) {
  return settle(std::floor(a), a);
}
template <class F>
HWY_INLINE F round_up(F a) {
  return settle(std::ceil(a), a);
}
template <class F>
HWY_INLINE F saturate(F a) {
  return least(a > 0 ? a : F{0}, F{1});
}
template <class T>
HWY_INLINE T copy_sign(T a, T b) {
  return (a & kSign<T>) | (b & ~kSign<T>);
}

template <class F, bool kMax>
HWY_INLINE F float_extreme(F a, F b) {
  const F tie = std::bit_cast<F>(kMax ? bits_of(a) & bits_of(b) : bits_of(a) | bits_of(b));
  const F ordered = (kMax ? a > b : a < b) ? a : b;
  const F number = std::isnan(b) ? a : ordered;
  return settle(a == b ? tie : number, a);
}

HWY_INLINE double widen(float a) { return a; }
HWY_INLINE float narrow(double a) { return settle(static_cast<float>(a)); }

template <class F>
HWY_INLINE F from_u64(u64 a) {
  // Halving keeps a sticky bit, so this rounds once in every direction.
  const bool large = a >= kSign<u64>;
  const auto value = static_cast<F>(static_cast<s64>(large ? a >> 1 | (a & 1) : a));
  return large ? value + value : value;
}

template <class Integer, class F>
HWY_INLINE Integer to_integer(F a) {
  using Limits = std::numeric_limits<Integer>;
  constexpr auto kLow = static_cast<F>(Limits::min());
  constexpr F kPastHigh = static_cast<F>(Integer{1} << (Limits::digits - 1)) * 2;
  constexpr auto kForNan =
      static_cast<Integer>(sizeof(F) == 8 || sizeof(Integer) == 8 ? kSign<Integer> : 0);
  const F above = a > kLow ? a : kLow;
  const auto inside = static_cast<Integer>(above < kPastHigh ? above : F{0});
  const Integer clamped = a >= kPastHigh ? Limits::max() : inside;
  return std::isnan(a) ? kForNan : clamped;
}

// Flush to zero.

constexpr float kLeastNormal = std::numeric_limits<float>::min();

HWY_INLINE float zero_if(bool tiny, float a) {
  return std::bit_cast<float>(bits_of(a) & (tiny ? kSign<float> : ~u32{0}));
}
HWY_INLINE float flush(float a) { return zero_if(std::fabs(a) < kLeastNormal, a); }

// A result that rounded up to the least normal number is tiny if it would not have done so with an
// unbounded exponent. The same operation at twice the scale shows that.
HWY_INLINE float flush_result(float result, float doubled) {
  const bool tiny = (std::fabs(result) <= kLeastNormal) & (std::fabs(doubled) < 2 * kLeastNormal);
  return flush(zero_if(tiny, result));
}

HWY_INLINE float add_ftz(float a, float b) { return flush(float_add(flush(a), flush(b))); }
HWY_INLINE float subtract_ftz(float a, float b) {
  return flush(float_subtract(flush(a), flush(b)));
}
HWY_INLINE float multiply_ftz(float a, float b) {
  return flush_result(float_multiply(flush(a), flush(b)), 2 * flush(a) * flush(b));
}
HWY_INLINE float divide_ftz(float a, float b) {
  return flush_result(float_divide(flush(a), flush(b)), 2 * flush(a) / flush(b));
}
HWY_INLINE float fma_ftz(float a, float b, float c) {
  return flush_result(float_fma(flush(a), flush(b), flush(c)),
                      std::fma(2 * flush(a), flush(b), 2 * flush(c)));
}

// Loops that the compiler does not vectorise well by itself.

template <class F>
void horner_by_lane(const LoopCall& call, std::size_t warp) {
  F* const out = reinterpret_cast<F*>(call.out) + warp * kWarpLanes;
  for (std::size_t i = 0; i < kWarpLanes; ++i) {
    F sum = warp_of<F>(call.sources[0], warp)[i];
    for (u32 term = 2; term < call.source_count; ++term) {
      sum = float_fma(sum, warp_of<F>(call.sources[1], warp)[i],
                      warp_of<F>(call.sources[term], warp)[i]);
    }
    out[i] = sum;
  }
}

// Eight independent sums hide the latency of an fma. Returns whether a result may be the wrong NaN.
template <class F, std::size_t kWarps>
HWY_INLINE bool horner_by_vector(const LoopCall& call, std::size_t warp) {
  const hn::CappedTag<F, kWarpLanes> tag;
  constexpr std::size_t kStep = hn::MaxLanes(tag);
  constexpr std::size_t kPerWarp = kWarpLanes / kStep;
  constexpr std::size_t kVectors = kWarps * kPerWarp;
  const auto place = [warp](const LoopSource& source, std::size_t i) {
    return reinterpret_cast<const F*>(source.data + (warp + i / kPerWarp) * source.warp_bytes) +
           i % kPerWarp * kStep;
  };
  hn::Vec<decltype(tag)> sum[kVectors];
  for (std::size_t i = 0; i < kVectors; ++i) sum[i] = hn::Load(tag, place(call.sources[0], i));
  const LoopSource x = call.sources[1];
  for (u32 term = 2; term < call.source_count; ++term) {
    const LoopSource addend = call.sources[term];
    if (addend.warp_bytes == 0) {
      const auto same = hn::Set(tag, *warp_of<F>(addend, 0));
      for (std::size_t i = 0; i < kVectors; ++i)
        sum[i] = hn::MulAdd(sum[i], hn::Load(tag, place(x, i)), same);
    } else {
      for (std::size_t i = 0; i < kVectors; ++i)
        sum[i] = hn::MulAdd(sum[i], hn::Load(tag, place(x, i)), hn::Load(tag, place(addend, i)));
    }
  }
  F* const out = reinterpret_cast<F*>(call.out) + warp * kWarpLanes;
  auto nan = hn::FirstN(tag, 0);
  for (std::size_t i = 0; i < kVectors; ++i) {
    if constexpr (sizeof(F) == 4) {
      sum[i] =
          hn::IfThenElse(hn::IsNaN(sum[i]), hn::Set(tag, std::bit_cast<F>(0x7fffffff)), sum[i]);
    } else {
      nan = hn::Or(nan, hn::IsNaN(sum[i]));
    }
    hn::Store(sum[i], tag, out + i * kStep);
  }
  return !hn::AllFalse(tag, nan);
}

template <class F>
void horner(const LoopCall& call) {
  for (u32 warps = call.warps; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    if (HWY_NATIVE_FMA && sizeof(F) == 4 && (warps >> warp & 2) != 0) {
      horner_by_vector<float, 2>(call, warp);
      warps &= warps - 1;
    } else if (!HWY_NATIVE_FMA || horner_by_vector<F, 1>(call, warp)) {
      horner_by_lane<F>(call, warp);
    }
  }
}

// Most shifts are by a constant.
template <class T, bool kLeft>
void shift(const LoopCall& call) {
  const u32 count = *warp_of<u32>(call.sources[1], std::countr_zero(call.warps));
  if (call.sources[1].warp_bytes != 0 || count >= kBits<T>) {
    return kLeft ? each<shift_left<Unsigned<T>>>(call) : each<shift_right<T>>(call);
  }
  const hn::CappedTag<T, kWarpLanes> tag;
  const LoopSource source = call.sources[0];
  T* const out = reinterpret_cast<T*>(call.out);
  for (u32 warps = call.warps; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    for (std::size_t i = 0; i < kWarpLanes; i += hn::MaxLanes(tag)) {
      const auto value = hn::Load(tag, warp_of<T>(source, warp) + i);
      hn::Store(kLeft ? hn::ShiftLeftSame(value, count) : hn::ShiftRightSame(value, count), tag,
                out + warp * kWarpLanes + i);
    }
  }
}

void multiply_add_wide(const LoopCall& call) {
  const hn::CappedTag<u64, kWarpLanes> wide;
  const hn::Rebind<u32, decltype(wide)> narrow;
  const LoopSource sources[] = {call.sources[0], call.sources[1], call.sources[2]};
  u64* const out = reinterpret_cast<u64*>(call.out);
  for (u32 warps = call.warps; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    for (std::size_t i = 0; i < kWarpLanes; i += hn::MaxLanes(wide)) {
      const auto a = hn::Load(narrow, warp_of<u32>(sources[0], warp) + i);
      const auto b = hn::Load(narrow, warp_of<u32>(sources[1], warp) + i);
#if HWY_TARGET == HWY_SCALAR
      const auto product = hn::MulEven(a, b);
#else
      const hn::Repartition<u32, decltype(wide)> halves;
      const auto product = hn::MulEven(hn::BitCast(halves, hn::PromoteTo(wide, a)),
                                       hn::BitCast(halves, hn::PromoteTo(wide, b)));
#endif
      hn::Store(hn::Add(product, hn::Load(wide, warp_of<u64>(sources[2], warp) + i)), wide,
                out + warp * kWarpLanes + i);
    }
  }
}

template <Loop kLoop, class Vector>
HWY_INLINE auto holds(Vector a, Vector b) {
  if constexpr (kLoop == Loop::equal) {
    return hn::Eq(a, b);
  } else if constexpr (kLoop == Loop::float_less_equal) {
    return hn::Le(a, b);
  } else if constexpr (kLoop == Loop::float_differ) {
    return hn::Or(hn::Lt(a, b), hn::Lt(b, a));
  } else if constexpr (kLoop == Loop::float_unordered) {
    return hn::Or(hn::IsNaN(a), hn::IsNaN(b));
  } else {
    return hn::Lt(a, b);
  }
}

// In a sweep, a comparison mostly comes out the same in every lane, which is quicker to confirm
// than to record. Returns the warps that are still to do.
template <Loop kLoop, class T, bool kHolds>
HWY_INLINE u32 compare_while_unanimous(const LoopCall& call) {
  const hn::CappedTag<T, 16> tag;
  const LoopSource left = call.sources[0];
  const LoopSource right = call.sources[1];
  u32* const out = reinterpret_cast<u32*>(call.out);
  u32 warps = call.warps;
  for (; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    const T* a = warp_of<T>(left, warp);
    const T* b = warp_of<T>(right, warp);
    auto all = holds<kLoop>(hn::Load(tag, a), hn::Load(tag, b));
    for (std::size_t i = hn::MaxLanes(tag); i < kWarpLanes; i += hn::MaxLanes(tag)) {
      const auto mask = holds<kLoop>(hn::Load(tag, a + i), hn::Load(tag, b + i));
      all = kHolds ? hn::And(all, mask) : hn::Or(all, mask);
    }
    if (kHolds ? !hn::AllTrue(tag, all) : !hn::AllFalse(tag, all)) break;
    out[warp] = kHolds ? ~u32{0} : 0;
  }
  return warps;
}

template <Loop kLoop, class T>
void compare(const LoopCall& call) {
  const hn::CappedTag<T, 16> tag;
  const LoopSource left = call.sources[0];
  const LoopSource right = call.sources[1];
  u32* const out = reinterpret_cast<u32*>(call.out);
  u32 warps = compare_while_unanimous<kLoop, T, false>(call);
  if (warps == call.warps) warps = compare_while_unanimous<kLoop, T, true>(call);
  for (; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    u32 word = 0;
    for (std::size_t i = 0; i < kWarpLanes; i += hn::MaxLanes(tag)) {
      const auto mask = holds<kLoop>(hn::Load(tag, warp_of<T>(left, warp) + i),
                                     hn::Load(tag, warp_of<T>(right, warp) + i));
      u8 bits[8] = {};
      hn::StoreMaskBits(tag, mask, bits);
      word |= (bits[0] | u32{bits[1]} << 8) << i;
    }
    out[warp] = word;
  }
}

template <class T>
void select(const LoopCall& call) {
  const hn::CappedTag<T, 16> tag;
  const LoopSource yes = call.sources[0];
  const LoopSource no = call.sources[1];
  const u32* const words = warp_of<u32>(call.sources[2], 0);
  T* const out = reinterpret_cast<T*>(call.out);
  for (u32 warps = call.warps; warps != 0; warps &= warps - 1) {
    const std::size_t warp = std::countr_zero(warps);
    const u32 word = words[warp];
    for (std::size_t i = 0; i < kWarpLanes; i += hn::Lanes(tag)) {
      const u8 bits[8] = {static_cast<u8>(word >> i), static_cast<u8>(word >> i >> 8)};
      hn::Store(
          hn::IfThenElse(hn::LoadMaskBits(tag, bits), hn::Load(tag, warp_of<T>(yes, warp) + i),
                         hn::Load(tag, warp_of<T>(no, warp) + i)),
          tag, out + warp * kWarpLanes + i);
    }
  }
}

template <class U>
constexpr LoopFunction loop_of_width(Loop loop) {
  using S = Signed<U>;
  using F = hwy::MakeFloat<U>;
  switch (loop) {
    case Loop::add:
      return each<add<U>>;
    case Loop::subtract:
      return each<subtract<U>>;
    case Loop::multiply:
      return each<multiply<U>>;
    case Loop::multiply_high_unsigned:
      return each<multiply_high<U>>;
    case Loop::multiply_high_signed:
      return each<multiply_high<S>>;
    case Loop::bit_and:
      return each<bit_and<U>>;
    case Loop::bit_or:
      return each<bit_or<U>>;
    case Loop::bit_xor:
      return each<bit_xor<U>>;
    case Loop::shift_left:
      return shift<U, true>;
    case Loop::shift_right_unsigned:
      return shift<U, false>;
    case Loop::shift_right_signed:
      return shift<S, false>;
    case Loop::min_unsigned:
      return each<least<U>>;
    case Loop::min_signed:
      return each<least<S>>;
    case Loop::max_unsigned:
      return each<greatest<U>>;
    case Loop::max_signed:
      return each<greatest<S>>;
    case Loop::leading_zeros:
      return each<leading_zeros<U>>;
    case Loop::carry:
      return each<carry<U>>;
    case Loop::borrow:
      return each<borrow<U>>;
    case Loop::select:
      return select<U>;
    case Loop::equal:
      return compare<Loop::equal, U>;
    case Loop::less_unsigned:
      return compare<Loop::float_less, U>;
    case Loop::less_signed:
      return compare<Loop::float_less, S>;
    case Loop::float_equal:
      return compare<Loop::equal, F>;
    case Loop::float_less:
      return compare<Loop::float_less, F>;
    case Loop::float_less_equal:
      return compare<Loop::float_less_equal, F>;
    case Loop::float_differ:
      return compare<Loop::float_differ, F>;
    case Loop::float_unordered:
      return compare<Loop::float_unordered, F>;
    case Loop::float_add:
      return each<float_add<F>>;
    case Loop::float_subtract:
      return each<float_subtract<F>>;
    case Loop::float_multiply:
      return each<float_multiply<F>>;
    case Loop::float_fma:
      return each<float_fma<F>>;
    case Loop::float_divide:
      return each<float_divide<F>>;
    case Loop::float_sqrt:
      return each<float_sqrt<F>>;
    case Loop::float_min:
      return each<float_extreme<F, false>>;
    case Loop::float_max:
      return each<float_extreme<F, true>>;
    case Loop::float_abs:
      return each<float_abs<F>>;
    case Loop::float_negate:
      return each<float_negate<F>>;
    case Loop::copy_sign:
      return each<copy_sign<U>>;
    case Loop::saturate:
      return each<saturate<F>>;
    case Loop::round_nearest:
      return each<round_nearest<F>>;
    case Loop::round_zero:
      return each<round_zero<F>>;
    case Loop::round_down:
      return each<round_down<F>>;
    case Loop::round_up:
      return each<round_up<F>>;
    case Loop::horner:
      return horner<F>;
    case Loop::from_s32:
      return each<cast<F, s32>>;
    case Loop::from_s64:
      return each<cast<F, s64>>;
    case Loop::from_u64:
      return each<from_u64<F>>;
    case Loop::to_s32:
      return each<to_integer<s32, F>>;
    case Loop::to_u32:
      return each<to_integer<u32, F>>;
    case Loop::to_s64:
      return each<to_integer<s64, F>>;
    case Loop::to_u64:
      return each<to_integer<u64, F>>;
    case Loop::flush:
      return each<flush>;
    case Loop::add_ftz:
      return each<add_ftz>;
    case Loop::subtract_ftz:
      return each<subtract_ftz>;
    case Loop::multiply_ftz:
      return each<multiply_ftz>;
    case Loop::fma_ftz:
      return each<fma_ftz>;
    case Loop::divide_ftz:
      return each<divide_ftz>;
    case Loop::float_resize:
      return sizeof(U) == 8 ? each<widen> : each<narrow>;
    case Loop::zero_extend:
      return each<cast<u64, u32>>;
    case Loop::sign_extend:
      return each<cast<s64, s32>>;
    case Loop::join:
      return each<join>;
    case Loop::multiply_wide_unsigned:
      return multiply_add_wide;
    case Loop::multiply_wide_signed:
      return each<multiply_add_wide_signed>;
    case Loop::low_half:
      return each<cast<u32, u64>>;
    case Loop::high_half:
      return each<high_half>;
    case Loop::count:
      break;
  }
  return nullptr;
}

constexpr LoopTable make_table() {
  LoopTable table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = {loop_of_width<u32>(static_cast<Loop>(i)), loop_of_width<u64>(static_cast<Loop>(i))};
  }
  return table;
}

void broadcast(u64 pattern, std::byte* out, std::size_t bytes) {
  const hn::CappedTag<u64, 8> tag;
  for (std::size_t i = 0; i < bytes / sizeof(u64); i += hn::MaxLanes(tag))
    hn::Store(hn::Set(tag, pattern), tag, reinterpret_cast<u64*>(out) + i);
}

Broadcast target_broadcast() { return broadcast; }

const LoopTable* target_loops() {
  static constexpr LoopTable kTable = make_table();
  return &kTable;
}

}  // namespace
}  // namespace ulpgate::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::ptx {

HWY_EXPORT(target_loops);
HWY_EXPORT(target_broadcast);

const LoopTable& host_loops() { return *HWY_DYNAMIC_DISPATCH(target_loops)(); }
Broadcast host_broadcast() { return HWY_DYNAMIC_DISPATCH(target_broadcast)(); }

}  // namespace ulpgate::ptx
#endif
