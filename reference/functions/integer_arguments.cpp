// Real functions applied to 64-bit integers, as Numba applies them.
#include "reference/functions/functions.h"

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

}  // namespace

// The fast paths carry over, because the screen takes only integers that are doubles.
Function of_rounded_integers(Function function) {
  function.precise = after_rounding(function.precise);
  if (function.wave) {
    function.wave->a = after_rounding(function.wave->a);
    function.wave->b = after_rounding(function.wave->b);
  }
  return function;
}

}  // namespace ulpgate::ref
