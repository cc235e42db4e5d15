// Decodes cvt.
#include <algorithm>
#include <bit>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/lanewise.h"
#include "harness/device/cpu/decode/small_lanes.h"

namespace ulpgate::ptx {
namespace {

constexpr std::string_view kConvertible =
    "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64 f16x2 bf16x2 tf32 e4m3x2 e5m2x2 e2m3x2 e3m2x2 "
    "e2m1x2 ue8m0x2";

bool is_native(const Type& type) { return type == "f32" || type == "f64"; }

Ref rounded_loop(Instruction& in, Loop loop, Width form, Ref source, Rounding rounding) {
  const Ref result = in.loop(loop, form, {source});
  in.builder().last_step().rounding = rounding;
  return result;
}

Ref round_to_integral(Instruction& in, Width width, Ref value, Rounding rounding) {
  constexpr Loop kLoops[] = {Loop::round_nearest, Loop::round_zero, Loop::round_down,
                             Loop::round_up};
  return in.loop(kLoops[static_cast<std::size_t>(rounding)], width, {value});
}

Ref flushed_if(Instruction& in, bool ftz, Ref value) {
  return ftz ? in.loop(Loop::flush, Width::narrow, {value}) : value;
}

// `value` fills a register of the given width, signed or not.
Ref clamped(Instruction& in, Ref value, Width width, bool is_signed, const Type& to) {
  const unsigned held = width == Width::wide ? 64 : 32;
  const u64 greatest = low_mask(std::min(to.bits - to.is_signed(), held - is_signed));
  if (!is_signed) return in.loop(Loop::min_unsigned, width, {value, in.constant(greatest, width)});
  const Ref below = in.loop(Loop::min_signed, width, {value, in.constant(greatest, width)});
  return in.loop(Loop::max_signed, width,
                 {below, in.constant(to.is_signed() ? ~greatest & low_mask(held) : 0, width)});
}

Ref between_integers(Instruction& in, const Type& to, const Type& from, Ref value) {
  const Width width = std::max(to.width(), from.width());
  value = in.extended(value, from, width);
  if (in.take("sat")) value = clamped(in, value, width, from.is_signed(), to);
  return in.truncated(value, width, to.bits);
}

// To an f32, rounded to odd, so that narrowing it then rounds as if only once.
Ref rounded_to_odd(Instruction& in, Loop conversion, Ref value) {
  return in.vector({rounded_loop(in, conversion, Width::narrow, value, Rounding::down),
                    rounded_loop(in, conversion, Width::narrow, value, Rounding::up)},
                   lanewise([](u32 below, u32 above) { return (below & 1) != 0 ? below : above; }));
}

Ref narrowed(Instruction& in, Ref single, const Encoding& encoding) {
  return in.vector({single}, lanewise([narrow = Narrowing(encoding)](u32 a) {
                     return narrow(std::bit_cast<float>(a));
                   }));
}

Ref shifted_left(Instruction& in, Ref value, unsigned count) {
  return in.loop(Loop::shift_left, Width::narrow, {value, in.constant(count)});
}

Ref integer_to_float(Instruction& in, const Type& to, const Type& from, Ref value) {
  const std::optional<Rounding> rounding = in.take_rounding();
  if (!rounding) in.fail("the conversion needs a rounding modifier");
  if (to == "f32") in.take("ftz");
  const bool saturate = in.take("sat");
  const bool fits_s32 = from.bits < 32 || from == "s32";
  const Loop conversion = fits_s32        ? Loop::from_s32
                          : from == "u64" ? Loop::from_u64
                                          : Loop::from_s64;
  value = in.extended(value, from, fits_s32 ? Width::narrow : Width::wide);
  if (!is_native(to)) {
    return narrowed(in, rounded_to_odd(in, conversion, value),
                    {.format = to.format, .rounding = *rounding, .saturate = saturate});
  }
  value = rounded_loop(in, conversion, to.width(), value, *rounding);
  return saturate ? in.loop(Loop::saturate, to.width(), {value}) : value;
}

// A 16-bit value becomes an f32.
Ref as_native(Instruction& in, const Type& from, Ref value, bool ftz) {
  if (is_native(from)) return flushed_if(in, ftz && from == "f32", value);
  return from == "bf16" ? shifted_left(in, value, 16) : in.widened(value, from.format);
}

Ref float_to_integer(Instruction& in, const Type& to, const Type& from, Ref value) {
  const std::optional<Rounding> rounding = in.take_rounding("rni rzi rmi rpi");
  if (!rounding) in.fail("the conversion needs an integer rounding modifier");
  in.take("sat");
  const Width form = from.width();
  value = as_native(in, from, value, from == "f32" && in.take("ftz"));
  if (rounding != Rounding::zero) value = round_to_integral(in, form, value, *rounding);
  if (to.bits == 64)
    return in.loop(to.is_signed() ? Loop::to_s64 : Loop::to_u64, form, {value}, Width::wide);
  Ref result = in.loop(to == "u32" ? Loop::to_u32 : Loop::to_s32, form, {value}, Width::narrow);
  if (to.bits == 32) return result;
  result = in.truncated(clamped(in, result, Width::narrow, true, to), Width::narrow, to.bits);
  if (from.bits != 64) return result;
  return in.select(Width::narrow, in.constant(1U << (to.bits - 1)), result,
                   in.compare(Loop::float_unordered, form, value, value));
}

Ref between_floats(Instruction& in, const Type& to, const Type& from, Ref value) {
  const bool ftz = (to == "f32" || from == "f32") && in.take("ftz");
  const std::optional<Rounding> integral =
      &to == &from ? in.take_rounding("rni rzi rmi rpi") : std::nullopt;
  const std::optional<Rounding> rounding =
      integral ? std::nullopt : in.take_rounding(to == "tf32" ? "rn rz rna" : "rn rz rm rp");
  if (!rounding && to.format.fraction_bits < from.format.fraction_bits)
    in.fail("the conversion needs a rounding modifier");
  const bool small = !is_native(to);
  const Encoding encoding{to.format,          rounding.value_or(Rounding::nearest),
                          ftz && to == "f32", small && in.take("satfinite"),
                          in.take("sat"),     small && in.take("relu")};
  value = as_native(in, from, value, ftz);
  if (integral) value = round_to_integral(in, from.width(), value, *integral);
  if (small) {
    if (from == "f64") value = rounded_to_odd(in, Loop::float_resize, value);
    value = narrowed(in, value, encoding);
    return to == "tf32" ? shifted_left(in, value, 13) : value;
  }
  if (encoding.ftz && from == "f64") {
    return in.scalar(Width::narrow, {value}, [encoding](u64 a, u64, u64, u64) {
      return encode_float(decode_float(a, kDouble), encoding);
    });
  }
  if (to.width() != from.width())
    value = rounded_loop(in, Loop::float_resize, to.width(), value, encoding.rounding);
  value = flushed_if(in, encoding.ftz && from == "bf16", value);
  return encoding.saturate ? in.loop(Loop::saturate, to.width(), {value}) : value;
}

// A ue8m0 is a bare exponent field, with no sign and no zero: its least value is a subnormal f32.
constexpr u32 kLeastScale = 1 << (kSingle.fraction_bits - 1);

Ref from_scale(Instruction& in, Ref value) {
  return in.vector({value}, lanewise([](u32 a) -> u32 {
                     const u32 field = a & 0xff;
                     return field == 0xff
                                ? kSingleNan
                                : std::max(field << kSingle.fraction_bits, u32{kLeastScale});
                   }));
}

Ref to_scale(Instruction& in, Ref single, const Encoding& encoding) {
  const u32 carry = encoding.rounding == Rounding::up ? low_mask(kSingle.fraction_bits) : 0;
  return in.vector({single}, lanewise([carry, top = encoding.finite ? 0xfeU : 0xffU](u32 a) {
                     const u32 magnitude = a & kSingleNan;
                     const u32 field =
                         magnitude > kLeastScale ? (magnitude + carry) >> kSingle.fraction_bits : 0;
                     return magnitude > kSingleInfinity ? 0xff : std::min(field, u32{top});
                   }));
}

void decode_packed(Instruction& in, const Type& to, const Type& from) {
  const bool from_pair = from.parts == 2;
  if (to.parts != 2 || (from_pair ? (to.bits == 32) == (from.bits == 32) : from != "f32"))
    in.fail("the two types do not go together");
  const bool gives_scale = to == "ue8m0x2";
  const std::optional<Rounding> rounding = in.take_rounding(gives_scale     ? "rz rp"
                                                            : to.bits == 32 ? "rn rz"
                                                                            : "rn");
  if (!rounding) in.fail("the conversion needs a rounding modifier that suits its types");
  const Encoding encoding{.format = to.format,
                          .rounding = *rounding,
                          .finite = in.take("satfinite"),
                          .relu = !gives_scale && in.take("relu")};
  if (to.bits < 32 && !gives_scale && !encoding.finite) in.fail("the conversion needs .satfinite");
  in.expect_operands(from_pair ? 2 : 3);
  const Ref first = in.read(in.operand(1), from, true);
  const auto convert = [&](unsigned part) {
    Ref value = from_pair ? in.part_of(first, from, part) : part == 1 ? first : in.read(2, from);
    if (from_pair)
      value = from == "ue8m0x2" ? from_scale(in, value) : in.widened(value, from.format);
    return gives_scale ? to_scale(in, value, encoding) : narrowed(in, value, encoding);
  };
  const Ref result = in.loop(Loop::bit_or, Width::narrow,
                             {convert(0), shifted_left(in, convert(1), to.part_bits())});
  in.write(in.operand(0), to, result, true);
}

void decode_pack(Instruction& in) {
  in.require("sat");
  const std::string_view to = in.require("u2 s2 u4 s4 u8 s8 u16 s16");
  const unsigned bits = to.size() == 3 ? 16 : to[1] - '0';
  const Type& word = in.take_type("s32");
  if (bits < 16) in.require("b32");
  in.write(word, in.scalar(Width::narrow, in.read_sources(bits < 16 ? 3 : 2, word),
                           [bits, sign = to[0] == 's'](u64 a, u64 b, u64 c, u64) {
                             const auto field = [&](u64 source) {
                               return clamp_to(extend(source, 32, true), bits, sign) &
                                      low_mask(bits);
                             };
                             return (c << bits | field(a)) << bits | field(b);
                           }));
}

void decode_convert(Instruction& in) {
  if (in.take("pack")) return decode_pack(in);
  const Type& to = in.take_type(kConvertible);
  const Type& from = in.take_type(kConvertible);
  if (from == "tf32" || (to == "tf32" && from != "f32"))
    in.fail("the two types do not go together");
  if (to.parts > 1 || from.parts > 1) return decode_packed(in, to, from);
  in.expect_operands(2);
  const auto convert = from.is_float() ? (to.is_float() ? between_floats : float_to_integer)
                                       : (to.is_float() ? integer_to_float : between_integers);
  in.write(in.operand(0), to, convert(in, to, from, in.read(in.operand(1), from, true)), true);
}

constexpr Decoder kDecoders[] = {{"cvt", decode_convert}};

}  // namespace

std::span<const Decoder> convert_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
