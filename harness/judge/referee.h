// The verdict on one input of a case: MPFR's, or what a screen's brackets make certain.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "reference/run.h"
#include "reference/screen/screen.h"
#include "reports/expectation.h"
#include "suites/case.h"

namespace ulpgate {

// Of an input with several results, the worst in each respect.
struct Assessment {
  Values want{};
  Special special = Special::none;  // If set, steps and ulp are zero.
  std::uint64_t steps = 0;
  double ulp = 0;  // As recorded.
  bool failed = false;
  std::uint64_t covered_by = 0;    // A bit for each expectation that covers the failure.
  std::optional<double> normwise;  // As recorded, for a case that is measured so.
  bool unspecified = false;        // Some result was excused, and stands as its own `want`.

  double error() const { return normwise.value_or(ulp); }  // What results are ranked by.
};

struct Flushing {
  Subnormals policy = Subnormals::kept;
  bool f32_only = false;  // And bf16, whose subnormals are f32's.
  // OpenCL's rule: each argument may be flushed or not, and a flushed value has either sign.
  bool any_way = false;
  // Its relaxed math: infinities, NaN and the sign of zero mean nothing, in arguments or results.
  bool finite_only = false;

  Subnormals of(const Format& format) const {
    const bool applies =
        format.is_floating() && (!f32_only || &format == &kF32 || &format == &kBf16);
    return applies ? policy : Subnormals::kept;
  }
};
Flushing flushing_of(const Case& subject, const Binding& binding, Mode mode);

// It does not change, so that threads can share it.
class Referee {
 public:
  static constexpr std::size_t kMaxExpectations = 64;

  // `bound` is resolved. The case and the expectations outlive the referee.
  Referee(const Case& subject, Bound bound, Flushing flushing = {},
          std::vector<const Expectation*> expectations = {});

  Assessment assess(const Values& inputs, const Values& got) const;
  // Empty unless all but `ulp` is certain; that is then an upper limit.
  std::optional<Assessment> assess(const Values& inputs, const Values& got,
                                   std::span<const Bracket> brackets) const;

  // For a case without references, whose right results come with its inputs.
  Assessment assess_bits(const Values& inputs, const Values& got, const Values& want) const;
  // The same from estimates, with `normwise` an upper limit too, and without `want`.
  std::optional<Assessment> assess(const Values& inputs, const Point& point, const Values& got,
                                   std::span<const Estimate> estimates) const;

  // The inputs as a callable that flushes sees them.
  Values flushed(const Values& inputs) const;
  // No looser than the tolerance of any input of the span; empty if they have too little in common.
  std::optional<Tolerance> tolerance_over(const Run& span) const;
  // Whether these results, under this tolerance, are counted as right without being measured.
  bool is_only_counted(const Tolerance& tolerance, const Values& got) const;
  bool has_two_readings(const Values& inputs) const;

  const Case& subject() const { return subject_; }
  const Bound& bound() const { return bound_; }
  std::span<const Format* const> arguments() const { return arguments_; }
  std::span<const ResultRules> results() const { return results_; }
  std::span<const Expectation* const> expectations() const { return expectations_; }

 private:
  struct Finding;

  bool may_read_as_zero(std::size_t argument, Bits value) const;
  std::optional<Assessment> conforming_reading(Values inputs, std::size_t from,
                                               const Values& got) const;
  bool is_about_specials(std::size_t result, const Point& point,
                         const Measurement& measurement) const;
  Finding examine(std::size_t result, const Point& point, const Tolerance& tolerance, Bits got,
                  Measurement measurement) const;
  Assessment combine(std::span<const Finding> findings) const;
  Assessment assess_as(const Values& inputs, const Point& point, const Values& got) const;
  Assessment only_counted(const Tolerance& tolerance, const Values& got) const;

  const Case& subject_;
  Bound bound_;
  Flushing flushing_;
  std::vector<const Expectation*> expectations_;
  std::vector<const Format*> arguments_;
  std::vector<ResultRules> results_;
};

}  // namespace ulpgate
