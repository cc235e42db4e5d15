// Batch's elementary functions. They are formulas in its own arithmetic, which bounds their errors.
#include <algorithm>
#include <numbers>

#include "reference/complex/batch_loops.h"
#include "reference/complex/series.h"

namespace ulpgate::ref {
namespace {

Series series_of(std::size_t terms, std::size_t wide, series::Ratio ratio) {
  Series made{.terms = terms, .wide = wide};
  Big coefficient(1, 128);
  for (std::size_t k = 0; k < terms; ++k) {
    made.coefficients[k] = nearest_pair(coefficient.in());
    coefficient = coefficient * ratio(Big(static_cast<double>(k + 1), 128));
  }
  return made;
}

// Angles 1/3 apart, from which every other one up to pi/4 is within 1/6.
constexpr double kFirstTangent = 0.328125;
constexpr double kSecondTangent = 0.75;

struct Constants {
  Batch pi = constant(times_pi(Big(1, 128)).in());
  Batch inverse_pi = constant(over_pi(Big(1, 128)).in());
  Batch log_two = constant(log(Big(2, 128), Big(1, 128)).in());
  Batch first_angle = constant(atanpi(Big(kFirstTangent, 128)).in());
  Batch second_angle = constant(atanpi(Big(kSecondTangent, 128)).in());
  Series expm1 = series_of(22, 12, series::expm1_over_x);  // For x up to 0.35,
  Series cosine = series_of(15, 8, series::cosine);        // 0.8,
  Series sine = series_of(14, 8, series::sine_over_x);     // 0.8,
  Series atanh = series_of(20, 10, series::atanh_over_x);  // and 0.173.
};

const Constants& constants() {
  static const Constants all;
  return all;
}

// e^x is the first times one more than the second.
std::array<Batch, 2> split_exp(const Batch& x) {
  const Batch halvings = nearest_integer(x * std::numbers::log2e);
  const Batch rest = x - halvings * constants().log_two;
  return {power_of_two(halvings), rest * sum(constants().expm1, rest)};
}

std::array<Batch, 2> cis_beyond(const Batch& right_angles, const Batch& half_turns) {
  const Batch angle = times_pi(half_turns);
  const Batch square = angle * angle;
  return turned(right_angles, sum(constants().cosine, square),
                angle * sum(constants().sine, square));
}

}  // namespace

Batch times_pi(const Batch& x) { return x * constants().pi; }
Batch over_pi(const Batch& x) { return x * constants().inverse_pi; }

Batch exp(const Batch& x) {
  const auto [power, excess] = split_exp(x);
  return power * (excess + 1);
}

Batch expm1(const Batch& x) {
  const auto [power, excess] = split_exp(x);
  return (power - 1) + power * excess;
}

Batch log(const Batch& x, const Batch& x_less_one) {
  const Batch halvings = exponent_of(x * std::numbers::sqrt2);
  const Batch excess = if_smaller(halvings, 0.5, x_less_one, x * power_of_two(-halvings) - 1);
  const Batch ratio = excess / (excess + 2);
  return halvings * constants().log_two + 2 * ratio * sum(constants().atanh, ratio * ratio);
}

Batch atanpi(const Batch& x) {
  const auto by_size = [&](const Batch& first, const Batch& second) {
    return copysign(if_smaller(x, 0.16, 0.0, if_smaller(x, 0.52, first, second)), x);
  };
  const Batch known = by_size(kFirstTangent, kSecondTangent);
  const Batch rest = (x - known) / (1 + x * known);
  const Batch beyond = over_pi(rest * sum(constants().atanh, -(rest * rest)));
  return copysign(by_size(constants().first_angle, constants().second_angle) + beyond, x);
}

std::array<Batch, 2> cis(const Batch& x) {
  constexpr int kLongReduction = 6;
  Batch half_turns = over_pi(x);
  if (std::ranges::max(x.exponent) >= kLongReduction) {
    half_turns = if_smaller(x, 1 << kLongReduction, half_turns, reduced_half_turns(x));
  }
  const Batch right_angles = nearest_integer(2 * half_turns);
  return cis_beyond(right_angles, half_turns - 0.5 * right_angles);
}

std::array<Batch, 2> cispi(const Batch& exact, const Batch& rest) {
  const Batch right_angles = nearest_integer(2 * (exact + rest));
  return cis_beyond(right_angles, (exact - 0.5 * right_angles) + rest);
}

}  // namespace ulpgate::ref
