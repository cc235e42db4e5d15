// Decodes the video instructions, scalar and SIMD.
#include <algorithm>
#include <array>

#include "harness/device/cpu/decode/instruction.h"

namespace ulpgate::ptx {
namespace {

using Operation = s64 (*)(s64, s64);

Operation comparison(std::string_view name) {
  if (name == "eq") return [](s64 a, s64 b) -> s64 { return a == b; };
  if (name == "ne") return [](s64 a, s64 b) -> s64 { return a != b; };
  if (name == "lt") return [](s64 a, s64 b) -> s64 { return a < b; };
  if (name == "le") return [](s64 a, s64 b) -> s64 { return a <= b; };
  if (name == "gt") return [](s64 a, s64 b) -> s64 { return a > b; };
  return [](s64 a, s64 b) -> s64 { return a >= b; };
}

Operation arithmetic(std::string_view name) {
  if (name == "add") return [](s64 a, s64 b) { return static_cast<s64>(static_cast<u64>(a) + b); };
  if (name == "sub") return [](s64 a, s64 b) { return a - b; };
  if (name == "avrg") return [](s64 a, s64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; };
  if (name == "absdiff") return [](s64 a, s64 b) { return a < b ? b - a : a - b; };
  if (name == "min") return [](s64 a, s64 b) { return std::min(a, b); };
  return [](s64 a, s64 b) { return std::max(a, b); };
}

// The intermediate result has 34 bits.
Operation shift(bool left, bool clamp) {
  if (left && clamp)
    return [](s64 a, s64 b) { return extend(a << std::min<s64>(b, 32), 34, true); };
  if (left) return [](s64 a, s64 b) { return extend(a << (b & 31), 34, true); };
  if (clamp) return [](s64 a, s64 b) { return a >> std::min<s64>(b, 32); };
  return [](s64 a, s64 b) { return a >> (b & 31); };
}

struct Form {
  bool d_signed = false;
  bool a_signed = false;
  bool b_signed = false;
  bool saturating = false;
  Operation operation = nullptr;
};

Form take_form(Instruction& in, std::string_view name) {
  const auto take_sign = [&] { return in.take_type("u32 s32").is_signed(); };
  Form form{name != "set" && take_sign(), take_sign(), take_sign(), name != "set" && in.take("sat"),
            arithmetic(name)};
  if (name == "set") form.operation = comparison(in.require("eq ne lt le gt ge"));
  if (name.starts_with("sh"))
    form.operation = shift(name == "shl", in.require("clamp wrap") == "clamp");
  return form;
}

// The operand without its selector or its minus sign.
Operand bare(Operand operand) {
  operand.suffix = {};
  operand.negated = false;
  return operand;
}

std::vector<Ref> read_bare(Instruction& in) {
  std::vector<Ref> sources;
  for (std::size_t i = 1; i < in.operand_count(); ++i) {
    if (in.operand(i).negated && in.opcode() != "vmad") in.fail("only vmad can negate an operand");
    sources.push_back(in.read(bare(in.operand(i)), type_named("b32")));
  }
  return sources;
}

void write_bare(Instruction& in, LaneFunction function) {
  in.write(bare(in.operand(0)), type_named("b32"),
           in.scalar(Width::narrow, read_bare(in), std::move(function)));
}

struct Field {
  unsigned shift = 0;
  unsigned bits = 32;

