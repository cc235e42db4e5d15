// Where complex functions are hard: cuts, branch points, poles, cancellation and the range's ends.
#pragma once

#include "suites/case.h"

namespace ulpgate::complex_inputs {

InputHints plane();     // Cuts on both axes, their branch points, and the unit circle.
InputHints periodic();  // One part near a multiple of pi/2, or where its exponential overflows.
InputHints products();  // Two or three complex operands.
InputHints mixed();     // A real and a complex one, in either order.
InputHints polar();
InputHints angle();
InputHints halves();  // A complex value, an index and a size.

InputHints power();
InputHints power_to_real();
InputHints power_of_real();
InputHints real_power();

}  // namespace ulpgate::complex_inputs
