// The table interpolator, each operation's argument reduction, and what ptxas puts around them.
#include "harness/device/cpu/sfu/datapath.h"

#include <algorithm>

#include "harness/device/cpu/sfu/profile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/device/cpu/sfu/datapath.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::sfu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Values travel as their bits, in signed lanes.
constexpr hn::CappedTag<std::int32_t, 16> kInts;
constexpr hn::RebindToUnsigned<decltype(kInts)> kUnsigned;
constexpr hn::RebindToFloat<decltype(kInts)> kFloats;
constexpr std::size_t kLanes = hn::MaxLanes(kInts);
using V = hn::Vec<decltype(kInts)>;
using Floats = hn::Vec<decltype(kFloats)>;
using Mask = hn::Mask<decltype(kInts)>;

constexpr std::int32_t power_of_two(int exponent) { return (127 + exponent) << 23; }
constexpr std::int32_t kOne = power_of_two(0);
constexpr std::int32_t kLeastNormal = power_of_two(-126);
constexpr std::int32_t kMantissa = kLeastNormal - 1;
constexpr std::int32_t kInfinity = power_of_two(128);
constexpr std::int32_t kNan = 0x7fffffff;

HWY_INLINE V all(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Floats as_floats(V bits) { return hn::BitCast(kFloats, bits); }
HWY_INLINE V as_bits(Floats value) { return hn::BitCast(kInts, value); }
HWY_INLINE V magnitude(V x) { return x & all(kNan); }
HWY_INLINE V sign(V x) { return hn::AndNot(all(kNan), x); }
HWY_INLINE V times(V a, V b) { return as_bits(as_floats(a) * as_floats(b)); }
HWY_INLINE V where(Mask mask, V yes, V no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kInts, mask); }
HWY_INLINE Mask is_tiny(V x) { return magnitude(x) < all(kLeastNormal); }
HWY_INLINE Mask is_huge(V x) { return magnitude(x) > all(power_of_two(126)); }
HWY_INLINE V flushed(V x) { return where(is_tiny(x), sign(x), x); }
HWY_INLINE V nan_if_nan(V x, V y) { return where(magnitude(x) > all(kInfinity), all(kNan), y); }
// The next f32 toward zero, in the lanes of `mask`.
HWY_INLINE V step_down(Mask mask, V x) { return x + hn::VecFromMask(kInts, mask); }
// Whether a lane lies outside least <= x < limit, with one comparison.
HWY_INLINE bool any_outside(V x, std::int32_t least, std::int32_t limit) {
  return any(x + all(INT32_MAX - limit + 1) < all(INT32_MAX - limit + 1 + least));
}

// truncated_square(4·i), since the two low bits never count. Padded for a whole vector's load.
const std::int32_t* squares() {
  static const auto table = [] {
    std::array<std::int32_t, kRowLength / 4 + kLanes> values{};
    for (std::uint32_t i = 0; i < kRowLength / 4; ++i) values[i] = truncated_square(4 * i);
    return values;
  }();
  return table.data();
}

// A number with 40 fraction bits: high·2^-23 + low·2^-40.
struct Fixed {
  V high;
  V low;
};

constexpr std::size_t kBlock = 512;

// A block of lanes goes through an instruction twice: once to note where it reads the table, and
// once with the table's values. The compiler drops what each pass does not use, and short chains
// of dependent operations overlap far better than one long one.
struct alignas(64) Block {
  std::int32_t positions[kBlock];
  std::int32_t high[kBlock];
  std::int32_t low[kBlock];
};

struct Asking {
  std::int32_t* positions;

  HWY_INLINE Fixed operator()(V position) const {
    hn::Store(position, kInts, positions);
    return {position, position};
  }
};

struct Answered {
  Fixed value;

  HWY_INLINE Fixed operator()(V /*position*/) const { return value; }
};

class Interpolator {
 public:
  HWY_INLINE Interpolator(const Profile& profile, Operation operation)
      : words_(reinterpret_cast<const std::int32_t*>(&profile.rows[table_of(operation).first_row])),
        squares_(squares()) {}

