#include "reference/screen/gap.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/gap.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

using Units = std::array<std::int64_t, kEstimateBatch>;

// No less than the product, for a value of ordinary size.
HWY_INLINE double scaled_up(double value, std::int64_t exponent) {
  const double product = value * exact_power_of_two(lesser_of(greater_of(exponent, -600), 900));
  return exponent > 900 ? product * exact_power_of_two(lesser_of(exponent - 900, 1000)) : product;
}

void raise_errors(const Grid grid, const Estimates* HWY_RESTRICT exact,
                  const Bits* HWY_RESTRICT got, const std::int64_t* HWY_RESTRICT norm_unit,
                  BatchErrors* HWY_RESTRICT out) {
#pragma GCC ivdep
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    const double high = exact->high[i];
    const double low = exact->low[i];
    const double error = exact->error[i];
    const std::int64_t exponent = exact->exponent[i];
    const Gap gap = gap_between(grid, got[i], high, low, error, exponent);
    const double most = gap.known != 0 ? gap.distance + gap.doubt : kInfinity;
    const Bits infinity = (high < 0 ? grid.sign_bit : 0) | static_cast<Bits>(grid.largest + 1);
    std::int64_t counts = exponent > grid.limit ? 0 : 1;
    counts = got[i] == infinity ? counts : 1;
    counts = error + __builtin_fabs(high) * 0 < kGreatestError ? counts : 1;

    const double kept = counts != 0 ? most : 0;
    const double ulp =
        scaled_up(kept, gap.scale - unit_at(grid, high, low, error, exponent, false));
    const double normwise = scaled_up(kept, gap.scale - norm_unit[i]);
    const Bits steps = counts != 0 ? gap.steps : 0;
    out->steps[i] = steps > out->steps[i] ? steps : out->steps[i];
    out->ulp[i] = ulp < out->ulp[i] ? out->ulp[i] : ulp;
    out->normwise[i] = normwise < out->normwise[i] ? out->normwise[i] : normwise;
  }
}

void batch_errors(const ResultRules* rules, std::size_t parts, const Estimates* exact,
                  const BatchOfBits* got, BatchErrors* out) {
  const Grid grid(*rules);
  Units norm_unit;
  norm_unit.fill(grid.lowest);
  for (const Estimates* part = exact; part != exact + parts; ++part) {
    for (std::size_t i = 0; i < kEstimateBatch; ++i) {
      norm_unit[i] = greater_of(norm_unit[i], unit_at(grid, part->high[i], part->low[i],
                                                      part->error[i], part->exponent[i], false));
    }
  }
  for (std::size_t r = 0; r < parts; ++r)
    raise_errors(grid, &exact[r], got[r].data(), norm_unit.data(), out);
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(batch_errors);

BatchErrors errors_of(std::span<const ResultRules> rules, const Estimates* exact,
                      const BatchOfBits* got) {
  BatchErrors errors{};
  HWY_DYNAMIC_DISPATCH(batch_errors)(rules.data(), rules.size(), exact, got, &errors);
  return errors;
}

}  // namespace ulpgate
#endif
