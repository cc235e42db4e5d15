// How far a result may be from the exact value, where, and who says so.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "reference/mode.h"
#include "reference/real.h"
#include "reference/version.h"

namespace ulpgate {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A result conforms if it is correctly rounded or meets any one of these.
struct Tolerance {
  double steps = 0;
  double ulp = 0;
  double absolute = 0;
  double relative = 0;
  bool any_result = false;  // A result beyond the others, even a NaN, is not judged.
  double normwise = 0;      // In ulp of the result's largest part.
  // The input is only counted, and its exact value not computed. For cases with an estimator.
  bool unmeasured = false;
};
inline constexpr Tolerance kUnbounded{.steps = kInfinity};
inline constexpr Tolerance kUnspecified{.steps = kInfinity, .any_result = true};
inline constexpr Tolerance kUnmeasured{.steps = kInfinity, .any_result = true, .unmeasured = true};

// Closed at both ends.
struct Interval {
  double low = -kInfinity;
  double high = kInfinity;
};

// The inputs whose given argument, or its magnitude, lies in an interval.
struct Region {
  Interval interval;
  std::size_t argument = 0;
  bool of_magnitude = false;
};

// A tolerance that depends on the input.
struct Formula {
  std::string text;
  std::function<Tolerance(const Point& arguments)> at;
  // Along one argument within a binade it is least at an end, and leaves inputs unmeasured only
  // from an end on. So the screen can apply it to many.
  bool monotonic = false;
};

struct Clause {
  Tolerance tolerance;
  std::optional<Formula> formula;  // Replaces `tolerance`.
  std::vector<Region> where;       // All of them must hold; none means everywhere.
  std::optional<Version> before;   // Only toolkits older than this.
  std::vector<Mode> modes;         // None means all.
  std::string source;
};

// What a callable does with subnormal arguments and results. Flushing keeps the sign.
enum class Subnormals : std::uint8_t { kept, may_flush, flushed };

// The first clause that fits an input applies to it.
using Bound = std::vector<Clause>;

// The clauses that hold under one toolkit and mode.
Bound resolve(const Bound& bound, const Version& toolkit, Mode mode);

bool contains(const std::vector<Region>& regions, const Point& arguments);
// Null if no clause covers the input; only a correctly rounded result conforms there.
const Clause* clause_at(const Bound& bound, const Point& arguments);
Tolerance tolerance_at(const Bound& bound, const Point& arguments);
// No looser than the tolerance of any input in the box with these corners, which share their signs.
// Empty where the inputs must be asked about one by one.
std::optional<Tolerance> tolerance_over(const Bound& bound, const Point& first, const Point& last);

// "absolute 2.2e-06 for |x| >= 8, else 9 steps"
std::string describe(const Clause& clause);
std::string describe(const Bound& bound);
std::string describe_sources(const Bound& bound);

}  // namespace ulpgate