  // The products are split at bit 8 so that each sum fits 32 bits.
  HWY_INLINE Fixed at(const std::int32_t* positions) {
    const V position = hn::Load(kInts, positions);
    const V row = hn::ShiftRight<kOffsetBits>(position);
    if (HWY_UNLIKELY(!hn::AllTrue(kInts, row == row_))) load(row);
    const V x = position & all(kRowLength - 1);
    const V square = square_of(x, std::min(positions[0], positions[kLanes - 1]));
    const V low = c0_low_ + c1_low_ * x + c2_low_ * square;
    const V middle = c1_high_ * x + c2_high_ * square + hn::ShiftRight<8>(low);
    return {c0_high_ + hn::ShiftRight<kOffsetBits - 8>(middle),
            (hn::ShiftLeft<8>(middle) | (low & all(255))) & all(kRowLength - 1)};
  }

 private:
  HWY_INLINE void load(V row) {
    const V word = hn::ShiftLeft<2>(row);
    const V c0_bottom = hn::GatherIndex(kInts, words_, word);
    const V c0_top = hn::GatherIndex(kInts, words_ + 1, word);
    const V c1 = hn::GatherIndex(kInts, words_ + 2, word);
    const V c2 = hn::GatherIndex(kInts, words_ + 3, word);
    row_ = row;
    c0_high_ = hn::ShiftLeft<32 - kOffsetBits>(c0_top) |
               (hn::ShiftRight<kOffsetBits>(c0_bottom) & all((1 << (32 - kOffsetBits)) - 1));
    c0_low_ = c0_bottom & all(kRowLength - 1);
    c1_high_ = hn::ShiftRight<8>(c1);
    c1_low_ = c1 & all(255);
    c2_high_ = hn::ShiftRight<8>(c2);
    c2_low_ = c2 & all(255);
  }

  // Neighbouring lanes mostly want neighbouring entries, which one load and a shuffle bring.
  HWY_INLINE V square_of(V x, std::uint32_t likely_least) const {
    const V entry = hn::ShiftRight<2>(x);
    const auto first = static_cast<std::int32_t>(likely_least % kRowLength / 4);
    const V lane = entry - all(first);
    if (HWY_UNLIKELY(!hn::AllTrue(kInts, (lane & all(kLanes - 1)) == lane))) {
      return hn::GatherIndex(kInts, squares_, entry);
    }
    return hn::TableLookupLanes(hn::LoadU(kInts, squares_ + first),
                                hn::IndicesFromVec(kInts, lane));
  }

  const std::int32_t* words_;
  const std::int32_t* squares_;
  V row_ = all(-1);
  V c0_high_ = row_, c0_low_ = row_, c1_high_ = row_, c1_low_ = row_, c2_high_ = row_,
    c2_low_ = row_;
};

// Cuts to 24 significant bits. A negative number is negated as a one's complement of `low_mask`.
HWY_INLINE V cut_to_f32(Fixed number, std::int32_t low_mask = kRowLength - 1) {
  const V negative = hn::ShiftRight<31>(number.high);
  const V whole = number.high ^ negative;
  const Floats tail = hn::ConvertTo(kFloats, (number.low ^ negative) & all(low_mask)) *
                      as_floats(all(power_of_two(-kOffsetBits)));
  const Floats nearest = hn::ConvertTo(kFloats, whole);
  const Floats head = as_floats(step_down(hn::ConvertTo(kInts, nearest) > whole, as_bits(nearest)));
  const Floats sum = head + tail;
  const V cut = step_down(hn::RebindMask(kInts, sum - head > tail), as_bits(sum));
  return times(cut, all(power_of_two(-23))) | sign(negative);
}

// The bare unit. Where a table gives a significand, its leading bit adds one to the exponent.

HWY_INLINE V unit_ex2(auto table, V x) {
  const V clamped = hn::Min(magnitude(x), all(power_of_two(7)));
  const V scaled = hn::ConvertTo(kInts, as_floats(clamped + all(23 << 23)));
  const V negative = hn::ShiftRight<31>(x);
  const V fixed =
      (scaled ^ negative) - hn::IfThenElseZero((scaled & all(kMantissa)) == all(0), negative);
  const V fraction = fixed & all(kMantissa);
  const V y = fixed - fraction + all(power_of_two(-1)) + table(fraction).high;
  if (HWY_LIKELY(!any(clamped > all(0x42fa0000)))) return y;  // Up to 125.
  return nan_if_nan(x, hn::IfThenZeroElse(y < all(kLeastNormal), hn::Min(y, all(kInfinity))));
}

