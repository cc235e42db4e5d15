#include "harness/judge/judge.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "harness/inputs/plan.h"
#include "harness/run/kernels.h"
#include "harness/run/testing/fixtures.h"
#include "harness/run/threads.h"

namespace ulpgate {
namespace {

using fixtures::case_named;
using fixtures::text_of;

Chunk random_runs(const Case& subject, std::size_t runs, std::size_t length, std::uint64_t seed) {
  const Sampler sampler(subject, std::nullopt);
  Random random(seed);
  Chunk chunk;
  for (std::size_t i = 0; i < runs; ++i) chunk.add(sampler.draw_run(random, length));
  return chunk;
}

// Runs that straddle an argument's special values, where results change their kind.
void add_runs_through_specials(const Case& subject, std::size_t length, Chunk& chunk) {
  const Sampler sampler(subject, std::nullopt);
  const std::size_t axis = subject.inputs.limits.size();  // The first that may take any value.
  if (axis == sampler.formats().size()) return;
  const Format& format = *sampler.formats()[axis];
  Random random(1);
  for (const Bits special : sampler.specials(axis)) {
    Run run{sampler.draw(random), axis, 1, std::min<Bits>(length, format.mask())};
    run.first[axis] =
        std::min(special - std::min<Bits>(special, length / 2), format.mask() - run.count);
    chunk.add(run);
  }
}

class Results {
 public:
  Results(const Referee& referee, const Chunk& chunk) : referee_(referee), chunk_(chunk) {
    for (const ResultRules& rules : referee.results()) {
      columns_.emplace_back(chunk.count * rules.format->bytes());
    }
  }

  void set(std::size_t result, std::size_t index, Bits bits) {
    const std::size_t bytes = referee_.results()[result].format->bytes();
    std::memcpy(&columns_[result][index * bytes], &bits, bytes);
  }
  Bits get(std::size_t result, std::size_t index) const {
    return element(columns_[result].data(), referee_.results()[result].format->bytes(), index);
  }

  void execute(const Kernel& kernel) {
    std::size_t done = 0;
    fixtures::execute(referee_.subject(), kernel, *fixtures::cpu().make_queue(), chunk_,
                      [&](const ResultColumns& results, std::size_t count) {
                        for (std::size_t r = 0; r < results.size(); ++r) {
                          std::ranges::copy(results[r],
                                            &columns_[r][done * results[r].size() / count]);
                        }
                        done += count;
                      });
  }

  void round_correctly() {
    std::size_t index = 0;
    for (const Run& run : chunk_.runs) {
      for (std::size_t i = 0; i < run.count; ++i, ++index) {
        const Values want = referee_.assess(run.at(i), {}).want;
        for (std::size_t r = 0; r < columns_.size(); ++r) set(r, index, want[r]);
      }
    }
  }

  // Small and large errors, lost signs, zeros, infinities and NaNs.
  void spoil(std::size_t one_in, Random& random) {
    for (std::size_t i = random.below(one_in); i < chunk_.count;
         i += 1 + random.below(2 * one_in)) {
      const std::size_t result = random.below(columns_.size());
      const Format& format = *referee_.results()[result].format;
      const Bits right = get(result, i);
      if (!format.is_floating()) {
        set(result, i, right ^ Bits{1} << random.below(format.width));
        continue;
      }
      const std::array wrong{neighbour(format, right, random.between(-1, 1)),
                             neighbour(format, right, random.between(-4, 4)),
                             neighbour(format, right, random.between(-9, 9) << random.below(20)),
                             right ^ format.sign_bit(),
                             right & format.sign_bit(),
                             ~right & format.sign_bit(),
                             (right & format.sign_bit()) | format.infinity(),
                             format.quiet_nan()};
      set(result, i, wrong[random.below(random.below(4) == 0 ? wrong.size() : 2)] & format.mask());
    }
  }

  Tally judged(bool screen) const {
    Tally tally;
    Judge judge(referee_, chunk_, tally, screen);
    for (std::size_t done = 0; done < chunk_.count; done += kBlock) {
      ResultColumns launch;
      for (const std::vector<std::byte>& column : columns_) {
        launch.push_back(std::span(column).subspan(column.size() / chunk_.count * done));
      }
      judge.judge(launch, std::min(kBlock, chunk_.count - done));
    }
    return tally;
  }

