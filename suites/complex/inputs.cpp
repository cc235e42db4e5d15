// As in suites/draws.cpp, the host's libm is not used, so every host draws the same inputs.
#include "suites/complex/inputs.h"

#include <cmath>
#include <numbers>

#include "suites/draws.h"

namespace ulpgate::complex_inputs {
namespace {

using draws::of_size;
using draws::steps_from;

constexpr Interval kNear{-4, 4};

// Either way round, and with either sign in each part.
Point anywhere(Random& random, double a, double b) {
  if (random.below(2) == 0) std::swap(a, b);
  return {random.below(2) == 0 ? a : -a, random.below(2) == 0 ? b : -b};
}

double slight(Random& random, const Format& format) {
  return random.below(3) == 0 ? 0 : of_size(random, -2 * format.precision, -1);
}

Point in_plane(Random& random, const Format& format) {
  const std::uint64_t kind = random.below(4);
  if (kind == 0) return draws::close_magnitudes(random, format);
  const double off_axis = slight(random, format);
  if (kind == 1) return anywhere(random, of_size(random, -8, 8), off_axis);
  if (kind == 2) return anywhere(random, 1 + slight(random, format), off_axis);
  const double t = of_size(random, -format.precision / 2, -1);
  const double modulus = (1 + off_axis) / (1 + t * t);
  return anywhere(random, modulus * (1 - t * t), modulus * 2 * t);
}

double log_of_largest(const Format& format) { return format.exponent_limit() * std::numbers::ln2; }

Point near_period(Random& random, const Format& format) {
  const double angle = draws::angle(random, format)[0];
  if (random.below(2) == 0) return anywhere(random, slight(random, format), angle);
  const double share = random.below(2) == 0 ? 0.5 : 1;
  return anywhere(random, share * log_of_largest(format) + of_size(random, -4, 4), angle);
}

std::vector<Point> period_landmarks(const Format& format) {
  std::vector<Point> points;
  const double limit = log_of_largest(format);
  for (const double height : {0.0, limit / 2, limit, -limit, limit + std::numbers::ln2}) {
    for (const double angle : {0.0, 1.0, std::numbers::pi / 2}) {
      points.insert(points.end(), {{height, angle}, {angle, height}});
    }
  }
  return points;
}

// Of about the sizes whose product or quotient is at an end of the range, often with partial
// products that cancel. An addend may cancel their sum.
Point operands(Random& random, const Format& format) {
  const auto sizes =
      (random.below(2) == 0 ? draws::extreme_product : draws::extreme_quotient)(random, format);
  const double slope = of_size(random, -3, 0);
  const double other = random.below(2) == 0 ? slope : of_size(random, -3, 0);
  const Point z = anywhere(random, sizes[0], sizes[0] * slope);
  const Point w = anywhere(random, sizes[1], sizes[1] * other);
  const double real = steps_from(random, format, z[1] * w[1] - z[0] * w[0]);
  return {z[0], z[1], w[0], w[1], real, random.below(2) == 0 ? real : -z[0] * w[1] - z[1] * w[0]};
}

std::vector<Point> extreme_divisors(const Format& format) {
  const double largest = to_double(format, format.largest_finite());
  const double tiny = to_double(format, format.least_normal()) / 16;
  return {{4, 3, largest, largest},
          {4, 3, largest / 2, 1},
          {4, 3, 1, largest / 2},
          {tiny, 0, tiny, tiny}};
}

// Whole, a half, or any.
double exponent(Random& random) {
  const double any = of_size(random, -3, 7);
  return random.below(2) == 0 ? any : std::trunc(2 * any) / 2;
}

Point base_and_exponent(Random& random, const Format& format) {
  const Point z = in_plane(random, format);
  const double real = exponent(random);
  return {z[0], z[1], real, random.below(2) == 0 ? 0 : exponent(random)};
}

std::vector<Point> powers_on_cut(const Format& /*format*/) {
  return {{-4, 0.0, 0.5}, {-4, -0.0, 0.5}, {-1, 0.0, -1.5}, {-1, -0.0, -1.5}};
}

Point real_base_and_exponent(Random& random, const Format& format) {
  const Point drawn = base_and_exponent(random, format);
  return {drawn[0], drawn[2], drawn[3]};
}

Point modulus_and_angle(Random& random, const Format& format) {
  const double modulus = std::abs(draws::close_magnitudes(random, format)[0]);
  return {modulus, draws::angle(random, format)[0]};
}

Point near_middle(Random& random, const Format& format) {
  const Point z = in_plane(random, format);
  const int size = random.between(2, 1 << 20);
  const int index = size / 2 + random.between(-1, 1);
  return {z[0], z[1], 1.0 * index, 1.0 * size};
}

}  // namespace

InputHints plane() { return {.typical = {kNear, kNear}, .draw = in_plane}; }
InputHints periodic() {
  return {.typical = {{-7, 7}, {-7, 7}}, .landmarks = period_landmarks, .draw = near_period};
}
InputHints products() {
  return {.typical = std::vector(6, kNear), .landmarks = extreme_divisors, .draw = operands};
}
InputHints mixed() { return {.typical = {kNear, kNear, kNear}, .draw = operands}; }
InputHints polar() { return {.typical = {{0, 4}, {-7, 7}}, .draw = modulus_and_angle}; }
InputHints angle() { return {.typical = {{-7, 7}}, .draw = draws::angle}; }
InputHints halves() {
  return {.typical = {kNear, kNear, {0, 768}, {1023, 1025}}, .draw = near_middle};
}
InputHints power() {
  return {.typical = std::vector(4, kNear), .landmarks = powers_on_cut, .draw = base_and_exponent};
}
InputHints power_to_real() {
  return {
      .typical = {kNear, kNear, {-12, 12}}, .landmarks = powers_on_cut, .draw = base_and_exponent};
}
InputHints power_of_real() {
  return {.typical = {kNear, kNear, kNear}, .draw = real_base_and_exponent};
}
InputHints real_power() { return {.typical = {kNear, {-12, 12}}, .draw = real_base_and_exponent}; }

}  // namespace ulpgate::complex_inputs
