// Decodes floating-point arithmetic.
#include <cmath>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/lanewise.h"
#include "harness/device/cpu/decode/small_lanes.h"

namespace ulpgate::ptx {
namespace {

constexpr std::string_view kFloats = "f32 f64 f16 f16x2 bf16 bf16x2";

bool is_half(const Type& type) { return type.part_bits() == 16; }
bool take_ftz(Instruction& in, const Type& type) {
  return is_among(type.name, "f32 f32x2 f16 f16x2") && in.take("ftz");
}

Loop flushing(Loop loop) {
  if (loop == Loop::float_add) return Loop::add_ftz;
  if (loop == Loop::float_subtract) return Loop::subtract_ftz;
  if (loop == Loop::float_multiply) return Loop::multiply_ftz;
  return loop == Loop::float_fma ? Loop::fma_ftz : Loop::divide_ftz;
}

// An f32 has over twice the bits of a 16-bit value, so rounding a sum or a product to one first
// changes nothing.
ColumnFunction half_arithmetic(Loop loop, const Type& type, const Encoding& encoding) {
  const Widening widen(encoding.format, encoding.ftz);
  const Narrowing narrow(encoding);
  if (loop == Loop::float_multiply)
    return partwise(type, [=](u32 a, u32 b) { return narrow(widen(a) * widen(b)); });
  if (loop == Loop::float_fma) {
    return partwise(type, [=](u32 a, u32 b, u32 c) {
      return narrow(sum_to_odd_single(double{widen(a)} * widen(b), widen(c)));
    });
  }
  return partwise(type, [=, sign = loop == Loop::float_add ? 1.0F : -1.0F](u32 a, u32 b) {
    return narrow(widen(a) + sign * widen(b));
  });
}

// It has no sources yet. An f32 or f64 step leaves saturation to its caller.
Step arithmetic_step(Loop loop, const Type& type, const Encoding& encoding) {
  if (is_half(type)) {
    return {.action = Action::lanewise,
            .width = Width::narrow,
            .detail =
                std::make_shared<Detail>(Detail{.columns = half_arithmetic(loop, type, encoding)})};
  }
  return {.action = Action::loop,
          .width = type.width(),
          .loop = encoding.ftz ? flushing(loop) : loop,
          .wide = type.bits == 64,
          .rounding = encoding.rounding};
}

Ref emit_arithmetic(Instruction& in, Loop loop, const Type& type, const Encoding& encoding,
                    std::vector<Ref> sources, bool contractible = false) {
  Step step = arithmetic_step(loop, type, encoding);
  step.sources = std::move(sources);
  using enum Contraction::Role;
  const Contraction::Role role = loop == Loop::float_multiply ? product
                                 : loop == Loop::float_add    ? sum
                                                              : difference;
  if (contractible && !(role == product && encoding.saturate)) {
    const auto fused = std::make_shared<Step>(arithmetic_step(Loop::float_fma, type, encoding));
    step.contraction = std::make_shared<Contraction>(Contraction{role, &type, encoding.ftz, fused});
  }
  const Ref result = in.emit(std::move(step));
  return encoding.saturate && !is_half(type) ? in.loop(Loop::saturate, type.width(), {result})
                                             : result;
}

Ref emit_pair(Instruction& in, Loop loop, const Encoding& encoding,
              const std::vector<Ref>& sources) {
  std::vector<Ref> results;
  for (const Loop half : {Loop::low_half, Loop::high_half}) {
    std::vector<Ref> parts = sources;
    for (Ref& part : parts) part = in.loop(half, Width::narrow, {part});
    results.push_back(emit_arithmetic(in, loop, type_named("f32"), encoding, parts));
  }
  return in.loop(Loop::join, Width::wide, results);
}

// In the mixed forms, such as add.f32.f16, all sources but the last have 16 bits.
std::vector<Ref> read_mixed(Instruction& in, std::size_t count, const Type& narrow) {
  in.expect_operands(count + 1);
  std::vector<Ref> sources;
  for (std::size_t i = 1; i < count; ++i)
    sources.push_back(in.widened(in.read(i, narrow), narrow.format));
  sources.push_back(in.read(count, "f32"));
  return sources;
}

template <Loop kLoop>
void decode_arithmetic(Instruction& in) {
  constexpr bool kFma = kLoop == Loop::float_fma;
  constexpr std::size_t kCount = kFma ? 3 : 2;
  const Type& type = in.take_type("f32 f64 f16 f16x2 bf16 bf16x2 f32x2");
  const std::optional<Rounding> rounding =
      is_half(type) ? in.take_rounding("rn") : in.take_rounding();
  if (kFma && !rounding) in.fail("the instruction needs a rounding modifier");
  const std::string_view mixed =
      type == "f32" && kLoop != Loop::float_multiply ? in.take_any("f16 bf16") : "";
  const Encoding encoding{.format = type.format,
                          .rounding = rounding.value_or(Rounding::nearest),
                          .ftz = take_ftz(in, type),
                          .saturate = is_among(type.name, "f32 f16 f16x2") && in.take("sat"),
                          .relu = kFma && is_half(type) && in.take("relu")};
  const std::vector<Ref> sources =
      mixed.empty() ? in.read_sources(kCount, type) : read_mixed(in, kCount, type_named(mixed));
  in.write(type, type == "f32x2" ? emit_pair(in, kLoop, encoding, sources)
                                 : emit_arithmetic(in, kLoop, type, encoding, sources,
                                                   !rounding && mixed.empty()));
}

Ref emit_approximation(Instruction& in, const Type& type, Approximation approximation,
                       std::vector<Ref> sources) {
  return in.emit({.action = Action::approximate,
                  .width = type.width(),
                  .approximation = approximation,
                  .sources = std::move(sources)});
}

void decode_divide(Instruction& in) {
  const Type& type = in.take_type("f32 f64");
  const bool ftz = take_ftz(in, type);
  const std::vector<Ref> sources = in.read_sources(2, type);
  if (const std::optional<Rounding> rounding = in.take_rounding()) {
    return in.write(type, emit_arithmetic(in, Loop::float_divide, type,
                                          {type.format, *rounding, ftz}, sources));
  }
  if (type.bits == 64) in.fail("the instruction needs a rounding modifier");
  using enum Approximation::Form;
  in.write(type, emit_approximation(in, type,
                                    {in.require("approx full") == "full" ? divide_full : divide,
                                     sfu::Operation::rcp, ftz},
                                    sources));
}

template <sfu::Operation kOperation>
void decode_approximation(Instruction& in) {
  using enum sfu::Operation;
  using Form = Approximation::Form;
  in.require("approx");
  const bool has_halves = kOperation == ex2 || kOperation == tanh;
  const Type& type = in.take_type(has_halves ? "f32 f16 f16x2 bf16 bf16x2"
                                  : kOperation == rcp || kOperation == rsqrt ? "f32 f64"
                                                                             : "f32");
  const bool ftz = kOperation != tanh && !type.name.starts_with("f16") && in.take("ftz");
  Form form = type.bits == 64 ? Form::f64 : Form::f32;
  if (is_half(type)) form = type.name.starts_with("bf") ? Form::bf16 : Form::f16;
  const Ref result =
      emit_approximation(in, type, {form, kOperation, ftz}, in.read_sources(1, type));
  in.write(type, in.truncated(result, type.width(), type.bits));
}

void decode_reciprocal(Instruction& in) {
  const std::optional<Rounding> rounding = in.take_rounding();
  if (!rounding) return decode_approximation<sfu::Operation::rcp>(in);
  const Type& type = in.take_type("f32 f64");
  const Ref one = in.constant(type.bits == 64 ? std::bit_cast<u64>(1.0) : std::bit_cast<u32>(1.0F),
                              type.width());
  in.write(type, emit_arithmetic(in, Loop::float_divide, type,
                                 {type.format, *rounding, take_ftz(in, type)},
                                 {one, in.read_sources(1, type)[0]}));
}

std::vector<Ref> read_flushed(Instruction& in, std::size_t count, const Type& type, bool ftz) {
  std::vector<Ref> sources = in.read_sources(count, type);
  for (Ref& source : sources) source = ftz ? in.loop(Loop::flush, Width::narrow, {source}) : source;
  return sources;
}

void decode_square_root(Instruction& in) {
  const std::optional<Rounding> rounding = in.take_rounding();
  if (!rounding) return decode_approximation<sfu::Operation::sqrt>(in);
  const Type& type = in.take_type("f32 f64");
  in.write(type, emit_arithmetic(in, Loop::float_sqrt, type, {type.format, *rounding},
                                 read_flushed(in, 1, type, take_ftz(in, type))));
}

void decode_sign(Instruction& in) {
  const Type& type = in.take_type(kFloats);
  const bool ftz = take_ftz(in, type);
  const bool negate = in.opcode() == "neg";
  if (!is_half(type))
    return in.write(type, in.loop(negate ? Loop::float_negate : Loop::float_abs, type.width(),
                                  read_flushed(in, 1, type, ftz)));
  const u32 sign = type.format.sign_bit();
  in.write(type,
           in.vector(in.read_sources(1, type),
                     partwise(type, [widen = Widening(type.format, ftz),
                                     narrow = Narrowing({type.format}), flipped = negate ? sign : 0,
                                     kept = negate ? ~0U : ~sign](u32 a) {
                       return narrow(widen((a & kept) ^ flipped));
                     })));
}

void decode_copy_sign(Instruction& in) {
  const Type& type = in.take_type("f32 f64");
  in.write(type, in.loop(Loop::copy_sign, type.width(), in.read_sources(2, type)));
}

void decode_extreme(Instruction& in) {
  const Type& type = in.take_type(kFloats);
  const bool three = type == "f32" && in.operand_count() == 4;
  Extreme::Options extreme{in.opcode() == "max", take_ftz(in, type)};
  if (type.bits != 64) {
    extreme.keep_nan = in.take("NaN");
    extreme.xor_sign = !three && in.take("xorsign");
    extreme.absolute = (three || extreme.xor_sign) && in.take("abs");
  }
  if (extreme.xor_sign && !extreme.absolute) in.fail(".xorsign needs .abs");
  const bool plain = !is_half(type) && !extreme.keep_nan && !extreme.absolute;
  const std::vector<Ref> sources = read_flushed(in, three ? 3 : 2, type, plain && extreme.ftz);
  Ref result = sources[0];
  for (std::size_t i = 1; i < sources.size(); ++i) {
    result = plain ? in.loop(extreme.greatest ? Loop::float_max : Loop::float_min, type.width(),
                             {result, sources[i]})
                   : in.vector({result, sources[i]}, partwise(type, Extreme(type.format, extreme)));
  }
  in.write(type, result);
}

constexpr Decoder kDecoders[] = {
    {"add", decode_arithmetic<Loop::float_add>},
    {"sub", decode_arithmetic<Loop::float_subtract>},
    {"mul", decode_arithmetic<Loop::float_multiply>},
    {"fma mad", decode_arithmetic<Loop::float_fma>},
    {"div", decode_divide},
    {"rcp", decode_reciprocal},
    {"sqrt", decode_square_root},
    {"rsqrt", decode_approximation<sfu::Operation::rsqrt>},
    {"ex2", decode_approximation<sfu::Operation::ex2>},
    {"lg2", decode_approximation<sfu::Operation::lg2>},
    {"sin", decode_approximation<sfu::Operation::sin>},
    {"cos", decode_approximation<sfu::Operation::cos>},
    {"tanh", decode_approximation<sfu::Operation::tanh>},
    {"abs neg", decode_sign},
    {"copysign", decode_copy_sign},
    {"min max", decode_extreme},
};

}  // namespace

std::span<const Decoder> float_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
