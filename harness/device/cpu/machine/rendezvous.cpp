#include "harness/device/cpu/machine/rendezvous.h"

#include <fmt/core.h>

#include "harness/device/cpu/syntax/lexer.h"

namespace ulpgate::ptx {
namespace {

// What a shuffle reads from a lane that takes no part. The ISA leaves it undefined.
constexpr u64 kUndefined = 0xdeadc0de;

template <class Visit>
void for_each_bit(u32 word, Visit visit) {
  for (; word != 0; word &= word - 1) visit(static_cast<unsigned>(std::countr_zero(word)));
}

// Nothing if the source is out of range.
std::optional<int> shuffle_source(Sync mode, int lane, u32 b, u32 c) {
  const int operand = static_cast<int>(b & 31);
  const int segment = static_cast<int>(c >> 8 & 31);
  const int limit = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  int source = (lane & segment) | (operand & ~segment);
  if (mode == Sync::shuffle_up) source = lane - operand;
  if (mode == Sync::shuffle_down) source = lane + operand;
  if (mode == Sync::shuffle_butterfly) source = lane ^ operand;
  if (mode == Sync::shuffle_up ? source < limit : source > limit) return std::nullopt;
  return source;
}

}  // namespace

void Rendezvous::reset() {
  for_each_bit(std::exchange(busy_barriers_, 0), [&](unsigned number) { passed_by_[number] = {}; });
}

void Rendezvous::arrive(const Step& step, Path& path) {
  const Value zero;
  const Value* in[] = {&zero, &zero, &zero, &zero};
  for (std::size_t i = 0; i < step.sources.size(); ++i)
    in[i] = &arithmetic_.expanded(path, step.sources[i]);
  path.lanes.for_each([&](unsigned lane) {
    const auto mask = static_cast<u32>(in[0]->at(lane));
    arrivals_[lane] = {
        &step,           mask, static_cast<u32>(in[2]->at(lane)), static_cast<u32>(in[3]->at(lane)),
        in[1]->at(lane), 0};
    if (step.sync < Sync::barrier) {
      if ((mask >> lane % kWarpLanes & 1) == 0) {
        throw Fault{step.line, fmt::format("lane {} is not in its member mask {:#010x}",
                                           lane % kWarpLanes, mask)};
      }
      in_warp_sync_.insert(lane);
      return;
    }
    if (mask >= kBarriers) fail_at(step.line, "a barrier's number must be below 16");
    if (arrivals_[lane].b % kWarpLanes != 0)
      fail_at(step.line, "a barrier's thread count must be a multiple of 32");
    busy_barriers_ |= 1U << mask;
    (step.sync == Sync::barrier_arrive ? passed_by_ : at_barrier_)[mask].insert(lane);
    if (step.sync == Sync::barrier_arrive) finished_.insert(lane);
  });
}

void Rendezvous::finish(unsigned lane, u64 result, bool predicate) {
  arrivals_[lane].result = result;
  predicates_.words[lane / kWarpLanes] &= ~(1U << lane % kWarpLanes);
  if (predicate) predicates_.insert(lane);
  finished_.insert(lane);
}

// The lanes of its warp that wait for the same meeting.
u32 Rendezvous::partners_of(unsigned lane) const {
  const Arrival& own = arrivals_[lane];
  const unsigned warp = lane / kWarpLanes;
  u32 partners = 0;
  for_each_bit(own.mask & in_warp_sync_.words[warp], [&](unsigned bit) {
    const Arrival& other = arrivals_[warp * kWarpLanes + bit];
    const bool alike = other.step == own.step || other.step->detail->text == own.step->detail->text;
    if (alike && other.mask == own.mask) partners |= 1U << bit;
  });
  return partners;
}

void Rendezvous::exchange(unsigned warp, u32 members) {
  const Arrival* const in = &arrivals_[warp * kWarpLanes];
  const unsigned leader = std::countr_zero(members);
  const Step& step = *in[leader].step;
  const auto holding = [&](u64 value) {
    u32 lanes = 0;
    for_each_bit(members, [&](unsigned bit) { lanes |= u32{in[bit].value == value} << bit; });
    return lanes;
  };
  const u32 ballot = members & ~holding(0);
  const bool same = holding(in[leader].value) == members;
  u64 total = in[leader].value;
  if (step.sync == Sync::reduce) {
    for_each_bit(members & (members - 1),
                 [&](unsigned bit) { total = step.detail->function(total, in[bit].value, 0, 0); });
  }
  for_each_bit(members, [&](unsigned bit) {
    const unsigned lane = warp * kWarpLanes + bit;
    switch (step.sync) {
      case Sync::warp_barrier:
        return finish(lane, 0, false);
      case Sync::vote_all:
        return finish(lane, 0, ballot == members);
      case Sync::vote_any:
        return finish(lane, 0, ballot != 0);
      case Sync::vote_uniform:
        return finish(lane, 0, same);
      case Sync::ballot:
        return finish(lane, ballot, false);
      case Sync::match_any:
        return finish(lane, holding(in[bit].value), false);
      case Sync::match_all:
        return finish(lane, same ? members : 0, same);
      case Sync::reduce:
        return finish(lane, total, false);
      case Sync::elect:
        return finish(lane, leader, bit == leader);
      default:
        break;
    }
    const std::optional<int> source =
        shuffle_source(step.sync, static_cast<int>(bit), in[bit].b, in[bit].c);
    const int from = source.value_or(bit);
    finish(lane, (members >> from & 1) != 0 ? in[from].value : kUndefined, source.has_value());
  });
}

void Rendezvous::resolve_warp(unsigned warp, u32 alive) {
  for (u32 unseen = in_warp_sync_.words[warp]; unseen != 0;) {
    const unsigned lane = warp * kWarpLanes + std::countr_zero(unseen);
    const u32 partners = partners_of(lane);
    unseen &= ~partners;
    if (partners != (arrivals_[lane].mask & alive)) continue;
    exchange(warp, partners);
    in_warp_sync_.words[warp] &= ~partners;
  }
}

// A batch that uses barriers is one block. A warp counts as 32 threads once all of it is there.
void Rendezvous::resolve_barrier(unsigned number, const LaneSet& alive) {
  LaneSet& waiting = at_barrier_[number];
  const LaneSet present = waiting | passed_by_[number];
  const u32 complete = present.warps() & ~(alive - present).warps();
  if ((waiting.warps() & complete) == 0) return;
  const unsigned first_warp = std::countr_zero(waiting.warps() & complete);
  const u32 wanted =
      arrivals_[first_warp * kWarpLanes + std::countr_zero(waiting.words[first_warp])].b /
      kWarpLanes;
  if (wanted == 0 ? (alive.warps() & ~complete) != 0
                  : static_cast<u32>(std::popcount(complete)) < wanted)
    return;
  LaneSet members;
  u32 taken = 0;
  for_each_bit(complete, [&](unsigned warp) {
    if (wanted != 0 && taken++ >= wanted) return;
    members.words[warp] = std::exchange(waiting.words[warp], 0);
    passed_by_[number].words[warp] = 0;
  });
  unsigned count = 0;
  members.for_each([&](unsigned lane) { count += arrivals_[lane].value != 0; });
  const bool all = count == members.size();
  members.for_each([&](unsigned lane) {
    finish(lane, count, arrivals_[lane].step->sync == Sync::barrier_all ? all : count != 0);
  });
}

void Rendezvous::resolve(const LaneSet& alive) {
  for_each_bit(in_warp_sync_.warps(),
               [&](unsigned warp) { resolve_warp(warp, alive.words[warp]); });
  for_each_bit(busy_barriers_, [&](unsigned number) { resolve_barrier(number, alive); });
}

LaneSet Rendezvous::release(const LaneSet& lanes) {
  const LaneSet released = finished_ & lanes;
  finished_ = finished_ - lanes;
  return released;
}

Value Rendezvous::result(const Path& path, Width width) {
  Value value = arithmetic_.fresh(width);
  path.lanes.for_each([&](unsigned lane) { value.put(lane, arrivals_[lane].result); });
  return value;
}

void Rendezvous::fail_deadlock(const LaneSet& alive) const {
  unsigned lane = 0;
  while (!(in_warp_sync_.warps() != 0 ? in_warp_sync_ : alive).contains(lane)) ++lane;
  const Arrival& own = arrivals_[lane];
  if (!in_warp_sync_.contains(lane)) {
    throw Fault{own.step->line,
                fmt::format("deadlock: too few threads reach barrier {}", own.mask)};
  }
  const unsigned warp = lane / kWarpLanes;
  const unsigned absent = std::countr_zero(own.mask & alive.words[warp] & ~partners_of(lane));
  const Arrival& other = arrivals_[warp * kWarpLanes + absent];
  const std::string mask =
      other.step->sync < Sync::barrier ? fmt::format(" with member mask {:#010x}", other.mask) : "";
  throw Fault{
      own.step->line,
      fmt::format(
          "deadlock: lane {} waits with member mask {:#010x} for lane {}, which waits at line {}{}",
          lane % kWarpLanes, own.mask, absent, other.step->line, mask)};
}

}  // namespace ulpgate::ptx
