// One kernel for each approximate instruction, named as it is spelled with '_' for '.'.

using u16 = unsigned short;
using u32 = unsigned;

#define UNARY(name, instruction, Bits, kind)                                     \
  extern "C" __global__ void name(const Bits* in, Bits* out, unsigned count) {   \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                    \
    if (i < count) asm(instruction " %0, %1;" : "=" kind(out[i]) : kind(in[i])); \
  }

#define DIVISION(name, instruction)                                                             \
  extern "C" __global__ void name(const float* a, const float* b, float* out, unsigned count) { \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                   \
    if (i < count) asm(instruction " %0, %1, %2;" : "=f"(out[i]) : "f"(a[i]), "f"(b[i]));       \
  }

#define F32(operation)                                                \
  UNARY(operation##_approx_f32, #operation ".approx.f32", float, "f") \
  UNARY(operation##_approx_ftz_f32, #operation ".approx.ftz.f32", float, "f")

F32(ex2)
F32(lg2)
F32(rcp)
F32(rsqrt)
F32(sqrt)
F32(sin)
F32(cos)
UNARY(tanh_approx_f32, "tanh.approx.f32", float, "f")

DIVISION(div_approx_f32, "div.approx.f32")
DIVISION(div_approx_ftz_f32, "div.approx.ftz.f32")
DIVISION(div_full_f32, "div.full.f32")
DIVISION(div_full_ftz_f32, "div.full.ftz.f32")

UNARY(rcp_approx_ftz_f64, "rcp.approx.ftz.f64", double, "d")
UNARY(rsqrt_approx_ftz_f64, "rsqrt.approx.ftz.f64", double, "d")
UNARY(rsqrt_approx_f64, "rsqrt.approx.f64", double, "d")

UNARY(ex2_approx_f16, "ex2.approx.f16", u16, "h")
UNARY(ex2_approx_f16x2, "ex2.approx.f16x2", u32, "r")
UNARY(tanh_approx_f16, "tanh.approx.f16", u16, "h")
UNARY(tanh_approx_f16x2, "tanh.approx.f16x2", u32, "r")

#if __CUDA_ARCH__ >= 900
UNARY(ex2_approx_ftz_bf16, "ex2.approx.ftz.bf16", u16, "h")
UNARY(ex2_approx_ftz_bf16x2, "ex2.approx.ftz.bf16x2", u32, "r")
UNARY(tanh_approx_bf16, "tanh.approx.bf16", u16, "h")
UNARY(tanh_approx_bf16x2, "tanh.approx.bf16x2", u32, "r")
#endif
