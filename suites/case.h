// The declaration of a case: one device callable, its reference and its bound.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/bound.h"
#include "reference/estimate.h"
#include "reference/function.h"
#include "reference/random.h"
#include "reference/run.h"

namespace ulpgate {

// The type of an argument or a result: one scalar, or two for complex and packed values.
struct Type {
  std::string_view name;
  const Format* format;
  std::string_view cuda;
  std::string_view opencl;
  std::size_t scalars = 1;
};

inline constexpr Type kFloat{"f32", &kF32, "float", "float"};
inline constexpr Type kDouble{"f64", &kF64, "double", "double"};
inline constexpr Type kInt{"i32", &kI32, "int", "int"};

struct Signature {
  std::vector<Type> arguments;
  // The callable returns the first and writes the others through trailing pointers.
  std::vector<Type> results;
  bool returns_void = false;  // Then the first goes through a pointer too.

  std::vector<const Format*> argument_formats() const;  // One for each scalar.
  std::vector<const Format*> result_formats() const;
};
std::string to_string(const Signature& signature);  // "(f32, f32) -> f32"

enum class Language : std::uint8_t { cuda, opencl };

// A case as one kernel language has it.
struct Binding {
  std::string callable;              // Also a selector.
  std::vector<std::string> headers;  // The toolkit's, or files embedded from suites/.
  Bound bound;
  int least_architecture = 0;  // 80 for sm_80; an older one skips the case.
  Version least_toolkit;
  std::optional<Version> emulated_from;  // From this toolkit on, an older architecture will do:
  int least_emulating_architecture = 0;  // down to this one.
  Subnormals subnormals = Subnormals::kept;
  // If those are kept: for f32, and bf16 with it, in the modes that flush them.
  Subnormals subnormals_under_ftz = Subnormals::may_flush;

  // The rest is for OpenCL, where "{}" in the callable stands for the vector width.
  std::vector<std::string> features;  // Extensions and build options; a device without one skips.
  std::string reading;  // A macro of wrappers.cl that puts the last result in its reference's form.
  unsigned width = 1;   // The run sets it.
};

// What a case adds to the inputs that every case gets: special values and their pairs, binade
// edges, subnormals, ties, the overflow, underflow and domain thresholds, and samples.
struct InputHints {
  // Where the function is interesting, by argument; a share of the samples is uniform on these.
  std::vector<Interval> typical;
  // Poles, zeros and the like. Each is tried with its neighbours in every argument.
  std::function<std::vector<Point>(const Format& first_argument)> landmarks;
  // Draws related arguments, for a share of the samples.
  std::function<Point(Random& random, const Format& first_argument)> draw;
  // Hard inputs that are too many for landmarks, or are not numbers; fewer than 900,000 in all.
  // Each run keeps to one sign.
  std::function<std::vector<Run>()> runs;
  // For leading integer arguments that set a loop's length: no other value is generated or taken.
  std::vector<Interval> limits;
  // If there are any, the case runs on these alone, at every depth.
  std::vector<Values> only;
  bool always_literal = false;  // Those are then compile-time constants in every mode.
};

using BlockShape = std::array<unsigned, 3>;
constexpr unsigned threads_in(const BlockShape& shape) { return shape[0] * shape[1] * shape[2]; }
struct Group;

struct Case {
  std::string id;
  Signature signature;
  std::vector<Function> references;  // One for each scalar result.
  Rounding rounding = Rounding::nearest;
  std::optional<Binding> cuda;
  std::optional<Binding> opencl;
  InputHints inputs;
  std::string guards_against;  // For a regression: the fault.
  // If set, the case runs whole blocks, as group.h describes, and has no references.
  std::shared_ptr<const Group> group;
  Estimator estimator;    // For all the results together: their nodes, and what their paths leave.
  bool normwise = false;  // The results are the parts of one value, and are measured as one too.

  const std::optional<Binding>& binding(Language language) const {
    return language == Language::cuda ? cuda : opencl;
  }
};
// What `list` shows and --impl must match. A group's differs from the case's own.
const Signature& callable_signature(const Case& subject);

}  // namespace ulpgate
