// Encloses functions that oscillate faster than their inputs are spaced, by angle addition.
#pragma once

#include <vector>

#include "reference/screen/enclosure.h"

namespace ulpgate {

// The point of the unit circle at some angle.
struct Phase {
  DoubleDouble cosine{1};
  DoubleDouble sine;
};

// The phase at an offset into a segment is coarse[offset / kFine] turned by fine[offset % kFine].
struct PhaseTables {
  static constexpr std::size_t kFine = 256;

  std::vector<Phase> coarse;
  // By component, so that loops over them vectorise.
  std::array<double, kFine> cosine_high, cosine_low, sine_high, sine_low;
  double radius = 0;  // Of a sine or a cosine computed from them.
  bool wide = false;
  bool negative = false;     // The arguments' sign.
  double least_nonzero = 0;  // No sine or cosine is between zero and this.

  // For the `count` arguments first, first + spacing, ...
  void prepare(Wave::Angle angle, double first, double spacing, std::size_t count, bool is_wide);
};

struct WaveScratch {
  Enclosure sine, cosine, second_envelope;
};

// `piece` holds the envelopes, if the form has any.
void enclose(Wave::Form form, const PhaseTables& phases, const Piece& piece, std::size_t offset,
             std::size_t count, WaveScratch& scratch, Enclosure& out);

}  // namespace ulpgate
