// A reference for one scalar result: its definition, and what the screen may assume about it.
#pragma once

#include <functional>
#include <optional>

#include "reference/double_double.h"
#include "reference/mp.h"
#include "reference/run.h"

namespace ulpgate {

// Rounds the exact value toward zero into `out`, at out's precision, and returns non-zero if that
// was inexact: MPFR's own convention under MPFR_RNDZ. Called from many threads at once.
using Evaluator = std::function<int(mpfr_ptr out, const MpArguments& in)>;

// Part of a run: argument `axis` goes from first[axis] to last[axis] within one binade and one
// sign, away from zero, and the others are fixed. All of the axis's values are finite.
struct Stretch {
  Point first;
  Point last;
  std::size_t axis;
  bool of_integers = false;  // The axis has an integer format.
};
Stretch stretch_of(std::span<const Format* const> formats, const Run& run);
using StretchTest = std::function<bool(const Stretch&)>;

// A function that oscillates faster than its inputs are spaced, written with slow envelopes.
struct Wave {
  enum class Angle : std::uint8_t { radians, half_turns };  // x, or pi * x
  enum class Form : std::uint8_t {
    sine,
    cosine,
    tangent,
    sum,             // a * cos + b * sin
    over_sine,       // a / sin
    minus_log_sine,  // a - log|sin|
  };

  Form form;
  Angle angle = Angle::radians;
  // The envelopes need be right only to the precision of `out`, relative to the larger of the two.
  Evaluator a;
  Evaluator b;
  StretchTest applies;  // It is asked before `smooth`.
};

// What a specification leaves open at some inputs.
enum class Latitude : std::uint8_t { none, sign_of_zero, sign_of_zero_or_infinity, any_result };

// Columns of `count` arguments; each is exact as a double.
using DoubleColumns = std::array<const double*, kMaxScalars>;
using Pointwise =
    std::function<void(const DoubleColumns& in, std::size_t count, double* high, double* low)>;

// For operations on encodings: writes the one right result of each of `count` inputs.
using BitColumns = std::array<const Bits*, kMaxScalars>;
using BitModel = std::function<void(const BitColumns& in, std::size_t count, Bits* out)>;

struct Function {
  Evaluator precise;

  // The fast paths. Each is a promise about `precise`, and the audit checks it in every run.

  // True where the function is analytic over the whole stretch without oscillating, or is NaN,
  // infinite or zero on a part that reaches one of the stretch's ends.
  StretchTest smooth;
  std::optional<Wave> wave;
  // For exact operations: high + low is the exact value, and high is that sum rounded to nearest.
  // A value with more bits may be rounded to odd at its 100th or later. A NaN in `low` declines the
  // input. A segment with such an end is left to `smooth` or `linear`, or else the input to MPFR.
  Pointwise exact;
  // In each floating argument. It stands for `smooth`, but does not steer the sampling.
  bool linear = false;

  std::function<Latitude(const Point&)> latitude;  // Asked only about a result that would fail.

  // Replaces `precise` and its fast paths. Every bit is judged, a NaN's payload too.
  BitModel bits;
};

// Bits beyond a format's own with which its exact values are computed.
inline constexpr int kGuardBits = 39;

// The exact value. One far outside the range of `result` becomes a fixed stand-in on the same
// side, so that a saturated range has a single value. `margin` widens the range by that many
// binades each way.
Real evaluate(const Evaluator& evaluator, const MpArguments& in, const Format& result,
              int margin = 0);
// What that gives for this value.
Real as_evaluated(Real value, const Format& result);
Real or_stand_in(Real value, const Format& result, int margin = 0);
bool is_stand_in(const Real& value, const Format& result, int margin = 0);

inline bool everywhere(const Stretch& /*stretch*/) { return true; }

}  // namespace ulpgate
