#include "reference/screen/enclosure.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/enclosure.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sums the terms from `lowest` up, divided by u^lowest. Several vectors at once hide the latency
// of Horner's rule; what they write past `count` stays within the block.
void sum_in_doubles(const Polynomial& polynomial, int lowest, double first_u, std::size_t count,
                    double* HWY_RESTRICT out) {
  constexpr std::size_t kTogether = 8;
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto advance = hn::Set(d, polynomial.step * static_cast<double>(lanes));
  auto next_u = hn::Iota(d, 0) * hn::Set(d, polynomial.step) + hn::Set(d, first_u);
  for (std::size_t i = 0; i < count; i += kTogether * lanes) {
    decltype(next_u) u[kTogether];
    decltype(next_u) sum[kTogether];
    for (std::size_t j = 0; j < kTogether; ++j, next_u += advance) {
      u[j] = next_u;
      sum[j] = hn::Set(d, polynomial.coefficients[polynomial.degree].high);
    }
    for (int k = polynomial.degree - 1; k >= lowest; --k) {
      const auto coefficient = hn::Set(d, polynomial.coefficients[k].high);
      for (std::size_t j = 0; j < kTogether; ++j) sum[j] = hn::MulAdd(sum[j], u[j], coefficient);
    }
    for (std::size_t j = 0; j < kTogether; ++j) hn::Store(sum[j], d, out + i + j * lanes);
  }
}

void add_wide_term(DoubleDouble coefficient, double first_u, double step, int count,
                   double* HWY_RESTRICT high, double* HWY_RESTRICT low) {
  for (int i = 0; i < count; ++i) {
    const double u = __builtin_fma(i, step, first_u);
    DoubleDouble product = exact_product(high[i], u);
    product.low = __builtin_fma(low[i], u, product.low);
    const DoubleDouble sum = product + coefficient;
    high[i] = sum.high;
    low[i] = sum.low;
  }
}

void enclose_polynomial(const Polynomial& polynomial, std::size_t offset, std::size_t count,
                        Enclosure& out) {
  const double first_u = (static_cast<double>(offset) - polynomial.centre) * polynomial.step;
  if (polynomial.wide_terms > polynomial.degree) {
    std::fill_n(out.high.data(), count, 0.0);
  } else {
    sum_in_doubles(polynomial, polynomial.wide_terms, first_u, count, out.high.data());
  }
  out.has_low = polynomial.wide_terms > 0;
  if (out.has_low) std::fill_n(out.low.data(), count, 0.0);
  for (int k = polynomial.wide_terms - 1; k >= 0; --k) {
    add_wide_term(polynomial.coefficients[k], first_u, polynomial.step, static_cast<int>(count),
                  out.high.data(), out.low.data());
  }
  out.absolute = polynomial.radius;
  out.relative = 0;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(enclose_polynomial);

void enclose(const Polynomial& polynomial, std::size_t offset, std::size_t count, Enclosure& out) {
  HWY_DYNAMIC_DISPATCH(enclose_polynomial)(polynomial, offset, count, out);
}

}  // namespace ulpgate
#endif
