#include "suites/narrow/boundaries.h"

#include <algorithm>
#include <cmath>

namespace ulpgate::narrow {
namespace {

constexpr int kFewLog2 = 4;

// Binade e holds the magnitudes from 2^e to just below 2^(e + 1).
int top_binade(const Format& format) {
  if (format.is_floating()) return format.exponent_limit() - 1;
  return format.width - (format.kind == Format::Kind::signed_integer ? 2 : 1);
}

// The values of the binade are 2^this apart.
int unit_in(const Format& format, int binade) {
  return format.is_floating() ? std::max(binade + 1 - format.precision, format.least_exponent())
                              : 0;
}

// Between the ends of a wide floating range, one binade rounds like the next.
bool is_telling(const Format& to, int binade) {
  return to.width <= 16 || (binade >= -2 && binade < 64) || binade >= top_binade(to) - 1 ||
         binade <= to.least_exponent() + to.precision;
}

// `magnitudes` holds encodings of positive values.
void add_with_both_signs(const Format& from, const Run& magnitudes, std::vector<Run>& runs) {
  runs.push_back(magnitudes);
  if (from.kind == Format::Kind::unsigned_integer) return;
  Run& negative = runs.emplace_back(magnitudes);
  negative.first[0] = from.is_floating() ? magnitudes.first[0] | from.sign_bit()
                                         : -magnitudes.at(magnitudes.count - 1)[0] & from.mask();
}

void add_binade(const Format& from, const Format& to, Rounding rounding, int binade,
                std::vector<Run>& runs) {
  const int unit = unit_in(to, binade);
  if (unit <= unit_in(from, binade)) return;
  const Bits stride = Bits{1} << (unit - unit_in(from, binade));
  // The binade below the least value starts with its only midpoint.
  const bool below_least = binade < unit;
  const int all_log2 = below_least ? 0 : binade - unit;
  const Bits count = Bits{1} << (to.width <= 16 ? all_log2 : std::min(all_log2, kFewLog2));
  const Bits skipped = binade % 2 != 0 ? (Bits{1} << all_log2) - count : 0;
  const Bits start = from_double(from, std::ldexp(1, binade)) + skipped * stride;
  const auto add_around = [&](Bits first) {
    for (const Bits each : {first - 1, first, first + 1}) {
      add_with_both_signs(from, {{each}, 0, stride, count}, runs);
    }
  };
  add_around(below_least ? start : start + stride / 2);
  if (rounding != Rounding::nearest && !below_least) add_around(start);
}

// Payloads of one bit and of all the bits below it, quiet and signalling.
void add_nans(const Format& from, std::vector<Run>& runs) {
  for (Bits bit = 1; bit < from.least_normal(); bit <<= 1) {
    for (const Bits payload : {bit, 2 * bit - 1}) {
      add_with_both_signs(from, {{from.infinity() | payload}}, runs);
      add_with_both_signs(from, {{from.quiet_nan() | payload}}, runs);
    }
  }
}

}  // namespace

std::vector<Run> conversion_runs(const Format& from, std::size_t scalars, const Format& to,
                                 Rounding rounding) {
  std::vector<Run> runs;
  const int least = to.is_floating() ? to.least_exponent() - 1 : -1;
  for (int binade = from.is_floating() ? least : 0;
       binade <= std::min(top_binade(from), top_binade(to)); ++binade) {
    if (is_telling(to, binade)) add_binade(from, to, rounding, binade, runs);
  }
  if (from.is_floating()) add_nans(from, runs);

  std::vector<Run> in_lanes;
  for (std::size_t lane = 0; lane < scalars; ++lane) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      Run& run = in_lanes.emplace_back(runs[i]);
      run.axis = lane;
      std::fill_n(run.first.begin(), scalars, runs[(i + runs.size() / 2) % runs.size()].first[0]);
      run.first[lane] = runs[i].first[0];
    }
  }
  return in_lanes;
}

}  // namespace ulpgate::narrow
