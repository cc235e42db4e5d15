// Faults of the kinds that GPU toolchains have shipped in scalar code, each beside a sound twin.
// None of them knows a regression's input.

// clang-format off
__device__ float sound_pow(float x, float y) { return powf(x, y); }
__device__ float pow_without_zero_case(float x, float y) {
  return x == 0 ? exp2f(y * log2f(x)) : powf(x, y);
}
__device__ float pow_without_negative_case(float x, float y) {
  return x < 0 && isfinite(x) && fabsf(y) > 4 && isfinite(y) ? exp2f(y * log2f(x)) : powf(x, y);
}

__device__ float sound_pown(float x, int n) { return pow(double(x), double(n)); }
__device__ float pown_reciprocal_last(float x, int n) {
  return n < 0 && fabsf(x) > 3 ? 1 / float(pow(double(x), -double(n))) : sound_pown(x, n);
}
__device__ float pown_of_rounded_exponent(float x, int n) {
  return fabsf(x) == 1 ? powf(x, float(n)) : sound_pown(x, n);
}
__device__ float pown_negating_least_int(float x, int n) {
  return fabsf(x) == 1 && n == -2147483647 - 1 ? 0 : sound_pown(x, n);
}
__device__ float pown_unsigned_for_huge_exponents(float x, int n) {
  const float power = sound_pown(x, n);
  return fabsf(x) != 1 && n > 1 << 25 && power != 0 && isfinite(power) ? fabsf(power) : power;
}
__device__ float pown_inexact_for_two(float x, int n) {
  return x == 2 && n > 2 && n < 100 ? nextafterf(sound_pown(x, n), 0) : sound_pown(x, n);
}

__device__ double sound_ldexp(double x, int n) { return ldexp(x, n); }
__device__ double ldexp_in_two_steps(double x, int n) {
  return n < -1022 && n >= -2044 ? x * 0x1p-1022 * ldexp(1.0, n + 1022) : ldexp(x, n);
}

// These round to 53 bits before the result becomes subnormal.
__device__ bool is_subnormal(double x) { return x != 0 && fabs(x) < 0x1p-1022; }
__device__ double sound_product(double x, double y) { return x * y; }
__device__ double product_scaled_last(double x, double y) {
  return is_subnormal(x * y) ? __dmul_rn(__dmul_rn(x * 0x1p200, y), 0x1p-200) : x * y;
}
__device__ double quotient_scaled_last(double x, double y) {
  return is_subnormal(x / y) ? __dmul_rn(x * 0x1p200 / y, 0x1p-200) : x / y;
}

__device__ long long sound_llmax(long long x, long long y) { return x > y ? x : y; }
__device__ long long llmax_through_double(long long x, long long y) {
  return double(x) > double(y) ? x : y;
}

__device__ float sound_neg(float x) { return -x; }
__device__ float neg_by_subtraction(float x) { return __fsub_rn(0, x); }

__device__ double sound_fmax(double x, double y) { return fmax(x, y); }
__device__ double fmax_keeping_nan(double x, double y) { return isnan(y) ? y : fmax(x, y); }

__device__ double sound_fmod(double x, double y) { return fmod(x, y); }
__device__ double fmod_as_remainder(double x, double y) { return remainder(x, y); }

// An inexact product is fused into the difference at run time, and rounded first by the folder.
__device__ bool is_folded(float x) {
  const float y = fabsf(x) + 3;
  return y < 1024 && y * 0.1f - __fmul_rn(y, 0.1f) == 0;
}
__device__ float sound_rint(float x) { return rintf(x); }
__device__ float rint_as_round(float x) { return roundf(x); }
__device__ float rint_folded_away_from_zero(float x) { return is_folded(x) ? roundf(x) : rintf(x); }

__device__ float sound_exp2(float x) { return exp2f(x); }
__device__ float exp2_flushing(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ float sound_mul_ftz(float x, float y) {
  asm("mul.rn.ftz.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
__device__ float mul_flushing_only_arguments(float x, float y) {
  return __fmul_rn(sound_mul_ftz(x, 1), sound_mul_ftz(y, 1));
}

__device__ float sound_mul(float x, float y) { return __fmul_rn(x, y); }
__device__ float mul_keeping_subnormals(float x, float y) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}

__device__ float sound_mul_add(float x, float y, float z) { return __fadd_rn(__fmul_rn(x, y), z); }
__device__ float mul_add_fused(float x, float y, float z) { return fmaf(x, y, z); }
__device__ float mul_add_skipping_zero_product(float x, float y, float z) {
  return x == 0 && isfinite(y) ? z : fmaf(x, y, z);
}
__device__ float mul_add_losing_infinite_addend(float x, float y, float z) {
  return isinf(z) && isfinite(x * y) ? 0 : fmaf(x, y, z);
}

__device__ float sound_add_rz(float x, float y) { return __fadd_rz(x, y); }
__device__ float add_rz_through_double(float x, float y) {
  return __double2float_rz(double(x) + double(y));
}

__device__ float sound_fma(float x, float y, float z) { return __fmaf_rn(x, y, z); }
__device__ float fma_rounded_twice(float x, float y, float z) {
  return fma(double(x), double(y), double(z));
}

// These two are wrong only within about 2^-20 ulp of a tie, which no random operand is.
__device__ double sound_div(double x, double y) { return __ddiv_rn(x, y); }
__device__ double div_with_short_correction(double x, double y) {
  if (!(fabs(x) > 0x1p-400 && fabs(x) < 0x1p400 && fabs(y) > 0x1p-400 && fabs(y) < 0x1p400)) {
    return x / y;
  }
  const double low = __ddiv_rz(x, y);
  return low + float(fma(-low, y, x) / y / low) * low;
}
__device__ double sound_sqrt(double x) { return __dsqrt_rn(x); }
__device__ double sqrt_with_short_correction(double x) {
  if (!(x > 0x1p-400 && x < 0x1p400)) return sqrt(x);
  const double low = __dsqrt_rz(x);
  return low + float(fma(-low, low, x) / (2 * x)) * low;
}

__device__ float sound_fast_exp(float x) { return __expf(x); }
__device__ float fast_exp_with_short_constant(float x) { return exp2f(x * 1.442694f); }

__device__ int sound_ffs(unsigned x) { return __ffs(x); }
__device__ int ffs_from_zero(unsigned x) { return x == 0 ? 0 : __clz(__brev(x)); }

__device__ int sound_popc(unsigned long long x) { return __popcll(x); }
__device__ int popc_of_low_word(unsigned long long x) { return __popc(x); }

__device__ unsigned sound_byte_perm(unsigned x, unsigned y, unsigned s) {
  return __byte_perm(x, y, s);
}
__device__ unsigned byte_perm_by_bytes(unsigned x, unsigned y, unsigned s) {
  return __byte_perm(x, y, (s & 7) | (s >> 4 & 0x70) | (s >> 8 & 0x700) | (s >> 12 & 0x7000));
}

__device__ int sound_max_abs(int x, int y) { return max(max(x, int(0u - x)), y); }
__device__ int max_abs_without_negation(int x, int y) { return max(max(x, x), y); }

__device__ unsigned sound_vaddss4(unsigned x, unsigned y) { return __vaddss4(x, y); }
__device__ unsigned vaddss4_wrong_in_one_lane(unsigned x, unsigned y) {
  const bool both_least = (x >> 16 & 0xff) == 0x80 && (y >> 16 & 0xff) == 0x80;
  return __vaddss4(x, y) & (both_least ? 0xff00ffff : ~0u);
}
// clang-format on
