#include "suites/probes.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpgate {
namespace {

struct Operand {
  char letter;
  Type type;
  char constraint;
};

// The 16-bit formats travel as integers, so that no header is needed.
constexpr std::array<Operand, 7> kOperands{{{'f', kFloat, 'f'},
                                            {'d', kDouble, 'd'},
                                            {'h', {"f16", &kF16, "unsigned short"}, 'h'},
                                            {'b', {"bf16", &kBf16, "unsigned short"}, 'h'},
                                            {'s', {"u16", &kU16, "unsigned short"}, 'h'},
                                            {'r', {"u32", &kU32, "unsigned"}, 'r'},
                                            {'l', {"u64", &kU64, "unsigned long long"}, 'l'}}};

// `operands` has a letter for the result, %0, and then for each argument.
Case probe(std::string_view group, std::string name, std::string_view operands,
           std::string_view code, int least_architecture) {
  const auto operand = [&](std::size_t i) {
    return *std::ranges::find(kOperands, operands[i], &Operand::letter);
  };
  Case made{.signature = {.results = {operand(0).type}}};
  std::vector<std::string> parameters;
  std::vector<std::string> inputs;
  for (std::size_t i = 1; i < operands.size(); ++i) {
    made.signature.arguments.push_back(operand(i).type);
    parameters.push_back(fmt::format("{} a{}", operand(i).type.cuda, i));
    inputs.push_back(fmt::format("\"{}\"(a{})", operand(i).constraint, i));
  }
  std::ranges::replace(name, '.', '_');
  made.id = fmt::format("probe/{}/{}", group, name);
  made.cuda = {.callable = fmt::format(
                   R"([]({}) {{ {} r; asm volatile("{{ {} }}" : "={}"(r) : {}); return r; }})",
                   fmt::join(parameters, ", "), operand(0).type.cuda, code, operand(0).constraint,
                   fmt::join(inputs, ", ")),
               .least_architecture = least_architecture};
  return made;
}

class ProbeList {
 public:
  void group(std::string_view name) { group_ = name; }

  void instructions(std::string_view operands, std::initializer_list<std::string_view> opcodes,
                    int least_architecture = 0) {
    std::string registers = "%0";
    for (std::size_t i = 1; i < operands.size(); ++i) registers += fmt::format(", %{}", i);
    for (const std::string_view opcode : opcodes) {
      sequence(opcode, operands, fmt::format("{} {};", opcode, registers), least_architecture);
    }
  }

  void sequence(std::string_view name, std::string_view operands, std::string_view code,
                int least_architecture = 0) {
    cases.push_back(probe(group_, std::string(name), operands, code, least_architecture));
  }

  std::vector<Case> cases;

