// IEEE 754's basic operations and rounding directions, as intrinsics and as instructions have them.
#pragma once

#include <span>

#include "suites/family.h"

namespace ulpgate::rounded {

struct Direction {
  Rounding rounding;
  std::string_view cuda;
  std::string_view ptx;
};
inline constexpr std::array<Direction, 4> kDirections{{{Rounding::nearest, "rn", "rn"},
                                                       {Rounding::toward_zero, "rz", "rz"},
                                                       {Rounding::upward, "ru", "rp"},
                                                       {Rounding::downward, "rd", "rm"}}};

struct Operation {
  std::string_view name;
  Shape shape;
  Reference reference;
  Reference downward_reference;  // If the sign of a zero differs in that direction.
  Point (*draw)(Random& random, const Format& format);
  bool is_multiply_add = false;  // Then PTX can also saturate it.

  // With a name, a callable and bounds still to be given.
  Family family(Rounding rounding) const;
};
std::span<const Operation> operations();

}  // namespace ulpgate::rounded
