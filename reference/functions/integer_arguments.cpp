// Real functions applied to 64-bit integers, as Numba applies them.
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

Evaluator after_rounding(const Evaluator& evaluator) {
  if (!evaluator) return {};
  return [=](mpfr_ptr out, const MpArguments& in) {
    static constexpr std::array kFormats{&kF64, &kF64};
    Values rounded{};
    for (std::size_t i = 0; i < in.size(); ++i) {
      rounded[i] = encode(kF64, decode(in.format(i), in.values()[i]));
    }
    return evaluator(out, MpArguments(std::span(kFormats).first(in.size()), rounded));
  };
}

// Past 2^53 the rounding makes a staircase of any function.
StretchTest while_unrounded(const StretchTest& test) {
  if (!test) return {};
  return [=](const Stretch& s) { return least_magnitude(s) < 0x1p53 && test(s); };
}

}  // namespace

Function of_rounded_integers(const Function& function) {
  Function result = function;
  result.precise = after_rounding(function.precise);
  result.smooth = while_unrounded(function.smooth);
  if (function.wave) {
    result.wave = {.form = function.wave->form,
                   .angle = function.wave->angle,
                   .a = after_rounding(function.wave->a),
                   .b = after_rounding(function.wave->b),
                   .applies = while_unrounded(function.wave->applies)};
  }
  return result;
}

}  // namespace ulpgate::ref
