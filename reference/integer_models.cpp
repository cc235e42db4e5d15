#include "reference/integer_models.h"

#include <algorithm>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/integer_models.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::integers::HWY_NAMESPACE {
namespace {

using Wide = std::int64_t;
constexpr Bits kLowWord = 0xffffffff;

// Reads a field of the same width and signedness from many words.
struct Field {
  int width;
  Bits mask;
  Bits sign;  // Zero if it has none.

  HWY_INLINE Wide at(Bits word, int shift = 0) const {
    return static_cast<Wide>(((word >> shift & mask) ^ sign) - sign);
  }
  HWY_INLINE Field resized(int bits) const {
    return {bits, ~Bits{0} >> (64 - bits), sign != 0 ? Bits{1} << (bits - 1) : 0};
  }
};

Field field_of(const Format& format) {
  return Field{.sign = format.kind == Format::Kind::signed_integer ? 1U : 0U}.resized(format.width);
}

HWY_INLINE Wide lesser(Wide a, Wide b) { return a < b ? a : b; }
HWY_INLINE Wide greater(Wide a, Wide b) { return a > b ? a : b; }

HWY_INLINE Bits ones_in(Bits x) {
  x = (x & 0x5555555555555555) + (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  x += x >> 8;
  x += x >> 16;
  return (x + (x >> 32)) & 0xff;
}

HWY_INLINE Bits length_of(Bits x) {
  for (int level = 0; level < 6; ++level) x |= x >> (1 << level);
  return ones_in(x);
}

// Of all 64 bits, in groups of 2^least_level.
HWY_INLINE Bits mirrored(Bits x, int least_level) {
  for (int level = least_level; level < 6; ++level) {
    const int half = 1 << level;
    const Bits lower_halves = ~Bits{0} / ((Bits{1} << half) + 1);
    x = (x & lower_halves) << half | (x >> half & lower_halves);
  }
  return x;
}

HWY_INLINE Bits high_product(Field word, Bits x, Bits y) {
  const Bits middle = (x >> 32) * (y & kLowWord) + ((x & kLowWord) * (y & kLowWord) >> 32);
  const Bits other_middle = (y >> 32) * (x & kLowWord) + (middle & kLowWord);
  const Bits high = (x >> 32) * (y >> 32) + (middle >> 32) + (other_middle >> 32);
  const Bits as_unsigned = word.width == 64 ? high : other_middle;
  return as_unsigned - ((x & word.sign) != 0 ? y : 0) - ((y & word.sign) != 0 ? x : 0);
}

HWY_INLINE Wide ones_below(Bits mask, Bits position) {
  return static_cast<Wide>(ones_in(mask ^ (mask >> position << position)));
}

// The position of the |offset|th set bit, counted from `base` itself in the offset's direction.
HWY_INLINE Bits nth_set(Bits mask, Bits base, Wide offset) {
  const Wide own = static_cast<Wide>(mask >> base & 1);
  const Wide rank = ones_below(mask, base) + (offset > 0 ? offset - 1 : own + lesser(offset, -1));
  Bits position = 0;
#pragma GCC unroll 5
  for (int level = 4; level >= 0; --level) {
    const Bits further = position + (Bits{1} << level);
    position = ones_below(mask, further) <= rank ? further : position;
  }
  const bool found = (static_cast<Bits>(rank) < ones_in(mask)) & ((offset | own) != 0);
  return found ? position : kLowWord;
}

HWY_INLINE Bits permuted(Bits bytes, Bits selector) {
  Bits result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

HWY_INLINE Wide dot(Field word, int terms, Bits x, Bits bytes) {
  Wide sum = 0;
  for (int i = 0; i < terms; ++i) {
    sum += word.resized(32 / terms).at(x, 32 / terms * i) * word.resized(8).at(bytes, 8 * i);
  }
  return sum;
}

// A column that the operation does not have is never read.
#define ULPGATE_FOR_EACH(operation, assignment)           \
  case operation:                                         \
    for (std::size_t i = 0; i < count; ++i) (assignment); \
    break

void model_words(Word operation, const Format& format, const BitColumns& in, std::size_t count,
                 Bits* HWY_RESTRICT out) {
  const Field word = field_of(format);
  const Field short_word = word.resized(24);
  const int unused = 64 - word.width;
  const Bits* const x = in[0];
  const Bits* const y = in[1];
  const Bits* const z = in[2];
  const auto pair = [=](std::size_t i) HWY_ATTR { return y[i] << 32 | x[i]; };
  const auto clamped = [=](std::size_t i) HWY_ATTR { return z[i] < 32 ? z[i] : 32; };
  const auto below = [=](std::size_t i)
                         HWY_ATTR { return (x[i] ^ word.sign) < (y[i] ^ word.sign); };
#define ULPGATE_WORD(name, value) ULPGATE_FOR_EACH(Word::name, out[i] = (value)&word.mask)
  switch (operation) {
    ULPGATE_WORD(leading_zeros, word.width - length_of(x[i]));
    ULPGATE_WORD(first_set, length_of(x[i] & -x[i]));
    ULPGATE_WORD(population, ones_in(x[i]));
    ULPGATE_WORD(reversed_bits, mirrored(x[i], 0) >> unused);
    ULPGATE_WORD(reversed_bytes, mirrored(x[i], 3) >> unused);
    ULPGATE_WORD(high_product, high_product(word, x[i], y[i]));
    ULPGATE_WORD(absolute, (x[i] & word.sign) != 0 ? -x[i] : x[i]);
    ULPGATE_WORD(minimum, below(i) ? x[i] : y[i]);
    ULPGATE_WORD(maximum, below(i) ? y[i] : x[i]);
    ULPGATE_WORD(maximum_with_magnitude,
                 greater(greater(word.at(x[i]), word.at(-x[i])), word.at(y[i])));
    ULPGATE_WORD(product_of_24_bits, short_word.at(x[i]) * short_word.at(y[i]));
    ULPGATE_WORD(distance_plus, (below(i) ? y[i] - x[i] : x[i] - y[i]) + z[i]);
    ULPGATE_WORD(nth_set, nth_set(x[i], y[i] % 32, static_cast<std::int32_t>(z[i])));
    ULPGATE_WORD(permuted_bytes, permuted(pair(i), z[i]));
    ULPGATE_WORD(funnel_left, pair(i) << z[i] % 32 >> 32);
    ULPGATE_WORD(funnel_left_clamped, pair(i) << clamped(i) >> 32);
    ULPGATE_WORD(funnel_right, pair(i) >> z[i] % 32);
    ULPGATE_WORD(funnel_right_clamped, pair(i) >> clamped(i));
    ULPGATE_WORD(dot_of_bytes, dot(word, 4, x[i], y[i]) + z[i]);
    ULPGATE_WORD(dot_with_low_bytes, dot(word, 2, x[i], y[i]) + z[i]);
    ULPGATE_WORD(dot_with_high_bytes, dot(word, 2, x[i], y[i] >> 16) + z[i]);
  }
#undef ULPGATE_WORD
}

// The exact values of the lane at `shift`.
void model_lane(Lane operation, Field lane, int shift, const BitColumns& in, std::size_t count,
                Wide* HWY_RESTRICT out) {
  const auto column = [=](const Bits* words) HWY_ATTR {
    return [=](std::size_t i) HWY_ATTR { return lane.at(words[i], shift); };
  };
  const auto a = column(in[0]);
  const auto b = column(in[1]);
  const auto c = column(in[2]);
#define ULPGATE_LANE(name, value) ULPGATE_FOR_EACH(Lane::name, out[i] = (value))
  switch (operation) {
    ULPGATE_LANE(absolute, std::abs(a(i)));
    ULPGATE_LANE(negated, -a(i));
    ULPGATE_LANE(sum, a(i) + b(i));
    ULPGATE_LANE(difference, a(i) - b(i));
    ULPGATE_LANE(distance, std::abs(a(i) - b(i)));
    ULPGATE_LANE(half_sum_down, (a(i) + b(i)) >> 1);
    ULPGATE_LANE(half_sum_up, (a(i) + b(i) + 1) >> 1);
    ULPGATE_LANE(half_sum_away, (a(i) + b(i) + (a(i) + b(i) >= 0 ? 1 : 0)) >> 1);
    ULPGATE_LANE(minimum, lesser(a(i), b(i)));
    ULPGATE_LANE(maximum, greater(a(i), b(i)));
    ULPGATE_LANE(minimum_of_three, lesser(lesser(a(i), b(i)), c(i)));
    ULPGATE_LANE(maximum_of_three, greater(greater(a(i), b(i)), c(i)));
    ULPGATE_LANE(minimum_with_sum, lesser(lane.at(a(i) + b(i)), c(i)));
    ULPGATE_LANE(maximum_with_sum, greater(lane.at(a(i) + b(i)), c(i)));
    ULPGATE_LANE(equal, a(i) == b(i));
    ULPGATE_LANE(unequal, a(i) != b(i));
    ULPGATE_LANE(less, a(i) < b(i));
    ULPGATE_LANE(less_or_equal, a(i) <= b(i));
    ULPGATE_LANE(greater, a(i) > b(i));
    ULPGATE_LANE(greater_or_equal, a(i) >= b(i));
  }
#undef ULPGATE_LANE
}

void pack_lane(Packing packing, Field lane, int shift, const Wide* values, std::size_t count,
               Bits* HWY_RESTRICT out) {
  const Wide least = -static_cast<Wide>(lane.sign);
  const Wide greatest = least + static_cast<Wide>(lane.mask);
#define ULPGATE_PACK(name, value) \
  ULPGATE_FOR_EACH(Packing::name, out[i] |= ((value)&lane.mask) << shift)
  switch (packing) {
    ULPGATE_PACK(wrapped, values[i]);
    ULPGATE_PACK(saturated, lesser(greater(values[i], least), greatest));
    ULPGATE_PACK(rectified, greater(values[i], 0));
    ULPGATE_PACK(as_masks, -values[i]);
    ULPGATE_FOR_EACH(Packing::added_up, out[i] += values[i]);
    ULPGATE_FOR_EACH(Packing::lowest_alone, out[i] = shift == 0 ? values[i] : out[i]);
    ULPGATE_FOR_EACH(Packing::highest_alone, out[i] = values[i]);
  }
#undef ULPGATE_PACK
}
#undef ULPGATE_FOR_EACH

void model_lanes(Lane operation, const Format& format, Packing packing, const BitColumns& in,
                 std::size_t count, Bits* out) {
  constexpr std::size_t kAtOnce = 256;
  const Field lane = field_of(format);
  std::array<Wide, kAtOnce> values;
  for (std::size_t done = 0; done < count; done += kAtOnce) {
    const std::size_t part = std::min(kAtOnce, count - done);
    BitColumns rest{};
    for (std::size_t a = 0; a < argument_count(operation); ++a) rest[a] = in[a] + done;
    std::fill_n(out + done, part, 0);
    for (int shift = 0; shift < 32; shift += lane.width) {
      model_lane(operation, lane, shift, rest, part, values.data());
      pack_lane(packing, lane, shift, values.data(), part, out + done);
    }
  }
}

}  // namespace
}  // namespace ulpgate::integers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::integers {

HWY_EXPORT(model_words);
HWY_EXPORT(model_lanes);

BitModel of_words(Word operation, const Format& format) {
  return [operation, &format](const BitColumns& in, std::size_t count, Bits* out) {
    HWY_DYNAMIC_DISPATCH(model_words)(operation, format, in, count, out);
  };
}

BitModel of_lanes(Lane operation, const Format& lane, Packing packing) {
  return [operation, packing, &lane](const BitColumns& in, std::size_t count, Bits* out) {
    HWY_DYNAMIC_DISPATCH(model_lanes)(operation, lane, packing, in, count, out);
  };
}

std::size_t argument_count(Lane operation) {
  if (operation <= Lane::negated) return 1;
  return operation >= Lane::minimum_of_three && operation <= Lane::maximum_with_sum ? 3 : 2;
}

}  // namespace ulpgate::integers
#endif
