// Functions for Clang's NVPTX back end. `make` compiles them and runs the gate.

double __nv_erf(double);

// NVIDIA's library, through another compiler: it is held to CUDA's bound.
double library_erf(double x) { return __nv_erf(x); }

// Taylor's series, for |x| <= 1/2. It is less accurate than expf, so it has a bound of its own.
float short_exp(float x) {
  float sum = 1;
  for (int n = 6; n > 0; --n) sum = 1 + sum * x / (float)n;
  return sum;
}
