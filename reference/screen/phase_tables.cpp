// Builds the tables for angle addition from two MPFR phases.
#include <algorithm>

#include "reference/screen/wave.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/phase_tables.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

ULPGATE_INLINE Phase turned(const Phase& a, const Phase& b) {
  return {a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
}

// Turns phases[0] by each multiple of `turn`. Doubling keeps the products independent.
void add_multiples(Phase turn, Phase* phases, std::size_t count) {
  for (std::size_t known = 1; known < count; known *= 2, turn = turned(turn, turn)) {
    const std::size_t more = std::min(known, count - known);
    for (std::size_t i = 0; i < more; ++i) phases[known + i] = turned(phases[i], turn);
  }
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
namespace {

HWY_EXPORT(add_multiples);

Phase phase_at(Wave::Angle angle, double argument) {
  Mp x(53);
  Mp sine(120);
  Mp cosine(120);
  mpfr_set_d(x, argument, MPFR_RNDN);
  if (angle == Wave::Angle::radians) {
    mpfr_sin_cos(sine, cosine, x, MPFR_RNDN);
  } else {
    mpfr_sinpi(sine, x, MPFR_RNDN);
    mpfr_cospi(cosine, x, MPFR_RNDN);
  }
  return {to_double_double(to_real(cosine, false), 0), to_double_double(to_real(sine, false), 0)};
}

}  // namespace

void PhaseTables::prepare(Wave::Angle angle, double first, double spacing, std::size_t count,
                          bool is_wide) {
  std::array<Phase, kFine + 1> fine;
  HWY_DYNAMIC_DISPATCH(add_multiples)(phase_at(angle, spacing), fine.data(), fine.size());
  for (std::size_t i = 0; i < kFine; ++i) {
    cosine_high[i] = fine[i].cosine.high;
    cosine_low[i] = fine[i].cosine.low;
    sine_high[i] = fine[i].sine.high;
    sine_low[i] = fine[i].sine.low;
  }
  coarse.resize((count + kFine - 1) / kFine);
  coarse[0] = phase_at(angle, first);
  HWY_DYNAMIC_DISPATCH(add_multiples)(fine[kFine], coarse.data(), coarse.size());
  wide = is_wide;
  negative = first < 0;
  least_nonzero = 0;
  for (double grid = 0x1p-8; angle == Wave::Angle::half_turns && grid <= 0.5; grid *= 2) {
    if (std::fmod(first, grid) == 0 && std::fmod(spacing, grid) == 0) least_nonzero = 2 * grid;
  }
  // The error of one step's phase is repeated by every step.
  radius = static_cast<double>(count + kFine) * 0x1p-100 + (wide ? 0 : 0x1p-50);
}

}  // namespace ulpgate
#endif