  s64 of(u64 word, bool is_signed) const { return extend(word >> shift, bits, is_signed); }
  u64 merge(u64 word, u64 value) const {
    return (word & ~(low_mask(bits) << shift)) | (value & low_mask(bits)) << shift;
  }
};

Field field_of(Instruction& in, std::size_t index) {
  const std::string_view selector = in.operand(index).suffix;
  if (selector.empty()) return {};
  if (!is_among(selector, "b0 b1 b2 b3 h0 h1")) in.fail("unknown selector .{}", selector);
  const unsigned bits = selector[0] == 'b' ? 8 : 16;
  return {(selector[1] - '0') * bits, bits};
}

void decode_scalar(Instruction& in) {
  const Form form = take_form(in, in.opcode().substr(1));
  const Field d = field_of(in, 0);
  const std::string_view second = d.bits == 32 ? in.take_any("add min max") : "";
  in.expect_operands(second.empty() && d.bits == 32 ? 3 : 4);
  write_bare(
      in,
      [form, d, x = field_of(in, 1), y = field_of(in, 2),
       then = second.empty() ? nullptr : arithmetic(second)](u64 a, u64 b, u64 c, u64) -> u64 {
        s64 result = form.operation(x.of(a, form.a_signed), y.of(b, form.b_signed));
        if (form.saturating) result = clamp_to(result, d.bits, form.d_signed);
        return then != nullptr ? then(result, extend(c, 32, form.d_signed)) : d.merge(c, result);
      });
}

void decode_multiply_add(Instruction& in) {
  const Form form = take_form(in, "mad");
  in.expect_operands(4);
  const int plus_one = in.take("po") ? 1 : 0;
  const int scale = in.take("shr7") ? 7 : in.take("shr15") ? 15 : 0;
  const bool negate_product = in.operand(1).negated != in.operand(2).negated;
  const bool negate_c = in.operand(3).negated;
  const bool is_signed = form.a_signed || form.b_signed || negate_product || negate_c;
  write_bare(in, [=, x = field_of(in, 1), y = field_of(in, 2)](u64 a, u64 b, u64 c, u64) -> u64 {
    const __int128_t product = __int128_t{x.of(a, form.a_signed)} * y.of(b, form.b_signed);
    const s64 addend = extend(c, 32, is_signed);
    const __int128_t sum =
        ((negate_product ? -product : product) + (negate_c ? -addend : addend) + plus_one) >> scale;
    if (!form.saturating) return static_cast<u64>(sum);
    return clamp_to(static_cast<s64>(std::clamp<__int128_t>(sum, -(s64{1} << 40), s64{1} << 40)),
                    32, is_signed);
  });
}

// The digits of a selector such as .b3210, lowest part first. Each is below `limit`.
std::vector<unsigned> digits_of(Instruction& in, std::size_t index, unsigned parts,
                                unsigned limit) {
  const std::string_view selector = in.operand(index).suffix;
  std::vector<unsigned> digits;
  for (unsigned i = 0; i < parts && selector.empty(); ++i)
    digits.push_back(index == 2 ? parts + i : i);
  for (std::size_t i = selector.size(); i > 1; --i) digits.push_back(selector[i - 1] - '0');
  const bool lettered = selector.empty() || selector[0] == (parts == 4 ? 'b' : 'h');
  if (!lettered || digits.empty() || (index > 0 && digits.size() != parts) ||
      std::ranges::max(digits) >= limit) {
    in.fail("unknown selector .{}", selector);
  }
  return digits;
}

void decode_simd(Instruction& in) {
  const std::string_view opcode = in.opcode();
  const unsigned parts = opcode.back() - '0';
  const Form form = take_form(in, opcode.substr(1, opcode.size() - 2));
  const bool accumulates = !form.saturating && in.take("add");
  in.expect_operands(4);
  write_bare(in, [=, bits = 32 / parts, written = digits_of(in, 0, parts, parts),
                  x = digits_of(in, 1, parts, 2 * parts),
                  y = digits_of(in, 2, parts, 2 * parts)](u64 a, u64 b, u64 c, u64) {
    const u64 both = b << 32 | a;
    for (const unsigned part : written) {
      s64 result = form.operation(Field{x[part] * bits, bits}.of(both, form.a_signed),
                                  Field{y[part] * bits, bits}.of(both, form.b_signed));
      if (form.saturating) result = clamp_to(result, bits, form.d_signed);
      c = accumulates ? c + result : Field{part * bits, bits}.merge(c, result);
    }
    return c;
  });
}

constexpr Decoder kDecoders[] = {
    {"vadd vsub vabsdiff vmin vmax vshl vshr vset", decode_scalar},
    {"vmad", decode_multiply_add},
    {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 "
     "vset4",
     decode_simd},
};

}  // namespace

std::span<const Decoder> video_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
