#include "reference/number_text.h"

#include <fmt/core.h>

#include <charconv>

#include "reference/errors.h"
#include "reference/mp.h"

namespace ulpgate {
namespace {

std::size_t hex_digits(const Format& format) { return format.bytes() * 2; }

bool is_hex(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

bool looks_like_bits(std::string_view text) {
  return is_hex(text) && text.size() > 2 &&
         text.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
}

Bits parse_bits(const Format& format, std::string_view text) {
  const std::string_view digits = text.substr(2);
  // Otherwise 0x10 could be sixteen or a subnormal.
  if (format.is_floating() && digits.size() != hex_digits(format)) {
    throw UsageError(fmt::format(
        "'{0}' is ambiguous: write {1} bits with {2} hex digits, or the number as {0}p0", text,
        format.name, hex_digits(format)));
  }
  Bits bits = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
  if (parsed.ec != std::errc{} || bits > format.mask()) {
    throw UsageError(fmt::format("'{}' does not fit in {}", text, format.name));
  }
  return bits;
}

}  // namespace

Bits parse_value(const Format& format, std::string_view text, Rounding rounding) {
  if (looks_like_bits(text)) return parse_bits(format, text);
  const std::string_view magnitude = text.substr(text.starts_with('-') || text.starts_with('+'));
  if (format.is_floating() && looks_like_bits(magnitude)) {
    throw UsageError(
        fmt::format("'{0}' is ambiguous: write bits without a sign, or the number as {0}p0", text));
  }
  const std::string terminated(text);
  Mp number(127);
  char* end = nullptr;
  const int inexact =
      mpfr_strtofr(number, terminated.c_str(), &end, is_hex(magnitude) ? 16 : 10, MPFR_RNDZ);
  // A literal copied from C source may end in f.
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - terminated.c_str()));
  if (rest.size() == text.size() || !(rest.empty() || rest == "f" || rest == "F")) {
    throw UsageError(fmt::format(
        "'{}' is not a number: write a decimal (1.5), a hex float (0x1.8p0) or bits ({})", text,
        bits_text(format, from_double(format, 1.5))));
  }
  Real value = to_real(number, inexact != 0);
  if (value.kind == Real::Kind::nan) value.negative = text.starts_with('-');
  const Bits bits = encode(format, value, rounding);
  // Only a finite number is rounded, and only to a floating format.
  const bool may_differ = format.is_floating() ? value.kind == Real::Kind::finite : value.is_zero();
  if (!may_differ && decode(format, bits) != value) {
    throw UsageError(fmt::format("'{}' is not a value of {}", text, format.name));
  }
  return bits;
}

std::string decimal_text(const Format& format, Bits bits) {
  if (format.kind == Format::Kind::unsigned_integer) return fmt::format("{}", bits);
  if (format.kind == Format::Kind::signed_integer) {
    return fmt::format("{}",
                       static_cast<std::int64_t>((bits ^ format.sign_bit()) - format.sign_bit()));
  }
  const double value = to_double(format, bits);
  return &format == &kF64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

std::string bits_text(const Format& format, Bits bits) {
  return fmt::format("0x{:0{}x}", bits, hex_digits(format));
}

std::string exact_text(const Format& format, Bits bits) {
  if (!format.is_floating()) return decimal_text(format, bits);
  if (format.is_nan(bits)) return bits == format.quiet_nan() ? "nan" : bits_text(format, bits);
  return fmt::format("{:a}", to_double(format, bits));
}

const Format& format_named(std::string_view name) {
  for (const Format* format : {&kF64, &kF32, &kF16, &kBf16, &kE5m2, &kE4m3, &kE3m2, &kE2m3, &kE2m1,
                               &kI8, &kI16, &kI32, &kI64, &kU8, &kU16, &kU32, &kU64, &kBool}) {
    if (format->name == name) return *format;
  }
  throw UsageError(fmt::format("unknown number format '{}'", name));
}

}  // namespace ulpgate
