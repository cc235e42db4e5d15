// Decodes the instructions in which threads work together.
#include <string>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/small_lanes.h"

namespace ulpgate::ptx {
namespace {

// Returns the two results: a word and a predicate.
std::vector<Ref> emit_sync(Instruction& in, Sync sync, std::vector<Ref> sources,
                           LaneFunction function = {}) {
  Detail detail{.function = std::move(function), .text = std::string(in.opcode())};
  for (const std::string_view modifier : in.statement().modifiers)
    detail.text.append(".").append(modifier);
  const Ref word = in.emit({.action = Action::sync,
                            .width = Width::narrow,
                            .sync = sync,
                            .sources = std::move(sources),
                            .detail = std::make_shared<Detail>(std::move(detail))});
  return {word, in.emit({.action = Action::sync_predicate, .width = Width::predicate})};
}

// To `d` or `d|p`.
void write_results(Instruction& in, const std::vector<Ref>& results) {
  const Type* const types[] = {&type_named("b32"), &type_named("pred")};
  in.write_all(in.elements(0), types, results);
}

Ref read_member_mask(Instruction& in, std::size_t operands) {
  in.require("sync");
  in.expect_operands(operands);
  return in.read(operands - 1, "b32");
}

void decode_shuffle(Instruction& in) {
  const std::string_view mode = in.require("up down bfly idx");
  const Type& type = in.take_type("b32");
  const Sync sync = mode == "up"     ? Sync::shuffle_up
                    : mode == "down" ? Sync::shuffle_down
                    : mode == "bfly" ? Sync::shuffle_butterfly
                                     : Sync::shuffle_index;
  write_results(in, emit_sync(in, sync,
                              {read_member_mask(in, 5), in.read(1, type), in.read(2, type),
                               in.read(3, type)}));
}

void decode_vote(Instruction& in) {
  const std::string_view mode = in.require("all any uni ballot");
  const Type& type = in.take_type(mode == "ballot" ? "b32" : "pred");
  const Sync sync = mode == "all"   ? Sync::vote_all
                    : mode == "any" ? Sync::vote_any
                    : mode == "uni" ? Sync::vote_uniform
                                    : Sync::ballot;
  in.write(
      type,
      emit_sync(in, sync, {read_member_mask(in, 3), in.read(1, "pred")})[mode == "ballot" ? 0 : 1]);
}

void decode_match(Instruction& in) {
  const Sync sync = in.require("any all") == "any" ? Sync::match_any : Sync::match_all;
  std::vector<Ref> results =
      emit_sync(in, sync, {read_member_mask(in, 3), in.read(1, in.take_type("b32 b64"))});
  if (sync == Sync::match_any) results.pop_back();
  write_results(in, results);
}

void decode_reduce(Instruction& in) {
  const Type& type = in.take_type("u32 s32 b32 f32");
  const std::string_view operation = in.require(type == "b32"     ? "and or xor"
                                                : type.is_float() ? "min max"
                                                                  : "add min max");
  const Ref mask = read_member_mask(in, 3);
  Ref value = in.read(1, type);
  LaneFunction function = integer_reduction(operation, type);
  if (type.is_float()) {
    const Extreme extreme(
        kSingle,
        {.greatest = operation == "max", .keep_nan = in.take("NaN"), .absolute = in.take("abs")});
    function = [extreme](u64 a, u64 b, u64, u64) { return extreme(a, b); };
    value = in.scalar(Width::narrow, {value, value}, function);  // For a lane that is alone.
  }
  in.write(type, emit_sync(in, Sync::reduce, {mask, value}, function)[0]);
}

void decode_elect(Instruction& in) {
  write_results(in, emit_sync(in, Sync::elect, {read_member_mask(in, 2)}));
}

void decode_active_mask(Instruction& in) {
  in.expect_operands(1);
  in.write(in.take_type("b32"), in.emit({.action = Action::special,
                                         .width = Width::narrow,
                                         .special = Special::active_mask}));
}

void decode_barrier(Instruction& in) {
  if (in.take("warp")) {
    emit_sync(in, Sync::warp_barrier, {read_member_mask(in, 1)});
    return;
  }
  in.take("cta");
  in.take("aligned");
  const std::string_view mode = in.require("sync arrive red");
  const bool reduces = mode == "red";
  const std::size_t first = reduces ? 1 : 0;
  const bool counted = mode == "arrive" || in.operand_count() > 2 * first + 1;
  in.expect_operands(2 * first + (counted ? 2 : 1));
  const std::vector<Ref> sources = {
      in.read(first, "u32"), reduces ? in.read(in.operand_count() - 1, "pred") : in.constant(0),
      counted ? in.read(first + 1, "u32") : in.constant(0)};
  if (!reduces) {
    emit_sync(in, mode == "sync" ? Sync::barrier : Sync::barrier_arrive, sources);
    return;
  }
  const std::string_view operation = in.require("popc and or");
  const Sync sync = operation == "popc"  ? Sync::barrier_count
                    : operation == "and" ? Sync::barrier_all
                                         : Sync::barrier_any;
  const bool counts = sync == Sync::barrier_count;
  in.write(in.take_type(counts ? "u32" : "pred"), emit_sync(in, sync, sources)[counts ? 0 : 1]);
}

constexpr Decoder kDecoders[] = {
    {"shfl", decode_shuffle},        {"vote", decode_vote},   {"match", decode_match},
    {"redux", decode_reduce},        {"elect", decode_elect}, {"activemask", decode_active_mask},
    {"bar barrier", decode_barrier},
};

}  // namespace

std::span<const Decoder> warp_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