HWY_INLINE V unit_rcp(auto table, V x) {
  const V mantissa = x & all(kMantissa);
  const V y = all(252 << 23) - (x & all(kInfinity)) + table(mantissa + mantissa).high;
  if (HWY_LIKELY(!any_outside(magnitude(x), kLeastNormal, power_of_two(125)))) return y | sign(x);
  const V finite = hn::IfThenZeroElse(y < all(kLeastNormal), y);
  return nan_if_nan(x, where(is_tiny(x), all(kInfinity), finite) | sign(x));
}

// For the operations that are defined on positive numbers.
HWY_INLINE V with_special_values(V x, V y, V of_zero, std::int32_t of_infinity) {
  if (HWY_LIKELY(!any_outside(x, kLeastNormal, kInfinity))) return y;
  y = where(x == all(kInfinity), all(of_infinity), where(x < all(0), all(kNan), y));
  return nan_if_nan(x, where(is_tiny(x), of_zero, y));
}

template <bool kReciprocal>
HWY_INLINE V unit_root(auto table, V x) {
  const V unbiased = x - all(kOne);
  const V position = unbiased & all((1 << 24) - 1);
  const V half_exponent = hn::ShiftRight<1>(unbiased - position);
  const V significand = table(position).high;
  if (!kReciprocal) {
    const V y = all(power_of_two(-1)) + half_exponent + significand;
    return with_special_values(x, y, sign(x), kInfinity);
  }
  const V y =
      all(power_of_two(-2)) - half_exponent + where(position == all(0), all(1 << 24), significand);
  return with_special_values(x, y, sign(x) | all(kInfinity), 0);
}

HWY_INLINE V unit_lg2(auto table, V x) {
  Fixed sum = table(x & all(kMantissa));
  sum.high = sum.high + (x & all(kInfinity)) - all(kOne);
  const V y = hn::IfThenZeroElse(x == all(kOne), cut_to_f32(sum, kRowLength - 16));
  return with_special_values(x, y, all(INT32_MIN | kInfinity), kInfinity);
}

// |x|/(2π), rounded toward zero. The low bits of the significands' product tell the direction.
HWY_INLINE V turns_of(V x) {
  x = hn::Min(hn::Max(magnitude(x), all(power_of_two(-40))), all(power_of_two(40)));
  const auto significand = [](V value) HWY_ATTR {
    return hn::BitCast(kUnsigned, (value & all(kMantissa)) | all(kLeastNormal));
  };
  const V nearest = times(x, all(kTurnsPerRadian));
  const V shift = hn::ShiftRight<23>(nearest) - hn::ShiftRight<23>(x) + all(26);
  const auto error = significand(x) * significand(all(kTurnsPerRadian)) -
                     (significand(nearest) << hn::BitCast(kUnsigned, shift));
  return step_down(hn::BitCast(kInts, error) < all(0), nearest);
}

template <bool kCosine>
HWY_INLINE V sine(auto table, V x) {
  const Floats turns = as_floats(turns_of(x));
  const Floats fraction = (turns - hn::Floor(turns)) * as_floats(all(power_of_two(25)));
  const V phase = hn::ConvertTo(kInts, fraction) + all(kCosine ? 1 << 23 : 0);
  const V mirror = hn::ShiftRight<31>(hn::ShiftLeft<8>(phase));
  const V y = cut_to_f32(table((phase ^ mirror) & all(kMantissa))) ^
              sign(hn::ShiftLeft<7>(phase) ^ (kCosine ? all(0) : x));
  return where(magnitude(x) < all(kInfinity), y, all(kNan));
}

HWY_INLINE V unit_tanh(auto table, V x) {
  const V least = all(power_of_two(kTanhLeastExponent));
  const V greatest = all(power_of_two(3) - 1);
  const V inside = hn::Min(hn::Max(magnitude(x), least), greatest) - least;
  const V binade = hn::ShiftRight<23>(inside);
  const V first_row = hn::GatherIndex(kInts, kTanhFirstRow.data(), binade);
  const V ignored = hn::GatherIndex(kInts, kTanhIgnoredBits.data(), binade);
  const V position = hn::ShiftLeft<kOffsetBits>(first_row) + ((inside & all(kMantissa)) >> ignored);
  const V y = where(magnitude(x) > greatest, all(kOne), cut_to_f32(table(position)));
  return nan_if_nan(x, where(magnitude(x) < least, x, y ^ sign(x)));
}

