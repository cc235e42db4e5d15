#include "harness/calibrate/fit.h"

#include <gtest/gtest.h>

#include <fstream>

#include "harness/calibrate/nominal.h"
#include "harness/calibrate/row_solver.h"
#include "harness/calibrate/testing/model_card.h"
#include "harness/calibrate/verify.h"
#include "reference/random.h"

namespace ulpgate::calibrate {
namespace {

// Half the rows get round coefficients, as a card's are, which puts values right on a boundary.
void perturb(sfu::Profile& profile, std::uint64_t seed, int reach) {
  Random random(seed);
  for (sfu::Row& row : profile.rows) {
    row.c0 += random.between(-(reach << 14), reach << 14);
    row.c1 += random.between(-reach, reach);
    row.c2 += random.between(-4 * reach, 4 * reach);
    if (random.below(2) == 0) row = {row.c0 & ~0xffff, row.c1 & ~7, row.c2 & ~15};
  }
}

void expect_recovery(std::uint64_t seed, int reach, int input_bits) {
  ModelCard card;
  perturb(card.profile, seed, reach);
  const Fit result = fit(record(card));
  EXPECT_EQ(result.mismatches(), 0U);
  EXPECT_FALSE(is_measured(result.profile));
  const auto expect_exact = [](const FormCheck& check) {
    EXPECT_TRUE(check.comparison.is_exact()) << describe(*check.form, check.comparison);
  };
  verify(card, result.profile, input_bits, expect_exact);
}

TEST(SfuFit, NominalFileIsWhatTheCodeGives) {
  const std::string text = sfu::to_text(fit_nominal());
  if (text == harness_files().at("nominal.sfu")) return;
  std::ofstream(ULPGATE_BINARY_DIR "/nominal.sfu") << text;
  FAIL() << "if the fit was meant to change, copy " ULPGATE_BINARY_DIR
            "/nominal.sfu over the old one";
}

TEST(SfuFit, RecoversAPerturbedProfile) { expect_recovery(1, 8, 18); }

TEST(FullSfuFit, RecoversProfilesPerturbedByAnyAmount) {
  for (const int reach : {0, 1, 30, 1000}) expect_recovery(reach + 2, reach, 22);
}

TEST(SfuFit, RecordedInputsReachEveryOffset) {
  for (const auto& [operation, row] : {std::pair{sfu::Operation::sin, 0},
                                       {sfu::Operation::sin, 40},
                                       {sfu::Operation::sin, 63},
                                       {sfu::Operation::tanh, 30}}) {
    std::vector<bool> seen(sfu::kRowLength);
    for (const Ramp& ramp : inputs_of_row(operation, row)) {
      for (std::size_t i = 0; i < ramp.count; ++i) {
        seen[observe(operation, ramp.first + i * ramp.stride, 0)->offset] = true;
      }
    }
    EXPECT_EQ(std::count(seen.begin(), seen.end(), false), 0) << row;
  }
}

std::vector<Observation> observations_of(const sfu::Row& row) {
  std::vector<Observation> observations;
  for (std::uint32_t x = 0; x < sfu::kRowLength; ++x) {
    const std::int64_t low = row.at(x) & ~0xffff;
    observations.push_back({x, low, low + 0xffff});
  }
  return observations;
}

std::size_t unmet(const sfu::Row& row, const std::vector<Observation>& observations) {
  return std::count_if(observations.begin(), observations.end(), [&](const Observation& seen) {
    return row.at(seen.offset) < seen.low || row.at(seen.offset) > seen.high;
  });
}

// Near saturation, a whole row of tanh has only a few different results.
TEST(SfuFit, SolvesRowsThatAreAlmostFlat) {
  for (const sfu::Row row :
       {sfu::Row{0xffff00000, 0, 0}, {0xffff00000, 3, -9}, {0xffff0ffff, 1, -4}}) {
    const std::vector<Observation> observations = observations_of(row);
    EXPECT_EQ(unmet(solve_row(observations), observations), 0U);
  }
}

TEST(SfuFit, AStrayResultDoesNotSpoilItsRow) {
  std::vector<Observation> observations = observations_of({0x8765432100, 54321, -4321});
  observations[0].low += 1 << 20;
  observations[0].high += 1 << 20;
  EXPECT_EQ(unmet(solve_row(observations), observations), 1U);
}

TEST(FullSfuFit, NonsenseGivesMismatchesAndAFileThatOpens) {
  ModelCard card;
  card.fault = [](const Form& form, const Batch& batch, std::byte* results) {
    if (batch.operands[0].first % (1 << 23) != 0) return;
    Random random(batch.operands[0].first);
    std::generate_n(results, batch.count() * form.bytes, [&] { return std::byte(random.bits()); });
  };
  const Fit result = fit(record(card));
  EXPECT_GT(result.mismatches(), 1000000U);
  EXPECT_EQ(sfu::parse_profile(sfu::to_text(result.profile), "a").rows, result.profile.rows);
}

}  // namespace
}  // namespace ulpgate::calibrate
