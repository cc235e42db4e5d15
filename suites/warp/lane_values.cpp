#include "suites/warp/lane_values.h"

#include "suites/carried.h"

namespace ulpgate::warp {
namespace {

Mask draw_odd_lanes(Random& random) {
  const std::uint64_t kind = random.below(3);
  if (kind == 0) return 0;
  return kind == 1 ? bit_of(random.below(kLanes)) : static_cast<Mask>(random.bits());
}

Bits draw_bit(Random& random, const Format& format) {
  return random.below(4) == 0 ? format.sign_bit() : Bits{1} << random.below(format.width);
}

}  // namespace

LaneValues distinct_values(Random& random, const Type& type) {
  constexpr Bits kTag = kLanes - 1;
  const int half = type.format->width / 2;
  const Bits salt = random.below(kLanes);
  LaneValues values;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    Bits value = (carried::draw(random, type) & ~kTag) | (lane ^ salt);
    // The upper byte of a 16-bit value holds its exponent, which stays as drawn.
    if (half > 8) value = (value & ~(kTag << half)) | (lane ^ salt ^ kTag) << half;
    values[lane] = value;
  }
  // A tag would spoil a zero or an infinity, and one lane without a tag is still distinct.
  values[random.below(kLanes)] = carried::draw_special(random, *type.format);
  return values;
}

LaneValues predicates(Random& random, const Type& type) {
  const Mask odd = draw_odd_lanes(random);
  const Mask truths = random.below(2) == 0 ? odd : ~odd;
  LaneValues values{};
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    if ((truths & bit_of(lane)) == 0) continue;
    values[lane] = random.below(4) == 0 ? 1 + random.below(2) : draw_bit(random, *type.format);
  }
  return values;
}

LaneValues alike_values(Random& random, const Type& type) {
  const Format& format = *type.format;
  const Mask odd = draw_odd_lanes(random);
  const Bits common = std::array{Bits{0}, format.mask(), carried::draw(random, type),
                                 carried::draw(random, type)}[random.below(4)];
  const std::array flips{draw_bit(random, format), draw_bit(random, format),
                         draw_bit(random, format)};
  LaneValues values;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    values[lane] = (odd & bit_of(lane)) == 0 ? common : common ^ flips[random.below(flips.size())];
  }
  return values;
}

LaneValues terms(Random& random, const Type& type) {
  const std::uint64_t kind = random.below(3);
  if (kind == 0) return alike_values(random, type);
  LaneValues values;
  for (Bits& value : values) {
    value = (kind == 1 ? random.bits() : random.below(256) - 128) & type.format->mask();
  }
  return values;
}

}  // namespace ulpgate::warp
