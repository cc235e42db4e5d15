// The warp and reinterpret suites find their faults, and explain and replay them.
#include <gmock/gmock.h>

#include "harness/device/cuda/testing/test_driver.h"
#include "harness/run/kernel_source.h"
#include "harness/run/mutants/testing/mutants.h"
#include "harness/toolchain/toolchain.h"
#include "reports/summary.h"

namespace ulpgate::fixtures {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

RunOptions with_warp_mutant(const std::string& symbol) {
  return {.implementation =
              Implementation{ULPGATE_SOURCE_DIR "/harness/run/mutants/testing/warp.cu", symbol}};
}

CaseRecord run_one(const std::string& id, const RunOptions& options = {}) {
  return run_cases(cpu(), std::array{&case_named(id)}, options).cases.at(0);
}

RunRecord run_passing(Device& device, const std::vector<std::string>& selectors,
                      const RunOptions& options = {}) {
  RunRecord run = run_cases(device, select(catalog(), selectors), options);
  for (const CaseRecord& record : run.cases) {
    EXPECT_EQ(name_of(record.verdict), "pass") << record.id << ' ' << record.mode << record.reason;
  }
  return run;
}

// One case of each kind of driver whose headers are quick to read.
const std::vector<std::string> kSample{"warp/f64/shfl_up",           "warp/i64/match_all",
                                       "warp/u32/activemask",        "reinterpret/u8/view_f32x4",
                                       "reinterpret/u8/store_i16x3", "reinterpret/aligned32"};

TEST(Mutants, WarpFaultsAreCaught) {
  expect_caught("warp.cu",
                {{"warp/f16/shfl", "half_by_value", "half_by_bits"},
                 {"warp/i32/shfl_xor", "butterfly<~0u>", "butterfly<31>"},
                 {"warp/i32/shfl_down", "down<~0u>", "down<31>"},
                 {"warp/f64/shfl", "losing_signs_of_zero<true>", "losing_signs_of_zero<false>"},
                 {"warp/f64/shfl", "in_halves<false>", "in_halves<true>"},
                 {"warp/i32/tile_ballot", "shifted_ballot<false>", "shifted_ballot<true>"},
                 {"warp/u32/activemask", "active_mask_merged", "active_mask_read_again"},
                 {"warp/i32/ballot", "ballot_in_branch<true>", "ballot_in_branch<false>"},
                 {"warp/i8_i32/match_all", "match_with_padding", "match_without_padding"}});
}

// On a GPU these fault or hang, so there is no result to judge.
TEST(Mutants, WrongMemberMasksAreErrors) {
  const CaseRecord swapped = run_one("warp/u32/reduce_max", with_warp_mutant("max_swapped"));
  EXPECT_EQ(name_of(swapped.verdict), "error");
  EXPECT_THAT(swapped.reason, HasSubstr("is not in its member mask"));
  EXPECT_EQ(name_of(run_one("warp/u32/reduce_max", with_warp_mutant("max_in_order")).verdict),
            "pass");

  const CaseRecord stuck = run_one("warp/i32/ballot", with_warp_mutant("ballot_of_everyone"));
  EXPECT_EQ(name_of(stuck.verdict), "error");
  EXPECT_THAT(stuck.reason, HasSubstr("deadlock"));
}

TEST(Mutants, LayoutAndReinterpretFaultsAreCaught) {
  expect_caught("reinterpret.cu",
                {{"reinterpret/union/kernel_parameter", "union_by_fields", "union_by_bytes"},
                 {"reinterpret/u8_u64/call", "constant_word_at<1>", "constant_word_at<8>"},
                 {"reinterpret/i64_i128/kernel_parameter", "wide_piece<8>", "wide_piece<16>"},
                 {"reinterpret/i64_i128/layout", "wide_layout<8>", "wide_layout<16>"},
                 {"reinterpret/u8/view_i8", "narrowed_word", "byte_of_word"},
                 {"reinterpret/u8/view_i32", "widened_byte", "four_bytes"},
                 {"reinterpret/u8/store_u8x3", "store_triple<4,0>", "store_triple<3,0>"},
                 {"reinterpret/u8/store_u8x3", "store_triple<4,1>", "store_triple<3,0>"},
                 {"reinterpret/u8/store_u8x3", "store_triple<4,2>", "store_triple<3,0>"},
                 {"reinterpret/f32/flip_sign", "sign_by_negation", "sign_by_xor"},
                 {"reinterpret/f32/as_i32", "quieted_bits", "kept_bits"},
                 {"reinterpret/f64/rank3_left", "left_offset<false>", "left_offset<true>"}});
}

TEST(Groups, AFailureShowsItsLanesAndReplays) {
  RunOptions options = with_warp_mutant("butterfly<~0u>");
  const CaseRecord found = run_one("warp/i32/shfl_xor", options);
  const Witness worst = found.worst.value();
  const LaneTable table = worst.lanes.value();
  ASSERT_EQ(table.size(), 33);
  EXPECT_THAT(table[0], ElementsAre("thread of 256x1x1", "lane", "path", "mask", "input", "operand",
                                    "width", "expected", "got", ""));
  const std::vector<std::string>& row = table[1 + worst.index % 32];
  EXPECT_EQ(row.back(), "wrong");
  const int source = std::stoi(row[1]) ^ (std::stoi(row[5]) & 31);
  EXPECT_EQ(row[7], table[1 + source][4]);
  EXPECT_EQ(row[8], row[4]);
  EXPECT_THAT(describe_worst({}, found), HasSubstr(row[7] + "  " + row[8] + "  wrong\n"));

  options.seed = 1;
  options.listed_inputs = [&](const Case& /*subject*/) {
    return std::vector{Values{parse_value(kU64, worst.inputs.at(0))}};
  };
  EXPECT_EQ(run_one("warp/i32/shfl_xor", options).worst.value().lanes, table);
}

TEST(Groups, TheFirstViewIsNumbas) {
  const auto first_block = [](const Case& /*subject*/) { return std::vector<Values>(1); };
  const CaseRecord record = run_one("reinterpret/u8/view_i32", {.listed_inputs = first_block});
  EXPECT_EQ(record.checked, 253);
  EXPECT_THAT(record.worst.value().got, ElementsAre(std::to_string(0x03020100)));
}

TEST(Groups, SeedsDifferAndRangesSkip) {
  EXPECT_NE(run_one("warp/i32/ballot").digest, run_one("warp/i32/ballot", {.seed = 1}).digest);
  EXPECT_EQ(name_of(run_one("warp/i32/ballot", {.range = Range{"0", "1"}}).verdict), "skip");
}

TEST(Groups, TheCudaDeviceGivesTheSameResults) {
  const RunRecord on_cpu = run_passing(cpu(), kSample);
  const TestDriver driver;
  const RunRecord on_driver = run_passing(*open_device({.device = "cuda"}), kSample);
  for (std::size_t i = 0; i < on_cpu.cases.size(); ++i) {
    EXPECT_EQ(on_driver.cases.at(i).digest, on_cpu.cases[i].digest) << on_cpu.cases[i].id;
  }
}

const std::vector kModes{Mode::standard, Mode::ftz,         Mode::fast_math,
                         Mode::no_fma,   Mode::unoptimized, Mode::literal};

TEST(Groups, ASamplePassesUnoptimizedAndWithLiterals) {
  run_passing(cpu(), kSample, {.modes = {Mode::unoptimized, Mode::literal}});
}

TEST(Groups, ModeLiteralPassesConstants) {
  const Toolchain toolchain(locate_nvrtc(""), {{90}});
  const auto ptx_in = [&](Mode mode) {
    return toolchain.compile(kernel_source(std::array{&case_named("warp/i32/shfl_up")}, mode)).ptx;
  };
  // The operand that PTX makes of a width of 8.
  EXPECT_THAT(ptx_in(Mode::literal), HasSubstr(", 6144"));
  EXPECT_THAT(ptx_in(Mode::standard), ::testing::Not(HasSubstr(", 6144")));
}

TEST(FullGroups, AllPassInEveryMode) {
  const std::vector<std::string> suites{"warp", "reinterpret"};
  for (const CaseRecord& record :
       run_cases(cpu(), select(catalog(), suites), {.modes = kModes}).cases) {
    EXPECT_THAT(name_of(record.verdict), ::testing::AnyOf("pass", "xfail"))
        << record.id << ' ' << record.mode << ' ' << record.reason;
  }
}

}  // namespace
}  // namespace ulpgate::fixtures
