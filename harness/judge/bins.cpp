#include "harness/judge/bins.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/measure.h"

namespace ulpgate {
namespace {

constexpr std::array<double, kBins / 2 - 1> kEdges{
    0x1p-1022, 0x1p-512, 0x1p-126, 0x1p-64, 0x1p-32, 0x1p-24, 0x1p-16, 0x1p-12,
    0x1p-8,    0x1p-6,   0x1p-4,   0x1p-3,  0x1p-2,  0x1p-1,  0x1p0,   0x1p1,
    0x1p2,     0x1p3,    0x1p4,    0x1p5,   0x1p6,   0x1p7,   0x1p8,   0x1p10,
    0x1p12,    0x1p16,   0x1p24,   0x1p32,  0x1p64,  0x1p128, 0x1p512};

double quantum(double ulp) { return ulp < 2 ? 0x1p-6 : std::ldexp(1, std::ilogb(ulp) - 6); }

}  // namespace

std::size_t bin_of(double value) {
  const auto outward =
      static_cast<std::size_t>(std::ranges::upper_bound(kEdges, std::abs(value)) - kEdges.begin());
  return std::signbit(value) ? kBins / 2 - 1 - outward : kBins / 2 + outward;
}

Interval bin_interval(std::size_t bin, const Format& format) {
  const bool negative = bin < kBins / 2;
  const std::size_t outward = negative ? kBins / 2 - 1 - bin : bin - kBins / 2;
  const double largest = format.is_floating() ? to_double(format, format.largest_finite())
                                              : std::ldexp(1, format.width);
  const double near = std::min(outward == 0 ? 0 : kEdges[outward - 1], largest);
  const double far = outward == kEdges.size() ? largest : std::min(kEdges[outward], largest);
  return negative ? Interval{-far, -near} : Interval{near, far};
}

Bits largest_in_bin(std::size_t bin, const Format& format) {
  const auto [low, high] = bin_interval(bin, format);
  const double edge = bin < kBins / 2 ? low : high;
  return format.magnitude(from_double(format, edge)) - (bin_of(edge) == bin ? 0 : 1);
}

double binned_ulp(double ulp) {
  return std::min(std::floor(ulp / quantum(ulp) + 0.5) * quantum(ulp),
                  std::numeric_limits<double>::max());
}

double binned_ulp_limit(double binned) { return binned + quantum(binned) / 2 - kUlpResolution; }

}  // namespace ulpgate
