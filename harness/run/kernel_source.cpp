#include "harness/run/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/inputs/chosen.h"
#include "reference/embedded.h"
#include "suites/group.h"

namespace ulpgate {
namespace {

// Each one is a call of its own for the compiler to inline and fold.
constexpr std::size_t kDefaultLiterals = 144;

class KernelWriter {
 public:
  KernelWriter(const Case& subject, std::string callable)
      : subject_(subject), signature_(subject.signature), callable_(std::move(callable)) {}

  std::string loading() {
    std::vector<std::string> arguments;
    for (const Type& type : signature_.arguments) {
      const std::string elements = fmt::format("{}", fmt::join(add_columns(type, "const "), ", "));
      arguments.push_back(type.scalars == 1 ? elements : joined(type, elements));
    }
    add_results();
    return kernel(call(arguments));
  }

  // The launch is of whole blocks, so no thread is left over.
  std::string driving(const Group& group) {
    std::vector<std::string> arguments;
    if (!group.parameter.empty()) arguments.emplace_back("parameter");
    for (const Group::Column& column : group.columns) {
      arguments.push_back(add_columns(column.type, "const ").at(0));
    }
    for (const Type& type : signature_.results) arguments.push_back(add_columns(type, "").at(0));
    parameters_.emplace_back("unsigned");
    if (!group.parameter.empty()) parameters_.push_back(group.parameter + " parameter");
    // NVRTC takes a generic lambda for a host function.
    return fmt::format(
        "struct {0}_callable {{\n"
        "  template <class... T>\n"
        "  __device__ auto operator()(const T&... given) const {{ return {1}(given...); }}\n}};\n"
        "extern \"C\" __global__ void {0}({2}) {{\n"
        "  const unsigned thread_index = ulpgate::rank_in_grid();\n"
        "  {3}({0}_callable(), {4});\n}}\n",
        kernel_name(subject_), callable_, fmt::join(parameters_, ", "), group.driver,
        fmt::join(arguments, ", "));
  }

  // The loaded bits only pick the call, so that inputs and results still pair up in any launch.
  std::string with_literals(const std::vector<Values>& inputs) {
    std::vector<std::string> loaded;
    for (const Format* format : signature_.argument_formats()) {
      loaded.push_back(add_columns({.format = format, .cuda = storage_type(*format)}, "const ")[0]);
    }
    add_results();
    std::string branches;
    for (const Values& values : inputs) {
      std::vector<std::string> tests;
      std::vector<std::string> arguments;
      for (const Type& type : signature_.arguments) {
        std::vector<std::string> scalars;
        for (std::size_t i = 0; i < type.scalars; ++i) {
          const std::size_t column = tests.size();
          scalars.push_back(fmt::format("({}){:#x}", storage_type(*type.format), values[column]));
          tests.push_back(fmt::format("{} == {}", loaded[column], scalars.back()));
        }
        arguments.push_back(joined(type, fmt::format("{}", fmt::join(scalars, ", "))));
      }
      branches += fmt::format("  if ({}) {{\n{}  return;\n  }}\n", fmt::join(tests, " && "),
                              call(arguments));
    }
    return kernel(branches);
  }

 private:
  static std::string joined(const Type& type, const std::string& scalars) {
    return fmt::format("ulpgate::join<{}>({})", type.cuda, scalars);
  }

  // Declares the type's columns as parameters, and returns this thread's elements of them.
  std::vector<std::string> add_columns(const Type& type, std::string_view qualifier) {
    std::vector<std::string> elements;
    for (std::size_t scalar = 0; scalar < type.scalars; ++scalar) {
      const std::size_t number = parameters_.size();
      parameters_.push_back(fmt::format("{}{}* column_{}", qualifier,
                                        type.scalars == 1 ? type.cuda : storage_type(*type.format),
                                        number));
      elements.push_back(fmt::format("column_{}[thread_index]", number));
    }
    return elements;
  }

