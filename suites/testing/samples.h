// Seeded inputs for the tests and benchmarks of a case's references.
#pragma once

#include <cmath>

#include "suites/case.h"

namespace ulpgate::samples {

enum class Source : std::uint8_t { all_exponents, typical, drawn };

inline Values encoded(std::span<const Format* const> formats, const Point& point) {
  Values values{};
  for (std::size_t i = 0; i < formats.size(); ++i) values[i] = from_double(*formats[i], point[i]);
  return values;
}

inline Point decoded(std::span<const Format* const> formats, const Values& values) {
  Point point{};
  for (std::size_t i = 0; i < formats.size(); ++i) point[i] = to_double(*formats[i], values[i]);
  return point;
}

inline Values one(const Case& of, Source source, Random& random) {
  const std::vector<const Format*> formats = of.signature.argument_formats();
  if (source == Source::drawn && of.inputs.draw) {
    return encoded(formats, of.inputs.draw(random, *formats[0]));
  }
  Values values{};
  for (std::size_t i = 0; i < formats.size(); ++i) {
    values[i] = random.bits() & formats[i]->mask();
    if (!formats[i]->is_floating()) values[i] >>= random.below(formats[i]->width);
    const bool anywhere = source == Source::all_exponents && i >= of.inputs.limits.size();
    if (anywhere || i >= of.inputs.typical.size()) continue;
    const auto [low, high] = of.inputs.typical[i];
    values[i] = from_double(*formats[i], random.uniform(low, high));
  }
  return values;
}

inline std::vector<Values> of(const Case& tested, Source source, std::size_t count) {
  Random random(count + static_cast<std::uint64_t>(source));
  std::vector<Values> values(count);
  for (Values& each : values) each = one(tested, source, random);
  return values;
}

// Special values in every pair of places, and the case's landmarks with their neighbours.
inline std::vector<Values> chosen(const Case& tested) {
  const std::vector<const Format*> formats = tested.signature.argument_formats();
  std::vector<double> specials{NAN, -NAN};
  for (const double x : {0.0, 0x1p-1074, 0x1p-1022, 0x1p-149, 0x1p-70, 0.5, 1.0, 2.0, 3.0, 128.0,
                         0x1.fffffep127, 0x1.fffffffffffffp1023, kInfinity}) {
    specials.insert(specials.end(), {x, -x});
  }
  std::vector<Values> values;
  for (const double x : specials) {
    if (!tested.inputs.limits.empty() && std::abs(x) > tested.inputs.limits[0].high) continue;
    for (std::size_t i = 0; i < (formats.size() > 1 ? specials.size() : 1); ++i) {
      values.push_back(
          encoded(formats, {x, specials[i], specials[(i * 5 + 2) % specials.size()], x}));
    }
  }
  if (!tested.inputs.landmarks) return values;
  for (const Point& point : tested.inputs.landmarks(*formats[0])) {
    for (const int steps : {-1, 0, 1}) {
      Bits& last = values.emplace_back(encoded(formats, point))[formats.size() - 1];
      last = neighbour(*formats.back(), last, steps);
    }
  }
  return values;
}

// The chosen inputs, and `count` from each source.
inline std::vector<Values> mixed(const Case& tested, std::size_t count) {
  std::vector<Values> values = chosen(tested);
  for (const Source source : {Source::all_exponents, Source::typical, Source::drawn}) {
    const std::vector<Values> more = of(tested, source, count);
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

}  // namespace ulpgate::samples
