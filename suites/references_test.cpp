// What every case's references promise, checked against their own precise values.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <ctime>

#include "reference/functions/ball.h"
#include "reference/functions/functions.h"
#include "suites/catalog.h"
#include "suites/testing/samples.h"

namespace ulpgate {
namespace {

// One scalar result of a case.
struct Subject {
  const Case* owner;
  Function function;
  std::vector<const Format*> formats;
  const Format* result;

  Real at(const Values& values, int margin = 0) const {
    return evaluate(function.precise, MpArguments(formats, values), *result, margin);
  }
  std::string describe(const Values& values) const {
    std::ostringstream text;
    text << owner->id << std::hexfloat;
    for (std::size_t i = 0; i < formats.size(); ++i)
      text << ' ' << to_double(*formats[i], values[i]);
    return text.str();
  }
};

bool has_references_of_its_own(const Case& opencl) {
  if (!opencl.id.starts_with("math/")) return false;
  if (opencl.signature.arguments[0].format == &kF16) return opencl.id.ends_with("/nextafter");
  return !std::ranges::binary_search(catalog(), opencl.id, {}, &Case::id) ||
         opencl.id.ends_with("/remquo") || opencl.id.ends_with("/degrees");
}

std::vector<Subject> subjects(const std::string& selector = "*") {
  std::vector<Subject> all;
  std::vector<const Case*> cases = select(catalog(), std::vector{selector});
  for (const Case& each : opencl_catalog()) {
    if (matches(selector, each) && has_references_of_its_own(each)) cases.push_back(&each);
  }
  for (const Case* each : cases) {
    for (std::size_t i = 0; i < each->references.size() && each->inputs.only.empty(); ++i) {
      if (each->references[i].bits) continue;
      all.push_back({each, each->references[i], each->signature.argument_formats(),
                     each->signature.result_formats()[i]});
    }
  }
  return all;
}

// Each check returns the first input at which the promise is broken, or nothing.

std::string check_rounding(const Subject& subject) {
  for (const Values& values : samples::mixed(*subject.owner, 16)) {
    const MpArguments in(subject.formats, values);
    Mp fine(127);
    const bool fine_inexact = subject.function.precise(fine, in) != 0;
    for (const int precision : {5, 63}) {
      Mp got(precision);
      Mp want(precision);
      const bool inexact = subject.function.precise(got, in) != 0;
      const bool cut = mpfr_set(want, fine, MPFR_RNDZ) != 0;
      if (to_real(got, inexact) != to_real(want, cut || fine_inexact))
        return subject.describe(values);
    }
  }
  return "";
}

bool equals_sum(const Subject& subject, const Values& values, double high, double low) {
  Mp sum(2200);
  mpfr_set_d(sum, high, MPFR_RNDN);
  if (low != 0) mpfr_add_d(sum, sum, low, MPFR_RNDN);
  if (!std::isnan(high) && mpfr_get_d(sum, MPFR_RNDN) != high) return false;
  const Evaluator claimed = [&](mpfr_ptr out, const MpArguments& /*in*/) {
    return mpfr_set(out, sum, MPFR_RNDZ);
  };
  const Real got = evaluate(claimed, MpArguments(subject.formats, values), *subject.result);
  const Real want = subject.at(values);
  return got == want || (!subject.result->is_floating() && got.is_zero() && want.is_zero());
}

std::string check_exact(const Subject& subject) {
  std::vector<Values> inputs = samples::mixed(*subject.owner, 300);
  // An exact path is given only integers that are doubles.
  for (Values& values : inputs) {
    if (subject.formats[0]->is_floating() || subject.formats[0]->width < 64) break;
    values[0] &= ~Bits{0} << std::max(static_cast<int>(std::bit_width(values[0])) - 53, 0);
  }
  std::array<std::vector<double>, kMaxScalars> columns;
  DoubleColumns in{};
  for (std::size_t i = 0; i < subject.formats.size(); ++i) {
    for (const Values& values : inputs)
      columns[i].push_back(to_double(*subject.formats[i], values[i]));
    in[i] = columns[i].data();
  }
  std::vector<double> high(inputs.size());
  std::vector<double> low(inputs.size());
  subject.function.exact(in, inputs.size(), high.data(), low.data());
  std::size_t declined = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (std::isnan(low[i])) {
      ++declined;
    } else if (!equals_sum(subject, inputs[i], high[i], low[i])) {
      return subject.describe(inputs[i]);
    }
  }
  return declined > inputs.size() * 3 / 4 && !subject.function.smooth
             ? subject.owner->id + " leaves most inputs to MPFR"
             : "";
}

// Encodings from `first` to `last` on one axis, around the input `centre`.
struct Span {
  Values centre;
  std::size_t axis;
  Bits first;
  Bits last;

