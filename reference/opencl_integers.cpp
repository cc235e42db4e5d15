#include "reference/opencl_integers.h"

#include <algorithm>
#include <bit>

namespace ulpgate::integers::opencl {
namespace {

__extension__ using Wide = __int128;

struct Limits {
  explicit Limits(const Format& format)
      : sign(format.kind == Format::Kind::signed_integer ? format.sign_bit() : 0),
        mask(format.mask()),
        width(format.width) {}

  Wide value(Bits bits) const { return Wide{bits ^ sign} - sign; }
  Wide saturate(Wide x) const { return std::clamp<Wide>(x, -Wide{sign}, mask - sign); }
  // Unsigned, because a product of two u64 is too large for Wide.
  Wide high_half(Wide x, Wide y) const {
    return static_cast<Bits>(static_cast<Uint128>(x) * static_cast<Uint128>(y) >> width);
  }

  Bits sign;
  Bits mask;
  int width;
};

// The operation takes exact values, and its own is then cut to `mask`.
template <std::size_t arity, class Operation>
BitModel model(const Format& format, Operation operation, Bits mask = 0) {
  return [operation, word = Limits(format), mask = mask == 0 ? format.mask() : mask](
             const BitColumns& in, std::size_t count, Bits* out) {
    for (std::size_t i = 0; i < count; ++i) {
      std::array<Wide, arity> x;
      for (std::size_t a = 0; a < arity; ++a) x[a] = word.value(in[a][i]);
      out[i] = static_cast<Bits>(operation(word, x)) & mask;
    }
  };
}

}  // namespace

BitModel distance(const Format& format) {
  return model<2>(format, [](Limits, auto x) { return std::max(x[0] - x[1], x[1] - x[0]); });
}

BitModel saturated_sum(const Format& format) {
  return model<2>(format, [](Limits word, auto x) { return word.saturate(x[0] + x[1]); });
}

BitModel saturated_difference(const Format& format) {
  return model<2>(format, [](Limits word, auto x) { return word.saturate(x[0] - x[1]); });
}

BitModel half_sum_down(const Format& format) {
  return model<2>(format, [](Limits, auto x) { return (x[0] + x[1]) >> 1; });
}

BitModel half_sum_up(const Format& format) {
  return model<2>(format, [](Limits, auto x) { return (x[0] + x[1] + 1) >> 1; });
}

BitModel clamped(const Format& format) {
  return model<3>(format,
                  [](Limits, auto x) { return Wide{std::min(std::max(x[0], x[1]), x[2])}; });
}

BitModel trailing_zeros(const Format& format) {
  return model<1>(format, [](Limits word, auto x) {
    return x[0] == 0 ? word.width : std::countr_zero(static_cast<Bits>(x[0]));
  });
}

BitModel high_product(const Format& format) {
  return model<2>(format, [](Limits word, auto x) { return word.high_half(x[0], x[1]); });
}

BitModel high_product_plus(const Format& format) {
  return model<3>(format, [](Limits word, auto x) { return word.high_half(x[0], x[1]) + x[2]; });
}

BitModel product_plus(const Format& format) {
  return model<3>(format, [](Limits, auto x) {
    return static_cast<Bits>(x[0]) * static_cast<Bits>(x[1]) + static_cast<Bits>(x[2]);
  });
}

BitModel saturated_product_plus(const Format& format) {
  return model<3>(format, [](Limits word, auto x) {
    Wide sum = 0;
    const bool huge =
        __builtin_mul_overflow(x[0], x[1], &sum) || __builtin_add_overflow(sum, x[2], &sum);
    return huge ? Wide{word.mask} : word.saturate(sum);  // Only u64 gets that far.
  });
}

BitModel rotated(const Format& format) {
  return model<2>(format, [](Limits word, auto x) {
    const Uint128 shifted = Uint128{static_cast<Bits>(x[0]) & word.mask}
                            << static_cast<int>(x[1] & (word.width - 1));
    return shifted | shifted >> word.width;
  });
}

BitModel joined(const Format& format) {
  return model<2>(
      format, [](Limits word, auto x) { return x[0] << word.width | (x[1] & word.mask); },
      format.mask() << format.width | format.mask());
}

BitModel saturated_conversion(const Format& from, const Format& to) {
  return model<1>(
      from, [target = Limits(to)](Limits, auto x) { return target.saturate(x[0]); }, to.mask());
}

}  // namespace ulpgate::integers::opencl
