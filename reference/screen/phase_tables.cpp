// Builds the tables for angle addition from two MPFR phases.
#include <algorithm>

#include "reference/screen/wave.h"

namespace ulpgate {
namespace {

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

// Without hardware FMA in the baseline, each exact product would be a library call.
[[gnu::target_clones("fma", "default")]] void add_multiples(Phase turn, Phase* phases,
                                                            std::size_t count) {
  // Doubling keeps the products independent of each other.
  const auto turned = [](const Phase& a, const Phase& b) __attribute__((always_inline)) {
    return Phase{a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
  };
  for (std::size_t known = 1; known < count; known *= 2, turn = turned(turn, turn)) {
    for (std::size_t i = 0; i < std::min(known, count - known); ++i) {
      phases[known + i] = turned(phases[i], turn);
    }
  }
}

}  // namespace

void PhaseTables::prepare(Wave::Angle angle, double first, double spacing, std::size_t count,
                          bool is_wide) {
  std::array<Phase, kFine + 1> fine;
  add_multiples(phase_at(angle, spacing), fine.data(), fine.size());
  for (std::size_t i = 0; i < kFine; ++i) {
    cosine_high[i] = fine[i].cosine.high;
    cosine_low[i] = fine[i].cosine.low;
    sine_high[i] = fine[i].sine.high;
    sine_low[i] = fine[i].sine.low;
  }
  coarse.resize((count + kFine - 1) / kFine);
  coarse[0] = phase_at(angle, first);
  add_multiples(fine[kFine], coarse.data(), coarse.size());
  wide = is_wide;
  // The error of one step's phase is repeated by every step.
  radius = static_cast<double>(count + kFine) * 0x1p-100 + (wide ? 0 : 0x1p-50);
}

}  // namespace ulpgate
