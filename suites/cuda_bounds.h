// The forms that bounds take in NVIDIA's CUDA Programming Guide, each with its source.
#pragma once

#include "reference/bound.h"

namespace ulpgate {

inline constexpr std::string_view kGuide = "CUDA Programming Guide 13.1, Mathematical Functions";
inline constexpr std::string_view kGuide130 =
    "CUDA C++ Programming Guide 13.0, Mathematical Functions";

// A bound in steps that the guides for 11.x, 13.0 and 13.1 agree on.
Bound steps(double count, std::string_view source = kGuide);

// The guides for 11.x give `old_steps`, and those for 13.0 and 13.1 give `steps`. The guides for
// 12.x were not consulted, so those toolkits get the looser of the two.
Bound changed(double old_steps, double steps);

// Steps below |x| = 8, and an absolute error from there on.
Bound bessel(double steps, double absolute);

// No bound around the zeros on the negative axis, and steps elsewhere.
Bound lgamma_f32();
Bound lgamma_f64();

// The guide covers only some orders and arguments of these. The clauses for the rest are ours.
Bound jn_absolute(double absolute);
Bound yn_f32();
Bound yn_f64();

// The guide has no bound for these, so they are ours.
Bound repeated_multiplication(const Format& format);
Bound norm_of_four();

// For x * y + z against its unfused value: where it must not be fused, and where it may be.
Bound unfused(const Format& format);
Bound fused_unless_forbidden(const Format& format);

}  // namespace ulpgate
