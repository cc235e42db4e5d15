// Faulty conversions among the built-in types, each beside a sound one.

__device__ float i32_rz(int x) { return __int2float_rz(x); }
__device__ float i32_rz_to_nearest(int x) { return __int2float_rn(x); }

__device__ double i64_rz(long long x) { return __ll2double_rz(x); }
__device__ double i64_rz_to_nearest(long long x) { return __ll2double_rn(x); }

__device__ float i64_rn(long long x) { return __ll2float_rn(x); }
__device__ float i64_rn_in_two_steps(long long x) { return __double2float_rn(__ll2double_rn(x)); }

__device__ int f32_rn(float x) { return __float2int_rn(x); }
__device__ int f32_rn_ties_away(float x) { return __float2int_rz(roundf(x)); }

// In PTX, so that the compiler cannot fold it.
__device__ int f64_rz(double x) {
  int whole;
  asm("cvt.rzi.s32.f64 %0, %1;" : "=r"(whole) : "d"(x));
  return whole;
}
__device__ int f64_rz_nan_to_zero(double x) { return isnan(x) ? 0 : f64_rz(x); }
__device__ int f64_rz_wrapping(double x) { return isnan(x) ? f64_rz(x) : int(__double2ll_rz(x)); }

__device__ long long f32_rz(float x) { return __float2ll_rz(x); }
__device__ long long f32_rz_nan_to_zero(float x) { return isnan(x) ? 0 : __float2ll_rz(x); }

__device__ double u8_cast(unsigned char x) { return x; }
__device__ double u8_cast_as_signed(unsigned char x) { return static_cast<signed char>(x); }

__device__ unsigned f64_cast(double x) { return __double2uint_rz(x); }
__device__ unsigned f64_cast_as_signed(double x) { return __double2int_rz(x); }
