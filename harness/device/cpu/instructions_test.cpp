// What single instructions compute, with values worked out from the PTX ISA.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "harness/device/cpu/testing/snippet.h"

namespace ulpgate::ptx::testing {
namespace {

struct Row {
  const char* body;
  std::uint64_t want;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;
};

// On each instruction set; alone, where every value is uniform, and among other inputs.
void check(std::initializer_list<Row> rows) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Row& row : rows) {
      SCOPED_TRACE(std::string(row.body) + " on " + hwy::TargetName(target));
      const auto column = [](std::uint64_t value) {
        return tabulate(70, [=](std::uint64_t i) { return i == 37 ? value : i; });
      };
      EXPECT_EQ((Snippet{row.body, {row.a}, {row.b}, {row.c}}.run()[0]), row.want);
      EXPECT_EQ((Snippet{row.body, column(row.a), column(row.b), column(row.c)}.run()[37]),
                row.want);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

constexpr std::uint64_t kNan = 0x7fffffff;
constexpr std::uint64_t kOne = 0x3f800000;
constexpr std::uint64_t kInfinity64 = 0x7ff0000000000000;
constexpr std::uint64_t kTop64 = 0x8000000000000000;

// x * x - 1 for x = 1 + 2^-12 is 2^-11 + 2^-24 if fused, and 2^-11 if not.
TEST(PtxInstructions, Contraction) {
  constexpr std::uint64_t kX = 0x3f800800;
  constexpr std::uint64_t kFused = 0x3a000400;
  constexpr std::uint64_t kUnfused = 0x3a000000;
  check({
      {"mul.f32 %r0, %a32, %a32; sub.f32 %d32, %r0, %b32;", kFused, kX, kOne},
      {"mul.f32 %r0, %a32, %a32; sub.f32 %d32, %b32, %r0;", kFused | 0x80000000, kX, kOne},
      {"mul.f32 %a32, %a32, %a32; add.f32 %d32, 0fBF800000, %a32;", kFused, kX},
      {"mul.rn.f32 %r0, %a32, %a32; sub.f32 %d32, %r0, %b32;", kUnfused, kX, kOne},
      {"mul.f32 %r0, %a32, %a32; sub.rn.f32 %d32, %r0, %b32;", kUnfused, kX, kOne},
      {"mul.f32 %r0, %a32, %a32; sub.f32 %d32, %r0, %b32; st.b32 [%out], %r0;", kUnfused, kX, kOne},
      {"mul.f32 %r0, %a32, %a32; setp.eq.b32 %q, %a32, -1; @%q trap; sub.f32 %d32, %r0, %b32;",
       kUnfused, kX, kOne},
      {"mul.f32 %r0, %a32, %a32; mul.f32 %r1, %a32, %a32; sub.f32 %d32, %r0, %r1;", 0x33800000, kX},
      {"mul.f16 %c16, %a16, %a16; sub.f16 %d16, %c16, %b16;", 0x2808, 0x3c10, 0x3c00},
  });
}

TEST(PtxInstructions, Nans) {
  check({
      {"add.f32 %d32, %a32, %b32;", kNan, 0xffc00001, kOne},
      {"fma.rn.f32 %r0, %a32, %b32, 1.0; fma.rn.f32 %d32, %r0, %b32, 1.0;", kNan, 0xffc00001, kOne},
      {"mul.f16 %d16, %a16, %b16;", 0x7fff, 0xfe01, 0x3c00},
      {"sub.bf16 %d16, %a16, %a16;", 0x7fff, 0x7f80},
      {"add.f64 %d, %a, %b;", 0xfff8000000000123, 0, 0xfff0000000000123},
      {"fma.rn.f64 %w, %a, %b, 1.0; fma.rn.f64 %d, %w, %b, %c;", 0x7ff8000000000005, 1, 1,
       kInfinity64 + 5},
      {"sub.f64 %d, %a, %a;", 0xfff8000000000000, kInfinity64},
      {"min.f32 %d32, %a32, %b32;", kOne, 0x7f800001, kOne},
      {"max.f32 %d32, %a32, %b32;", kOne, kOne, kNan},
      {"max.NaN.f32 %d32, %a32, %b32;", kNan, kOne, 0xffc00000},
      {"min.f32 %d32, %a32, %b32;", 0x80000000, 0, 0x80000000},
      {"max.f64 %d, %a, %b;", 0, kTop64, 0},
      {"min.f16x2 %d32, %a32, %b32;", 0x3c008000, 0x7e000000, 0x3c008000},
      {"setp.ne.f32 %p, %a32, %b32;", 0, kNan, kOne},
      {"setp.neu.f32 %p, %a32, %b32;", 1, kNan, kOne},
      {"setp.ltu.f64 %p, %a, %b;", 1, kInfinity64 + 1, 0},
  });
}

TEST(PtxInstructions, Modifiers) {
  check({
      {"add.ftz.f32 %d32, %a32, %b32;", 0x80000000, 0x80000001, 0x80000001},
      {"mul.f32 %d32, %a32, %b32;", 0x00800000, 0x00800000, 0x3f7fffff},
      {"mul.ftz.f32 %d32, %a32, %b32;", 0, 0x00800000, 0x3f7fffff},
      {"mul.ftz.f32 %d32, %a32, %b32;", 0x00800000, 0x00800001, 0x3f7ffffe},
      {"setp.eq.ftz.f32 %p, %a32, %b32;", 1, 1, 0x80000002},
      {"add.sat.f32 %d32, %a32, %b32;", 0, kNan, kOne},
      {"add.sat.f32 %d32, %a32, %b32;", kOne, kOne, kOne},
      {"copysign.f32 %d32, %a32, %b32;", 0xbf800000, 0x80000000, kOne},
      {"fma.rn.relu.f16x2 %d32, %a32, %b32, %c32;", 0x00004000, 0xbc003c00, 0x3c003c00, 0x3c00},
      {"max.xorsign.abs.f32 %d32, %a32, %b32;", 0xc0000000, 0xbf800000, 0x40000000},
      {"min.f32 %d32, %a32, %b32, %c32;", 3, 5, 4, 3},
      {"add.rn.f32x2 %d, %a, %a;", 0x4000000040800000, 0x3f80000040000000},
      {"fma.rn.f32.f16 %d32, %a16, %a16, %b32;", 0x40a00000, 0x4000, kOne},
      {"set.lt.f16x2.f16x2 %d32, %a32, %b32;", 0x3c000000, 0x00004000, 0x3c003c00},
      {"set.ge.u32.bf16x2 %d32, %a32, %b32;", 0x0000ffff, 0x00004000, 0x3f803f80},
      {"setp.lt.s16 %q|%p, %a16, %b16;", 0, 0xffff, 1},
      {"testp.subnormal.f64 %p, %a;", 1, kTop64 + 1},
      {"testp.finite.f32 %p, %a32;", 0, 0xff800000},
      {"slct.b32.f32 %d32, %a32, %b32, %c32;", 7, 7, 8, 0x80000000},
  });
}

TEST(PtxInstructions, Conversions) {
  check({
      {"cvt.rzi.s32.f32 %d32, %a32;", 0x7fffffff, 0x4f000000},
      {"cvt.rzi.s32.f32 %d32, %a32;", 0x80000000, 0xff800000},
      {"cvt.rni.u32.f32 %d32, %a32;", 0, 0xbf800000},
      {"cvt.rni.u32.f32 %d32, %a32;", 0xffffff00, 0x4f7fffff},
      {"cvt.rmi.s32.f32 %d32, %a32;", 0xffffffff, 0x80000001},
      {"cvt.rzi.s32.f32 %d32, %a32;", 0, kNan},
      {"cvt.rzi.u64.f32 %d, %a32;", kTop64, kNan},
      {"cvt.rzi.u32.f64 %d32, %a;", 0x80000000, kInfinity64 + 1},
      {"cvt.rzi.s16.f64 %d16, %a;", 0x8000, kInfinity64 + 1},
      {"cvt.rzi.s8.f16 %d16, %a16;", 0xff80, 0xfc00},
      {"cvt.rni.f16.f16 %d16, %a16;", 0x4000, 0x4100},
      {"cvt.sat.u8.s32 %d32, %a32;", 0, 0xffffffff},
      {"cvt.sat.s32.u64 %d32, %a;", 0x7fffffff, kTop64},
      {"cvt.s64.s8 %d, %a32;", ~std::uint64_t{127}, 0x180},
      {"cvt.rn.satfinite.f16.f32 %d16, %a32;", 0xfbff, 0xff800000},
      {"cvt.rn.f16x2.f32 %d32, %a32, %b32;", 0x3c004000, kOne, 0x40000000},
      {"cvt.rna.tf32.f32 %d32, %a32;", 0x3f802000, 0x3f801000},
      {"cvt.rn.satfinite.e4m3x2.f32 %d16, %a32, %b32;", 0x7e7f, 0x7f800000, kNan},
      {"cvt.rn.satfinite.relu.e5m2x2.f16x2 %d16, %a32;", 0x007b, 0xbc007c00},
      {"cvt.rn.f16x2.e4m3x2 %d32, %a16;", 0x5f001800, 0x7e01},
      {"cvt.rn.satfinite.e2m3x2.f32 %d16, %a32, %b32;", 0x1f28, kNan, 0xbf800000},
      {"cvt.rn.satfinite.e2m1x2.f32 %d16, %a32, %b32;", 0x47, 0x40200000, 0x41000000},
      {"cvt.rn.f16x2.e2m1x2 %d32, %a16;", 0xc6003800, 0xf1},
      {"cvt.rp.satfinite.ue8m0x2.f32 %d16, %a32, %b32;", 0x80fe, kOne + 1, 0x7f7fffff},
      {"cvt.rn.bf16x2.ue8m0x2 %d32, %a16;", 0x00407fff, 0x00ff},
      {"cvt.pack.sat.s8.s32.b32 %d32, %a32, %b32, %c32;", 0x12347f80, 300, 0xffffff00, 0x1234},
  });
}

TEST(PtxInstructions, Integers) {
  check({
      {"shl.b32 %d32, %a32, %b32;", 0, 1, 32},
      {"shr.s32 %d32, %a32, %b32;", 0xffffffff, 0x80000000, 256},
      {"shr.u64 %d, %a, %b32;", 0, kTop64, 64},
      {"shr.s16 %d16, %a16, 3;", 0xf000, 0x8000},
      {"shf.l.clamp.b32 %d32, %a32, %b32, %c32;", 5, 5, 6, 33},
      {"shf.r.wrap.b32 %d32, %a32, %b32, %c32;", 0x80000002, 4, 1, 33},
      {"bfe.u32 %d32, %a32, %b32, %c32;", 0xb, 0xabc, 0x104, 0x104},
      {"bfe.u64 %d, %a, %b32, %c32;", 0, 0xabc, 0x104, 4},
      {"bfe.s32 %d32, %a32, 4, 4;", 0xfffffffb, 0xabc},
      {"bfi.b64 %d, %a, %b, 32, 32;", 0x200000004, 0x100000002, 0x300000004},
      {"cvt.u64.u32 %a, %b32; mov.b32 %b32, 7; cvt.u32.u64 %d32, %a;", 5, 0, 5},
      {"bfi.b32 %d32, %a32, %b32, %c32, 8;", 0xf0000001, 0xff, 1, 0x11c},
      {"div.s32 %d32, %a32, %b32;", 0x80000000, 0x80000000, 0xffffffff},
      {"div.u64 %d, %a, %b;", ~std::uint64_t{0}, 1, 0},
      {"rem.s16 %d16, %a16, %b16;", 0xffff, 0xfff9, 3},
      {"mul.hi.s64 %d, %a, %b;", ~std::uint64_t{0}, kTop64, 2},
      {"mad.wide.s32 %d, %a32, %b32, %c;", 4, 0xfffffffe, 3, 10},
      {"mad.wide.u32 %d, %a32, %a32, %c;", 0xfffffffe00000002, 0xffffffff, 0, 1},
      {"mul24.hi.s32 %d32, %a32, %b32;", 0xffffff80, 0x800000, 1},
      {"add.cc.u32 %r0, %a32, 1; addc.cc.u32 %r1, %a32, 0; addc.u32 %d32, %r1, 7;", 8, 0xffffffff},
      {"sub.cc.u64 %w, %a, 1; subc.cc.u64 %w, %a, 0; subc.u64 %d, %b, 2;", 6, 0, 9},
      {"mad.lo.cc.u32 %r0, %a32, %a32, %a32; madc.hi.u32 %d32, %a32, %a32, 0;", 0xffffffff,
       0xffffffff},
      {"add.sat.s32 %d32, %a32, %a32;", 0x7fffffff, 0x40000000},
      {"max.relu.s16x2 %d32, %a32, %b32;", 0x00000005, 0xffff0005, 0x8000ffff},
      {"sad.s32 %d32, %a32, %b32, %c32;", 13, 0xffffffff, 2, 10},
      {"dp4a.s32.u32 %d32, %a32, %b32, %c32;", 51, 0x000002ff, 0x000003ff, 300},
      {"dp2a.hi.u32.s32 %d32, %a32, %b32, %c32;", 7, 0x00020003, 0x05ff0000},
      {"clz.b64 %d32, %a;", 64, 0},
      {"popc.b64 %d32, %a;", 11, kInfinity64},
      {"brev.b32 %d32, %a32;", 0x1e6a2c48, 0x12345678},
      {"bfind.shiftamt.s32 %d32, %a32;", 28, 0xfffffff0},
      {"fns.b32 %d32, %a32, 3, -2;", 1, 0xaaaaaaaa},
      {"bmsk.clamp.b32 %d32, %a32, %b32;", 0xfffffff0, 4, 40},
      {"szext.wrap.s32 %d32, %a32, 36;", 0xfffffff8, 8},
      {"lop3.b32 %d32, %a32, %b32, %c32, 0x1a;", 0x1a, 0xf0, 0xcc, 0xaa},
      {"prmt.b32 %d32, %a32, %b32, 0x8740;", 0xff775580, 0x80, 0x77000055},
      {"prmt.b32.b4e %d32, %a32, %b32, 1;", 0x06070001, 0x03020100, 0x07060504},
      {"vadd4.u32.u32.u32.sat %d32, %a32, %a32, %c32;", 0xff0200fe, 0x8001007f},
      {"vabsdiff2.s32.s32.s32.add %d32, %a32, %b32, %c32;", 105, 0xffff0001, 0x00020003, 100},
      {"vset4.s32.s32.lt %d32.b10, %a32, %b32, %c32;", 0x12340100, 0xff01, 0, 0x12345678},
      {"vsub.s32.u32.u32.sat %d32.b1, %a32.h1, %b32.b0, %c32;", 0x7f01, 0x01000000, 1, 1},
      {"{ .reg .b128 %x; mov.b128 %x, {%a, %b}; mov.b128 {_, %d}, %x; }", 2, 1, 2},
      {"mov.b64 {%a16, %b16, %c16, _}, %a; mov.b32 %d32, {%c16, %a16};", 0x00010003,
       0x0004000300020001},
  });
}

}  // namespace
}  // namespace ulpgate::ptx::testing
