#include <fmt/format.h>

#include <algorithm>

#include "harness/bench/dialect.h"
#include "harness/bench/workloads.h"
#include "harness/run/kernel_source.h"

namespace ulpgate {
namespace {

// A word as the callable has it. PTX moves a value between integer and floating registers with an
// instruction, and pinning it in both loops keeps those moves out of the count.
struct Held {
  Held(const Word& word, const Format& format) : name(word.name + "_held") {
    constraint = word.bits == 16 ? 'h' : word.bits == 32 ? 'r' : 'l';
    type = storage_type(word.bits == 16 ? kU16 : format);
    if (&format != &kF32 && &format != &kF64) return;
    constraint = &format == &kF32 ? 'f' : 'd';
    type = &format == &kF32 ? "float" : "double";
  }

  std::string pinned() const {
    return fmt::format("        asm volatile(\"\" : \"+{}\"({}));\n", constraint, name);
  }

  std::string name;
  std::string_view type;
  char constraint;
};

std::string_view scalar_type(const Held& held, const Format& format) {
  return format.bytes() == 1 ? storage_type(format) : held.type;
}

class Cuda : public Dialect {
 public:
  explicit Cuda(const TimedCall& call) : call_(call) {}

  // PTX has no narrower register.
  std::size_t argument_bits(const Format& format) const override {
    return std::max<std::size_t>(8 * format.bytes(), 16);
  }
  std::size_t result_bits(const Format& format) const override { return argument_bits(format); }
  std::string type(std::size_t bits) const override {
    return std::string(storage_type(bits == 16 ? kU16 : bits == 32 ? kU32 : kU64));
  }
  std::string converted(const std::string& value, std::size_t bits) const override {
    return fmt::format("({})({})", type(bits), value);
  }

  std::string kernel(const std::string& name, const std::string& body) const override {
    std::string columns;
    for (std::size_t i = 0; i < call_.loaded; ++i) {
      columns += fmt::format("const {}* column_{}, ", storage_type(*call_.scalars[i]), i);
    }
    return fmt::format(
        "extern \"C\" __global__ void {0}({1}const {2}* control, {2}* sink, unsigned count) {{\n"
        "  const unsigned thread_index = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "  if (thread_index >= count) return;\n{3}}}\n",
        name, columns, type(64), body);
  }
  std::string load(std::size_t column, std::size_t offset) const override {
    return fmt::format("column_{}[(thread_index + {}) % {}]", column, offset, kWorkloadInputs);
  }
  std::string store(const std::string& sum) const override {
    return fmt::format("sink[thread_index] = {};", sum);
  }

  std::string call(const std::string& callable, std::span<const Word> arguments,
                   std::span<const Word> results) const override {
    const Signature& signature = call_.signature;
    std::vector<std::string> passed = call_.expressions;
    auto word = arguments.begin();
    for (std::size_t i = 0; i < passed.size(); ++i) {
      if (!passed[i].empty()) continue;
      const Type& type = signature.arguments[i];
      std::vector<std::string> scalars(type.scalars);
      for (std::string& scalar : scalars) {
        const Held held(*word++, *type.format);
        scalar = fmt::format("({}){}", scalar_type(held, *type.format), held.name);
      }
      passed[i] = fmt::format("ulpgate::join<{}>({})", type.cuda, fmt::join(scalars, ", "));
    }
    std::string before = hold(arguments);
    std::string after;
    word = results.begin();
    for (std::size_t i = 0; i < signature.results.size(); ++i) {
      const Type& type = signature.results[i];
      before += fmt::format("        {} result_{};\n", type.cuda, i);
      if (i > 0 || signature.returns_void) passed.push_back(fmt::format("&result_{}", i));
      std::vector<std::string> parts(type.scalars);
      std::string holding;
      for (std::string& part : parts) {
        const Held held(*word, *type.format);
        part = word++->name + "_part";
        after += fmt::format("        {} {};\n", scalar_type(held, *type.format), part);
        holding += fmt::format("        {} {} = {};\n", held.type, held.name, part);
      }
      after += fmt::format("        ulpgate::split(result_{}, {});\n{}", i, fmt::join(parts, ", "),
                           holding);
    }
    return fmt::format("{}        {}{}({});\n{}{}", before,
                       signature.returns_void ? "" : "result_0 = ", callable,
                       fmt::join(passed, ", "), after, release(results));
  }

  std::string stand_in(const Word& from, std::span<const Word> arguments,
                       std::span<const Word> results) const override {
    std::string text = hold(arguments);
    // It reads the held value, as a call does: a second use of the word would cost a copy.
    Held source(from, call_.loaded == 0 ? kU64 : *call_.scalars[call_.loaded - 1]);
    if (call_.loaded == 0) source.name = from.name;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Held held(results[i], *results_[i]);
      text += fmt::format(
          "        {0} {1};\n"
          "        asm volatile(\"{{ .reg .b{3} s; .reg .b{2} t; mov.b{3} s, %1;\"\n"
          "                     \"cvt.u{2}.u{3} t, s; mov.b{2} %0, t; }}\"\n"
          "                     : \"={4}\"({1}) : \"{5}\"({6}));\n",
          held.type, held.name, results[i].bits, from.bits, held.constraint, source.constraint,
          source.name);
    }
    return text + release(results);
  }

 private:
  std::string hold(std::span<const Word> arguments) const {
    std::string text;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Held held(arguments[i], *call_.scalars[i]);
      text += fmt::format("        {0} {1} = ulpgate::join<{0}>({2});\n{3}", held.type, held.name,
                          arguments[i].name, i < call_.loaded ? held.pinned() : "");
    }
    return text;
  }

  std::string release(std::span<const Word> results) const {
    std::string text;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Held held(results[i], *results_[i]);
      text += fmt::format("{0}        const {1} {2} = ulpgate::join<{1}>({3});\n", held.pinned(),
                          type(results[i].bits), results[i].name, held.name);
    }
    return text;
  }

  const TimedCall& call_;
  const std::vector<const Format*> results_ = call_.signature.result_formats();
};

}  // namespace

std::unique_ptr<Dialect> cuda_dialect(const TimedCall& call) {
  return std::make_unique<Cuda>(call);
}

}  // namespace ulpgate
