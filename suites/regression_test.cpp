#include <dlfcn.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "reference/run.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

Bits wanted(const Case& regression, const Values& values) {
  if (const BitModel& model = regression.references[0].bits) {
    Bits want = 0;
    model({values.data(), &values[1], &values[2]}, 1, &want);
    return want;
  }
  const std::vector<const Format*> formats = regression.signature.argument_formats();
  const Format& result = *regression.signature.results[0].format;
  return encode(result,
                evaluate(regression.references[0].precise, MpArguments(formats, values), result),
                regression.rounding);
}

double call_host(void* function, const Point& at, std::size_t arguments) {
  if (arguments == 1) return reinterpret_cast<double (*)(double)>(function)(at[0]);
  if (arguments == 2) return reinterpret_cast<double (*)(double, double)>(function)(at[0], at[1]);
  return reinterpret_cast<double (*)(double, double, double)>(function)(at[0], at[1], at[2]);
}

// The tables list only arguments, so the results are checked against a library that has Annex F.
TEST(Regressions, AnnexFResultsAreTheHostLibrarys) {
  std::size_t checked = 0;
  for (const Case* table :
       select(catalog(), std::vector<std::string>{"regression/f64/*_annex_f"})) {
    const Signature& signature = table->signature;
    if (signature.results.size() > 1 || signature.results[0].format != &kF64) continue;
    void* const host = dlsym(RTLD_DEFAULT, table->cuda->callable.c_str());
    ASSERT_NE(host, nullptr) << table->id;
    for (const Values& values : table->inputs.only) {
      const Point at = to_point(signature.argument_formats(), values);
      const auto& latitude = table->references[0].latitude;
      if (latitude && latitude(at) != Latitude::none) continue;
      const double got = call_host(host, at, signature.arguments.size());
      const Bits want = wanted(*table, values);
      EXPECT_TRUE(std::isnan(got) ? kF64.is_nan(want) : std::bit_cast<Bits>(got) == want)
          << table->id << ' ' << at[0] << ' ' << at[1];
      ++checked;
    }
  }
  EXPECT_GT(checked, 1000);
}

TEST(Regressions, WantWhatTheirReportsCallRight) {
  for (const auto& [id, right] : {std::pair{"f32/pow_zero_zero", 1.0},
                                  {"f64_i32/pow_zero_zero_literal", 1},
                                  {"f32/pow_negative_base", -1},
                                  {"f32/exp2_subnormal", 0x1p-127},
                                  {"f32/neg_zero", -0.0},
                                  {"f64/fmax_nan", 1},
                                  {"f64/fmod_truncates", 0.7999999999999998},
                                  {"f32/rint_ties_literal", 2},
                                  {"f32/product_not_fused", 0},
                                  {"f32/f16_toward_zero", to_double(kF16, 0x0ac3)},
                                  {"f32/e4m3_rounded_once", 1.125},
                                  {"f16/e5m2_keeps_infinity", kInfinity},
                                  {"f64/i32_of_nan_literal", -0x1p31},
                                  {"i32/f32_toward_zero", 16777218},
                                  {"u8/f64_of_unsigned", 200},
                                  {"f64/u32_is_unsigned", 3e9},
                                  {"u32/ffs_one_based", 1},
                                  {"u64/popc_wide", 1},
                                  {"u32/byte_perm_nibbles", 0x77665544},
                                  {"i32/max_abs_negates", 13}}) {
    const Case& found = *select(catalog(), std::vector{"regression/" + std::string(id)}).at(0);
    EXPECT_EQ(wanted(found, found.inputs.only.at(0)),
              from_double(*found.signature.results[0].format, right))
        << id;
  }
}

}  // namespace
}  // namespace ulpgate
