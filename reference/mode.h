// The ways in which a kernel can be compiled.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate {

enum class Mode : std::uint8_t {
  standard,
  ftz,
  fast_math,
  no_fma,
  unoptimized,
  literal,  // The arguments are constants, so that the compiler's folding is what is tested.
};

inline bool flushes_f32(Mode mode) { return mode == Mode::ftz || mode == Mode::fast_math; }

std::string_view name_of(Mode mode);
Mode parse_mode(std::string_view name);  // Throws UsageError.

}  // namespace ulpgate
