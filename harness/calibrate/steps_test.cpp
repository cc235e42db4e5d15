#include "harness/calibrate/steps.h"

#include <gmock/gmock.h>

#include <sstream>

#include "harness/calibrate/storage.h"
#include "harness/calibrate/testing/model_card.h"
#include "harness/testing/scratch.h"

namespace ulpgate::calibrate {
namespace {

using ::testing::HasSubstr;

struct CalibrateSteps : ::testing::Test {
  ScratchFolder scratch;
  Options options{.folder = scratch / "out", .input_bits = 10};
  Folder folder{options.folder};
  ModelCard card;
  int openings = 0;
  std::ostringstream out;

  Status run(Step step) {
    options.step = step;
    return run_steps(
        options, [&]() -> Card& { return ++openings, card; }, out);
  }
  std::string problem(Step step) {
    return message_of<UsageError>([&] { run(step); });
  }
  Recording short_recording() {
    const Form& form = form_named("div.full.f32");
    const Batch batch = sweep(form, 10)[0];
    return {card.claims, {{&form, {}, batch, pack(card.run(form, batch))}}};
  }
};

TEST_F(CalibrateSteps, AllStepsReportAResultThatNoProfileGives) {
  card.flip("sqrt.approx.ftz.f32", 0x3f812345);
  EXPECT_EQ(run(Step::all), Status::fails);
  EXPECT_THAT(out.str(), HasSubstr("input 0x3f812345: card 0x3f8091"));
  EXPECT_THAT(out.str(), HasSubstr("differs from 1 of"));
  EXPECT_THAT(out.str(), HasSubstr("The profile is not measured"));
  EXPECT_EQ(openings, 1);
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    names.push_back(file.path().filename());
    EXPECT_LT(file.file_size(), 16U << 20);
  }
  EXPECT_THAT(
      names, ::testing::UnorderedElementsAre("recording.zst.1", "verification.zst", "profile.sfu"));
}

TEST_F(CalibrateSteps, VerifiesAndReplaysAnotherProfileWithoutReplacingItsOwn) {
  options.profile = "nominal";
  EXPECT_EQ(run(Step::verify), Status::conforms);
  EXPECT_EQ(run(Step::replay), Status::conforms);
  EXPECT_FALSE(std::filesystem::exists(folder.profile_path()));

  card.profile.rows[0].c0 += 1 << 20;
  folder.save(card.profile);
  options.profile = "";
  EXPECT_EQ(run(Step::replay), Status::fails);
  EXPECT_THAT(sfu::load_profile(folder.profile_path())->verification,
              HasSubstr("NOT exact in ex2"));
  EXPECT_EQ(openings, 1);
}

TEST_F(CalibrateSteps, AFormThatCannotRunIsAnError) {
  options.profile = "nominal";
  card.fault = [](const Form& form, const Batch&, std::byte*) {
    if (form.is_division()) throw RunError("lost");
  };
  EXPECT_EQ(run(Step::verify), Status::could_not_run);
}

TEST_F(CalibrateSteps, RefusesBeforeItOpensTheCard) {
  EXPECT_THAT(problem(Step::fit), HasSubstr("cannot read " + options.folder + "/recording.zst.1"));
  EXPECT_THAT(problem(Step::verify), HasSubstr("profile.sfu"));
  folder.prepare();
  folder.save(Verification{});
  EXPECT_THAT(problem(Step::verify), HasSubstr("already holds a verification"));
  folder.save(short_recording());
  EXPECT_THAT(problem(Step::all), HasSubstr("already holds a recording"));
  EXPECT_THAT(problem(Step::fit), HasSubstr("lacks row"));
  options.folder = scratch.write("file") + "/below";
  EXPECT_THAT(problem(Step::record), HasSubstr("cannot create"));
  options.profile = "nominal";
  EXPECT_THAT(problem(Step::all), HasSubstr("--profile is only for"));
  EXPECT_EQ(openings, 0);
}

TEST_F(CalibrateSteps, ARecordingInPartsComesBackWholeOrNotAtAll) {
  const Recording recording = short_recording();
  folder.prepare();
  folder.save(recording, 100);
  EXPECT_GT(folder.save(recording, 1000), 2000U);
  const Recording loaded = folder.load_recording();
  EXPECT_EQ(loaded.card.name, "Model");
  const Track& track = loaded.tracks.at(0);
  const std::vector<std::uint32_t> results = unpack(track);
  EXPECT_TRUE(compare(*track.form, card.profile, track.batch, std::as_bytes(std::span(results)))
                  .is_exact());

  scratch.write("out/recording.zst.2", std::string(1000, 'x'));
  EXPECT_THAT(problem(Step::fit), HasSubstr("damaged"));
  std::filesystem::remove(scratch / "out/recording.zst.2");
  EXPECT_THAT(problem(Step::fit), HasSubstr("missing"));
}

}  // namespace
}  // namespace ulpgate::calibrate
