// Operands whose exact result lies very close to a representable value, or to a tie between two.
// Random operands almost never do, and only there does a lost sticky bit or a second rounding show.
#pragma once

#include "reference/random.h"
#include "reference/real.h"

namespace ulpgate::hard_roundings {

Point sum(Random& random, const Format& format);
Point product(Random& random, const Format& format);
Point fused(Random& random, const Format& format);
Point quotient(Random& random, const Format& format);
Point scaling(Random& random, const Format& format);
Point square_root(Random& random, const Format& format);
// For the reciprocal square root too.
Point reciprocal(Random& random, const Format& format);

}  // namespace ulpgate::hard_roundings
