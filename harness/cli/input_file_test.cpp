#include "harness/cli/input_file.h"

#include <gtest/gtest.h>

#include "reference/errors.h"
#include "reference/number_text.h"

namespace ulpgate {
namespace {

const Formats kPair{&kF32, &kF32};

std::string error_of(std::string_view text) {
  try {
    parse_inputs(text, "f", kPair);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST(InputFile, EveryWayOfSavingGivesTheSameInputs) {
  const std::vector<Values> wanted{{0x3fc00000, 0xc0000000}, {0xff800000, 0x3e800000}};
  for (const char* text : {
           "1.5 -2\n-inf 0.25\n",
           "# a comment\n0x1.8p+0,-0x1p+1 # another\n\n-inf, +0x1p-2",
           "0x3fc00000\t0xc0000000\r0xff800000\t0x3e800000\r",
           "x value,y value,\r\n\"1.5\",\"-2\",\r\n,,\r\n-Infinity,2.5E-01,\r\n",
           "######\nθ,φ\n1.5,-2\n### More!\n-inf,0.25",
           "sep=;\nMy inputs;\nx;y\n1,5;-2\n-inf;0,25\n",
       }) {
    EXPECT_EQ(parse_inputs(text, "f", kPair), wanted) << text;
  }
}

TEST(InputFile, AFirstLineOfSpecialValuesIsNoHeading) {
  const std::vector<Values> wanted{{0x7fc00000, 0x7f800000}, {0x7f800001, 0xff800001}};
  EXPECT_EQ(parse_inputs("NaN,inf\nsnan,-snan", "f", kPair), wanted);
}

TEST(InputFile, NamesTheLineOfEachMistake) {
  for (const auto& [text, start] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1,2\r\n3\r\n", "f:2: expected 2 values, found 1"},
           {"1,2\n\n3,4,5", "f:3: expected 2 values, found 3"},
           {"1,2\nx,y", "f:2: 'x' is not a number"},
           {"1.5x,2", "f:1: '1.5x' is not a number"},
           {",2", "f:1: '' is not a number"},
           {"1,2\n#N/A,2", "f:2: '#N/A' is not a number"},
           {"1,2\n#WERT!;2", "f:2: '#WERT!' is not a number"},
           {"1,2\n####,2", "f:2: '####' is not a number"},
           {"x,y\nNA,NA\n1,2", "f:2: 'NA' is not a number"},
           {"\"1,5\"", "f:1: a quoted value holds a comma"},
           {"x,y\n", "f:1: the file holds no inputs"},
           {"", "f:1: the file holds no inputs"}}) {
    EXPECT_TRUE(error_of(text).starts_with(start)) << text << " gave " << error_of(text);
  }
  EXPECT_TRUE(error_of(std::string(10000, '1')).starts_with("f:1: the line is longer"));
}

TEST(InputFile, ReadsBackWhatReportsPrint) {
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    const Values input{random.bits(), random.bits() & kF32.mask(), random.bits() & kI32.mask()};
    const std::string line = exact_text(kF64, input[0]) + "," + bits_text(kF32, input[1]) + "," +
                             decimal_text(kI32, input[2]);
    EXPECT_EQ(parse_inputs(line, "f", {&kF64, &kF32, &kI32}).at(0), input) << line;
  }
}

}  // namespace
}  // namespace ulpgate
