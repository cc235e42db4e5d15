#include "reference/complex/complex.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <mpc.h>

#include <bit>
#include <cmath>
#include <ctime>

#include "reference/complex/big.h"
#include "reference/random.h"

namespace ulpgate::ref::complex {
namespace {

using Unary = int (*)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
using Binary = int (*)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);

struct Subject {
  const char* name;
  Reference (*make)();
  Unary unary = nullptr;
  Binary binary = nullptr;
  int greatest = 90;  // The exponent up to which MPC is quick enough.
};

const std::array kSubjects{
    Subject{"sqrt", sqrt, mpc_sqrt},          Subject{"log", log, mpc_log},
    Subject{"log10", log10, mpc_log10},       Subject{"asin", asin, mpc_asin},
    Subject{"acos", acos, mpc_acos},          Subject{"atan", atan, mpc_atan},
    Subject{"asinh", asinh, mpc_asinh},       Subject{"acosh", acosh, mpc_acosh},
    Subject{"atanh", atanh, mpc_atanh},       Subject{"exp", exp, mpc_exp, nullptr, 9},
    Subject{"sin", sin, mpc_sin, nullptr, 9}, Subject{"sinh", sinh, mpc_sinh, nullptr, 9},
    Subject{"cos", cos, mpc_cos, nullptr, 9}, Subject{"cosh", cosh, mpc_cosh, nullptr, 9},
    Subject{"tan", tan, mpc_tan, nullptr, 9}, Subject{"tanh", tanh, mpc_tanh, nullptr, 9},
    Subject{"div", divide, nullptr, mpc_div}, Subject{"pow", pow, nullptr, mpc_pow, 5},
};
constexpr std::array kFormats{&kF64, &kF64, &kF64, &kF64};

Point drawn(Random& random, int least, int greatest) {
  Point point{};
  for (std::size_t i = 0; i < kFormats.size(); ++i) {
    const std::array sizes{std::ldexp(random.uniform(1, 2), random.between(least, greatest)),
                           random.uniform(0, 4), 1.0 * random.between(0, 2)};
    point[i] = sizes[random.below(5) % 3] * (random.below(2) == 0 ? 1 : -1);
  }
  return point;
}

Real part_at(const Subject& subject, const Function& part, const Point& point) {
  Values values{};
  for (std::size_t i = 0; i < kFormats.size(); ++i) values[i] = std::bit_cast<Bits>(point[i]);
  const auto formats = std::span(kFormats).first(subject.unary ? 2 : 4);
  return evaluate(part.precise, MpArguments(formats, values), kF64);
}

std::string text_of(const Subject& subject, const Point& at) {
  std::ostringstream text;
  text << subject.name << std::hexfloat << ' ' << at[0] << ' ' << at[1] << ' ' << at[2] << ' '
       << at[3];
  return text.str();
}

Real leading_bits(mpfr_srcptr value) {
  Mp cut(64);
  return to_real(cut, mpfr_set(cut, value, MPFR_RNDZ) != 0);
}

bool is_close(const Real& value, mpfr_srcptr to, double relative) {
  Mp gap(400);
  assign(gap, value);
  if (!mpfr_regular_p(to)) return value == leading_bits(to);
  if (is_stand_in(value, kF64)) return value == or_stand_in(leading_bits(to), kF64);
  mpfr_sub(gap, gap, to, MPFR_RNDN);
  mpfr_div(gap, gap, to, MPFR_RNDN);
  return std::abs(mpfr_get_d(gap, MPFR_RNDN)) <= relative;
}

// The sign of a zero in a quotient or a power is not specified.
bool agrees(const Subject& subject, const Real& value, mpfr_srcptr to, double relative) {
  return is_close(value, to, relative) || (subject.binary && value.is_zero() && mpfr_zero_p(to));
}

std::string first_difference_from_mpc(const Subject& subject) {
  const Reference reference = subject.make();
  Random random(1);
  std::array<__mpc_struct, 3> z;
  for (auto& number : z) mpc_init2(&number, 127);
  std::string found;
  for (int trial = 0; trial < 150 && found.empty(); ++trial) {
    const Point at = drawn(random, -90, subject.greatest);
    mpc_set_d_d(z.data(), at[0], at[1], MPC_RNDNN);
    mpc_set_d_d(&z[1], at[2], at[3], MPC_RNDNN);
    subject.unary ? subject.unary(&z[2], z.data(), MPC_RNDZZ)
                  : subject.binary(&z[2], z.data(), &z[1], MPC_RNDZZ);
    if (!agrees(subject, part_at(subject, reference.parts[0], at), z[2].re, 0x1p-90) ||
        !agrees(subject, part_at(subject, reference.parts[1], at), z[2].im, 0x1p-90)) {
      found = text_of(subject, at);
    }
  }
  for (auto& number : z) mpc_clear(&number);
  return found;
}

TEST(ComplexReferences, FormulasAgreeWithMpcBeyondWhereItIsUsed) {
  for (const Subject& subject : kSubjects) EXPECT_EQ(first_difference_from_mpc(subject), "");
  EXPECT_NE(first_difference_from_mpc({"asinh as asin", asinh, mpc_asin}), "");
}

// y / (2 sqrt(x)) is half of three least subnormals, and the true part is 2^-2146 of that less.
TEST(ComplexReferences, ATieInTheFirstTermIsDecidedByTheNext) {
  EXPECT_EQ(encode(kF64, part_at(kSubjects[0], sqrt().parts[1], {1, 3 * 0x1p-1074})), 1U);
}

TEST(ComplexReferences, SeriesOfTinyNumbersAgreeWithMpfr) {
  constexpr mpfr_prec_t kBits = 1000;
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Big x(std::ldexp(random.uniform(-1, 1), random.between(-600, -65)), kBits);
    const auto matches = [&](const Big& got, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
      Big want(0, kBits);
      function(want.out(), x.in(), MPFR_RNDN);
      const Big gap = (got - want) / want;
      return mpfr_zero_p(gap.in()) || mpfr_get_exp(gap.in()) < 8 - kBits;
    };
    EXPECT_TRUE(matches(ref::exp(x), mpfr_exp));
    EXPECT_TRUE(matches(ref::expm1(x), mpfr_expm1));
    EXPECT_TRUE(matches(ref::log(1 + x, x), mpfr_log1p));
    EXPECT_TRUE(matches(atanpi(x), mpfr_atanpi));
    EXPECT_TRUE(matches(cis(x)[0], mpfr_cos));
    EXPECT_TRUE(matches(cis(x)[1], mpfr_sin));
    EXPECT_FALSE(matches(x, mpfr_expm1));
  }
}

