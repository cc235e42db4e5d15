#include "harness/judge/referee.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "reference/errors.h"

namespace ulpgate {
namespace {

Measurement compare_bits(const BitModel& model, const Values& inputs, Bits got) {
  BitColumns columns;
  for (std::size_t i = 0; i < kMaxScalars; ++i) columns[i] = &inputs[i];
  Bits want = 0;
  model(columns, 1, &want);
  return {want, got == want ? Special::none : Special::bits};
}

bool same_binade(const Real& a, const Real& b) {
  return a.kind == b.kind && a.negative == b.negative && a.exponent == b.exponent &&
         a.is_zero() == b.is_zero();
}

}  // namespace

Flushing flushing_of(const Case& subject, const Binding& binding, Mode mode) {
  if (subject.references.empty() || subject.references[0].bits) return {};
  if (subject.opencl && &binding == &*subject.opencl) {
    return {.policy = flushes_f32(mode) ? Subnormals::may_flush : binding.subnormals,
            .any_way = true,
            .finite_only = mode == Mode::fast_math};
  }
  if (binding.subnormals != Subnormals::kept || !flushes_f32(mode)) return {binding.subnormals};
  return {binding.subnormals_under_ftz, true};
}

struct Referee::Finding {
  Measurement measurement;
  bool failed = false;
  std::uint64_t covered_by = ~std::uint64_t{0};  // A bit for each expectation.
  bool unspecified = false;
};

Referee::Referee(const Case& subject, Bound bound, Flushing flushing,
                 std::vector<const Expectation*> expectations)
    : subject_(subject),
      bound_(std::move(bound)),
      flushing_(flushing),
      expectations_(std::move(expectations)),
      arguments_(subject.signature.argument_formats()) {
  if (expectations_.size() > kMaxExpectations) {
    throw UsageError(fmt::format("{}: more than {} expectations apply to {}",
                                 expectations_.back()->origin, kMaxExpectations, subject.id));
  }
  for (const Format* format : subject.signature.result_formats()) {
    results_.push_back({format, subject.rounding, flushing.of(*format), flushing.any_way});
  }
}

Values Referee::flushed(const Values& inputs) const {
  Values values = inputs;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Format& format = *arguments_[i];
    if (flushing_.of(format) != Subnormals::kept &&
        format.magnitude(values[i]) < format.least_normal()) {
      values[i] &= format.sign_bit();
    }
  }
  return values;
}

bool Referee::has_two_readings(const Values& inputs) const {
  if (flushing_.finite_only) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (may_read_as_zero(i, inputs[i])) return true;
    }
  }
  return flushing_.policy == Subnormals::may_flush && flushed(inputs) != inputs;
}

std::optional<Tolerance> Referee::tolerance_over(const Run& span) const {
  if (has_two_readings(span.first)) return Tolerance{};
  if (bound_.size() == 1 && bound_[0].where.empty() && !bound_[0].formula) {
    return bound_[0].tolerance;
  }
  const Stretch stretch = stretch_of(arguments_, span);
  return ulpgate::tolerance_over(bound_, stretch.first, stretch.last);
}

// A result that must not be finite, and is, has to be measured after all.
bool Referee::is_only_counted(const Tolerance& tolerance, const Values& got) const {
  if (!tolerance.unmeasured || tolerance.any_result) return tolerance.unmeasured;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    if (!results_[i].format->is_finite(got[i])) return true;
  }
  return false;
}

Assessment Referee::only_counted(const Tolerance& tolerance, const Values& got) const {
  return {.want = got,
          .normwise = subject_.normwise ? std::optional(0.0) : std::nullopt,
          .unspecified = tolerance.any_result};
}

bool Referee::is_about_specials(std::size_t result, const Point& point,
                                const Measurement& measurement) const {
  const Format& format = *results_[result].format;
  return measurement.special == Special::zero_sign ||
         (format.is_floating() && !format.is_finite(measurement.want)) ||
         !std::ranges::all_of(point, [](double x) { return std::isfinite(x); });
}

