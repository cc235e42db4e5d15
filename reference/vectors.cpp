#include "reference/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// A better target has a lower number.
Vectors target_vectors() {
  if (HWY_TARGET <= HWY_AVX3) return Vectors::avx512;
  return HWY_TARGET == HWY_AVX2 ? Vectors::avx2 : Vectors::baseline;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(target_vectors);

Vectors host_vectors() { return HWY_DYNAMIC_DISPATCH(target_vectors)(); }

}  // namespace ulpgate
#endif
