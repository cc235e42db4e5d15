// The references that are ours, against mpmath, against MPFR's own, and at their special values.
#include "reference/functions/functions.h"

#include <gtest/gtest.h>

#include <bit>
#include <fstream>
#include <map>
#include <sstream>

#include "reference/bound.h"
#include "reference/functions/parts.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr std::array kPrecisions{11, 63, 92, 127};

Real value(const Evaluator& evaluator, const std::vector<double>& arguments, int precision = 92) {
  const std::vector<const Format*> formats(arguments.size(), &kF64);
  Values values{};
  for (std::size_t i = 0; i < arguments.size(); ++i) values[i] = std::bit_cast<Bits>(arguments[i]);
  Mp out(precision);
  int inexact = 0;
  EXPECT_NO_THROW(inexact = evaluator(out, MpArguments(formats, values)));
  return to_real(out, inexact != 0);
}

Real exactly(double x) { return decode(kF64, std::bit_cast<Bits>(x)); }

TEST(Functions, EqualMpmathAtEveryPrecision) {
  const std::map<std::string, Function> functions{{"erfinv", ref::erfinv()},
                                                  {"erfcinv", ref::erfcinv()},
                                                  {"normcdfinv", ref::normcdfinv()},
                                                  {"erfcx", ref::erfcx()},
                                                  {"normcdf", ref::normcdf()},
                                                  {"rcbrt", ref::rcbrt()},
                                                  {"rnorm", ref::rnorm()},
                                                  {"cyl_bessel_i0", ref::cyl_bessel_i0()},
                                                  {"cyl_bessel_i1", ref::cyl_bessel_i1()},
                                                  {"jn", ref::jn()},
                                                  {"yn", ref::yn()}};
  std::ifstream table(ULPGATE_SOURCE_DIR "/reference/functions/testing/mpmath_values.tsv");
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream fields(line);
    std::string name;
    std::string digits;
    fields >> name >> digits;
    std::vector<double> arguments;
    for (std::string text; fields >> text;) arguments.push_back(std::strtod(text.c_str(), nullptr));
    for (const int precision : kPrecisions) {
      Mp want(precision);
      mpfr_set_str(want, digits.c_str(), 0, MPFR_RNDZ);
      EXPECT_TRUE(value(functions.at(name).precise, arguments, precision) == to_real(want, true))
          << line << " at " << precision << " bits";
    }
    ++rows;
  }
  EXPECT_GT(rows, 250);
}

// Special values, the edges of the short cuts, and samples within `limit` and of every size below.
std::vector<double> arguments_within(double limit, int samples) {
  std::vector<double> all{NAN};
  const auto add = [&](std::initializer_list<double> values) {
    for (const double x : values) all.insert(all.end(), {x, -x});
  };
  add({0, 0x1p-1074, 0x1.ep-900, 0.5, 1, 1 + 0x1p-52, 2 - 0x1p-52, 2, 3, kInfinity});
  add({0x1p-301, 0x1p-299, 0x1p-133, 0x1p-131, 0x1p-67, 0x1p-65, 3.25, 9.5, 9.51, 63, 64});
  add({2.404825557695773, 2.4570247382208006, 0.8935769662791675});  // Zeros of J0, lgamma and Y0.
  Random random(7);
  for (int i = 0; i < samples; ++i) {
    all.push_back(random.uniform(-limit, limit));
    all.push_back(std::ldexp(all.back(), -random.between(1, 8)));
    all.push_back(std::ldexp(all.back(), -random.between(1, 160)));
  }
  return all;
}

void expect_equal(const Function& ours, const Evaluator& mpfr, const std::vector<double>& point) {
  for (const int precision : kPrecisions) {
    EXPECT_TRUE(value(ours.precise, point, precision) == value(mpfr, point, precision))
        << point[0] << ' ' << std::hexfloat << point.back() << " at " << precision << " bits";
  }
}

void expect_equal(const Function& ours, ref::MpfrUnary mpfr, double limit, int samples) {
  for (const double x : arguments_within(limit, samples)) {
    if (mpfr != mpfr_j1 || x != -kInfinity) expect_equal(ours, ref::from(mpfr), {x});
  }
}

int mpfr_log_gamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(out, &sign, x, rounding);
}

void expect_all_equal_mpfr(int samples) {
  expect_equal(ref::erf(), mpfr_erf, 12, samples);
  expect_equal(ref::erfc(), mpfr_erfc, 30, samples);
  expect_equal(ref::tgamma(kF64), mpfr_gamma, 200, samples);
  expect_equal(ref::lgamma(kF64), mpfr_log_gamma, 200, samples);
  expect_equal(ref::lgamma(kF64), mpfr_log_gamma, 0x1p60, samples);
  for (const double limit : {100.0, 0x1p160}) {
    expect_equal(ref::j0(), mpfr_j0, limit, samples);
    expect_equal(ref::j1(), mpfr_j1, limit, samples);
    expect_equal(ref::y0(), mpfr_y0, limit, samples);
    expect_equal(ref::y1(), mpfr_y1, limit, samples);
  }
}

TEST(Functions, EqualMpfrWhereItHasThem) { expect_all_equal_mpfr(30); }
TEST(FullFunctions, EqualMpfrWhereItHasThem) { expect_all_equal_mpfr(1500); }

