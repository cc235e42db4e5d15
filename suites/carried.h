// The types whose bits the warp and reinterpret suites carry, and values that are easy to spoil.
#pragma once

#include "suites/case.h"

namespace ulpgate::carried {

inline constexpr Type i8{"i8", &kI8, "signed char"};
inline constexpr Type u8{"u8", &kU8, "unsigned char"};
inline constexpr Type i16{"i16", &kI16, "short"};
inline constexpr Type u16{"u16", &kU16, "unsigned short"};
inline constexpr Type i32 = kInt;
inline constexpr Type u32{"u32", &kU32, "unsigned"};
inline constexpr Type i64{"i64", &kI64, "long long"};
inline constexpr Type u64{"u64", &kU64, "unsigned long long"};
inline constexpr Type f16{"f16", &kF16, "__half"};
inline constexpr Type bf16{"bf16", &kBf16, "__nv_bfloat16"};
inline constexpr Type f32 = kFloat;
inline constexpr Type f64 = kDouble;
// A packed pair moves as one word.
inline constexpr Type f16x2{"f16x2", &kU32, "__half2"};
inline constexpr Type bf16x2{"bf16x2", &kU32, "__nv_bfloat162"};

// Zero, the least magnitude or the greatest, with either sign.
Bits draw_special(Random& random, const Format& format);
// Random bits, or one of those. A floating value is often a NaN, quiet or signalling, or subnormal.
Bits draw(Random& random, const Type& type);

// Every bit is judged. A 16-bit floating `type` brings its own headers too.
Binding exactly(std::string callable, std::string header, std::string_view source,
                const Type& type = i32);

}  // namespace ulpgate::carried
