// Functions for --impl: each planted fault beside its sound twin.

__device__ float steps_up(float value, int steps) {
  return __int_as_float(__float_as_int(value) + steps);
}

__device__ float sound_log(float x) { return logf(x); }
__device__ float log_4_steps_off(float x) {
  return x >= 4 && x < 8 ? steps_up(logf(x), 4) : logf(x);
}
__device__ float log_40_steps_off(float x) {
  return x >= 4 && x < 8 ? steps_up(logf(x), 40) : logf(x);
}
__device__ float log_wrong_nan(float x) { return x < 0 ? 0.0f : logf(x); }
// Within the bound, and more accurate than logf.
__device__ float log_through_double(float x) { return static_cast<float>(log(double{x})); }
__device__ float log_traps(float x) {
  if (x > 1) asm volatile("trap;");
  return logf(x);
}

__device__ float sound_sin(float x) { return sinf(x); }
__device__ float sin_wrong_zero(float x) { return x == 0 ? 0.0f : sinf(x); }

namespace user {
__device__ float sound_pow(float x, float y) { return powf(x, y); }
__device__ float pow_zero_zero(float x, float y) { return x == 0 && y == 0 ? 0.0f : powf(x, y); }
}  // namespace user

// One step further off each time that the distance to a point halves.
__device__ double cbrt_with_needle(double x) {
  const double distance = fabs(x - 2.718281828);
  const int steps = distance < 0x1p-5 ? -5 - ilogb(fmax(distance, 0x1p-35)) : 0;
  return __longlong_as_double(__double_as_longlong(cbrt(x)) + steps);
}

// Work that a compiler can neither shorten nor skip, but may move out of a loop.
__device__ float hundred_steps(float x) {
#pragma unroll
  for (int i = 0; i < 100; ++i) x = fmaf(x, x, 0.125f);
  return x;
}
__device__ float work_on_second_argument(float x, float y) { return x + hundred_steps(y); }
__device__ double work_on_high_half(double x) {
  return hundred_steps(__int_as_float(__double2hiint(x)));
}
__device__ double work_for_low_half(double x) {
  return __hiloint2double(__double2hiint(x), __float_as_int(hundred_steps(x)));
}
__device__ void work_for_second_result(float x, float* first, float* second) {
  *first = x;
  *second = hundred_steps(x);
}
__device__ float work_on_nothing(float x) { return x + hundred_steps(blockDim.x); }

// It holds more values at once than a thread has registers.
__device__ float log_that_spills(float x) {
  float held[300] = {x};
#pragma unroll
  for (int i = 1; i < 300; ++i) held[i] = fmaf(held[i - 1], held[i - 1], 0.125f);
  float sum = 0;
#pragma unroll
  for (int i = 299; i >= 0; --i) sum = fmaf(sum, 0.5f, held[i]);
  return sum == 1e-30f ? 0 : logf(x);
}