 private:
  const Referee& referee_;
  const Chunk& chunk_;
  std::vector<std::vector<std::byte>> columns_;
};

void expect_screen_equals_mpfr_for_every_case(std::size_t runs, std::size_t longest) {
  std::vector<const Case*> cases = select(catalog(), {});
  std::erase_if(cases, [](const Case* subject) {
    return subject->group != nullptr || !subject->inputs.only.empty();
  });
  const std::vector<BuiltKernel> built = build_kernels(fixtures::cpu(), cases, Mode::standard);
  in_parallel(cases.size(), [&](std::size_t i) {
    const Case& subject = *cases[i];
    EXPECT_EQ(built[i].error, "") << subject.id;
    if (!built[i].kernel) return;
    const Referee referee = fixtures::referee_for(subject);
    // MPC is slow.
    Chunk chunk = random_runs(subject, subject.estimator ? runs / 3 : runs, longest, i);
    add_runs_through_specials(subject, longest / (subject.estimator ? 40 : 4), chunk);
    Results results(referee, chunk);
    results.execute(*built[i].kernel);
    Random random(i);
    results.spoil(4 * longest, random);
    EXPECT_EQ(text_of(results.judged(true)), text_of(results.judged(false))) << subject.id;
  });
}

TEST(Judge, ScreenEqualsMpfrForEveryCase) { expect_screen_equals_mpfr_for_every_case(12, 400); }
TEST(FullJudge, ScreenEqualsMpfrForEveryCase) {
  expect_screen_equals_mpfr_for_every_case(40, 4000);
}

void expect_screen_equals_mpfr_on_every_instruction_set(const Referee& referee, Random& random) {
  const Case& subject = referee.subject();
  Chunk chunk = random_runs(subject, subject.estimator ? 10 : 24, 300, random.bits());
  add_runs_through_specials(subject, subject.estimator ? 10 : 200, chunk);
  Results results(referee, chunk);
  results.round_correctly();
  results.spoil(random.below(2) == 0 ? 3 : 300, random);
  const std::string truth = text_of(results.judged(false));
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(text_of(results.judged(true)), truth)
        << subject.id << " on " << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Half of the bounds differ from one input to the next.
Bound any_bound(std::span<const Tolerance> tolerances, Random& random) {
  const Tolerance one = tolerances[random.below(tolerances.size())];
  const Tolerance other = tolerances[random.below(tolerances.size())];
  if (random.below(2) == 0) return {{one}};
  const auto at = [=](const Point& point) {
    const auto bits = [](double x) { return std::isnan(x) ? 0 : std::bit_cast<Bits>(x); };
    return Random(bits(point[0]) ^ bits(point[1])).below(2) == 0 ? one : other;
  };
  return {{.formula = Formula{"", at}}};
}

Flushing any_flushing(Random& random) {
  const auto policy = static_cast<Subnormals>(random.below(3));
  return {.policy = policy, .any_way = policy == Subnormals::may_flush && random.below(2) == 0};
}

// Any function serves as a reference for any format, rounding, policy and bound.
void expect_screen_equals_mpfr_under_every_rule(int trials) {
  const std::array tolerances{Tolerance{},
                              Tolerance{.steps = 2},
                              Tolerance{.ulp = 1.5},
                              Tolerance{.absolute = 0x1p-20},
                              Tolerance{.relative = 0x1p-21},
                              kUnbounded};
  Random random(7);
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    for (const std::string name : {"exp", "log", "sin", "tan", "sqrt", "hypot", "fdim", "trunc",
                                   "add", "mul", "fma", "cyl_bessel_i1"}) {
      Case subject = case_named((trial % 2 == 0 ? "math/f32/" : "math/f64/") + name);
      subject.rounding = static_cast<Rounding>(random.below(2) == 0 ? 0 : random.below(4));
      if (trial % 6 >= 4) {
        subject.signature.results[0].format =
            std::array{&kF32, &kF16, &kBf16, &kE5m2, &kE4m3}[random.below(5)];
      }
      const Bound bound = any_bound(tolerances, random);
      expect_screen_equals_mpfr_on_every_instruction_set({subject, bound, any_flushing(random)},
                                                         random);
    }
  }
}

TEST(Judge, ScreenEqualsMpfrUnderEveryRuleAndInstructionSet) {
  expect_screen_equals_mpfr_under_every_rule(6);
}
TEST(FullJudge, ScreenEqualsMpfrUnderEveryRuleAndInstructionSet) {
  expect_screen_equals_mpfr_under_every_rule(180);
}

void expect_complex_screen_equals_mpfr_under_every_rule(int trials) {
  const std::array tolerances{Tolerance{},
                              Tolerance{.normwise = 1.5},
                              Tolerance{.normwise = 3},
                              Tolerance{.absolute = 0x1p-20, .normwise = 1},
                              kUnbounded,
                              kUnmeasured};
  Random random(8);
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    for (const std::string name : {"add", "mul", "div", "sqrt", "exp", "log", "tanh"}) {
      const Case& subject = case_named((trial % 2 == 0 ? "complex/c64/" : "complex/c128/") + name);
      const Bound bound = any_bound(tolerances, random);
      expect_screen_equals_mpfr_on_every_instruction_set({subject, bound, any_flushing(random)},
                                                         random);
    }
  }
}

TEST(Judge, ComplexScreenEqualsMpfrUnderEveryRuleAndInstructionSet) {
  expect_complex_screen_equals_mpfr_under_every_rule(6);
}
TEST(FullJudge, ComplexScreenEqualsMpfrUnderEveryRuleAndInstructionSet) {
  expect_complex_screen_equals_mpfr_under_every_rule(120);
}

TEST(Judge, FindsOneWrongResultAmongMillions) {
  constexpr std::size_t kCount = 1 << 22;
  Random random(3);
  // A polynomial, a wave, a saturated range, NaNs, an exact operation, and f64.
  for (const auto& [id, start] : {std::pair{"math/f32/log", "3"},
                                  {"math/f32/sin", "1e20"},
                                  {"math/f32/tanh", "1000"},
                                  {"math/f32/log", "-3"},
                                  {"math/f32/floor", "1000"},
                                  {"math/f64/exp", "0.5"}}) {
    const Case* subject = &case_named(id);
    const Referee referee = fixtures::referee_for(*subject);
    const Format& format = *referee.arguments()[0];
    Chunk chunk;
    chunk.add({{parse_value(format, start)}, 0, 1, kCount});
    Results results(referee, chunk);
    results.execute(*build_kernels(fixtures::cpu(), {&subject, 1}, Mode::standard)[0].kernel);
    ASSERT_EQ(results.judged(true).counts().failed, 0U) << id;

    // The least error that is wrong: one step past the bound.
    const std::size_t index = random.below(kCount);
    const Bits want = referee.assess(chunk.runs[0].at(index), {}).want[0];
    const auto past = static_cast<std::int64_t>(referee.bound()[0].tolerance.steps) + 1;
    results.set(0, index, format.is_nan(want) ? 0 : neighbour(format, want, -past));
    const Tally tally = results.judged(true);
    EXPECT_EQ(tally.counts().checked, kCount);
    ASSERT_EQ(tally.counts().failed, 1U) << id;
    EXPECT_EQ(tally.failures().at(0).index, index);
  }
}

// The real part is 2^-109 below a tie, and every estimate of it is the tie itself.
TEST(Judge, EqualEstimatesAreNotTakenForAnExactValue) {
  const Referee referee = fixtures::referee_for(case_named("complex/c128/sqrt"));
  Chunk chunk;
  chunk.add({{from_double(kF64, 1 - 0x1p-53), from_double(kF64, 0x1.2345p-300)}, 1, 1, 300});
  Results results(referee, chunk);
  results.round_correctly();
  EXPECT_EQ(results.judged(true).counts().steps[0], chunk.count);
}

// Both parts overflow, and one has the other sign only between two of a fit's nodes.
TEST(Judge, SeesAPowerTurnBack) {
  const Referee referee(case_named("complex/c64/pow"), {{{.normwise = 64}}});
  const auto bits = [](double x) { return from_double(kF32, x); };
  Chunk chunk;
  chunk.add({{bits(0x1.14p100), bits(0x1.3a8ec8p100), bits(2), bits(0x1.eefa7p0)}, 0, 512, 4096});
  const Values first = referee.assess(chunk.runs[0].first, {}).want;
  Results results(referee, chunk);
  for (std::size_t i = 0; i < 2 * chunk.count; ++i) results.set(i % 2, i / 2, first[i % 2]);
  EXPECT_GT(results.judged(false).counts().failed, 0U);
  EXPECT_EQ(text_of(results.judged(true)), text_of(results.judged(false)));
}

TEST(Judge, FindsOneFiniteResultWhereNoneMayBe) {
  const Referee referee = fixtures::referee_for(case_named("complex/c64/mul"));
  const Bits one = from_double(kF32, 1);
  Chunk chunk;
  chunk.add({{one, one, one, one}});
  chunk.add({{one, kF32.infinity(), one, one}, 0, 1, 3 * kBlock});
  Results results(referee, chunk);
  for (std::size_t i = 1; i < chunk.count; ++i) results.set(0, i, kF32.quiet_nan());
  results.set(1, 0, from_double(kF32, 2));
  EXPECT_EQ(results.judged(true).counts().failed, 0U);
  // Past the first launch, the tally has a maximum and whole blocks are only counted.
  results.set(0, 2 * kBlock + 7, one);
  EXPECT_EQ(results.judged(true).counts().failed, 1U);
}

TEST(Judge, AFlushedZeroOfOpenSignIsMeasuredOnTheExactValuesSide) {
  const Referee referee(case_named("math/f32/log"), {{kUnbounded}},
                        {.policy = Subnormals::may_flush, .any_way = true});
  Chunk chunk;
  chunk.add({{from_double(kF32, 0.6)}, 0, 1, 300});
  const Results zeros(referee, chunk);
  EXPECT_EQ(text_of(zeros.judged(true)), text_of(zeros.judged(false)));
}

TEST(Judge, AuditCatchesAFastPathThatLies) {
  Case subject = case_named("math/f32/sqrt");
  subject.references[0].exact = [](const DoubleColumns&, std::size_t count, double* high,
                                   double* low) {
    std::fill_n(high, count, 1.0);
    std::fill_n(low, count, 0.0);
  };
  const Referee referee(subject, {});
  Chunk chunk;
  chunk.add({{from_double(kF32, 4)}, 0, 1, 5000});
  Results results(referee, chunk);
  for (std::size_t i = 0; i < chunk.count; ++i) results.set(0, i, from_double(kF32, 1));
  EXPECT_THROW(results.judged(true), RunError);
}

TEST(Judge, DigestCoversEveryBitAndItsPlace) {
  const Referee referee(case_named("math/f32/log"), {});
  Chunk chunk;
  chunk.add({{from_double(kF32, -1)}, 0, 1, 3 * kBlock});
  Results results(referee, chunk);
  results.round_correctly();
  const auto digest = [&] { return results.judged(true).bins()[bin_of(-1)].digest; };
  const std::uint64_t before = digest();
  results.set(0, 5, kF32.quiet_nan() + 1);
  const std::uint64_t with_payload = digest();
  results.set(0, 5, kF32.quiet_nan());
  results.set(0, 5 + kBlock, kF32.quiet_nan() + 1);
  EXPECT_NE(with_payload, before);
  EXPECT_NE(with_payload, digest());
}

TEST(Judge, HoldsABitModelToEveryBit) {
  Case subject = case_named("math/f32/fabs");
  subject.references = {{.bits = [](const BitColumns& in, std::size_t count, Bits* out) {
    std::copy_n(in[0], count, out);
  }}};
  const Referee referee(subject, {{kUnbounded}});
  Chunk chunk;
  chunk.add({{kF32.quiet_nan()}, 0, 1, 5000});
  Results results(referee, chunk);
  results.round_correctly();
  results.set(0, 4321, kF32.quiet_nan());
  EXPECT_EQ(results.judged(true).counts().failed, 1U);
  EXPECT_EQ(text_of(results.judged(true)), text_of(results.judged(false)));
}

}  // namespace
}  // namespace ulpgate
