#include <fmt/format.h>

#include "harness/bench/dialect.h"
#include "harness/bench/workloads.h"
#include "harness/run/opencl_source.h"

namespace ulpgate {
namespace {

const Format& unsigned_of(std::size_t bits) {
  return bits == 8 ? kU8 : bits == 16 ? kU16 : bits == 32 ? kU32 : kU64;
}

class Opencl : public Dialect {
 public:
  explicit Opencl(const TimedCall& call)
      : call_(call), lanes_(call.width == 1 ? "" : std::to_string(call.width)) {}

  std::size_t argument_bits(const Format& format) const override { return 8 * format.bytes(); }
  std::size_t result_bits(const Format& format) const override {
    return 8 * result_lane(format, *call_.scalars[0], call_.width).bytes();
  }
  std::string type(std::size_t bits) const override {
    return scalar_name(unsigned_of(bits)) + lanes_;
  }
  std::string converted(const std::string& value, std::size_t bits) const override {
    return fmt::format("convert_{}({})", type(bits), value);
  }

  std::string kernel(const std::string& name, const std::string& body) const override {
    std::vector<const Format*> columns;
    for (std::size_t i = 0; i < call_.loaded; ++i) {
      columns.push_back(&unsigned_of(argument_bits(*call_.scalars[i])));
    }
    columns.insert(columns.end(), 2, &kU64);
    return opencl_kernel(name, columns, true,
                         fmt::format("  global const ulong* const control = ulpgate_column_{};\n{}",
                                     call_.loaded, body));
  }
  std::string load(std::size_t column, std::size_t offset) const override {
    const std::string index = fmt::format("(ulpgate_item + {}) % {}", offset / call_.width,
                                          kWorkloadInputs / call_.width);
    return lanes_.empty() ? fmt::format("ulpgate_column_{}[{}]", column, index)
                          : fmt::format("vload{}({}, ulpgate_column_{})", lanes_, index, column);
  }
  std::string store(const std::string& sum) const override {
    return fmt::format("ULPGATE_STORE({}, ulpgate_column_{}, {});", type(64), call_.loaded + 1,
                       sum);
  }

  // A type of several scalars is a vector already, and its case has no wider form.
  std::string call(const std::string& callable, std::span<const Word> arguments,
                   std::span<const Word> results) const override {
    const Signature& signature = call_.signature;
    std::vector<std::string> passed;
    auto word = arguments.begin();
    for (const Type& type : signature.arguments) {
      std::vector<std::string> scalars(type.scalars);
      for (std::string& scalar : scalars) {
        scalar = fmt::format("as_{}{}({})", scalar_name(*type.format), lanes_, word++->name);
      }
      passed.push_back(
          fmt::format("({})({})", whole(*type.format, type.scalars), fmt::join(scalars, ", ")));
    }
    std::string before;
    std::string after;
    word = results.begin();
    for (std::size_t i = 0; i < signature.results.size(); ++i) {
      const std::size_t scalars = signature.results[i].scalars;
      const Format& lane =
          result_lane(*signature.results[i].format, *call_.scalars[0], call_.width);
      before += fmt::format("        {} result_{};\n", whole(lane, scalars), i);
      if (i > 0 || signature.returns_void) passed.push_back(fmt::format("&result_{}", i));
      for (std::size_t s = 0; s < scalars; ++s, ++word) {
        after += fmt::format("        const {0} {1} = as_{0}(result_{2}{3});\n", type(word->bits),
                             word->name, i, scalars == 1 ? "" : fmt::format(".s{}", s));
      }
    }
    return fmt::format("{}        {}{}({});\n{}", before,
                       signature.returns_void ? "" : "result_0 = ", callable,
                       fmt::join(passed, ", "), after);
  }

  std::string stand_in(const Word& from, std::span<const Word> /*arguments*/,
                       std::span<const Word> results) const override {
    std::string text;
    for (const Word& result : results) {
      text += fmt::format("        const {} {} = {};\n", type(result.bits), result.name,
                          converted(from.name, result.bits));
    }
    return text;
  }

 private:
  std::string whole(const Format& lane, std::size_t scalars) const {
    return scalar_name(lane) + (scalars == 1 ? lanes_ : std::to_string(scalars));
  }

  const TimedCall& call_;
  std::string lanes_;  // What a vector adds to a type's name.
};

}  // namespace

std::unique_ptr<Dialect> opencl_dialect(const TimedCall& call) {
  return std::make_unique<Opencl>(call);
}

}  // namespace ulpgate
