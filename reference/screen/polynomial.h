// Approximates references over part of a segment by polynomials through a few MPFR values.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "reference/estimate.h"

namespace ulpgate {

inline constexpr int kMaxDegree = 8;

// In u = (offset - centre) * step, which lies in [-1, 1] and is exact.
struct Polynomial {
  std::array<DoubleDouble, kMaxDegree + 1> coefficients;
  int degree = 0;
  int wide_terms = 0;  // Terms of this degree and above need only a double's precision.
  double centre = 0;
  double step = 0;
  double radius = 0;     // Covers the approximation, and the rounding when it is evaluated.
  double magnitude = 0;  // No value is larger.
};

// Offsets into a segment, from the previous piece's end up to `end`.
struct Piece {
  enum class Kind : std::uint8_t { unscreened, flat, enclosed };

  Kind kind = Kind::unscreened;
  std::size_t end = 0;
  Real value;     // Of a flat piece.
  int scale = 0;  // The polynomials give the values times 2^-scale.
  std::array<Polynomial, 2> polynomials;
};

struct FitRequest {
  std::span<const Format* const> arguments;
  const Format* result = nullptr;
  Run segment;
  // One function, or a wave's envelopes. Envelopes are never flat, and share their precision.
  std::vector<const Evaluator*> evaluators;
  bool envelopes = false;
  const StretchTest* smooth = nullptr;  // Null where that is known.
  EstimatedPart estimated;              // If set, a quicker source of the one function's values.
};

// Covers the segment, splitting it wherever more than a few results would be left undecided.
std::vector<Piece> fit(const FitRequest& request);

// Results of this format need two doubles to be screened.
inline bool is_wide(const Format& format) { return format.precision > kF32.precision; }

// A power of two that brings a value of this exponent, and its low part, well into range.
int scale_for(const Format& result, int exponent);
DoubleDouble to_double_double(const Real& finite, int scale);

}  // namespace ulpgate