Referee::Finding Referee::examine(std::size_t result, const Point& point,
                                  const Tolerance& tolerance, Bits got,
                                  Measurement measurement) const {
  // That a value has no bound leaves an integer beside it, such as its sign, exact.
  const bool must_be_exact =
      tolerance.steps == kInfinity && !results_[result].format->is_floating();
  if (conforms(measurement, must_be_exact ? Tolerance{} : tolerance)) return {measurement};
  const bool has_latitude = !subject_.group && subject_.references[result].latitude;
  const Latitude open = has_latitude ? subject_.references[result].latitude(point) : Latitude::none;
  const bool only_sign = measurement.special != Special::none &&
                         (got ^ measurement.want) == results_[result].format->sign_bit();
  if (tolerance.any_result || (open == Latitude::sign_of_zero_or_infinity && only_sign) ||
      open == Latitude::any_result ||
      (flushing_.finite_only && is_about_specials(result, point, measurement)) ||
      (open == Latitude::sign_of_zero && measurement.special == Special::zero_sign)) {
    return {.measurement = {.want = got}, .unspecified = true};
  }

  const bool special = measurement.special != Special::none || measurement.one_overflowed;
  Finding finding{measurement, true, 0};
  for (std::size_t i = 0; i < expectations_.size(); ++i) {
    const Expectation& known = *expectations_[i];
    const bool covers_special =
        known.wrong_special || (known.wrong_zero_sign && measurement.special == Special::zero_sign);
    const bool covers = contains(known.where, point) &&
                        (special ? covers_special : conforms(measurement, known.limit));
    finding.covered_by |= std::uint64_t{covers} << i;
  }
  if (measurement.one_overflowed) finding.measurement = {measurement.want, Special::infinity};
  return finding;
}

Assessment Referee::combine(std::span<const Finding> findings) const {
  Assessment all;
  std::uint64_t covered_by = ~std::uint64_t{0};
  double normwise = 0;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Measurement& measurement = findings[i].measurement;
    all.want[i] = measurement.want;
    if (all.special == Special::none) all.special = measurement.special;
    all.steps = std::max(all.steps, measurement.steps);
    all.ulp = std::max(all.ulp, measurement.ulp);
    normwise = std::max(normwise, measurement.normwise);
    all.failed = all.failed || findings[i].failed;
    all.unspecified = all.unspecified || findings[i].unspecified;
    covered_by &= findings[i].covered_by;
  }
  all.ulp = all.special == Special::none ? recorded_ulp(all.ulp) : 0;
  if (subject_.normwise) all.normwise = all.special == Special::none ? recorded_ulp(normwise) : 0;
  if (all.special != Special::none) all.steps = 0;
  if (all.failed) all.covered_by = covered_by;
  return all;
}

Assessment Referee::assess_as(const Values& inputs, const Point& point, const Values& got) const {
  const Tolerance tolerance = tolerance_at(bound_, point);
  if (is_only_counted(tolerance, got)) return only_counted(tolerance, got);
  const MpArguments in(arguments_, inputs);
  std::array<Real, kMaxScalars> exact;
  int norm_unit = kNoOtherParts;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    if (subject_.references[i].bits) continue;
    exact[i] = evaluate(subject_.references[i].precise, in, *results_[i].format);
    if (subject_.normwise)
      norm_unit = std::max(norm_unit, ulp_exponent(*results_[i].format, exact[i]));
  }
  std::array<Finding, kMaxScalars> findings;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const Function& function = subject_.references[i];
    findings[i] = examine(i, point, tolerance, got[i],
                          function.bits ? compare_bits(function.bits, inputs, got[i])
                                        : measure(results_[i], got[i], exact[i], norm_unit));
  }
  return combine({findings.data(), results_.size()});
}

Assessment Referee::assess(const Values& inputs, const Values& got) const {
  const Point point = to_point(arguments_, inputs);
  const Assessment first = assess_as(flushed(inputs), point, got);
  if ((!first.failed && first.steps == 0) || !has_two_readings(inputs)) return first;
  const Assessment second = assess_as(inputs, point, got);
  const auto badness = [](const Assessment& reading) {
    return std::tuple(reading.failed, reading.covered_by == 0, reading.special != Special::none,
                      reading.error());
  };
  const Assessment& better = badness(first) < badness(second) ? first : second;
  if (!better.failed || !flushing_.any_way) return better;
  return conforming_reading(inputs, 0, got).value_or(better);
}

