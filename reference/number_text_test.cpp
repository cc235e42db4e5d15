#include "reference/number_text.h"

#include <gtest/gtest.h>

#include "reference/errors.h"
#include "reference/random.h"
#include "reference/version.h"

namespace ulpgate {
namespace {

TEST(NumberText, ReadsEveryForm) {
  for (const char* text : {"1.5", "+1.5", "15e-1", "1.5f", "0x1.8p0", "0X1.8P+0F", "0x3fc00000"}) {
    EXPECT_EQ(parse_value(kF32, text), 0x3fc00000) << text;
  }
  EXPECT_EQ(parse_value(kF32, "-0"), 0x80000000);
  EXPECT_EQ(parse_value(kF32, "-Infinity"), 0xff800000);
  EXPECT_EQ(parse_value(kF32, "-nan"), 0xffc00000);
  EXPECT_EQ(parse_value(kI32, "-1"), 0xffffffff);
  EXPECT_EQ(parse_value(kI32, "0x10"), 16);
  EXPECT_EQ(parse_value(kU64, "18446744073709551615"), kU64.mask());
}

TEST(NumberText, RoundsADecimalOnce) {
  // Just past a tie, by less than a double could tell.
  EXPECT_EQ(parse_value(kF32, "1.000000059604644775390625000000000000000000000000001"), 0x3f800001);
  EXPECT_EQ(parse_value(kF32, "1.000000059604644775390625"), 0x3f800000);
  EXPECT_EQ(parse_value(kF32, "0.1", Rounding::downward), 0x3dcccccc);
  EXPECT_EQ(parse_value(kF32, "1e-99999999999", Rounding::upward), 1);
}

TEST(NumberText, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "f", "1,5", "1.5x", "0x", "0x10", "0x3fc000000", "--1",
                           "-0x3fc00000", "0x1p", "0b11"}) {
    EXPECT_THROW(parse_value(kF32, text), UsageError) << text;
  }
  for (const char* text : {"1.5", "128", "-129", "0x100", "nan", "inf", "1e-99999999999"}) {
    EXPECT_THROW(parse_value(kI8, text), UsageError) << text;
  }
  EXPECT_THROW(parse_value(kU8, "-1"), UsageError);
  EXPECT_THROW(parse_value(kE2m1, "nan"), UsageError);
  EXPECT_THROW(parse_value(kE4m3, "inf"), UsageError);
  EXPECT_THROW(format_named("f33"), UsageError);
}

TEST(NumberText, ReadsBackWhatItWrites) {
  Random random(1);
  for (const char* name :
       {"f64", "f32", "f16", "bf16", "e4m3", "e2m1", "i8", "i64", "u64", "bool"}) {
    const Format& format = format_named(name);
    for (int i = 0; i < 2000; ++i) {
      const Bits bits = (random.bits() & format.mask()) >> (i % 4 == 0 ? format.width / 4 : 0);
      ASSERT_EQ(parse_value(format, exact_text(format, bits)), bits) << name;
      ASSERT_EQ(parse_value(format, bits_text(format, bits)), bits) << name;
      if (format.is_floating() && format.is_nan(bits)) continue;
      ASSERT_EQ(parse_value(format, decimal_text(format, bits)), bits) << name;
    }
  }
  EXPECT_EQ(exact_text(kF32, 0x3f23b4ab), "0x1.476956p-1");
}

TEST(Version, ReadsOneToThreeParts) {
  EXPECT_EQ(to_string(parse_version("13.0.88")), "13.0.88");
  EXPECT_EQ(to_string(parse_version("13", 99)), "13.99.99");
  EXPECT_TRUE(parse_version("12.10") > parse_version("12.9.1"));
  for (const char* text : {"", "13.", ".1", "13.x", "1.2.3.4", "-1", "13.-0", "99999999999"}) {
    EXPECT_THROW(parse_version(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace ulpgate
