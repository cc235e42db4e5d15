// Numbers as users type them and as reports print them.
#pragma once

#include <string>
#include <string_view>

#include "reference/real.h"

namespace ulpgate {

// Reads a decimal ("0.1", "-inf", "nan"), a hex float ("0x1.8p3") or bits ("0x3f800000": hex with
// neither point nor exponent, and for a floating format all of its digits). Throws UsageError.
Bits parse_value(const Format& format, std::string_view text,
                 Rounding rounding = Rounding::nearest);

// parse_value reads each of these back as the same value.
std::string decimal_text(const Format& format, Bits bits);
std::string bits_text(const Format& format, Bits bits);
// The form that records store: a hex float, or an integer in decimal. A NaN other than the plain
// quiet one is written as bits, so that its payload survives.
std::string exact_text(const Format& format, Bits bits);

const Format& format_named(std::string_view name);  // Throws UsageError.

}  // namespace ulpgate
