// The warp suite: votes, shuffles, matches, reductions and cooperative groups' tiles.
#include "suites/carried.h"
#include "suites/family.h"
#include "suites/suites.h"
#include "suites/warp/operation.h"

namespace ulpgate::warp {
namespace {

using namespace carried;  // NOLINT(google-build-using-namespace)

constexpr std::string_view kWarpGuide = "CUDA Programming Guide 13.1, Warp Functions";
constexpr std::string_view kShuffleIsa = "PTX ISA 9.1, shfl.sync";
constexpr std::string_view kVoteIsa = "PTX ISA 9.1, vote.sync";
constexpr std::string_view kTileGuide = "CUDA Programming Guide 13.1, Cooperative Groups";

// The struct of that name in warp.cuh, and its three bytes of padding.
constexpr Type kTagged{"i8_i32", &kU64, "ulpgate::Tagged"};
constexpr Bits kTaggedPadding = 0xffffff00;

struct Row {
  std::string_view name;
  std::string_view callable;
  Model model;
  std::vector<Type> types;
  std::optional<Type> result;
};

void add_rows(std::vector<Case>& cases, Operation operation, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    operation.name = row.name;
    operation.callable = row.callable;
    operation.model = row.model;
    operation.types = row.types;
    operation.result = row.result;
    add_cases(cases, operation);
  }
}

void add_intrinsics(std::vector<Case>& cases) {
  add_rows(cases, {.values = predicates, .source = kVoteIsa},
           {{"all", "__all_sync", all, {i32}, kBoolean},
            {"any", "__any_sync", any, {i32}, kBoolean},
            {"uni", "__uni_sync", uniform, {i32}, kBoolean},
            {"ballot", "__ballot_sync", ballot, {i32}, u32}});
  add_active_mask(cases, "PTX ISA 9.1, activemask");

  const std::vector moved{i32, u32, i64, u64, f32, f64, f16, bf16, f16x2, bf16x2};
  add_rows(cases, {.form = Form::shuffle, .values = distinct_values, .source = kShuffleIsa},
           {{"shfl", "__shfl_sync", shuffle, moved},
            {"shfl_up", "__shfl_up_sync", shuffle_up, moved},
            {"shfl_down", "__shfl_down_sync", shuffle_down, moved},
            {"shfl_xor", "__shfl_xor_sync", shuffle_xor, moved}});

  const std::vector matched{i32, u32, i64, u64, f32, f64};
  add_rows(cases, {.values = alike_values, .source = kWarpGuide},
           {{"match_any", "__match_any_sync", match_any, matched, u32}});
  add_rows(cases, {.form = Form::with_predicate, .values = alike_values, .source = kWarpGuide},
           {{"match_all", "__match_all_sync", match_all, matched, u32}});
  add_rows(cases,
           {.values = alike_values,
            .source = "ours: padding is no part of a struct's value",
            .padding = kTaggedPadding},
           {{"match_all", "ulpgate::match_all_members", all_equal, {kTagged}, kBoolean}});

  add_rows(cases, {.values = terms, .source = kWarpGuide, .least_architecture = 80},
           {{"reduce_add", "__reduce_add_sync", sum, {i32, u32}},
            {"reduce_min", "__reduce_min_sync", least, {i32, u32}},
            {"reduce_max", "__reduce_max_sync", greatest, {i32, u32}},
            {"reduce_and", "__reduce_and_sync", bitwise_and, {u32}},
            {"reduce_or", "__reduce_or_sync", bitwise_or, {u32}},
            {"reduce_xor", "__reduce_xor_sync", bitwise_xor, {u32}}});
}

// A 32-bit reduction is one instruction from sm_80 on, and a 64-bit one is a ladder of shuffles.
void add_tiles(std::vector<Case>& cases) {
  add_rows(cases, {.form = Form::tile_shuffle, .values = distinct_values, .source = kTileGuide},
           {{"tile_shfl", "ulpgate::tile_shfl", shuffle, {i32, f64}},
            {"tile_shfl_up", "ulpgate::tile_shfl_up", shuffle_up, {i32, f64}},
            {"tile_shfl_down", "ulpgate::tile_shfl_down", shuffle_down, {i32, f64}},
            {"tile_shfl_xor", "ulpgate::tile_shfl_xor", shuffle_xor, {i32, f64}}});
  add_rows(cases, {.form = Form::tile_collective, .values = predicates, .source = kTileGuide},
           {{"tile_all", "ulpgate::tile_all", all, {i32}, kBoolean},
            {"tile_any", "ulpgate::tile_any", any, {i32}, kBoolean},
            {"tile_ballot", "ulpgate::tile_ballot", tile_ballot, {i32}, u32}});
  add_rows(cases, {.form = Form::tile_collective, .values = terms, .source = kTileGuide},
           {{"tile_reduce_add", "ulpgate::tile_reduce_add", sum, {u32, u64}},
            {"tile_reduce_min", "ulpgate::tile_reduce_min", least, {i32, i64}},
            {"tile_reduce_max", "ulpgate::tile_reduce_max", greatest, {i32, i64}},
            {"tile_inclusive_scan", "ulpgate::tile_inclusive_scan", inclusive_sum, {u32, u64}},
            {"tile_exclusive_scan", "ulpgate::tile_exclusive_scan", exclusive_sum, {u32, u64}}});
}

}  // namespace
}  // namespace ulpgate::warp

void ulpgate::add_warp_suite(std::vector<Case>& cases) {
  const std::size_t first = cases.size();
  warp::add_intrinsics(cases);
  warp::add_tiles(cases);
  // Before sm_70, a call from a divergent warp is undefined.
  for (Case& made : std::span(cases).subspan(first)) {
    made.cuda->least_architecture = std::max(made.cuda->least_architecture, 70);
  }
}