template <Operation kOperation>
HWY_INLINE V unit(auto table, V x) {
  if constexpr (kOperation == Operation::ex2) return unit_ex2(table, x);
  if constexpr (kOperation == Operation::lg2) return unit_lg2(table, x);
  if constexpr (kOperation == Operation::rcp) return unit_rcp(table, x);
  if constexpr (kOperation == Operation::rsqrt) return unit_root<true>(table, x);
  if constexpr (kOperation == Operation::sqrt) return unit_root<false>(table, x);
  if constexpr (kOperation == Operation::sin) return sine<false>(table, x);
  if constexpr (kOperation == Operation::cos) return sine<true>(table, x);
  if constexpr (kOperation == Operation::tanh) return unit_tanh(table, x);
}

// Without .ftz, ptxas scales the lanes whose argument or result is subnormal.
template <Operation kOperation>
HWY_INLINE V with_subnormals(auto table, V x) {
  Mask scaled = is_tiny(x);
  V scale = all(power_of_two(24));
  if constexpr (kOperation == Operation::ex2) {
    scaled = hn::RebindMask(kInts, as_floats(x) < hn::Set(kFloats, -126.0F));
    scale = all(power_of_two(-1));
  }
  if constexpr (kOperation == Operation::rcp) {
    scale = where(scaled, scale, all(power_of_two(-2)));
    scaled = hn::Or(scaled, is_huge(x));
  }
  if (HWY_LIKELY(!any(scaled))) return unit<kOperation>(table, x);
  const V y = unit<kOperation>(table, where(scaled, times(x, scale), x));
  if constexpr (kOperation == Operation::lg2) {
    return where(scaled, as_bits(as_floats(y) - hn::Set(kFloats, 24.0F)), y);
  }
  if constexpr (kOperation == Operation::ex2) scale = y;
  if constexpr (kOperation == Operation::rsqrt) scale = all(power_of_two(12));
  if constexpr (kOperation == Operation::sqrt) scale = all(power_of_two(-12));
  return nan_if_nan(y, where(scaled, times(y, scale), y));
}

// A product is flushed if it is tiny when rounded with an unbounded exponent.
HWY_INLINE V times_flushing(V a, V b) {
  const V twice = times(a, times(b, all(power_of_two(1))));
  return where(magnitude(twice) < all(power_of_two(-125)), sign(twice), times(a, b));
}

HWY_INLINE V divide(auto table, bool full, bool ftz, V a, V b) {
  if (HWY_UNLIKELY(any_outside(magnitude(b), kLeastNormal, power_of_two(126)))) {
    V scale = where(is_tiny(b), all(ftz ? kOne : power_of_two(24)), all(kOne));
    if (full) scale = where(is_huge(b), all(power_of_two(-2)), scale);
    a = times(a, scale);
    b = times(b, scale);
  }
  const V reciprocal = unit_rcp(table, b);
  const V y = ftz ? times_flushing(flushed(a), reciprocal) : times(a, reciprocal);
  return nan_if_nan(y, y);
}

HWY_INLINE V load(const std::uint32_t* in) { return hn::BitCast(kInts, hn::LoadU(kUnsigned, in)); }
HWY_INLINE void store(V y, std::uint32_t* out) {
  hn::StoreU(hn::BitCast(kUnsigned, y), kUnsigned, out);
}

// Takes whole vectors only. `instruction` is given a table and the index of its first lane.
template <bool kUsesLow>
HWY_INLINE void in_passes(const Profile& profile, Operation operation, std::uint32_t* out,
                          std::size_t total, auto instruction) {
  Block block;
  for (std::size_t first = 0; first < total; first += kBlock) {
    const std::size_t count = std::min(kBlock, total - first);
    for (std::size_t i = 0; i < count; i += kLanes) {
      instruction(Asking{block.positions + i}, first + i);
    }
    Interpolator table(profile, operation);
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Fixed value = table.at(block.positions + i);
      hn::Store(value.high, kInts, block.high + i);
      if (kUsesLow) hn::Store(value.low, kInts, block.low + i);
    }
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Fixed value{hn::Load(kInts, block.high + i),
                        kUsesLow ? hn::Load(kInts, block.low + i) : all(0)};
      store(instruction(Answered{value}, first + i), out + first + i);
    }
  }
}

