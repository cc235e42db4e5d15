// The types of 16 bits and fewer, and what the cases of the two 16-bit floating formats share.
#pragma once

#include "suites/family.h"

namespace ulpgate::narrow {

using Cases = std::vector<Case>;

inline constexpr Type kChar{"i8", &kI8, "signed char", "char"};
inline constexpr Type kUchar{"u8", &kU8, "unsigned char", "uchar"};
inline constexpr Type kShort{"i16", &kI16, "short", "short"};
inline constexpr Type kUshort{"u16", &kU16, "unsigned short", "ushort"};
inline constexpr Type kUint{"u32", &kU32, "unsigned", "uint"};
inline constexpr Type kFloatPair{"f32x2", &kF32, "float2", "float2", 2};
inline constexpr Type kDoublePair{"f64x2", &kF64, "double2", "double2", 2};

// A 16-bit floating format, as CUDA has it.
struct Half {
  Type scalar;
  Type pair;
  std::string_view word;  // Its name within the names of functions.
  std::string_view header;

  const Format& format() const { return *scalar.format; }
  bool is_bf16() const { return scalar.format == &kBf16; }
  // Puts the word in place of each "{}".
  std::string spell(std::string_view pattern) const;
  Binding binding(std::string callable, Bound bound) const;
};

inline constexpr Half kFp16{{"f16", &kF16, "__half", "half"},
                            {"f16x2", &kF16, "__half2", "half2", 2},
                            "half",
                            "cuda_fp16.h"};
inline constexpr Half kBfloat16{{"bf16", &kBf16, "__nv_bfloat16", ""},
                                {"bf16x2", &kBf16, "__nv_bfloat162", "", 2},
                                "bfloat16",
                                "cuda_bf16.h"};

// From this toolkit on, the headers emulate bf16 before sm_80, and declare more conversions.
inline constexpr Version kWiderHeaders{12, 2};

// One reference for each scalar of the result.
std::vector<Function> for_each_lane(const Function& scalar, std::size_t lanes);
// Draws related arguments for each lane of pairs.
using LaneDraw = decltype(InputHints::draw);
LaneDraw in_each_lane(LaneDraw draw);

}  // namespace ulpgate::narrow
