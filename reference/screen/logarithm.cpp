#include "reference/screen/logarithm.h"

#include "reference/screen/polynomial.h"

namespace ulpgate {
namespace {

DoubleDouble precise_logarithm(double x) {
  Mp value(120);
  mpfr_set_d(value, x, MPFR_RNDN);
  mpfr_log(value, value, MPFR_RNDN);
  return to_double_double(to_real(value, false), 0);
}

}  // namespace

Logarithm::Logarithm() : log_two_(precise_logarithm(2)) {
  for (std::size_t i = 0; i < kRows; ++i) {
    const double reciprocal = 1 / (1 + (static_cast<double>(i) + 0.5) / kRows);
    rows_[i] = {reciprocal, precise_logarithm(reciprocal)};
  }
}

const Logarithm& Logarithm::table() {
  static const Logarithm logarithm;
  return logarithm;
}

}  // namespace ulpgate