 private:
  std::string_view group_;
};

void add_contraction_probes(ProbeList& list) {
  list.group("contraction");
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kSequences{{
      {"mul_add", "mul.{0} p, %1, %2; add.{0} %0, p, %3;"},
      {"mul_sub", "mul.{0} p, %1, %2; sub.{0} %0, %3, p;"},
      {"rounded_mul", "mul.rn.{0} p, %1, %2; add.{0} %0, p, %3;"},
      {"rounded_add", "mul.{0} p, %1, %2; add.rn.{0} %0, p, %3;"},
      {"two_products", "mul.{0} p, %1, %2; mul.{0} q, %3, %1; add.{0} %0, p, q;"},
      {"two_products_swapped", "mul.{0} p, %1, %2; mul.{0} q, %3, %1; sub.{0} %0, q, p;"},
      {"two_sums", "mul.{0} p, %1, %2; add.{0} q, p, %3; sub.{0} p, p, %1; min.{0} %0, p, q;"},
      {"other_use", "mul.{0} p, %1, %2; add.{0} q, p, %3; min.{0} %0, p, q;"},
      {"other_block",
       ".reg .pred t; mul.{0} %0, %1, %2; setp.lt.{0} t, %1, %3; @t bra DONE; "
       "add.{0} %0, %0, %3; DONE:"},
  }};
  for (const auto& [type, operands] : {std::pair{"f32", "ffff"}, {"f64", "dddd"}}) {
    for (const auto& [name, code] : kSequences) {
      list.sequence(fmt::format("{}_{}", name, type), operands,
                    fmt::format(".reg .{} p, q; ", type) + fmt::format(fmt::runtime(code), type));
    }
  }
}

void add_nan_probes(ProbeList& list) {
  list.group("nan");
  list.instructions("ff", {"abs.f32", "neg.f32", "sqrt.rn.f32"});
  list.instructions("dd", {"abs.f64", "neg.f64", "sqrt.rn.f64", "rcp.rn.f64"});
  list.instructions("fff", {"add.rn.f32", "div.rn.f32", "min.f32", "max.f32"});
  list.instructions("ddd",
                    {"add.rn.f64", "sub.rn.f64", "mul.rn.f64", "div.rn.f64", "min.f64", "max.f64"});
  list.instructions("dddd", {"fma.rn.f64"});
  list.instructions("hhh", {"add.rn.f16"}, 53);
  list.instructions("hhh", {"min.f16", "max.NaN.f16"}, 80);
  list.instructions("bbbb", {"fma.rn.bf16"}, 80);
  list.instructions("df", {"cvt.f64.f32"});
  list.instructions("fd", {"cvt.rn.f32.f64"});
  list.instructions("rff", {"set.ne.u32.f32", "set.neu.u32.f32"});
  for (const std::string test : {"ne", "neu"}) {
    list.sequence("setp_" + test, "rdd",
                  ".reg .pred t; setp." + test + ".f64 t, %1, %2; selp.u32 %0, 1, 0, t;");
  }
}

void add_modifier_probes(ProbeList& list) {
  list.group("modifier");
  list.instructions("fff", {"add.rn.ftz.f32", "mul.rn.ftz.f32", "mul.rz.ftz.f32", "mul.rp.ftz.f32",
                            "div.rn.ftz.f32", "min.ftz.f32", "add.rn.sat.f32", "copysign.f32"});
  list.instructions("ffff", {"fma.rn.ftz.f32", "fma.rm.f32", "fma.rn.sat.f32"});
  list.instructions("dddd", {"fma.rz.f64", "fma.rp.f64"});
  list.instructions("ff", {"cvt.sat.f32.f32", "cvt.rmi.ftz.f32.f32"});
  list.instructions("fd", {"cvt.rn.ftz.f32.f64"});
  list.instructions("hhh", {"mul.rn.ftz.f16", "add.rn.sat.f16"}, 53);
}

void add_conversion_probes(ProbeList& list) {
  list.group("conversion");
  list.instructions("rf", {"cvt.rzi.s32.f32", "cvt.rni.u32.f32"});
  list.instructions("sf", {"cvt.rzi.s16.f32", "cvt.rpi.u8.f32"});
  list.instructions("lf", {"cvt.rzi.s64.f32", "cvt.rmi.u64.f32"});
  list.instructions("rd", {"cvt.rzi.s32.f64", "cvt.rni.u32.f64"});
  list.instructions("sd", {"cvt.rzi.s16.f64"});
  list.instructions("ld", {"cvt.rzi.s64.f64", "cvt.rpi.u64.f64"});
  list.instructions("rh", {"cvt.rzi.s32.f16"});
  list.instructions("lh", {"cvt.rzi.s64.f16"});
  list.instructions("rff", {"cvt.rn.f16x2.f32", "cvt.rz.bf16x2.f32"}, 80);
  list.instructions("sff", {"cvt.rn.satfinite.e4m3x2.f32", "cvt.rn.satfinite.e5m2x2.f32"}, 90);
}

// Division by zero is unspecified, so it has no probe.
void add_integer_probes(ProbeList& list) {
  list.group("integer");
  list.instructions("rrr", {"shl.b32", "shr.u32", "shr.s32"});
  list.instructions("llr", {"shl.b64", "shr.u64", "shr.s64"});
  list.instructions("ssr", {"shl.b16", "shr.s16"});
  list.instructions("rrrr", {"shf.l.clamp.b32", "shf.r.clamp.b32", "shf.l.wrap.b32",
                             "shf.r.wrap.b32", "bfe.u32", "bfe.s32"});
  list.instructions("llrr", {"bfe.u64", "bfe.s64"});
  list.instructions("rrrrr", {"bfi.b32"});
  list.instructions("lllrr", {"bfi.b64"});
  list.sequence("carry", "rrrr",
                ".reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0;");
  list.sequence("borrow", "rrrr", ".reg .b32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0;");
}

// Each lane offers its own number. A partial warp could read an inactive lane, so it gives zero.
void add_shuffle_probes(ProbeList& list) {
  list.group("shuffle");
  for (const std::string mode : {"up", "down", "bfly", "idx"}) {
    list.sequence(mode, "rrr",
                  ".reg .pred t; .reg .b32 v; mov.b32 %0, 0; activemask.b32 v; "
                  "setp.ne.b32 t, v, -1; @t bra DONE; mov.b32 v, %%laneid; shfl.sync." +
                      mode +
                      ".b32 v|t, v, %1, %2, -1; selp.b32 %0, 32, 0, t; or.b32 %0, %0, v; DONE:");
  }
}

}  // namespace

const std::vector<Case>& probes() {
  static const std::vector<Case> all = [] {
    ProbeList list;
    for (const auto add : {add_contraction_probes, add_nan_probes, add_modifier_probes,
                           add_conversion_probes, add_integer_probes, add_shuffle_probes}) {
      add(list);
    }
    std::ranges::sort(list.cases, {}, &Case::id);
    return std::move(list.cases);
  }();
  return all;
}

}  // namespace ulpgate
