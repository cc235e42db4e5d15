#include "harness/calibrate/nominal.h"

#include <algorithm>
#include <cmath>

#include "reference/mp.h"

namespace ulpgate::calibrate {
namespace {

using sfu::kRowLength;
using sfu::Operation;
using sfu::Row;

constexpr double kUnit = 0x1p40;
constexpr std::int64_t kOne = std::int64_t{1} << sfu::kFractionBits;
constexpr std::int64_t kLastPlace = kOne >> 23;
constexpr std::uint32_t kNodes = 65;

double tanh_argument(std::uint32_t position) {
  const std::size_t binade = sfu::tanh_binade_of(position / kRowLength);
  const double offset = position - sfu::kTanhFirstRow[binade] * kRowLength + 0.5;
  return std::ldexp(1 + std::ldexp(offset, sfu::kTanhIgnoredBits[binade] - 23),
                    static_cast<int>(binade) + sfu::kTanhLeastExponent);
}

// Where the reduction drops bits, a position stands for the middle of the arguments that share it.
double argument_at(Operation operation, std::uint32_t position) {
  const double fraction = position * 0x1p-23;
  if (operation == Operation::tanh) return tanh_argument(position);
  if (operation == Operation::ex2 || operation == Operation::sin) return fraction + 0x1p-24;
  if (operation == Operation::rcp) return 1 + fraction / 2;
  return fraction < 1 ? 1 + fraction : 2 * fraction;
}

// What the table should hold, with half a last place added against the cut that follows.
double target_at(Operation operation, std::uint32_t position) {
  Mp y(64);
  mpfr_set_d(y, argument_at(operation, position), MPFR_RNDN);
  if (operation == Operation::ex2) mpfr_exp2(y, y, MPFR_RNDN);
  if (operation == Operation::lg2) mpfr_log2(y, y, MPFR_RNDN);
  if (operation == Operation::rsqrt || operation == Operation::sqrt) mpfr_sqrt(y, y, MPFR_RNDN);
  if (operation == Operation::rsqrt || operation == Operation::rcp) mpfr_ui_div(y, 2, y, MPFR_RNDN);
  if (operation == Operation::sin) mpfr_sinu(y, y, 4, MPFR_RNDN);
  if (operation == Operation::tanh) mpfr_tanh(y, y, MPFR_RNDN);
  const double value = mpfr_get_d(y, MPFR_RNDN);
  const double half_place = value == 0 ? 0 : std::ldexp(1.0, std::ilogb(value) - 24);
  return (value + half_place) * kUnit;
}

std::uint32_t node(std::uint32_t index) { return index * (kRowLength - 1) / (kNodes - 1); }

// The integers near the interpolating parabola that leave the least spread of errors.
Row fit_row(Operation operation, std::uint32_t row) {
  std::array<double, kNodes> targets{};
  for (std::uint32_t i = 0; i < kNodes; ++i) {
    targets[i] = target_at(operation, row * kRowLength + node(i));
  }
  // Nodes 4, 32 and 60 are close to Chebyshev's.
  const double width = node(32) - node(4);
  const double curvature = (targets[60] - 2 * targets[32] + targets[4]) / (2 * width * width);
  const double slope = (targets[60] - targets[4]) / (2 * width) - 2 * curvature * node(32);
  Row best;
  double least_spread = HUGE_VAL;
  for (int step1 = -2; step1 <= 2; ++step1) {
    for (int step2 = -10; step2 <= 10; ++step2) {
      Row trial{0, static_cast<std::int32_t>(std::lround(slope)) + step1,
                static_cast<std::int32_t>(std::lround(curvature * 0x1p19)) + step2};
      std::array<double, kNodes> errors{};
      for (std::uint32_t i = 0; i < kNodes; ++i) {
        errors[i] = targets[i] - static_cast<double>(trial.at(node(i)));
      }
      const auto [low, high] = std::minmax_element(errors.begin(), errors.end());
      if (*high - *low >= least_spread) continue;
      least_spread = *high - *low;
      // tanh stays above the function: its 16-bit forms cut downward and have no error to spare.
      // Between the nodes, the squarer may differ by a few units from what they saw.
      const double above = *high + 4 * std::abs(trial.c2);
      trial.c0 = std::llround(operation == Operation::tanh ? above : (*low + *high) / 2);
      best = trial;
    }
  }
  return best;
}

// Shifts a row by as little as brings its value at `x` into [least, least + width).
void pin(Row& row, std::uint32_t x, std::int64_t least, std::int64_t width) {
  row.c0 += std::clamp(row.at(x), least, least + width - 1) - row.at(x);
}

}  // namespace

sfu::Profile fit_nominal() {
  sfu::Profile profile;
  profile.verification = "fitted to MPFR's values; within the documented bounds; not any card's";
  for (const sfu::Table& table : sfu::kTables) {
    for (std::uint32_t row = 0; row < table.rows; ++row) {
      profile.rows[table.first_row + row] = fit_row(table.operation, row);
    }
  }
  const auto rows = [&](Operation of) { return &profile.rows[sfu::table_of(of).first_row]; };
  pin(rows(Operation::ex2)[0], 0, kOne, kLastPlace);
  pin(rows(Operation::rcp)[0], 0, 2 * kOne, kLastPlace);
  pin(rows(Operation::sqrt)[0], 0, kOne, kLastPlace);
  pin(rows(Operation::sin)[0], 0, 0, 1);
  pin(rows(Operation::sin)[63], kRowLength - 1, kOne, kLastPlace);
  return profile;
}

}  // namespace ulpgate::calibrate
