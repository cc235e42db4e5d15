// OpenCL's sub-group votes and shuffles.
//
// The device chooses how a work-group divides into sub-groups. So each work-item also reports its
// sub-group and its lane, and the expected results follow from that.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "suites/family.h"
#include "suites/group.h"
#include "suites/opencl/bounds.h"
#include "suites/opencl/opencl.h"
#include "suites/warp/lane_values.h"

namespace ulpgate::opencl {
namespace {

constexpr Type kWord{"u32", &kU32, "unsigned", "uint"};
// The smaller leaves a sub-group of 16, 32 or 64 lanes partly filled. A ballot fits in 64 bits.
constexpr unsigned kWholeGroup = 64;
constexpr unsigned kPartGroup = 24;
constexpr std::size_t kBlocksOfOneSize = 64;

// One lane's result, from the values of its sub-group and its operand, which is less than their
// count. A lane that has no source gives 0, as its driver in wrappers.cl does.
using Model = Bits (*)(std::span<const Bits> values, std::size_t lane, std::size_t operand);

struct Operation {
  std::string_view name;
  std::string_view callable;
  std::string_view driver;
  Model model;
  std::string_view extension;  // Besides cl_khr_subgroups.
  bool operand_varies = false;
};

Bits value_in(std::span<const Bits> values, std::size_t lane) {
  return lane < values.size() ? values[lane] : 0;
}

Bits ballot(std::span<const Bits> values, std::size_t /*lane*/, std::size_t /*operand*/) {
  Bits votes = 0;
  for (std::size_t i = 0; i < values.size(); ++i) votes |= Bits{values[i] != 0} << i;
  return votes;
}

// clang-format off
constexpr std::array kVotes{
    Operation{"any", "sub_group_any", "ulpgate_vote",
              [](auto values, auto, auto) -> Bits { return ballot(values, 0, 0) != 0; }},
    Operation{"all", "sub_group_all", "ulpgate_vote",
              [](auto values, auto, auto) -> Bits { return std::ranges::count(values, 0U) == 0; }},
    Operation{"ballot", "sub_group_ballot", "ulpgate_ballot", ballot, "cl_khr_subgroup_ballot"}};

constexpr std::array kMoves{
    Operation{"broadcast", "sub_group_broadcast", "ulpgate_from_lane",
              [](auto values, auto, auto source) { return values[source]; }},
    Operation{"shfl", "sub_group_shuffle", "ulpgate_from_lane",
              [](auto values, auto, auto source) { return values[source]; },
              "cl_khr_subgroup_shuffle", true},
    Operation{"shfl_xor", "sub_group_shuffle_xor", "ulpgate_from_opposite",
              [](auto values, auto lane, auto mask) { return value_in(values, lane ^ mask); },
              "cl_khr_subgroup_shuffle"},
    Operation{"shfl_up", "sub_group_shuffle_up", "ulpgate_from_below",
              [](auto values, auto lane, auto delta) { return value_in(values, lane - delta); },
              "cl_khr_subgroup_shuffle_relative", true},
    Operation{"shfl_down", "sub_group_shuffle_down", "ulpgate_from_above",
              [](auto values, auto lane, auto delta) { return value_in(values, lane + delta); },
              "cl_khr_subgroup_shuffle_relative", true}};
// clang-format on

void deal(const Operation& operation, const Type& type, warp::DrawValues draw, Bits key,
          ThreadBlock& block) {
  Random random(key);
  block.reshape({block_number(key) / kBlocksOfOneSize % 2 == 0 ? kWholeGroup : kPartGroup, 1, 1});
  const Bits operand = random.below(kWholeGroup);
  warp::LaneValues values{};
  for (std::size_t rank = 0; rank < block.threads.size(); ++rank) {
    if (rank % values.size() == 0) values = draw(random, type);
    block.threads[rank] = {
        .inputs = {values[rank % values.size()] & type.format->mask(),
                   operation.operand_varies ? random.below(kWholeGroup) : operand},
        .judged = true};
  }
}

// The lanes of a sub-group are expected to be numbered from 0, each once.
void expect(Model model, std::span<const Values> got, ThreadBlock& block) {
  std::map<Bits, std::multimap<Bits, std::size_t>> ranks;
  for (std::size_t rank = 0; rank < got.size(); ++rank)
    ranks[got[rank][1]].emplace(got[rank][2], rank);
  for (const auto& [sub_group, members] : ranks) {
    std::vector<Bits> values;
    for (const auto& [lane, rank] : members) values.push_back(block.threads[rank].inputs[0]);
    std::size_t lane = 0;
    for (const auto& [reported, rank] : members) {
      ThreadBlock::Thread& thread = block.threads[rank];
      thread.want = {model(values, lane, thread.inputs[1] % values.size()), sub_group, lane};
      ++lane;
    }
  }
}

void add(Cases& cases, const Operation& operation, const Type& type, const Type& result,
         bool votes) {
  Binding binding{.callable = std::string(operation.callable),
                  .bound = ulps(0, "OpenCL C 3.0, Sub-Group Functions"),
                  .features = {"cl_khr_subgroups"}};
  if (!operation.extension.empty()) binding.features.emplace_back(operation.extension);
  const warp::DrawValues draw = votes ? warp::predicates : warp::distinct_values;
  cases.push_back(
      {.id = fmt::format("warp/{}/{}", type.name, operation.name),
       .signature = {{kBlockKey}, {result, kWord, kWord}},
       .opencl = std::move(binding),
       .group = std::make_shared<const Group>(Group{
           .driver = std::string(operation.driver),
           .call = {votes ? std::vector{type} : std::vector{type, kWord}, {result}},
           .columns = {{votes ? "predicate" : "value", type},
                       {votes ? "" : "operand", kWord, true}},
           .quick_blocks = 6 * kBlocksOfOneSize,
           .deal = [&operation, type, draw](
                       Bits key, ThreadBlock& block) { deal(operation, type, draw, key, block); },
           .expect = [model = operation.model](
                         std::span<const Values> got,
                         ThreadBlock& block) { expect(model, got, block); }})});
}

}  // namespace

void add_sub_groups(Cases& cases) {
  for (const Operation& vote : kVotes) {
    add(cases, vote, kInt, vote.model == ballot ? kUnsignedLong : kInt, true);
  }
  for (const Operation& move : kMoves) {
    for (const Type& type : {kInt, kLong, kFloat, kDouble}) add(cases, move, type, type, false);
  }
}

}  // namespace ulpgate::opencl