TEST(Functions, BesselOfHigherOrdersEqualsMpfr) {
  for (const long order : {2, 3, 10, 37, 128}) {
    const auto of_order = [order](auto function) {
      return [=](mpfr_ptr out, const MpArguments& in) {
        return function(out, order, in[1], MPFR_RNDZ);
      };
    };
    for (const double x : arguments_within(200, 6)) {
      if (x == -kInfinity) continue;  // MPFR's zero there ignores the function's parity.
      expect_equal(ref::jn(), of_order(mpfr_jn), {static_cast<double>(order), x});
      expect_equal(ref::yn(), of_order(mpfr_yn), {static_cast<double>(order), x});
    }
  }
}

TEST(Functions, HaveTheirDocumentedExactValues) {
  struct Row {
    Function function;
    std::vector<double> arguments;
    double want;
  };
  constexpr double kInf = kInfinity;
  const std::vector<Row> rows{
      {ref::rsqrt(), {-0.0}, -kInf},
      {ref::rcbrt(), {-0.0}, -kInf},
      {ref::rcbrt(), {-kInf}, -0.0},
      {ref::rcbrt(), {-0x1p-1074}, -0x1p358},
      {ref::norm(), {NAN, -kInf}, kInf},
      {ref::norm(), {2, 3, -6}, 7},
      {ref::rnorm(), {NAN, -kInf}, 0},
      {ref::rnorm(), {-0.0, 0}, kInf},
      {ref::rnorm(), {1, 1, 1, -1}, 0.5},
      {ref::rnorm(), {1, NAN}, NAN},
      {ref::erfinv(), {-0.0}, -0.0},
      {ref::erfinv(), {-1}, -kInf},
      {ref::erfinv(), {1.5}, NAN},
      {ref::erfcinv(), {-0.0}, kInf},
      {ref::erfcinv(), {2}, -kInf},
      {ref::erfcinv(), {-0x1p-1074}, NAN},
      {ref::normcdfinv(), {0}, -kInf},
      {ref::normcdfinv(), {1}, kInf},
      {ref::erfcx(), {0}, 1},
      {ref::erfcx(), {kInf}, 0},
      {ref::erfcx(), {-kInf}, kInf},
      {ref::normcdf(), {-kInf}, 0},
      {ref::normcdf(), {-0.0}, 0.5},
      {ref::cyl_bessel_i0(), {-kInf}, kInf},
      {ref::cyl_bessel_i0(), {-0.0}, 1},
      {ref::cyl_bessel_i1(), {-kInf}, -kInf},
      {ref::cyl_bessel_i1(), {-0.0}, -0.0},
      {ref::j1(), {-kInf}, -0.0},
      {ref::jn(), {-1, 1}, NAN},
      {ref::yn(), {3, -0.0}, -kInf},
      {ref::remquo_quotient(), {-29, 2}, -6},
      {ref::nextafter(kF64), {0, -1}, -0x1p-1074},
      {ref::nextafter(kF64), {-0x1p-1074, 1}, -0.0},
      {ref::modf_fraction(), {-kInf}, -0.0},
      {ref::degrees(kF32), {1}, 57.29577951308232F},
      {ref::radians(kF64), {1}, 0.017453292519943295},
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_TRUE(value(rows[i].function.precise, rows[i].arguments) == exactly(rows[i].want))
        << "row " << i;
  }
}

TEST(Functions, SaturateWithTheRightSign) {
  const auto rounded = [](const Function& function, double x) {
    return encode(kF64, value(function.precise, {x}));
  };
  EXPECT_EQ(rounded(ref::tgamma(kF64), -1e6 - 0.5), kF64.sign_bit());
  EXPECT_EQ(rounded(ref::tgamma(kF64), -1e6 - 1.5), 0);
  EXPECT_EQ(rounded(ref::tgamma(kF64), 1e300), kF64.infinity());
  EXPECT_EQ(rounded(ref::erfcx(), -1e300), kF64.infinity());
  EXPECT_EQ(rounded(ref::cyl_bessel_i1(), -1e300), kF64.sign_bit() | kF64.infinity());
  EXPECT_EQ(encode(kF64, value(ref::erfc().precise, {1e300}), Rounding::upward), 1);
}

TEST(Functions, RoundAnIntegerArgumentFirst) {
  constexpr std::array kFormats{&kU64};
  const Function fabs = ref::of_rounded_integers(ref::fabs());
  const Bits odd = (Bits{1} << 53) + 1;
  EXPECT_TRUE(evaluate(fabs.precise, MpArguments(kFormats, {odd}), kF64) == exactly(0x1p53));
}

TEST(Functions, AreNotSmoothAcrossAPoleOrAJump) {
  EXPECT_FALSE(ref::tan().smooth({{1.5707}, {1.5708}, 0}));
  EXPECT_TRUE(ref::tan().smooth({{1.5708}, {1.99}, 0}));
  EXPECT_FALSE(ref::sin().smooth({{64}, {127}, 0}));
  EXPECT_FALSE(ref::tgamma(kF32).smooth({{-2.5}, {-3.5}, 0}));
  EXPECT_TRUE(ref::tgamma(kF32).smooth({{-0x1p23}, {-0x1.8p23}, 0}));
  EXPECT_FALSE(ref::tgamma(kF64).smooth({{-0x1p23}, {-0x1.8p23}, 0}));
  EXPECT_FALSE(ref::pow(kF32).smooth({{-2, 2.5}, {-2, 3.5}, 1}));
  EXPECT_FALSE(ref::pow(kF32).smooth({{-0.0, 0x1p23}, {-0.0, 0x1.8p23}, 1}));
  EXPECT_FALSE(ref::cospi(kF32).smooth({{0x1p23}, {0x1.8p23}, 0}));
}

}  // namespace
}  // namespace ulpgate