template <Operation kOperation, bool kScaled>
HWY_FLATTEN void map_vectors(const Profile& profile, const std::uint32_t* in, std::uint32_t* out,
                             std::size_t count) {
  constexpr bool kUsesLow = kOperation == Operation::lg2 || kOperation >= Operation::sin;
  in_passes<kUsesLow>(profile, kOperation, out, count, [in](auto table, std::size_t i) HWY_ATTR {
    if constexpr (kScaled) return with_subnormals<kOperation>(table, load(in + i));
    if constexpr (!kScaled) return unit<kOperation>(table, load(in + i));
  });
}

HWY_NOINLINE HWY_FLATTEN void divide_vectors(bool full, const Profile& profile, bool ftz,
                                             const std::uint32_t* a, const std::uint32_t* b,
                                             std::uint32_t* out, std::size_t count) {
  in_passes<false>(profile, Operation::rcp, out, count, [=](auto table, std::size_t i) HWY_ATTR {
    return divide(table, full, ftz, load(a + i), load(b + i));
  });
}

using Loop = void (*)(const Profile&, const std::uint32_t*, std::uint32_t*, std::size_t);
template <Operation kOperation>
constexpr std::array<Loop, 2> kLoopsByFtz{map_vectors<kOperation, (kOperation < Operation::sin)>,
                                          map_vectors<kOperation, false>};
constexpr std::array kLoops{kLoopsByFtz<Operation::ex2>,  kLoopsByFtz<Operation::lg2>,
                            kLoopsByFtz<Operation::rcp>,  kLoopsByFtz<Operation::rsqrt>,
                            kLoopsByFtz<Operation::sqrt>, kLoopsByFtz<Operation::sin>,
                            kLoopsByFtz<Operation::cos>,  kLoopsByFtz<Operation::tanh>};

std::array<std::uint32_t, kLanes> padded(const std::uint32_t* in, std::size_t count) {
  std::array<std::uint32_t, kLanes> lanes{};
  std::copy_n(in, count, lanes.begin());
  return lanes;
}

void map_lanes(Operation operation, const Profile& profile, bool ftz, const std::uint32_t* in,
               std::uint32_t* out, std::size_t count) {
  const Loop loop = kLoops[static_cast<std::size_t>(operation)][ftz ? 1 : 0];
  const std::size_t rest = count % kLanes;
  const std::size_t whole = count - rest;
  loop(profile, in, out, whole);
  if (rest == 0) return;
  auto last = padded(in + whole, rest);
  loop(profile, last.data(), last.data(), kLanes);
  std::copy_n(last.begin(), rest, out + whole);
}

void divide_lanes(bool full, const Profile& profile, bool ftz, const std::uint32_t* a,
                  const std::uint32_t* b, std::uint32_t* out, std::size_t count) {
  const std::size_t rest = count % kLanes;
  const std::size_t whole = count - rest;
  divide_vectors(full, profile, ftz, a, b, out, whole);
  if (rest == 0) return;
  auto last = padded(a + whole, rest);
  divide_vectors(full, profile, ftz, last.data(), padded(b + whole, rest).data(), last.data(),
                 kLanes);
  std::copy_n(last.begin(), rest, out + whole);
}

}  // namespace
}  // namespace ulpgate::sfu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::sfu {

HWY_EXPORT(map_lanes);
HWY_EXPORT(divide_lanes);

void run_datapath(Operation operation, const Profile& profile, bool ftz, const std::uint32_t* in,
                  std::uint32_t* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(map_lanes)(operation, profile, ftz, in, out, count);
}

void run_division(bool full, const Profile& profile, bool ftz, const std::uint32_t* dividend,
                  const std::uint32_t* divisor, std::uint32_t* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(divide_lanes)(full, profile, ftz, dividend, divisor, out, count);
}

}  // namespace ulpgate::sfu
#endif
