// Control flow, memory, cooperation between threads, and the errors.
#include <gtest/gtest.h>

#include <cfenv>

#include "harness/device/cpu/testing/snippet.h"
#include "reference/random.h"

namespace ulpgate::ptx::testing {
namespace {

using Word = std::uint64_t;

// Thread i has i as its input.
Snippet counting(std::string body, Word threads, std::string declarations = "") {
  return {.body = std::move(body),
          .a = tabulate(threads, [](Word i) { return i; }),
          .declarations = std::move(declarations)};
}

template <class Want>
void expect_results(const Snippet& snippet, Want want) {
  EXPECT_EQ(snippet.run(), tabulate(snippet.a.size(), want)) << snippet.body;
}

void expect_error(const Snippet& snippet, const std::string& text, const std::string& line = "5") {
  const std::string error = snippet.error();
  EXPECT_NE(error.find(text), std::string::npos) << snippet.body << " gave: " << error;
  EXPECT_NE(error.find(":" + line + ": "), std::string::npos) << error;
}

const std::string kFactorial =
    ".func (.param .b64 out) factorial(.param .b64 in) { .reg .b64 %n, %m; .reg .pred %p;"
    " ld.param.b64 %n, [in]; mov.b64 %m, 1; setp.eq.b64 %p, %n, 0; @%p bra done; sub.s64 %m, %n, 1;"
    " { .param .b64 x; .param .b64 y; st.param.b64 [x], %m; call (y), factorial, (x);"
    " ld.param.b64 %m, [y+0]; } mul.lo.s64 %m, %m, %n; done: st.param.b64 [out], %m; ret; }";

Word factorial(Word n) { return n == 0 ? 1 : n * factorial(n - 1); }

TEST(PtxExecutor, LoopsWithATripCountPerLane) {
  expect_results(
      counting("add.s64 %a, %a, 1; top: setp.eq.b64 %q, %a, 1; @%q bra done; add.s32 %d32, %d32, 1;"
               " and.b64 %b, %a, 1; setp.eq.b64 %q, %b, 0; @%q shr.u64 %a, %a, 1;"
               " @!%q mad.lo.s64 %a, %a, 3, 1; bra top; done:",
               2500),
      [](Word i) {
        Word steps = 0;
        for (Word n = i + 1; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
      });
}

TEST(PtxExecutor, SelectsWhoseArmsAreSkipped) {
  expect_results(
      counting(
          "mul.lo.s64 %b, %a, %a; add.s64 %c, %a, 7; xor.b64 %w, %c, 1; setp.lt.u64 %q, %a, 1500;"
          " add.s64 %a, %a, 1; selp.b64 %d, %b, %w, %q;",
          4000),
      [](Word i) { return i < 1500 ? i * i : (i + 7) ^ 1; });
}

TEST(PtxExecutor, ThreadIndicesThatWrap) {
  expect_results(counting("sub.s32 %r0, %i, 5; mul.wide.u32 %d, %r0, 3;", 600),
                 [](Word i) { return ((i - 5) & 0xffffffff) * 3; });
  expect_results(counting("add.s32 %r0, %i, 0x7fffff00; setp.lt.s32 %p, %r0, 5;", 600),
                 [](Word i) { return i >= 256; });
}

TEST(PtxExecutor, RecursionIndirectCallsAndJumpTables) {
  expect_results(counting("rem.u64 %a, %a, 15; call (%d), factorial, (%a);", 300, kFactorial),
                 [](Word i) { return factorial(i % 15); });
  expect_results(
      counting("and.b64 %b, %a, 8; mov.u64 %c, table; add.s64 %c, %c, %b; ld.const.u64 %c, [%c];"
               " p: .callprototype (.param .b64 _) _ (.param .b64 _); call (%d), %c, (%a), p;",
               20,
               kFactorial + ".func (.reg .b64 y) twice(.reg .b64 x) { add.s64 y, x, x; } .const "
                            ".u64 table[] = {factorial, twice};"),
      [](Word i) { return (i & 8) != 0 ? 2 * i : factorial(i); });
  expect_results(
      counting("t: .branchtargets x, y; and.b32 %r0, %i, 1; brx.idx %r0, t; y: mov.b64 %d, 9; x:",
               40),
      [](Word i) { return i % 2 * 9; });
}

TEST(PtxExecutor, LocalMemoryByGenericAddress) {
  expect_results(
      counting(".local .align 8 .b8 bytes[16]; mad.lo.s64 %b, %a, 0x0101010101010101, "
               "0x0706050403020100;"
               " st.local.v2.u64 [bytes], {%a, %b}; cvta.local.u64 %c, bytes; and.b64 %w, %a, 7;"
               " add.s64 %c, %c, %w; ld.u8 %d32, [%c+8];",
               200),
      [](Word i) { return i + i % 8; });
}

// A word that every lane stored shares the register's lanes, until some lanes store to it again.
TEST(PtxExecutor, LocalMemoryKeepsApartFromRegisters) {
  expect_results(
      counting(".local .align 4 .b8 word[4]; st.local.u32 [word], %a32; ld.local.u32 %r0, [word];"
               " setp.lt.u32 %q, %i, 100; @%q st.local.u32 [word], 0; ld.local.u32 %r1, [word];"
               " add.s32 %r0, %r0, %a32; add.s32 %d32, %r0, %r1;",
               2048),
      [](Word i) { return i < 100 ? 2 * i : 3 * i; });
}

TEST(PtxExecutor, SharedMemoryBarriersAndAtomics) {
  expect_results(
      counting(
          ".shared .u32 s[256]; mov.u32 %r0, s; mov.u32 %r1, %tid.x; mad.lo.s32 %r2, %r1, 4, %r0;"
          " st.shared.u32 [%r2], %i; bar.sync 0; mad.lo.s32 %r2, %r1, -4, %r0; ld.shared.u32 %d32, "
          "[%r2+1020];",
          512),
      [](Word i) { return i ^ 255; });
  expect_results(
      counting(
          "setp.lt.u32 %q, %i, 5; @%q ret; setp.lt.u32 %q, %i, 40; bar.red.popc.u32 %d32, 1, %q;",
          70),
      [](Word i) { return i < 5 ? 0 : 35; });
  // The lanes that spin must let the lock's holder run.
  expect_results(
      counting("spin: atom.cas.b32 %r0, [lock], 0, 1; setp.ne.b32 %q, %r0, 0; @%q bra spin;"
               " atom.global.inc.u32 %d32, [total], 99; st.volatile.u32 [lock], 0;",
               6, ".global .u32 lock, total = 10;"),
      [](Word i) { return 10 + i; });
}

TEST(PtxExecutor, Shuffles) {
  const auto shuffle = [](const std::string& mode, const std::string& b_and_c) {
    return counting("shfl.sync." + mode + ".b32 %d32, %a32, " + b_and_c + ", -1;", 64);
  };
  expect_results(shuffle("idx", "35, 0x181f"), [](Word i) { return i / 8 * 8 + 3; });
  expect_results(shuffle("up", "3, 0x1800"), [](Word i) { return i % 8 < 3 ? i : i - 3; });
  expect_results(shuffle("down", "3, 0x181f"), [](Word i) { return i % 8 > 4 ? i : i + 3; });
  expect_results(shuffle("bfly", "8, 0x181f"), [](Word i) { return i & ~Word{8}; });
  expect_results(counting("shfl.sync.up.b32 %r0|%p, %a32, 1, 0, -1;", 40),
                 [](Word i) { return i % 32 != 0; });
}

TEST(PtxExecutor, LanesMeetAcrossBranchesAndCalls) {
  expect_results(
      counting("and.b32 %r0, %i, 1; setp.eq.b32 %q, %r0, 0; @%q bra even; call (%d32), swap, "
               "(%a32); bra done;"
               " even: add.s32 %r1, %a32, 100; shfl.sync.bfly.b32 %d32, %r1, 1, 31, -1; done:",
               64, ".func (.reg .b32 y) swap(.reg .b32 x) { shfl.sync.bfly.b32 y, x, 1, 31, -1; }"),
      [](Word i) { return i % 2 == 0 ? i + 1 : i + 99; });
}

TEST(PtxExecutor, VotesMatchesAndReductions) {
  expect_results(counting("setp.gt.u32 %q, %i, 3; vote.sync.ballot.b32 %d32, %q, -1;", 40),
                 [](Word i) { return i < 32 ? 0xfffffff0 : 0xff; });
  expect_results(counting("setp.gt.u32 %q, %i, 3; vote.sync.uni.pred %p, !%q, -1;", 40),
                 [](Word i) { return i >= 32; });
  expect_results(
      counting("shr.u64 %a, %a, 2; shl.b64 %a, %a, 40; match.any.sync.b64 %d32, %a, -1;", 32),
      [](Word i) { return Word{15} << i / 4 * 4; });
  expect_results(
      counting(
          "setp.lt.u32 %q, %i, 4; selp.b32 %r0, 15, -16, %q; redux.sync.add.s32 %d32, %i, %r0;", 8),
      [](Word i) { return i < 4 ? 6 : 22; });
  expect_results(counting("setp.lt.u32 %q, %i, 2; @%q ret; elect.sync _|%p, -1;", 8),
                 [](Word i) { return i == 2; });
  expect_results(counting("setp.lt.u32 %q, %i, 2; @%q activemask.b32 %d32;", 8),
                 [](Word i) { return i < 2 ? 3 : 0; });
}

TEST(PtxExecutor, TwoDimensionalBlocks) {
  Snippet snippet = counting("mov.u32 %d32, %lanemask_le;", 45);
  snippet.dispatch.block = {9, 5, 1};
  expect_results(snippet, [](Word i) { return (Word{2} << i % 32) - 1; });
}

TEST(PtxExecutor, CountsInstructions) {
  const auto count = [](const char* body) {
    Word instructions = 0;
    Snippet snippet = counting(body, 10);
    snippet.dispatch.instruction_count = &instructions;
    snippet.run();
    return instructions;
  };
  EXPECT_EQ(count("top: setp.ne.b32 %q, %a32, 0; sub.s32 %a32, %a32, 1; @%q bra top;") - count(""),
            3U * 55);
}

TEST(PtxExecutor, IgnoresAndKeepsTheCallersRoundingMode) {
  std::fesetround(FE_UPWARD);
  const Words got = Snippet{"add.f32 %d32, %a32, 0f00000001;", {0x3f800000}}.run();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(got[0], 0x3f800000U);
}

TEST(PtxExecutor, RefusesWhatItDoesNotKnow) {
  expect_error({"frobnicate.b32 %d32;"}, "unknown instruction frobnicate: `frobnicate.b32 %d32;`");
  expect_error({"add.fast.f32 %d32, %a32, %a32;"}, "modifier .fast");
  expect_error({"add.ftz.f64 %d, %a, %a;"}, "modifier .ftz");
  expect_error({"add.s32 %d32, %a32;"}, "takes 3 operands");
  expect_error({"add.s32 %d32, %a, 1;"}, "%a does not have the size");
  expect_error({"mov.u32 %d32, %clock;"}, "unknown name %clock");
  expect_error({"bra nowhere;"}, "unknown label");
  expect_error({"add.s32 %d32 %a32;"}, "expected ';'");
  EXPECT_THROW(load("", "empty"), RunError);
  EXPECT_THROW(load(Snippet{}.text(), "snippet")->entry("other"), RunError);
}

TEST(PtxExecutor, ReportsFaults) {
  expect_error({"trap;"}, "trapped");
  expect_error({"ld.global.u64 %d, [%a];"}, "stray read");
  expect_error(counting("st.global.u8 [%out+8], 0;", 300), "stray write");
  expect_error(counting("ld.global.u32 %d32, [%out+2];", 2), "misaligned read");
  expect_error({".local .align 8 .b8 x[8]; ld.local.u32 %d32, [x+8];"}, "stray local read");
  expect_error(counting("cvta.const.u64 %a, x; st.u32 [%a], 1;", 1, ".const .u32 x;"),
               "stray write");
  expect_error(counting("ld.global.u32 %d32, [x+4];", 1, ".global .u32 x, y;"), "stray read");
  expect_error(counting("mov.u32 %r0, %reserved_smem_offset_1; ld.shared.u32 %d32, [%r0]; .shared "
                        ".u32 s; st.shared.u32 [s], 0;",
                        1),
               "stray read");
  expect_error(counting("call absent;", 1, ".extern .func absent();"), "does not define");
  expect_error(counting("call (%d32), factorial, (%a);", 1, kFactorial), "signature");
  expect_error(counting("mov.b64 %a, -1; call (%d), factorial, (%a);", 1, kFactorial),
               "runaway recursion", "2");
  expect_error(counting("bar.warp.sync 1;", 2), "lane 1 is not in its member mask");
  expect_error(counting("setp.eq.b32 %q, %i, 0; selp.b32 %r0, 3, 7, %q; bar.warp.sync %r0;", 3),
               "deadlock");
  expect_error(counting("shr.u32 %r0, %i, 5; bar.sync %r0;", 64), "deadlock");
  Snippet endless = counting("top: bra top;", 64);
  endless.dispatch.patience_seconds = 0.02;
  expect_error(endless, "endless loop");
}

TEST(PtxExecutor, ReadsTextAsPeopleSaveIt) {
  const Snippet snippet = counting(".loc 1 2 3\n add.s64 %d, %a, 1; // }\n /* { */", 3);
  std::string saved = "\xef\xbb\xbf";
  for (const char c : snippet.text()) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(snippet.run(saved), (Words{1, 2, 3}));
}

TEST(PtxExecutor, DamagedTextRunsOrIsRefused) {
  Snippet snippet = counting(
      "rem.u64 %a, %a, 5; call (%d), factorial, (%a); .shared .u32 s[4]; st.shared.u32 [s+4], %i;"
      " bar.sync 0; shfl.sync.up.b32 %r0|%p, %a32, 1, 0, -1; mov.b64 {%r0, %r1}, %d;",
      40, kFactorial);
  snippet.dispatch.patience_seconds = 0.01;
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = snippet.text();
    const std::string piece = text.substr(random.below(text.size()), random.below(6));
    text.replace(random.below(text.size()), random.below(6), piece);
    if (text.find("(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 d, .param .u32 n)") ==
        std::string::npos)
      continue;
    try {
      snippet.run(text);
    } catch (const RunError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000);
}

}  // namespace
}  // namespace ulpgate::ptx::testing