  void add_results() {
    for (std::size_t i = 0; i < signature_.results.size(); ++i) {
      const Type& type = signature_.results[i];
      const std::vector<std::string> elements = add_columns(type, "");
      declarations_ += fmt::format("  {} result_{};\n", type.cuda, i);
      stores_ += type.scalars == 1 ? fmt::format("  {} = result_{};\n", elements[0], i)
                                   : fmt::format("  ulpgate::split(result_{}, {});\n", i,
                                                 fmt::join(elements, ", "));
    }
  }

  std::string call(std::vector<std::string> arguments) const {
    for (std::size_t i = signature_.returns_void ? 0 : 1; i < signature_.results.size(); ++i) {
      arguments.push_back(fmt::format("&result_{}", i));
    }
    return fmt::format("  {}{}({});\n{}", signature_.returns_void ? "" : "result_0 = ", callable_,
                       fmt::join(arguments, ", "), stores_);
  }

  std::string kernel(const std::string& body) const {
    return fmt::format(
        "extern \"C\" __global__ void {}({}, unsigned thread_count) {{\n"
        "  const unsigned thread_index = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "  if (thread_index >= thread_count) return;\n{}{}}}\n",
        kernel_name(subject_), fmt::join(parameters_, ", "), declarations_, body);
  }

  const Case& subject_;
  const Signature& signature_;
  std::string callable_;
  std::vector<std::string> parameters_;
  std::string declarations_;
  std::string stores_;
};

}  // namespace

std::vector<Values> default_literals(const Case& subject) {
  if (!subject.inputs.only.empty()) return subject.inputs.only;
  std::vector<Values> inputs = special_combinations(subject.signature, kDefaultLiterals);
  const Sampler sampler(subject, std::nullopt);
  std::erase_if(inputs, [&](const Values& values) { return !sampler.admits(values); });
  return inputs;
}

bool takes_literals(const Case& subject, Mode mode) {
  return mode == Mode::literal || subject.inputs.always_literal;
}

std::string_view storage_type(const Format& format) {
  constexpr std::array<std::string_view, 4> kNames{"unsigned char", "unsigned short", "unsigned",
                                                   "unsigned long long"};
  return kNames[std::countr_zero(format.bytes())];
}

std::string kernel_name(const Case& subject) {
  std::string name = "ulpgate_";
  for (const char letter : subject.id) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    name += plain ? std::string{letter} : "_0";
  }
  return name;
}

Source kernel_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user, const Literals& literals,
                     const KernelText& other) {
  Source source{.main = {.name = "ulpgate_kernels.cu"}, .mode = mode};
  source.headers.push_back({"ulpgate_kernel.cuh", std::string(harness_files().at("kernel.cuh"))});
  for (const auto& [name, text] : suites_files()) {
    if (name.ends_with(".cuh")) source.headers.push_back({std::string(name), std::string(text)});
  }

  std::vector<std::string> includes{"ulpgate_kernel.cuh"};
  for (const Case* subject : cases) {
    for (const std::string& header : subject->cuda.value().headers) {
      if (std::ranges::count(includes, header) == 0) includes.push_back(header);
    }
  }
  if (user) includes.push_back(user->add_to(source));

  std::string& text = source.main.text;
  if (mode == Mode::literal) text += "#define ULPGATE_LITERALS\n";
  for (const std::string& header : includes) text += fmt::format("#include \"{}\"\n", header);
  for (const Case* subject : cases) {
    const std::string callable = user ? user->callable(*subject) : subject->cuda.value().callable;
    KernelWriter writer(*subject, callable);
    text += other                            ? other(*subject, callable)
            : subject->group                 ? writer.driving(*subject->group)
            : takes_literals(*subject, mode) ? writer.with_literals(literals(*subject))
                                             : writer.loading();
  }
  return source;
}

}  // namespace ulpgate