TEST(ComplexReferences, AnExactPowerKeepsToItsSideOfTheCut) {
  for (const double side : {0.0, -0.0}) {
    const Real part = part_at(kSubjects.back(), pow().parts[1], {-4, side, 0.5, 0});
    EXPECT_EQ(encode(kF64, part), from_double(kF64, std::copysign(2, side)));
  }
}

std::string first_wrong_estimate(const Subject& subject, const Reference& reference,
                                 Random& random) {
  std::array<Point, kEstimateBatch> points;
  std::array<std::array<double, kEstimateBatch>, 4> columns;
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    points[i] = i % 2 == 0 || subject.binary == mpc_pow ? drawn(random, -30, 12)
                                                        : drawn(random, -1074, 1023);
    for (std::size_t a = 0; a < columns.size(); ++a) columns[a][i] = points[i][a];
  }
  std::array<Estimates, 2> out;
  reference.estimator({columns[0].data(), columns[1].data(), columns[2].data(), columns[3].data()},
                      out.data());
  std::size_t sharp = 0;
  for (std::size_t i = 0; i < 2 * kEstimateBatch; ++i) {
    const Estimate estimate = out[i % 2][i / 2];
    if (!(estimate.error < 0x1p-10)) continue;
    sharp += estimate.error < 0x1p-80 ? 1 : 0;
    Mp value(400);
    mpfr_set_d(value, estimate.high, MPFR_RNDN);
    if (estimate.low != 0) mpfr_add_d(value, value, estimate.low, MPFR_RNDN);
    mpfr_mul_2si(value, value, estimate.exponent, MPFR_RNDN);
    const Real exact = part_at(subject, reference.parts[i % 2], points[i / 2]);
    if (!agrees(subject, exact, value, estimate.error + 0x1p-91))
      return text_of(subject, points[i / 2]);
  }
  return sharp < 3 * kEstimateBatch / 2 ? std::string(subject.name) + " leaves too much to MPC"
                                        : "";
}

TEST(ComplexReferences, EstimatesHoldThePreciseValuesOnEveryInstructionSet) {
  Random random(2);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Subject& subject : kSubjects) {
      for (int batch = 0; batch < 3; ++batch) {
        EXPECT_EQ(first_wrong_estimate(subject, subject.make(), random), "")
            << hwy::TargetName(target);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_NE(first_wrong_estimate(kSubjects[1], {log().parts, log10().estimator}, random), "");
}

// MPC alone takes seconds for tan(1 + 1e5 i), and does not finish some of the others.
TEST(ComplexReferences, NoExtremeInputStalls) {
  constexpr std::clock_t kLimit = CLOCKS_PER_SEC / 50;
  const std::array sizes{0x1p-1074, 3e-300, 0x1p-23, 1.0, 15.9, 1e5, 1.6e7, 0x1.fffffffffffffp1023};
  for (const Subject& subject : kSubjects) {
    for (const double x : sizes) {
      for (const double y : sizes) {
        const auto cost = [&] {
          const Reference fresh = subject.make();
          const std::clock_t start = std::clock();
          part_at(subject, fresh.parts[0], {x, -y, y, x});
          return std::clock() - start;
        };
        // A first call may fill MPFR's caches.
        ASSERT_TRUE(cost() < kLimit || cost() < kLimit) << text_of(subject, {x, -y, y, x});
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate::ref::complex
