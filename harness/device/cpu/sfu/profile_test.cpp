#include "harness/device/cpu/sfu/profile.h"

#include <gmock/gmock.h>

#include "harness/testing/scratch.h"
#include "reference/errors.h"

namespace ulpgate::sfu {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Profile measured() {
  Profile profile{Origin::measured, "Card # 1", "13.0", "no mismatch"};
  profile.rows[0] = {11, -22, 33};
  return profile;
}

std::string problem_with(const std::string& text) {
  return message_of<UsageError>([&] { parse_profile(text, "a.sfu"); });
}

TEST(SfuProfile, SquarerAddsThePartialProductsOfWeight19AndUp) {
  for (std::uint32_t x = 0; x < kRowLength; x += 37) {
    std::uint64_t sum = 0;
    for (int j = 0; j < kOffsetBits; ++j) {
      for (int i = 0; i <= j; ++i) {
        const int weight = i == j ? 2 * i : i + j + 1;
        if (weight >= 19) sum += std::uint64_t{x >> i & x >> j & 1} << weight;
      }
    }
    ASSERT_EQ(truncated_square(x), sum >> 19) << x;
  }
}

// This text and digest are frozen: files like it are in users' hands.
TEST(SfuProfile, ReadsFormat1) {
  std::string text = "ulpgate-sfu-profile 1\norigin measured\ncard A B\ndriver 1\nverification v\n";
  int row = 0;
  for (const auto& [name, rows] : {std::pair{"ex2", 64},
                                   {"lg2", 64},
                                   {"rcp", 128},
                                   {"rsqrt", 128},
                                   {"sqrt", 128},
                                   {"sin", 64},
                                   {"tanh", 51}}) {
    text += std::string("table ") + name + '\n';
    for (int i = 0; i < rows; ++i) text += std::to_string(row++) + " -2 3\n";
  }
  const Profile profile = parse_profile(text + "digest d36a40bddb94a9a3\n", "a.sfu");
  EXPECT_EQ(name_of(profile), "A B (d36a40bd)");
  EXPECT_EQ(profile.rows[table_of(Operation::cos).first_row], (Row{512, -2, 3}));
}

TEST(SfuProfile, ReadsTheSameHoweverItWasSaved) {
  const std::string text = to_text(measured());
  for (const std::string& saved :
       {text, "\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
        replaced(text, "\n", " \t\n\n"), "# mine\n" + text, text.substr(0, text.size() - 1)}) {
    EXPECT_EQ(to_text(parse_profile(saved, "a.sfu")), text);
  }
}

TEST(SfuProfile, ACardsNameCannotBreakTheFile) {
  Profile profile = measured();
  profile.card = "a\norigin b";
  profile.driver = "";
  EXPECT_EQ(parse_profile(to_text(profile), "a.sfu").card, "a origin b");
}

TEST(SfuProfile, ErrorsNameTheFileAndLine) {
  const std::string text = to_text(measured());
  const auto after = [&](const char* from, const char* to) {
    return problem_with(replaced(text, from, to));
  };
  EXPECT_THAT(problem_with(""), StartsWith("a.sfu:1: not an SFU profile"));
  EXPECT_THAT(after("profile 1", "profile 2"), StartsWith("a.sfu:1: this release reads only"));
  EXPECT_THAT(after("measured", "guessed"), StartsWith("a.sfu:2: the origin"));
  EXPECT_THAT(after("driver 13.0", "driver"), StartsWith("a.sfu:4: expected 'driver'"));
  EXPECT_THAT(after("-22 33", "-22"), StartsWith("a.sfu:8: expected three integers"));
  EXPECT_THAT(after("-22 33", "-22 3.3"), StartsWith("a.sfu:8: expected three integers"));
  EXPECT_THAT(after("-22 33", "-2097152 33"), StartsWith("a.sfu:8: the coefficients must"));
  EXPECT_THAT(after("table lg2", "table rcp"), StartsWith("a.sfu:72: expected 'table lg2'"));
  EXPECT_THAT(after("-22 33", "-22 34"), HasSubstr("edited or damaged"));
  EXPECT_THAT(problem_with(text.substr(0, text.size() / 2)), HasSubstr("expected three integers"));
  EXPECT_THAT(problem_with(text + text), HasSubstr("text after the digest"));
}

TEST(SfuProfile, LoadsFilesAndRefusesWhatIsNotOne) {
  const ScratchFolder scratch;
  EXPECT_TRUE(is_measured(*load_profile(scratch.write("a.sfu", to_text(measured())))));
  const auto problem = [](const std::string& path) {
    return message_of<UsageError>([&] { load_profile(path); });
  };
  EXPECT_THAT(problem(scratch / "none"), HasSubstr("none: No such file"));
  EXPECT_THAT(problem(scratch.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(problem(scratch.write("big", std::string(2 << 20, '#'))), HasSubstr("over 1 MiB"));
}

TEST(SfuProfile, TheNameFollowsOriginAndCoefficients) {
  Profile profile = measured();
  const std::string before = name_of(profile);
  ++profile.rows.back().c2;
  EXPECT_NE(name_of(profile), before);
  profile.origin = Origin::fitted;
  EXPECT_THAT(name_of(profile), StartsWith("unverified fit to Card # 1 ("));
  EXPECT_THAT(name_of(*load_profile("nominal")), StartsWith("nominal ("));
}

TEST(SfuProfile, OnlyAMeasuredProfileDisplacesTheNominalOne) {
  const std::string good = to_text(measured());
  const std::string unverified = replaced(good, "measured", "fitted");
  EmbeddedFiles files{{"a.sfu", unverified}, {"nominal.sfu", harness_files().at("nominal.sfu")}};
  EXPECT_EQ(default_profile(files).origin, Origin::nominal);
  files["z.sfu"] = good;
  EXPECT_EQ(default_profile(files).card, "Card # 1");
}

}  // namespace
}  // namespace ulpgate::sfu
