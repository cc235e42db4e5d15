// Every rounded instruction, in every direction and on every instruction set, against MPFR.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>

#include "harness/device/cpu/testing/snippet.h"
#include "reference/mp.h"
#include "reference/random.h"

namespace ulpgate::ptx::testing {
namespace {

using Word = std::uint64_t;

struct Layout {
  std::string name;
  std::string suffix;  // Of the snippet's registers.
  int exponent_bits;
  int fraction_bits;

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  Word sign() const { return Word{1} << (exponent_bits + fraction_bits); }

  double value(Word bits, bool ftz) const {
    const Word unit = Word{1} << fraction_bits;
    const int field = static_cast<int>(bits % sign() / unit);
    double magnitude = std::ldexp(static_cast<double>(bits % unit + (field != 0 ? unit : 0)),
                                  std::max(field, 1) - bias() - fraction_bits);
    if (field == 0 && ftz) magnitude = 0;
    if (field == 2 * bias() + 1) magnitude = bits % unit == 0 ? INFINITY : NAN;
    return (bits & sign()) != 0 ? -magnitude : magnitude;
  }

  // Short fractions make ties, and exponents near the ends and the middle make the hard cases.
  Word draw(Random& random) const {
    const Word unit = Word{1} << fraction_bits;
    const int fields[] = {random.between(0, 2), bias() + random.between(-2, 2),
                          bias() + random.between(-14, 14), 2 * bias() + random.between(-1, 1),
                          random.between(0, 2 * bias())};
    const Word fractions[] = {random.bits(), random.bits() << random.below(fraction_bits + 1),
                              random.below(3), ~random.below(3)};
    return fields[random.below(5)] * unit + fractions[random.below(4)] % unit +
           random.below(2) * sign();
  }
};

const Layout kF16{"f16", "16", 5, 10};
const Layout kBf16{"bf16", "16", 8, 7};
const Layout kF32{"f32", "32", 8, 23};
const Layout kF64{"f64", "", 11, 52};

const std::pair<std::string, mpfr_rnd_t> kDirections[] = {
    {".rn", MPFR_RNDN}, {".rz", MPFR_RNDZ}, {".rm", MPFR_RNDD}, {".rp", MPFR_RNDU}};

// `compute` rounds to the precision of its argument, and returns MPFR's ternary value.
template <class Compute>
double rounded(const Layout& layout, mpfr_rnd_t direction, bool ftz, Compute compute) {
  Mp result(layout.fraction_bits + 1);
  int inexact = compute(result);
  if (ftz && mpfr_regular_p(result) && mpfr_get_exp(result) < 2 - layout.bias())
    return mpfr_signbit(result) ? -0.0 : 0.0;
  const mpfr_exp_t least = mpfr_get_emin();
  const mpfr_exp_t greatest = mpfr_get_emax();
  mpfr_set_emin(2 - layout.bias() - layout.fraction_bits);
  mpfr_set_emax(layout.bias() + 1);
  inexact = mpfr_check_range(result, inexact, direction);
  mpfr_subnormalize(result, inexact, direction);
  mpfr_set_emin(least);
  mpfr_set_emax(greatest);
  return mpfr_get_d(result, MPFR_RNDN);
}

constexpr Word kCount = 3000;

template <class Want>
void check(const Snippet& snippet, const Layout& layout, Want want) {
  const Words got = snippet.run();
  for (Word i = 0; i < kCount; ++i) {
    const double wanted = want(i);
    const double value = layout.value(got[i], false);
    if (std::isnan(wanted) ? std::isnan(value)
                           : value == wanted && std::signbit(value) == std::signbit(wanted))
      continue;
    FAIL() << snippet.body << std::hex << " on " << snippet.a[i] << " " << snippet.b[i] << " "
           << snippet.c[i] << " gives " << got[i] << ", not " << std::hexfloat << wanted;
  }
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(snippet.run() == got) << snippet.body << " differs on " << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

Snippet with_inputs(std::string body, const Layout& layout) {
  Random random(body.size());
  const auto column = [&] { return tabulate(kCount, [&](Word) { return layout.draw(random); }); };
  return {std::move(body), column(), column(), column()};
}

void check_arithmetic(const std::string& name, const Layout& layout, const std::string& modifier,
                      mpfr_rnd_t direction, bool ftz) {
  std::string body = name + modifier + (ftz ? ".ftz." : ".") + layout.name + " %d" + layout.suffix;
  for (const char source : std::string(name == "fma"                     ? "abc"
                                       : name == "sqrt" || name == "rcp" ? "a"
                                                                         : "ab"))
    body.append(", %").append(source + layout.suffix);
  const Snippet snippet = with_inputs(body + ";", layout);
  Mp a;
  Mp b;
  Mp c;
  check(snippet, layout, [&](Word i) {
    mpfr_set_d(a, layout.value(snippet.a[i], ftz), MPFR_RNDN);
    mpfr_set_d(b, layout.value(snippet.b[i], ftz), MPFR_RNDN);
    mpfr_set_d(c, layout.value(snippet.c[i], ftz), MPFR_RNDN);
    return rounded(layout, direction, ftz, [&](mpfr_ptr out) {
      if (name == "add") return mpfr_add(out, a, b, direction);
      if (name == "sub") return mpfr_sub(out, a, b, direction);
      if (name == "mul") return mpfr_mul(out, a, b, direction);
      if (name == "div") return mpfr_div(out, a, b, direction);
      if (name == "rcp") return mpfr_ui_div(out, 1, a, direction);
      return name == "sqrt" ? mpfr_sqrt(out, a, direction) : mpfr_fma(out, a, b, c, direction);
    });
  });
}

TEST(PtxRounding, Arithmetic) {
  for (const char* name : {"add", "sub", "mul", "fma", "div", "rcp", "sqrt"}) {
    for (const auto& [modifier, direction] : kDirections) {
      check_arithmetic(name, kF32, modifier, direction, false);
      check_arithmetic(name, kF32, modifier, direction, true);
      check_arithmetic(name, kF64, modifier, direction, false);
    }
  }
}

TEST(PtxRounding, HalfArithmetic) {
  for (const char* name : {"add", "sub", "mul", "fma"}) {
    check_arithmetic(name, kF16, ".rn", MPFR_RNDN, false);
    check_arithmetic(name, kF16, ".rn", MPFR_RNDN, true);
    check_arithmetic(name, kBf16, ".rn", MPFR_RNDN, false);
  }
}

std::string conversion(const std::string& modifier, const Layout& to, const std::string& from,
                       const std::string& suffix) {
  return "cvt" + modifier + "." + to.name + "." + from + " %d" + to.suffix + ", %a" + suffix + ";";
}

TEST(PtxRounding, BetweenFloats) {
  for (const auto& row : kDirections) {
    const mpfr_rnd_t direction = row.second;
    for (const Layout& from : {kF16, kBf16, kF32, kF64}) {
      for (const Layout& to : {kF16, kBf16, kF32, kF64}) {
        const bool integral = to.name == from.name;
        const Snippet snippet = with_inputs(
            conversion(row.first + (integral ? "i" : ""), to, from.name, from.suffix), from);
        check(snippet, to, [&](Word i) {
          return rounded(to, direction, false, [&](mpfr_ptr out) {
            const int inexact = mpfr_set_d(out, from.value(snippet.a[i], false), direction);
            if (integral) mpfr_rint(out, out, direction);
            return inexact;
          });
        });
      }
    }
  }
}

TEST(PtxRounding, FromIntegers) {
  Random random(1);
  const Words inputs = tabulate(kCount, [&](Word) {
    return (random.bits() << random.below(64) | random.below(2)) >>
           random.below(2) * random.below(64);
  });
  for (const auto& row : kDirections) {
    for (const Layout& to : {kF16, kBf16, kF32, kF64}) {
      for (const std::string from : {"s32", "u32", "s64", "u64"}) {
        check({conversion(row.first, to, from, ""), inputs, inputs, inputs}, to, [&](Word i) {
          return rounded(to, row.second, false, [&](mpfr_ptr out) {
            if (from[0] == 'u')
              return mpfr_set_ui(out, from == "u64" ? inputs[i] : inputs[i] & 0xffffffff,
                                 row.second);
            return mpfr_set_si(out,
                               from == "s64" ? static_cast<std::int64_t>(inputs[i])
                                             : static_cast<std::int32_t>(inputs[i]),
                               row.second);
          });
        });
      }
    }
  }
}

// Storing each partial sum keeps the chain from being fused.
TEST(PtxRounding, HornerChainsEqualTheirSteps) {
  const std::string first = "fma.rn.f32 %r0, %a32, %b32, 0.75;";
  const std::string second = "mul.rn.f32 %r1, %b32, %r0;";
  const std::string third = "fma.rn.f32 %d32, %r1, %b32, %c32;";
  const Snippet fused = with_inputs(first + second + third, kF32);
  Snippet apart = fused;
  apart.body = first + "st.b32 [%out], %r0;" + second + "st.b32 [%out], %r1;" + third;
  const Words want = apart.run();
  check(fused, kF32, [&](Word i) { return kF32.value(want[i], false); });
}

}  // namespace
}  // namespace ulpgate::ptx::testing
