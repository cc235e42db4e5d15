#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "suites/catalog.h"

namespace ulpgate {
namespace {

const Case& case_named(const std::string& id) { return *select(opencl_catalog(), {&id, 1}).at(0); }

// The entries of OpenCL-CTS's math_brute_force, as of August 2026.
constexpr const char* kBruteForce = R"(
  acos acosh acospi asin asinh asinpi atan atanh atanpi atan2 atan2pi cbrt ceil copysign cos cosh
  cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb
  isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal
  isnotequal isordered isunordered ldexp lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag
  modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt signbit sin sincos sinh
  sinpi sqrt sqrt_cr tan tanh tanpi tgamma trunc half_cos half_divide half_exp half_exp2 half_exp10
  half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan add
  subtract negation reciprocal divide divide_cr multiply assignment not)";

std::string entry_of(const Binding& binding) {
  std::string name = binding.callable.substr(binding.callable.starts_with("ulpgate_") ? 8 : 0);
  if (name == "negate") return "negation";
  if (name == "copy") return "assignment";
  return binding.features.empty() ? name : name + "_cr";
}

TEST(Opencl, CoversEveryEntryOfMathBruteForceInEachOfItsFormats) {
  std::set<std::pair<std::string, const Format*>> covered;
  for (const Case& each : opencl_catalog()) {
    const Format* first = each.signature.arguments[0].format;
    covered.emplace(entry_of(*each.opencl),
                    first->is_floating() ? first : each.signature.results[0].format);
  }
  std::istringstream names(kBruteForce);
  int entries = 0;
  for (std::string name; names >> name; ++entries) {
    const bool f32_only = name.starts_with("half_") || name.ends_with("_cr");
    for (const Format* format : {&kF32, &kF64, &kF16}) {
      EXPECT_EQ(covered.contains({name, format}), format == &kF32 || !f32_only)
          << name << format->name;
    }
  }
  EXPECT_EQ(entries, 105);
}

TEST(Opencl, EveryCaseIsCompleteInEveryMode) {
  std::string previous;
  for (const Case& each : opencl_catalog()) {
    SCOPED_TRACE(each.id);
    EXPECT_LT(std::exchange(previous, each.id), each.id);
    EXPECT_EQ(each.references.size(), each.group ? 0 : each.signature.results.size());
    for (const Function& reference : each.references) {
      EXPECT_TRUE(reference.bits || (reference.precise && (reference.smooth || reference.exact)));
    }
    for (const Mode mode : {Mode::standard, Mode::ftz, Mode::fast_math}) {
      const Bound bound = resolve(each.opencl->bound, {3}, mode);
      ASSERT_FALSE(bound.empty());
      EXPECT_TRUE(bound.back().where.empty());
      for (const Clause& clause : bound) EXPECT_FALSE(clause.source.empty());
    }
  }
}

TEST(Opencl, BoundsAreInUlpAndFollowTheMode) {
  const auto bound_of = [](const std::string& id, Mode mode) {
    return describe(resolve(case_named(id).opencl->bound, {3}, mode));
  };
  EXPECT_EQ(bound_of("math/f32/exp", Mode::standard), "3 ulp; 0 steps for x = 0 or |x| = inf");
  EXPECT_EQ(bound_of("math/f32/exp", Mode::fast_math), "3 + floor(|2 x|) ulp");
  EXPECT_EQ(bound_of("math/f64/exp", Mode::fast_math), "3 ulp");
  EXPECT_EQ(bound_of("math/f32/div", Mode::standard), "2.5 ulp");
  EXPECT_EQ(bound_of("math/f64/div", Mode::standard), "0 steps");
}

struct Row {
  const char* id;
  Point arguments;
  double want;
  std::size_t result = 0;
};

Bits value_of(const Row& row) {
  const Case& subject = case_named(row.id);
  const std::vector<const Format*> formats = subject.signature.argument_formats();
  const Format& format = *subject.signature.results[row.result].format;
  Values values{};
  BitColumns columns{};
  for (std::size_t i = 0; i < formats.size(); ++i) {
    values[i] = from_double(*formats[i], row.arguments[i]);
    columns[i] = &values[i];
  }
  const Function& reference = subject.references[row.result];
  if (!reference.bits) {
    return encode(format, evaluate(reference.precise, MpArguments(formats, values), format),
                  subject.rounding);
  }
  Bits out = 0;
  reference.bits(columns, 1, &out);
  return out;
}

TEST(Opencl, ReferencesGiveTheValuesThatTheSpecificationPrescribes) {
  constexpr double kInf = kInfinity;
  // clang-format off
  for (const Row& row : std::initializer_list<Row>{
      {"math/f32/acospi", {1}, 0}, {"math/f32/asinpi", {-0.0}, -0.0},
      {"math/f32/atanpi", {-kInf}, -0.5}, {"math/f32/atan2pi", {-0.0, -0.0}, -1},
      {"math/f32/atan2pi", {kInf, -kInf}, 0.75},
      {"math/f32/tanpi", {2}, 0}, {"math/f32/tanpi", {3}, -0.0}, {"math/f32/tanpi", {-3}, 0},
      {"math/f32/tanpi", {0.5}, kInf}, {"math/f32/tanpi", {-0.5}, -kInf},
      {"math/f32/powr", {0, 0}, NAN}, {"math/f32/powr", {kInf, 0}, NAN},
      {"math/f32/powr", {1, kInf}, NAN}, {"math/f32/powr", {-1, 2}, NAN},
      {"math/f32/powr", {1, NAN}, NAN}, {"math/f32/powr", {NAN, 0}, NAN},
      {"math/f32/powr", {-0.0, -3}, kInf}, {"math/f32/powr", {-0.0, 3}, 0},
      {"math/f32_i32/pown", {NAN, 0}, 1}, {"math/f32_i32/pown", {-0.0, -3}, -kInf},
      {"math/f32_i32/rootn", {-8, 3}, -2}, {"math/f32_i32/rootn", {-8, 2}, NAN},
      {"math/f32_i32/rootn", {8, 0}, NAN}, {"math/f32_i32/rootn", {-0.0, -3}, -kInf},
      {"math/f32_i32/rootn", {-0.0, -2}, kInf}, {"math/f32_i32/rootn", {-0.0, 2}, 0},
      {"math/f32/fract", {-0x1p-30}, 1 - 0x1p-24}, {"math/f32/fract", {-kInf}, -0.0},
      {"math/f32/fract", {-2}, 0}, {"math/f32/fract", {-2.25}, 0.75},
      {"math/f32/lgamma_r", {-0.5}, -1, 1}, {"math/f32/lgamma_r", {-1.5}, 1, 1},
      {"math/f32/lgamma_r", {-2}, 0, 1}, {"math/f32/lgamma_r", {0}, 0, 1},
      {"math/f32/remquo", {-300, 1}, -44, 1}, {"math/f32/remquo", {1, 0}, 0, 1},
      {"math/f32/maxmag", {-3, 2}, -3}, {"math/f32/maxmag", {-2, 2}, 2},
      {"math/f32/minmag", {2, -2}, -2}, {"math/f32/minmag", {NAN, 2}, 2},
      {"convert/f64/i64_sat", {NAN}, 0}, {"convert/f32/u8_sat_ru", {254.5}, 255},
      {"convert/i16/u8_sat", {-1}, 0}, {"convert/u64/i8_sat", {0x1p63}, 127},
      {"integer/i8/abs_diff", {-128, 127}, 255}, {"integer/i8/rotate", {-127, -7}, 3},
      {"integer/i8/mad_sat", {-128, 2, 127}, -128}, {"integer/i64/mulhi", {-1, 1}, -1},
      {"integer/u64/mad_sat", {0x1.8p63, 0x1.8p63, 1}, 0x1p64}, {"integer/u16/ctz", {0}, 16},
      {"integer/i8_u8/upsample", {-1, 128}, -128}}) {
    // clang-format on
    const Format& format = *case_named(row.id).signature.results[row.result].format;
    const Bits got = value_of(row);
    EXPECT_TRUE(std::isnan(row.want) ? format.is_nan(got) : got == from_double(format, row.want))
        << row.id << ' ' << row.arguments[0] << ' ' << row.arguments[1];
  }
}

}  // namespace
}  // namespace ulpgate
