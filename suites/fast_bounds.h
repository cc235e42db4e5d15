// The bounds of the approximate instructions and of the intrinsics built on them.
#pragma once

#include "reference/bound.h"

namespace ulpgate::fast_bounds {

inline constexpr std::string_view kPtxManual = "PTX ISA 9.2, Floating Point Instructions";

Clause from_ptx(Tolerance tolerance, std::vector<Region> where = {});

Bound ptx_sine();  // And cosine.
Bound ptx_log2();
Bound ptx_divide();

Bound exp();
Bound exp10();
Bound log();
Bound log2();
Bound log10();
Bound sin();
Bound cos();
Bound tan();
Bound tanh();
Bound pow();
Bound divide();
// The same against the true quotient, which is conforming too where the intrinsic gives zero.
Bound divide_operator();

}  // namespace ulpgate::fast_bounds
