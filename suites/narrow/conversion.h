// One declaration of a conversion, from which its case is made.
#pragma once

#include "suites/narrow/types.h"

namespace ulpgate::narrow {

// A rounding, with the suffix that CUDA's names give it.
struct Direction {
  std::string_view suffix;
  Rounding rounding;
};
inline constexpr Direction kToNearest{"_rn", Rounding::nearest};
inline constexpr Direction kToZero{"_rz", Rounding::toward_zero};
inline constexpr Direction kUp{"_ru", Rounding::upward};
inline constexpr Direction kDown{"_rd", Rounding::downward};

inline constexpr std::array kIntegerTypes{kChar, kUchar, kShort, kUshort,
                                          kInt,  kUint,  kLong,  kUnsignedLong};

struct Conversion {
  Type from;
  Type to;
  std::string suffix;  // Of the id.
  Binding binding;
  Rounding rounding = Rounding::nearest;
  // Of one scalar. By default, the value itself or the integer that PTX's cvt makes of it.
  std::optional<Function> reference;
};

Case& add_conversion(Cases& cases, Conversion conversion);

void add_small_float_conversions(Cases& cases);

}  // namespace ulpgate::narrow