bool Referee::may_read_as_zero(std::size_t argument, Bits value) const {
  const Format& format = *arguments_[argument];
  if (flushing_.of(format) == Subnormals::kept) return false;
  const Bits magnitude = format.magnitude(value);
  return magnitude == 0 ? flushing_.finite_only : magnitude < format.least_normal();
}

// NOLINTNEXTLINE(misc-no-recursion): once for each argument.
std::optional<Assessment> Referee::conforming_reading(Values inputs, std::size_t from,
                                                      const Values& got) const {
  if (from == arguments_.size()) {
    const Assessment assessment = assess_as(inputs, to_point(arguments_, inputs), got);
    return assessment.failed ? std::nullopt : std::optional(assessment);
  }
  const bool has_choice = may_read_as_zero(from, inputs[from]);
  for (const Bits reading : {inputs[from], Bits{0}, arguments_[from]->sign_bit()}) {
    inputs[from] = reading;
    if (const auto found = conforming_reading(inputs, from + 1, got)) return found;
    if (!has_choice) break;
  }
  return std::nullopt;
}

Assessment Referee::assess_bits(const Values& inputs, const Values& got, const Values& want) const {
  std::array<Finding, kMaxScalars> findings;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    findings[i] = examine(i, to_point(arguments_, inputs), {}, got[i],
                          {want[i], got[i] == want[i] ? Special::none : Special::bits});
  }
  return combine({findings.data(), results_.size()});
}

std::optional<Assessment> Referee::assess(const Values& inputs, const Values& got,
                                          std::span<const Bracket> brackets) const {
  if (has_two_readings(inputs)) return std::nullopt;
  const Point point = to_point(arguments_, inputs);
  const Tolerance tolerance = tolerance_at(bound_, point);
  if (tolerance.unmeasured) return std::nullopt;
  std::array<Finding, kMaxScalars> findings;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const auto& [one, other] = brackets[i];
    Finding& a = findings[i];
    a = examine(i, point, tolerance, got[i], measure(results_[i], got[i], one));
    if (one == other) continue;
    // Within a binade the errors are monotonic in the exact value, so the ends decide.
    const Finding b = examine(i, point, tolerance, got[i], measure(results_[i], got[i], other));
    if (!same_binade(one, other) || a.measurement.want != b.measurement.want ||
        a.measurement.special != b.measurement.special || a.failed != b.failed ||
        a.measurement.steps != b.measurement.steps || a.covered_by != b.covered_by) {
      return std::nullopt;
    }
    a.measurement.ulp = std::max(a.measurement.ulp, b.measurement.ulp);
  }
  return combine({findings.data(), results_.size()});
}

std::optional<Assessment> Referee::assess(const Values& inputs, const Point& point,
                                          const Values& got,
                                          std::span<const Estimate> estimates) const {
  const Tolerance tolerance = tolerance_at(bound_, point);
  if (is_only_counted(tolerance, got)) return only_counted(tolerance, got);
  if (tolerance.unmeasured) return std::nullopt;
  if (flushing_.policy != Subnormals::kept && flushed(inputs) != inputs) return std::nullopt;
  const UnitRange norm_unit =
      subject_.normwise ? norm_unit_of(*results_[0].format, estimates) : UnitRange{};
  std::array<Finding, kMaxEstimated> findings;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    Measurement least;
    Measurement& most = findings[i].measurement;
    if (!measure(results_[i], got[i], estimates[i], norm_unit, least, most)) return std::nullopt;
    if (conforms(most, tolerance)) continue;
    if (conforms(least, tolerance)) return std::nullopt;
    if (flushing_.any_way && flushing_.policy != Subnormals::kept) return std::nullopt;
    findings[i] = examine(i, point, tolerance, got[i], most);
    if (examine(i, point, tolerance, got[i], least).covered_by != findings[i].covered_by) {
      return std::nullopt;
    }
  }
  return combine({findings.data(), results_.size()});
}

}  // namespace ulpgate
