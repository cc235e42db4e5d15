// Faulty conversions and arithmetic of 16 bits and fewer, each beside a sound one.
#include <cuda_fp8.h>

using Byte = unsigned char;
using Bf16 = __nv_bfloat16;

__device__ __half f16_rz(float x) { return __float2half_rz(x); }
__device__ __half f16_rz_to_nearest(float x) { return __float2half_rn(x); }

__device__ Byte e4m3(float x) { return __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3); }
__device__ Byte e4m3_in_two_steps(float x) { return e4m3(__half2float(__float2half_rn(x))); }

__device__ Byte e5m2(__half x) { return __nv_cvt_halfraw_to_fp8(x, __NV_NOSAT, __NV_E5M2); }
__device__ Byte e5m2_saturating(__half x) { return __hisinf(x) ? e5m2(x) - 1 : e5m2(x); }

__device__ __half f16_of_f64(double x) { return __double2half(x); }
__device__ __half f16_of_f64_in_two_steps(double x) { return __float2half(__double2float_rn(x)); }

__device__ Bf16 bf16_rz(float x) { return __float2bfloat16_rz(x); }
__device__ Bf16 bf16_rz_losing_nans(float x) {
  return __ushort_as_bfloat16(__float_as_uint(x) >> 16);
}

__device__ Bf16 bf16_rn(float x) { return __float2bfloat16_rn(x); }
__device__ Bf16 bf16_rn_wrong_at_one_tie(float x) {
  return __float_as_uint(x) == 0x5a378000 ? bf16_rz(x) : bf16_rn(x);
}

__device__ __half fused(__half x, __half y, __half z) { return __hfma(x, y, z); }
__device__ __half fused_through_f32(__half x, __half y, __half z) {
  return __float2half(fmaf(__half2float(x), __half2float(y), __half2float(z)));
}

__device__ __half2 floors(__half2 x) { return h2floor(x); }
__device__ __half2 floors_wrong_once_in_the_high_lane(__half2 x) {
  return __half_as_ushort(x.y) == 0x5123 ? __half2(hfloor(x.x), hceil(x.y)) : h2floor(x);
}

__device__ __half greater(__half x, __half y) { return __hmax(x, y); }
__device__ __half greater_keeping_nans(__half x, __half y) { return __hmax_nan(x, y); }
