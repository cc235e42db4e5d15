#include "harness/inputs/specials.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "reference/bound.h"

namespace ulpgate {
namespace {

std::vector<Bits> without_repeats(const Format& format, const std::vector<Bits>& values) {
  std::unordered_set<Bits> seen;
  std::vector<Bits> distinct;
  for (const Bits value : values) {
    if (seen.insert(value & format.mask()).second) distinct.push_back(value & format.mask());
  }
  return distinct;
}

void add_both_signs(const Format& format, Bits value, std::vector<Bits>& values) {
  values.push_back(value);
  values.push_back(format.is_floating() ? value ^ format.sign_bit() : -value);
}

std::vector<Bits> special_integers(const Format& format) {
  const Bits top = format.sign_bit();
  std::vector<Bits> values{0, 1, ~Bits{0}, top, top - 1};
  for (const Bits value : {Bits{2},          Bits{3},          top - 1,
                           Bits{4},          Bits{7},          Bits{8},
                           Bits{16},         Bits{31},         Bits{32},
                           Bits{33},         Bits{63},         Bits{64},
                           Bits{127},        Bits{128},        Bits{255},
                           Bits{0x8000},     Bits{0xffff},     Bits{0x1000001},
                           Bits{0x80000000}, Bits{0xffffffff}, (Bits{1} << 53) + 1}) {
    add_both_signs(format, value, values);
  }
  for (const Bits pattern : {0x5555555555555555U, 0x8080808080808080U, 0x8000800080008000U,
                             0x00ff00ff00ff00ffU, 0x0123456789abcdefU}) {
    values.insert(values.end(), {pattern, ~pattern});
  }
  return values;
}

std::vector<Bits> special_floats(const Format& format) {
  const auto number = [&](double value) { return from_double(format, value); };
  const Bits one = number(1);
  const Bits whole = number(std::ldexp(1, format.precision - 1));  // From here on, all are whole.
  std::vector<Bits> values{format.quiet_nan(), number(3)};
  for (const Bits value : {Bits{0},
                           one,
                           number(kInfinity),
                           format.largest_finite(),
                           Bits{1},
                           format.least_normal(),
                           number(0.5),
                           number(2),
                           number(3),
                           format.least_normal() - 1,
                           one - 1,
                           one + 1,
                           number(1.5),
                           number(2.5),
                           number(0.1),
                           number(10),
                           number(0.5) - 1,
                           whole - 1,
                           whole + 1,
                           whole + format.least_normal(),
                           number(std::ldexp(1, format.exponent_limit() / 2)),
                           number(std::ldexp(1, -format.exponent_limit() / 2))}) {
    add_both_signs(format, value, values);
  }
  values.push_back(format.quiet_nan() | format.sign_bit());
  if (format.has_infinity()) {  // A signalling NaN, and a full payload.
    values.insert(values.end(), {format.infinity() + 1, format.sign_bit() - 1});
  }
  return values;
}

}  // namespace

std::vector<Bits> special_values(const Format& format) {
  return without_repeats(format,
                         format.is_floating() ? special_floats(format) : special_integers(format));
}

std::vector<Bits> edge_values(const Format& format) {
  std::vector<Bits> values;
  const auto add_around = [&](Bits centre, bool above) {
    for (const Bits value : {centre - 1, centre, centre + (above ? 1 : 0)}) {
      add_both_signs(format, value, values);
    }
  };
  if (!format.is_floating()) {
    for (int bit = 0; bit < format.width; ++bit) add_around(Bits{1} << bit, true);
    // Integers that lie halfway between two floating values.
    for (const int precision : {kBf16.precision, kF16.precision, kF32.precision, kF64.precision}) {
      for (int bit = precision; bit < format.width; ++bit) {
        for (const Bits odd : {1, 3}) add_around(Bits{1} << bit | odd << (bit - precision), true);
      }
    }
    return without_repeats(format, values);
  }
  for (int exponent = format.least_exponent(); exponent < format.exponent_limit(); ++exponent) {
    add_around(from_double(format, std::ldexp(1, exponent)), std::abs(exponent) < 150);
  }
  for (int whole = 0; whole < 16; ++whole) add_around(from_double(format, whole + 0.5), true);
  for (int exponent = 4; exponent < format.precision; ++exponent) {
    for (const double tie : {-0.5, 0.5, 1.5}) {
      add_around(from_double(format, std::ldexp(1, exponent) + tie), true);
    }
  }
  return without_repeats(format, values);
}

}  // namespace ulpgate
