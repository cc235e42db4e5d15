#include "harness/calibrate/verify.h"

#include <gmock/gmock.h>

#include "harness/calibrate/testing/model_card.h"
#include "harness/device/cuda/testing/test_driver.h"
#include "harness/device/open.h"

namespace ulpgate::calibrate {
namespace {

using ::testing::HasSubstr;

void quietly(const FormCheck& /*check*/) {}

std::uint64_t inputs_in(const std::vector<Batch>& batches) {
  std::uint64_t total = 0;
  for (const Batch& batch : batches) total += batch.count();
  return total;
}

// What a flawless run on a card would leave.
Verification flawless() {
  Verification verification{{"Card", "13.0", "NVRTC", 90, true}};
  for (const Form& form : all_forms()) {
    verification.checks.push_back({&form, {.checked = inputs_in(sweep(form, kAllInputBits))}});
  }
  return verification;
}

TEST(SfuVerify, AWholeSweepMissesNoInput) {
  for (const Form& form : all_forms()) {
    const std::uint64_t all = std::uint64_t{1} << (form.bytes == 2 ? 16 : 32);
    const int shift = form.bytes == 8 ? 32 : 0;
    std::uint64_t next = 0;
    for (const Batch& batch : sweep(form, kAllInputBits)) {
      if (next == all) break;
      const Ramp& ramp = batch.operands.back();
      ASSERT_EQ(operand_at(form, ramp, 0) >> shift, next) << form.name;
      ASSERT_EQ(ramp.stride >> shift, 1U) << form.name;
      next += ramp.count;
      ASSERT_EQ(operand_at(form, ramp, ramp.count - 1) >> shift, next - 1) << form.name;
    }
    EXPECT_EQ(next, all) << form.name;
  }
}

TEST(SfuVerify, OnlyAnExactWholeRunOnHardwareIsMeasured) {
  const auto measured_after = [](void (*change)(Verification&)) {
    Verification verification = flawless();
    change(verification);
    return is_measured(certified({.origin = sfu::Origin::measured}, verification));
  };
  EXPECT_TRUE(measured_after([](Verification&) {}));
  EXPECT_FALSE(measured_after([](Verification& run) { run.card.is_hardware = false; }));
  EXPECT_FALSE(measured_after([](Verification& run) { run.checks.pop_back(); }));
  EXPECT_FALSE(measured_after([](Verification& run) { --run.checks[3].comparison.checked; }));
  EXPECT_FALSE(measured_after([](Verification& run) { run.checks[9].comparison.mismatches = 1; }));
  EXPECT_FALSE(measured_after([](Verification& run) { run.checks[0].comparison.error = "lost"; }));

  ModelCard card;
  card.claims.is_hardware = true;
  const Verification sample = verify(card, card.profile, 10, quietly);
  EXPECT_TRUE(sample.is_exact());
  EXPECT_FALSE(is_measured(certified(card.profile, sample)));
}

TEST(SfuVerify, FindsOneWrongResultInAnyForm) {
  for (const Form& form : all_forms()) {
    ModelCard card;
    const Ramp ramp = sweep(form, 8)[0].operands.back();
    card.flip(form.name, ramp.first + 77 * ramp.stride);
    const Verification verification = verify(card, card.profile, 8, [&](const FormCheck& check) {
      EXPECT_EQ(check.comparison.mismatches, check.form == &form ? 1U : 0U) << form.name;
    });
    EXPECT_THAT(certified(card.profile, verification).verification,
                HasSubstr("NOT exact in " + std::string(form.name) + ';'));
    EXPECT_FALSE(replay(verification, card.profile, quietly).is_exact()) << form.name;
  }
}

TEST(SfuVerify, CarriesOnAfterAFormFails) {
  ModelCard card;
  card.fault = [](const Form& form, const Batch&, std::byte*) {
    if (form.name == "lg2.approx.f32") throw RunError("the launch failed");
  };
  std::string report;
  const Verification verification = verify(card, card.profile, 8, [&](const FormCheck& check) {
    report += describe(*check.form, check.comparison);
  });
  EXPECT_THAT(report, HasSubstr("error: the launch failed"));
  EXPECT_TRUE(verification.checks.back().comparison.is_exact());
  EXPECT_TRUE(replay(verification, card.profile, quietly).has_errors());
}

TEST(SfuVerify, AReplayAcceptsTheCorrectedProfileOnly) {
  ModelCard card;
  sfu::Profile wrong = card.profile;
  wrong.rows[sfu::table_of(sfu::Operation::rsqrt).first_row + 5].c1 += 2;
  const Verification first = verify(card, wrong, 16, quietly);
  EXPECT_FALSE(first.is_exact());
  EXPECT_TRUE(replay(first, card.profile, quietly).is_exact());
  const Comparison again = replay(first, wrong, quietly).checks[3].comparison;
  EXPECT_EQ(again.mismatches, 1U);
  EXPECT_EQ(again.samples.size(), 2U);
}

TEST(SfuVerify, TheKernelsRunOnEachDeviceAndNoneIsHardware) {
  const TestDriver driver;
  const auto profile = sfu::load_profile("");
  for (const DeviceOptions& options : {DeviceOptions{.device = "cpu"},
                                       {.device = "cuda"},
                                       {.device = "cpu", .architecture = "sm_80"}}) {
    const auto device = open_device(options);
    const Verification verification =
        verify(*make_card(*device), *profile, 12, [](const FormCheck& check) {
          EXPECT_TRUE(check.comparison.is_exact()) << describe(*check.form, check.comparison);
        });
    EXPECT_EQ(verification.checks.size(), options.architecture.empty() ? 30U : 26U);
    EXPECT_FALSE(verification.card.is_hardware) << options.device;
  }
  EXPECT_TRUE(identity_of({.kind = "cuda", .name = "NVIDIA H100"}).is_hardware);
}

}  // namespace
}  // namespace ulpgate::calibrate
