// Every rounded instruction, in every direction and on every instruction set, against MPFR.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>

#include "harness/device/cpu/decode/small_float.h"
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

// The vector forms of the small formats, against decode_float() and encode_float().
template <class Want>
void check_bits(const Snippet& snippet, Want want) {
  const Words wanted = tabulate(snippet.a.size(), want);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Words got = snippet.run();
    if (got == wanted) continue;
    ADD_FAILURE() << snippet.body << " is wrong on " << hwy::TargetName(target) << " at input "
                  << std::ranges::mismatch(got, wanted).in1 - got.begin();
  }
  hwy::SetSupportedTargetsForTest(0);
}

constexpr Word kHalves = 1 << 16;

TEST(PtxSmallFormats, WidenEveryEncoding) {
  const Words all = tabulate(kHalves, [](Word i) { return i; });
  check_bits({"cvt.f32.f16 %d32, %a16;", all},
             [](Word i) { return encode_float(decode_float(i, kHalf), {kSingle}); });
  for (const std::string name : {"e4m3x2", "e5m2x2", "e2m3x2", "e3m2x2", "e2m1x2"}) {
    const Type& type = type_named(name);
    const auto half = [&](Word bits) {
      return encode_float(decode_float(bits, type.format), {kHalf});
    };
    check_bits({"cvt.rn.f16x2." + name + " %d32, %a16;", all},
               [&](Word i) { return half(i >> type.part_bits()) << 16 | half(i); });
  }
}

// Each upper half of an f32, with a lower half that is on, just off or far from a tie.
TEST(PtxSmallFormats, NarrowAtEveryExponent) {
  Random random(2);
  const Words singles = tabulate(kHalves, [&](Word i) {
    return ((i << 16) + (random.below(16) << 12) + random.below(3) - 1) & 0xffffffff;
  });
  const Words exact = tabulate(kHalves, [](Word i) { return i << 16; });
  const std::pair<std::string, Encoding> rows[] = {
      {"rn.f16x2", {}},
      {"rz.relu.f16x2", {.rounding = Rounding::zero, .relu = true}},
      {"rn.satfinite.bf16x2", {.finite = true}},
      {"rn.satfinite.e4m3x2", {.finite = true}},
      {"rn.satfinite.relu.e5m2x2", {.finite = true, .relu = true}},
      {"rn.satfinite.e2m3x2", {.finite = true}},
      {"rn.satfinite.e3m2x2", {.finite = true}},
      {"rn.satfinite.e2m1x2", {.finite = true}},
      {"rm.f16", {.rounding = Rounding::down}},
      {"rp.bf16", {.rounding = Rounding::up}},
      {"rp.sat.f16", {.rounding = Rounding::up, .saturate = true}},
      {"rna.tf32", {.rounding = Rounding::nearest_away}}};
  for (const auto& row : rows) {
    const Type& type = type_named(row.first.substr(row.first.rfind('.') + 1));
    Encoding encoding = row.second;
    encoding.format = type.format;
    const auto part = [&](Word bits) {
      return encode_float(decode_float(bits, kSingle), encoding);
    };
    const bool pair = type.parts == 2;
    check_bits({"cvt." + row.first + ".f32 %d32, %a32" + (pair ? ", %b32;" : ";"), singles, exact},
               [&](Word i) {
                 return pair ? part(singles[i]) << type.part_bits() | part(exact[i])
                             : part(singles[i]) << (type == "tf32" ? 13 : 0);
               });
  }
}

TEST(PtxSmallFormats, ScalesOfEveryEncoding) {
  const Words all = tabulate(kHalves, [](Word i) { return i << 16 | i; });
  for (const bool up : {false, true}) {
    check_bits(
        {std::string(up ? "cvt.rp.satfinite" : "cvt.rz") + ".ue8m0x2.bf16x2 %d16, %a32;", all},
        [&](Word i) {
          const double exponent = std::log2(std::fabs(decode_float(i, kBfloat)));
          const double field = std::clamp(127 + (up ? std::ceil(exponent) : std::floor(exponent)),
                                          0.0, up ? 254.0 : 255.0);
          return 0x101 * (std::isnan(exponent) ? 255 : static_cast<Word>(field));
        });
  }
  check_bits({"cvt.rn.bf16x2.ue8m0x2 %d32, %a16;", tabulate(255, [](Word i) { return 0x101 * i; })},
             [](Word i) {
               return 0x10001 * encode_float(std::ldexp(1, static_cast<int>(i) - 127), {kBfloat});
             });
}

// Every value meets drawn ones, in both halves of a pair.
TEST(PtxSmallFormats, ArithmeticOnEveryEncoding) {
  for (const std::string form : {"f16x2", "ftz.f16x2", "bf16x2"}) {
    const Layout& layout = form == "bf16x2" ? kBf16 : kF16;
    const Encoding encoding{.format = type_named(layout.name).format, .ftz = form == "ftz.f16x2"};
    Random random(3);
    const auto drawn = [&](Word) { return layout.draw(random) << 16 | layout.draw(random); };
    Snippet snippet{"", tabulate(kHalves, [](Word i) { return i << 16 | i; }),
                    tabulate(kHalves, drawn), tabulate(kHalves, drawn)};
    const auto expect = [&](const std::string& name, const char* sources, auto exact) {
      snippet.body = fmt::format("{}.{} %d32, {};", name, form, sources);
      const auto packed = on_each_part(type_named("f16x2"), [&](Word a, Word b, Word c) {
        const auto value = [&](Word bits) {
          return decode_float(bits, encoding.format, encoding.ftz);
        };
        return encode_float(exact(value(a), value(b), value(c)), encoding);
      });
      check_bits(snippet,
                 [&](Word i) { return packed(snippet.a[i], snippet.b[i], snippet.c[i], 0); });
    };
    const auto least = [](double a, double b, double) {
      return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
    };
    expect("sub", "%a32, %b32", [](double a, double b, double) { return sum_to_odd(a, -b); });
    expect("mul", "%a32, %b32", [](double a, double b, double) { return a * b; });
    expect("fma.rn", "%a32, %b32, %c32",
           [](double a, double b, double c) { return sum_to_odd(a * b, c); });
    expect("neg", "%a32", [](double a, double, double) { return -a; });
    expect("abs", "%a32", [](double a, double, double) { return std::fabs(a); });
    expect("min", "%a32, %b32", least);
    expect("max.NaN", "%a32, %b32", [&](double a, double b, double) {
      return std::isunordered(a, b) ? NAN : -least(-a, -b, 0);
    });
  }
}

// Neighbouring lanes move together, except in a warp that is not full.
TEST(PtxSmallFormats, MoveBytesAndHalves) {
  constexpr Word kLanes = 1000;
  Random random(4);
  const Words words = tabulate(kLanes, [&](Word) { return random.bits(); });
  for (const Word bytes : {1, 2}) {
    const std::string body = fmt::format(
        "ld.param.u64 %out, [a]; mad.wide.u32 %out, %i, {0}, %out; ld.global.u{1} %r0, [%out];"
        " ld.param.u64 %out, [d]; mad.wide.u32 %out, %i, {0}, %out; st.global.u{1} [%out], %r0; "
        "ret;",
        bytes, 8 * bytes);
    Words want(kLanes);
    std::memcpy(want.data(), words.data(), kLanes * bytes);
    check_bits({body, words}, [&](Word i) { return want[i]; });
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
