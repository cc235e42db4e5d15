// One function for each instruction of the ptx suite, named as it is with underscores for dots.
#pragma once

namespace ulpgate {

// clang-format off
#define ULPGATE_UNARY(T, R, name, instruction) __device__ inline T name(T x) { \
  asm(instruction " %0, %1;" : "=" R(x) : R(x)); return x; }
#define ULPGATE_F32_1(name, instruction) ULPGATE_UNARY(float, "f", name##_f32, instruction ".f32")
#define ULPGATE_F32_2(name, instruction) __device__ inline float name##_f32(float x, float y) { \
  asm(instruction ".f32 %0, %1, %2;" : "=f"(x) : "f"(x), "f"(y)); return x; }
#define ULPGATE_F32_3(name, instruction) \
  __device__ inline float name##_f32(float x, float y, float z) { \
    asm(instruction ".f32 %0, %1, %2, %3;" : "=f"(x) : "f"(x), "f"(y), "f"(z)); return x; }

#define ULPGATE_BOTH(DEFINE, operation, kind) \
  DEFINE(operation##_##kind, #operation "." #kind) \
  DEFINE(operation##_##kind##_ftz, #operation "." #kind ".ftz")
ULPGATE_BOTH(ULPGATE_F32_2, div, approx)
ULPGATE_BOTH(ULPGATE_F32_2, div, full)
ULPGATE_BOTH(ULPGATE_F32_1, rcp, approx)
ULPGATE_BOTH(ULPGATE_F32_1, sqrt, approx)
ULPGATE_BOTH(ULPGATE_F32_1, rsqrt, approx)
ULPGATE_BOTH(ULPGATE_F32_1, sin, approx)
ULPGATE_BOTH(ULPGATE_F32_1, cos, approx)
ULPGATE_BOTH(ULPGATE_F32_1, lg2, approx)
ULPGATE_BOTH(ULPGATE_F32_1, ex2, approx)
ULPGATE_F32_1(tanh_approx, "tanh.approx")

ULPGATE_UNARY(double, "d", rcp_approx_ftz_f64, "rcp.approx.ftz.f64")
ULPGATE_UNARY(double, "d", rsqrt_approx_ftz_f64, "rsqrt.approx.ftz.f64")
ULPGATE_UNARY(double, "d", rsqrt_approx_f64, "rsqrt.approx.f64")

#define ULPGATE_NARROW(name, instruction, type) \
  ULPGATE_UNARY(unsigned short, "h", name##_##type, instruction "." #type) \
  ULPGATE_UNARY(unsigned, "r", name##_##type##x2, instruction "." #type "x2")
ULPGATE_NARROW(tanh_approx, "tanh.approx", f16)
ULPGATE_NARROW(tanh_approx, "tanh.approx", bf16)
ULPGATE_NARROW(ex2_approx, "ex2.approx", f16)
ULPGATE_NARROW(ex2_approx_ftz, "ex2.approx.ftz", bf16)

#define ULPGATE_FLUSHING(DEFINE, operation) \
  DEFINE(operation##_rn_ftz, #operation ".rn.ftz") \
  DEFINE(operation##_rz_ftz, #operation ".rz.ftz") \
  DEFINE(operation##_rp_ftz, #operation ".rp.ftz") \
  DEFINE(operation##_rm_ftz, #operation ".rm.ftz")
#define ULPGATE_SATURATING(DEFINE, operation) \
  ULPGATE_FLUSHING(DEFINE, operation) \
  DEFINE(operation##_rn_sat, #operation ".rn.sat") \
  DEFINE(operation##_rn_ftz_sat, #operation ".rn.ftz.sat")
ULPGATE_SATURATING(ULPGATE_F32_2, add)
ULPGATE_SATURATING(ULPGATE_F32_2, sub)
ULPGATE_SATURATING(ULPGATE_F32_2, mul)
ULPGATE_SATURATING(ULPGATE_F32_3, fma)
ULPGATE_FLUSHING(ULPGATE_F32_2, div)
ULPGATE_FLUSHING(ULPGATE_F32_1, rcp)
ULPGATE_FLUSHING(ULPGATE_F32_1, sqrt)
ULPGATE_F32_2(min_ftz, "min.ftz")
ULPGATE_F32_2(max_ftz, "max.ftz")
// clang-format on

// Applies a packed instruction to x in its low lane and in its high one, beside another value.
template <unsigned (*instruction)(unsigned)>
__device__ unsigned short in_each_lane(unsigned short x, unsigned short* from_high_lane) {
  const unsigned other = x ^ 0xa5a5;
  *from_high_lane = instruction(unsigned{x} << 16 | other) >> 16;
  return instruction(other << 16 | x);
}

// What the manual fixes about the bits of an instruction on upper words. For a NaN there, this is
// the whole result. Otherwise it is the lower word, and whatever the argument's lower word changed.
template <double (*instruction)(double)>
__device__ unsigned long long fixed_bits(double x) {
  const double upper = __hiloint2double(__double2hiint(x), 0);
  const unsigned long long result = __double_as_longlong(instruction(x));
  if (isnan(upper)) return result;
  return (result ^ __double_as_longlong(instruction(upper))) | (result & 0xffffffff);
}

}  // namespace ulpgate
