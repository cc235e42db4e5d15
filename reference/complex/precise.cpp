#include "reference/complex/precise.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "reference/bound.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

constexpr int kLeastModerate = -24;
constexpr mpfr_prec_t kWorkingBits = 256;
constexpr mpfr_prec_t kLostBits = 96;  // More than a formula's roundings and cancellation can lose.

// The parts of the latest input, rounded toward zero.
struct Latest {
  Latest() { mpc_init2(value, 128); }
  Latest(const Latest&) = delete;
  Latest& operator=(const Latest&) = delete;
  ~Latest() { mpc_clear(value); }
  mpfr_ptr part(std::size_t index) { return index == 0 ? mpc_realref(value) : mpc_imagref(value); }

  std::tuple<unsigned, mpfr_prec_t, const Format*, const Format*, Values> key;
  mpc_t value;
  std::array<bool, 2> inexact{};
};

bool suits_library(const Definition& definition, const MpArguments& in) {
  if (definition.library == nullptr || definition.formula == nullptr) {
    return definition.library != nullptr;
  }
  const bool of_zero = mpfr_zero_p(in[0]) && (definition.shape[0] == 'r' || mpfr_zero_p(in[1]));
  if (definition.is_power && of_zero) return true;
  bool moderate = true;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (mpfr_number_p(in[i]) == 0) return true;
    const mpfr_exp_t exponent = mpfr_zero_p(in[i]) ? 0 : mpfr_get_exp(in[i]);
    moderate = moderate && exponent > kLeastModerate && exponent <= definition.moderate[i];
  }
  return moderate;
}

void ask_library(const Definition& definition, const MpArguments& in, Latest& out) {
  static const Big zero;
  std::array<__mpc_struct, 3> views;
  MpcArguments arguments{};
  for (std::size_t a = 0, scalar = 0; a < definition.shape.size(); ++a) {
    *views[a].re = *in[scalar++];
    *views[a].im = definition.shape[a] == 'c' ? *in[scalar++] : *zero.in();
    arguments[a] = &views[a];
  }
  const int ternary = definition.library(out.value, arguments);
  out.inexact = {MPC_INEX_RE(ternary) != 0, MPC_INEX_IM(ternary) != 0};
}

bool is_tie(mpfr_srcptr value, const Format& format) {
  if (!mpfr_regular_p(value)) return false;
  const mpfr_exp_t last_bit = mpfr_get_exp(value) - mpfr_min_prec(value);
  return last_bit + 1 ==
         std::max<mpfr_exp_t>(mpfr_get_exp(value) - format.precision, format.least_exponent());
}

// A value that is within the formula's error of a short number is taken to be that number. Only a
// tie would then round wrongly, so a tie is tried again with room for the arguments' squares, and
// for theirs.
void ask_formula(const Definition& definition, const MpArguments& in, Latest& out) {
  mpfr_exp_t amplified = 0;
  mpfr_exp_t farthest = 0;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (!mpfr_regular_p(in[i])) continue;
    farthest = std::max(farthest, std::abs(mpfr_get_exp(in[i])));
    if (definition.is_power && i > 0) amplified = std::max(amplified, mpfr_get_exp(in[i]));
  }
  for (const mpfr_prec_t precision :
       {kWorkingBits, kWorkingBits + 2 * farthest, kWorkingBits + 4 * farthest}) {
    std::vector<Big> arguments(in.size(), Big(0, precision + amplified));
    for (std::size_t i = 0; i < in.size(); ++i) mpfr_set(arguments[i].out(), in[i], MPFR_RNDN);
    std::array<Big, 2> parts;
    definition.formula(arguments.data(), parts.data());
    bool any_tie = false;
    for (std::size_t i = 0; i < definition.results; ++i) {
      mpfr_prec_round(parts[i].out(), precision - kLostBits, MPFR_RNDN);
      out.inexact[i] = mpfr_set(out.part(i), parts[i].in(), MPFR_RNDZ) != 0;
      any_tie = any_tie || is_tie(parts[i].in(), kF32) || is_tie(parts[i].in(), kF64);
    }
    if (!any_tie) return;
  }
}

// About how far a result turns about the origin along a stretch, in radians and in one direction.
double turn_over(const Definition& definition, const Stretch& s) {
  if (!definition.is_power) return definition.angle == s.axis ? width(s) : 0;
  const std::size_t exponent = definition.shape[0] == 'c' ? 2 : 1;
  const double x = s.first[0];
  const double y = exponent == 2 ? s.first[1] : 0;
  if (s.axis == exponent) return width(s) * std::abs(std::atan2(y, x));
  if (s.axis > exponent) return width(s) * std::abs(std::log(std::hypot(x, y)));
  const long double c = s.first[exponent];
  const long double d = s.first[exponent + 1];
  const auto turns_back = [&](const Point& z) {
    return (s.axis == 0 ? d * z[0] - c * y : c * x + d * z[1]) < 0;
  };
  // It could cross an axis twice between two nodes.
  if (turns_back(s.first) != turns_back(s.last)) return kInfinity;
  return static_cast<double>((std::abs(c) + std::abs(d)) * width(s) /
                             std::max(least_magnitude(s), std::abs(s.axis == 0 ? y : x)));
}

}  // namespace

std::vector<Function> parts_of(const Definition& definition) {
  static std::atomic<unsigned> made = 0;
  const unsigned identity = ++made;
  std::vector<Function> parts(definition.results);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part].smooth = [=](const Stretch& s) { return turn_over(definition, s) <= 1; };
    parts[part].precise = [=](mpfr_ptr out, const MpArguments& in) {
      thread_local Latest latest;
      const std::tuple key(identity, mpfr_get_prec(out), in.formats().front(), in.formats().back(),
                           in.values());
      if (key != latest.key) {
        latest.key = key;
        mpc_set_prec(latest.value, mpfr_get_prec(out));
        (suits_library(definition, in) ? ask_library : ask_formula)(definition, in, latest);
      }
      mpfr_set(out, latest.part(part), MPFR_RNDZ);
      return latest.inexact[part] ? (mpfr_signbit(out) ? 1 : -1) : 0;
    };
  }
  return parts;
}

}  // namespace ulpgate::ref
