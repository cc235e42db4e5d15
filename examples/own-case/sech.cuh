// The hyperbolic secant, which CUDA lacks. 1 / cosh(x) would lose the subnormal results.
#pragma once

template <class Real>
__device__ Real sech(Real x) {
  const Real e = exp(-fabs(x));
  return 2 * e / fma(e, e, Real{1});
}
