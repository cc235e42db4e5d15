#include "reference/run.h"

#include <algorithm>
#include <bit>

namespace ulpgate {
namespace {

Bits above_in_binade(Bits magnitude) {
  return magnitude == 0 ? 0 : (std::bit_floor(magnitude) << 1) - 1 - magnitude;
}

// How many greater encodings belong to the same segment.
Bits room_above(const Format& format, Bits bits) {
  if (!format.is_floating()) {
    if (format.kind == Format::Kind::unsigned_integer || (bits & format.sign_bit()) == 0) {
      return above_in_binade(bits);
    }
    const Bits magnitude = -bits & format.mask();
    return magnitude - std::bit_floor(magnitude);
  }
  const Bits magnitude = format.magnitude(bits);
  if (format.is_nan(bits)) return format.sign_bit() - 1 - magnitude;
  if (!format.is_finite(bits)) return 0;
  if (magnitude < format.least_normal()) return above_in_binade(magnitude);
  return std::min(magnitude | (format.least_normal() - 1), format.largest_finite()) - magnitude;
}

}  // namespace

std::size_t segment_length(const Format& axis, Bits first, Bits stride, std::size_t at_most) {
  return at_most == 1 ? 1 : std::min<Bits>(at_most - 1, room_above(axis, first) / stride) + 1;
}

Run first_segment(const Run& run, const Format& axis) {
  return run.part(0, segment_length(axis, run.first[run.axis], run.stride, run.count));
}

Point to_point(std::span<const Format* const> formats, const Values& values) {
  Point point{};
  for (std::size_t i = 0; i < formats.size(); ++i) point[i] = to_double(*formats[i], values[i]);
  return point;
}

}  // namespace ulpgate
