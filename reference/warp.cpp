#include "reference/warp.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace ulpgate::warp {
namespace {

unsigned five_bits(const Call& call) { return static_cast<unsigned>(call.operand) % kLanes; }
unsigned rank_in_section(const Call& call) { return call.lane % call.width; }
unsigned section_start(const Call& call) { return call.lane - rank_in_section(call); }

Outcome value_of(const Call& call, unsigned source) {
  if ((call.members() & bit_of(source)) == 0) return std::nullopt;
  return call.values[source];
}

Mask members_with(const Call& call, Bits value) {
  Mask lanes = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    lanes |= static_cast<Mask>(call.values[lane] == value) << lane;
  }
  return lanes & call.members();
}

template <class Combine>
Bits fold(const Call& call, Mask lanes, Bits total, Combine combine) {
  for (; lanes != 0; lanes &= lanes - 1)
    total = combine(total, call.values[std::countr_zero(lanes)]);
  return total & call.format.mask();
}

// Signed values are in order as unsigned ones once their sign bit is flipped.
Bits order_flip(const Format& format) {
  return format.kind == Format::Kind::signed_integer ? format.sign_bit() : 0;
}

}  // namespace

Outcome shuffle(const Call& call) {
  return value_of(call, section_start(call) + five_bits(call) % call.width);
}

Outcome shuffle_up(const Call& call) {
  const bool inside = five_bits(call) <= rank_in_section(call);
  return value_of(call, inside ? call.lane - five_bits(call) : call.lane);
}

Outcome shuffle_down(const Call& call) {
  const bool inside = rank_in_section(call) + five_bits(call) < call.width;
  return value_of(call, inside ? call.lane + five_bits(call) : call.lane);
}

// An earlier section can be read, but not a later one.
Outcome shuffle_xor(const Call& call) {
  const unsigned source = call.lane ^ five_bits(call);
  return value_of(call, source < section_start(call) + call.width ? source : call.lane);
}

Outcome all(const Call& call) { return members_with(call, 0) == 0; }
Outcome any(const Call& call) { return members_with(call, 0) != call.members(); }
Outcome uniform(const Call& call) { return all(call) == any(call); }
Outcome ballot(const Call& call) { return call.members() & ~members_with(call, 0); }
Outcome tile_ballot(const Call& call) { return ballot(call).value_or(0) >> section_start(call); }

Outcome match_any(const Call& call) { return members_with(call, call.values[call.lane]); }
Outcome all_equal(const Call& call) { return match_any(call) == call.members(); }

Outcome match_all(const Call& call) {
  if (match_any(call) != call.members()) return 0;
  // The guide has the whole mask returned, and the ISA only the lanes of it that have not exited.
  return call.mask == call.members() ? Outcome(call.mask) : std::nullopt;
}

Outcome sum(const Call& call) { return fold(call, call.members(), 0, std::plus()); }

Outcome least(const Call& call) {
  const Bits flip = order_flip(call.format);
  return fold(call, call.members(), call.values[call.lane],
              [flip](Bits a, Bits b) { return std::min(a ^ flip, b ^ flip) ^ flip; });
}

Outcome greatest(const Call& call) {
  const Bits flip = order_flip(call.format);
  return fold(call, call.members(), call.values[call.lane],
              [flip](Bits a, Bits b) { return std::max(a ^ flip, b ^ flip) ^ flip; });
}

Outcome bitwise_and(const Call& call) {
  return fold(call, call.members(), ~Bits{0}, std::bit_and());
}
Outcome bitwise_or(const Call& call) { return fold(call, call.members(), 0, std::bit_or()); }
Outcome bitwise_xor(const Call& call) { return fold(call, call.members(), 0, std::bit_xor()); }

Outcome inclusive_sum(const Call& call) {
  return fold(call, call.members() & first_lanes(call.lane + 1), 0, std::plus());
}

Outcome exclusive_sum(const Call& call) {
  return fold(call, call.members() & first_lanes(call.lane), 0, std::plus());
}

}  // namespace ulpgate::warp