  Values at(Bits bits) const {
    Values values = centre;
    values[axis] = bits;
    return values;
  }
  Bits at_share(double share) const {
    return first + static_cast<Bits>(share * static_cast<double>(last - first));
  }
  Stretch stretch(const Subject& subject) const {
    return {samples::decoded(subject.formats, at(first)),
            samples::decoded(subject.formats, at(last)), axis};
  }
};

std::vector<Span> spans(const Subject& subject, std::size_t count) {
  const std::vector<Values> centres = samples::mixed(*subject.owner, 100);
  Random random(count);
  std::vector<Span> made;
  for (std::size_t i = 0; i < count; ++i) {
    const Values& centre = centres[random.below(centres.size())];
    const std::size_t axis = random.below(subject.formats.size());
    const Format& format = *subject.formats[axis];
    const Bits bits = centre[axis];
    if (!format.is_floating() || !format.is_finite(bits)) continue;
    if (format.magnitude(bits) < format.least_normal()) continue;
    const Bits binade = bits & ~(format.least_normal() - 1);
    const auto reach = [&] { return random.below(Bits{1} << random.between(8, format.precision)); };
    const Span span{centre, axis, bits - std::min(reach(), bits - binade),
                    std::min(bits + reach(), binade + format.least_normal() - 1)};
    if (span.last - span.first >= 64) made.push_back(span);
  }
  return made;
}

long double number_of(const Real& value) {
  Mp number(128);
  assign(number, value);
  return mpfr_get_ld(number, MPFR_RNDN);
}

// As the screen does: nodes that agree with their own polynomial stand for the whole span.
bool nodes_mislead(const Subject& subject, const Span& span) {
  std::vector<std::pair<Bits, long double>> nodes;
  long double size = 0;
  for (const double share : {0.0, 0.05, 0.16, 0.32, 0.5, 0.68, 0.84, 0.95, 1.0}) {
    nodes.emplace_back(span.at_share(share), number_of(subject.at(span.at(span.at_share(share)))));
    size = std::max(size, std::abs(nodes.back().second));
  }
  const auto gap = [](Bits a, Bits b) { return static_cast<std::int64_t>(a - b) * 1.0L; };
  const auto is_predicted = [&](Bits bits, long double tolerance) {
    const long double value = number_of(subject.at(span.at(bits)));
    long double fit = 0;
    bool constant = true;
    for (auto [node, term] : nodes) {
      constant &= term == value || (std::isnan(term) && std::isnan(value));
      for (const auto& other : nodes) {
        if (other.first != node) term *= gap(bits, other.first) / gap(node, other.first);
      }
      fit += term;
    }
    if (constant) return true;
    // Next to a zero, the fit is held to the value itself and not to its stand-in.
    const long double itself = number_of(subject.at(span.at(bits), 200));
    return std::isfinite(size) && std::abs(fit - itself) <= tolerance * size;
  };
  for (const double share : {0.02, 0.41, 0.9}) {
    if (!is_predicted(span.at_share(share), 0x1p-40L)) return false;
  }
  return !is_predicted(span.centre[span.axis], 0x1p-32L) ||
         !is_predicted(span.at_share(0.7531) | 1, 0x1p-32L);
}

std::string check_smooth(const Subject& subject, std::size_t count) {
  for (const Span& span : spans(subject, count)) {
    if (subject.function.smooth(span.stretch(subject)) && nodes_mislead(subject, span)) {
      return subject.describe(span.centre);
    }
  }
  return "";
}

// The wave's value, and the size of its envelopes.
std::array<Ball, 2> wave_at(const Wave& wave, const MpArguments& in, std::size_t axis) {
  const bool radians = wave.angle == Wave::Angle::radians;
  const Ball sine = Ball::of(radians ? mpfr_sin : mpfr_sinpi, in[axis], 127);
  const Ball cosine = Ball::of(radians ? mpfr_cos : mpfr_cospi, in[axis], 127);
  const auto envelope = [&](const Evaluator& evaluator) {
    Mp value(110);
    evaluator(value, in);
    return Ball(value, 127);
  };
  if (wave.form == Wave::Form::sine) return {sine, sine};
  if (wave.form == Wave::Form::cosine) return {cosine, cosine};
  if (wave.form == Wave::Form::tangent) return {sine / cosine, sine / cosine};
  const Ball a = envelope(wave.a);
  if (wave.form == Wave::Form::over_sine) return {a / sine, a / sine};
  if (wave.form == Wave::Form::minus_log_sine) return {a - log(abs(sine)), abs(a) + 64};
  const Ball b = envelope(wave.b);
  return {a * cosine + b * sine, abs(a) + abs(b)};
}

std::string check_wave(const Subject& subject, std::size_t count) {
  std::size_t checked = 0;
  for (const Span& span : spans(subject, count)) {
    if (!subject.function.wave->applies(span.stretch(subject))) continue;
    const MpArguments in(subject.formats, span.centre);
    Mp want(127);
    subject.function.precise(want, in);
    if (!mpfr_regular_p(want)) continue;
    const auto [value, size] = wave_at(*subject.function.wave, in, span.axis);
    if ((value - Ball(want, 127)).exponent() > size.exponent() - 105) {
      return subject.describe(span.centre);
    }
    ++checked;
  }
  return checked == 0 && subject.formats.back()->is_floating() ? subject.owner->id + " never waves"
                                                               : "";
}

bool is_within(const Tolerance& least, const Tolerance& own) {
  if (least.unmeasured || own.unmeasured) {
    return least.unmeasured == own.unmeasured && least.any_result == own.any_result;
  }
  if (own.steps == kInfinity) return true;
  return least.steps <= own.steps && least.ulp <= own.ulp && least.absolute <= own.absolute &&
         least.relative <= own.relative && least.normwise <= own.normwise;
}

std::string check_monotonic(const Subject& subject, const Bound& bound) {
  for (const Span& span : spans(subject, 600)) {
    const Stretch stretch = span.stretch(subject);
    const std::optional<Tolerance> least = tolerance_over(bound, stretch.first, stretch.last);
    for (const Bits bits : {span.centre[span.axis], span.at_share(0.3), span.at_share(0.7)}) {
      const Point point = samples::decoded(subject.formats, span.at(bits));
      if (least && !is_within(*least, tolerance_at(bound, point))) {
        return subject.describe(span.at(bits));
      }
    }
  }
  return "";
}

TEST(References, AFormulaThatIsCalledMonotonicIsLeastAtAnEnd) {
  for (const Subject& subject : subjects()) {
    for (const Clause& clause : subject.owner->cuda ? subject.owner->cuda->bound : Bound{}) {
      const bool claims = clause.formula && clause.formula->monotonic;
      EXPECT_EQ(claims ? check_monotonic(subject, {clause}) : "", "");
    }
  }
  const Subject with_poles = subjects("complex/c64/tan").at(0);
  Clause misdeclared = with_poles.owner->cuda.value().bound.back();
  misdeclared.formula.value().monotonic = true;
  EXPECT_NE(check_monotonic(with_poles, {misdeclared}), "");
}

TEST(References, RoundAlikeAtEveryPrecision) {
  for (const Subject& subject : subjects()) EXPECT_EQ(check_rounding(subject), "");
}

TEST(References, ExactLoopsEqualThePreciseValues) {
  for (const Subject& subject : subjects()) {
    EXPECT_EQ(subject.function.exact ? check_exact(subject) : "", "");
  }
}

// What each fast path of a case gives, with one encoding for all NaNs.
std::vector<Bits> fast_results(const Case& subject, const std::vector<Values>& inputs) {
  const std::vector<const Format*> formats = subject.signature.argument_formats();
  const std::size_t count = inputs.size();
  std::vector<Bits> bits;
  std::vector<double> numbers;
  for (std::size_t a = 0; a < formats.size(); ++a) {
    for (const Values& values : inputs) {
      bits.push_back(values[a]);
      numbers.push_back(to_double(*formats[a], values[a]));
    }
  }
  BitColumns bit_columns{};
  DoubleColumns number_columns{};
  for (std::size_t a = 0; a < formats.size(); ++a) {
    bit_columns[a] = &bits[a * count];
    number_columns[a] = &numbers[a * count];
  }
  std::vector<Bits> all;
  for (const Function& function : subject.references) {
    all.resize(all.size() + count);
    if (function.bits) function.bits(bit_columns, count, &all[all.size() - count]);
    if (!function.exact) continue;
    std::vector<double> parts(2 * count);
    function.exact(number_columns, count, parts.data(), &parts[count]);
    for (const double part : parts) all.push_back(std::isnan(part) ? 1 : std::bit_cast<Bits>(part));
  }
  return all;
}

TEST(References, LoopsAgreeOnEveryInstructionSet) {
  for (const Case& subject : catalog()) {
    if (subject.group || !subject.inputs.only.empty()) continue;
    const std::vector<Values> inputs = samples::of(subject, samples::Source::all_exponents, 50);
    const std::vector<Bits> want = fast_results(subject, inputs);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(fast_results(subject, inputs) == want)
          << subject.id << " on " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

void expect_fast_paths_hold(std::size_t count) {
  for (const Subject& subject : subjects()) {
    EXPECT_EQ(subject.function.smooth ? check_smooth(subject, count) : "", "");
    EXPECT_EQ(subject.function.wave ? check_wave(subject, count * 10) : "", "");
  }
}

TEST(References, SmoothStretchesAndWavesHold) { expect_fast_paths_hold(80); }
TEST(FullReferences, SmoothStretchesAndWavesHold) { expect_fast_paths_hold(1500); }

TEST(References, EachCheckFindsAPlantedFault) {
  Subject flagless = subjects("math/f32/exp").at(0);
  flagless.function.precise = [](mpfr_ptr out, const MpArguments& in) {
    return mpfr_exp(out, in[0], MPFR_RNDZ) * 0;
  };
  EXPECT_NE(check_rounding(flagless), "");

  Subject ties_to_even = subjects("math/f64/round").at(0);
  ties_to_even.function.exact = ref::rint().exact;
  EXPECT_NE(check_exact(ties_to_even), "");

  Subject blind_to_parity = subjects("math/f32/pow").at(0);
  blind_to_parity.function.smooth = everywhere;
  EXPECT_NE(check_smooth(blind_to_parity, 1500), "");

  Subject out_of_phase = subjects("math/f32/j0").at(0);
  std::swap(out_of_phase.function.wave->a, out_of_phase.function.wave->b);
  EXPECT_NE(check_wave(out_of_phase, 100), "");
}

// A short argument puts a series' first terms, and so its value, next to a rounding boundary.
void expect_short_arguments_settle(int exponent_step) {
  for (const Subject& subject : subjects("math/*f64")) {
    const std::size_t axis = subject.formats[0]->is_floating() ? 0 : 1;
    for (int exponent = -1074; exponent < 1020; exponent += exponent_step) {
      for (const double odd : {1, -3, 15}) {
        Point point{std::abs(odd), 3, 1, 1};
        point[axis] = std::ldexp(odd, exponent);
        const Values values = samples::encoded(subject.formats, point);
        ASSERT_NO_THROW(subject.at(values)) << subject.describe(values);
      }
    }
  }
}

TEST(References, ShortArgumentsSettle) { expect_short_arguments_settle(13); }
TEST(FullReferences, ShortArgumentsSettle) { expect_short_arguments_settle(1); }

// The limit is many times any reference's cost, and far below the seconds for which MPFR can stall.
TEST(References, NoInputStalls) {
  constexpr std::clock_t kLimit = CLOCKS_PER_SEC / 20;
  for (const Subject& subject : subjects()) {
    for (const Values& values : samples::mixed(*subject.owner, 100)) {
      const auto cost = [&] {
        const std::clock_t start = std::clock();
        subject.at(values);
        return std::clock() - start;
      };
      // A first call may fill a cache.
      ASSERT_TRUE(cost() < kLimit || cost() < kLimit) << subject.describe(values);
    }
  }
}

}  // namespace
}  // namespace ulpgate
