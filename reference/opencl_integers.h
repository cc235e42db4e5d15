// OpenCL's integer functions that CUDA lacks, for integers of any width.
#pragma once

#include "reference/function.h"

namespace ulpgate::integers::opencl {

// `format` is the first argument's.
BitModel distance(const Format& format);
BitModel saturated_sum(const Format& format);
BitModel saturated_difference(const Format& format);
BitModel half_sum_down(const Format& format);
BitModel half_sum_up(const Format& format);
BitModel clamped(const Format& format);
BitModel trailing_zeros(const Format& format);
BitModel high_product(const Format& format);
BitModel high_product_plus(const Format& format);
BitModel product_plus(const Format& format);
BitModel saturated_product_plus(const Format& format);
BitModel rotated(const Format& format);
BitModel joined(const Format& format);  // Into an integer twice as wide.
BitModel saturated_conversion(const Format& from, const Format& to);

}  // namespace ulpgate::integers::opencl
