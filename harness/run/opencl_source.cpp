#include "harness/run/opencl_source.h"

#include <fmt/format.h>

#include <bit>

#include "reference/embedded.h"
#include "suites/group.h"

namespace ulpgate {
namespace {

std::string_view integer_of_size(const Format& format) {
  constexpr std::array<std::string_view, 4> kNames{"char", "short", "int", "long"};
  return kNames[std::countr_zero(format.bytes())];
}

class KernelWriter {
 public:
  KernelWriter(const Case& subject, std::string callable)
      : subject_(subject), binding_(subject.opencl.value()), callable_(std::move(callable)) {
    if (const auto gap = callable_.find("{}"); gap != callable_.npos) {
      callable_.replace(gap, 2, widened(""));
    }
    if (subject.group) {
      for (const auto& column : subject.group->columns) columns_.push_back(column.type.format);
    } else {
      columns_ = subject.signature.argument_formats();
    }
    inputs_ = columns_.size();
    for (const Format* format : subject.signature.result_formats()) columns_.push_back(format);
  }

  const std::string& callable() const { return callable_; }

  std::string loading() const {
    std::vector<std::string> scalars;
    for (std::size_t c = 0; c < inputs_; ++c) {
      scalars.push_back(fmt::format("ULPGATE_LOAD({}, ulpgate_column_{})",
                                    widened(scalar_name(*columns_[c])), c));
    }
    return kernel(call(scalars) + stores(false));
  }

  // Each lane gets a call of its own, with its constants in every lane.
  std::string with_literals(const std::vector<Values>& inputs) const {
    std::string branches;
    for (const Values& values : inputs) {
      std::vector<std::string> tests;
      std::vector<std::string> scalars;
      for (std::size_t c = 0; c < inputs_; ++c) {
        const std::string type = scalar_name(*columns_[c]);
        const std::string_view storage = integer_of_size(*columns_[c]);
        const std::string bits = fmt::format("(u{}){:#x}", storage, values[c]);
        tests.push_back(
            fmt::format("as_u{}(ULPGATE_ELEMENT(ulpgate_column_{})) == {}", storage, c, bits));
        scalars.push_back(fmt::format("({})(as_{}({}))", widened(type), type, bits));
      }
      branches += fmt::format("  if ({}) {{\n{}{}  continue;\n  }}\n", fmt::join(tests, " && "),
                              call(scalars), stores(true));
    }
    return kernel(fmt::format("  ULPGATE_EACH_LANE {{\n{}  }}\n", branches));
  }

  // The driver is a macro. The launch is of whole work-groups, so no work-item is left over.
  std::string driving(const Group& group) const {
    std::string elements;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      elements += fmt::format(", ulpgate_column_{}[ulpgate_item]", c);
    }
    return kernel(fmt::format("  {}({}{});\n", group.driver, callable_, elements));
  }

 private:
  std::string widened(std::string_view name) const {
    return binding_.width == 1 ? std::string(name) : fmt::format("{}{}", name, binding_.width);
  }

  std::string lane_type(const Type& result) const {
    return scalar_name(result_lane(*result.format, *columns_[0], binding_.width));
  }

  std::string call(std::span<const std::string> scalars) const {
    const Signature& signature = subject_.signature;
    std::vector<std::string> arguments;
    for (const Type& type : signature.arguments) {
      arguments.push_back(type.scalars == 1
                              ? scalars[0]
                              : fmt::format("({}{})({})", scalar_name(*type.format), type.scalars,
                                            fmt::join(scalars.first(type.scalars), ", ")));
      scalars = scalars.subspan(type.scalars);
    }
    std::string declarations;
    for (std::size_t r = 0; r < signature.results.size(); ++r) {
      const std::string lane = lane_type(signature.results[r]);
      const std::size_t lanes = signature.results[r].scalars * binding_.width;
      declarations +=
          fmt::format("  union {{ {0}{1} whole; {0} lanes[{2}]; }} ulpgate_result_{3};\n", lane,
                      lanes == 1 ? "" : std::to_string(lanes), lanes, r);
      if (r == 0 && !signature.returns_void) continue;
      // A result that the callable does not write keeps its poison.
      if (lanes == binding_.width && signature.results[r].format != &kBool) {
        declarations +=
            fmt::format("  ulpgate_result_{}.whole = ULPGATE_LOAD({}, ulpgate_column_{});\n", r,
                        widened(lane), inputs_ + r);
      }
      arguments.push_back(fmt::format("&ulpgate_result_{}.whole", r));
    }
    return fmt::format("{}  {}{}({});\n", declarations,
                       signature.returns_void ? "" : "ulpgate_result_0.whole = ", callable_,
                       fmt::join(arguments, ", "));
  }

  std::string stores(bool of_one_lane) const {
    const std::vector<Type>& results = subject_.signature.results;
    std::string text;
    std::size_t column = inputs_;
    for (std::size_t r = 0; r < results.size(); ++r) {
      const bool is_read = r + 1 == results.size() && !binding_.reading.empty();
      if (!of_one_lane && !is_read && results[r].scalars == 1 && results[r].format != &kBool) {
        text += fmt::format("  ULPGATE_STORE({}, ulpgate_column_{}, ulpgate_result_{}.whole);\n",
                            widened(lane_type(results[r])), column++, r);
        continue;
      }
      for (std::size_t scalar = 0; scalar < results[r].scalars; ++scalar) {
        std::string value = fmt::format("ulpgate_result_{}.lanes[ulpgate_lane + {}]", r, scalar);
        if (is_read) {
          value = fmt::format("{}({}, ULPGATE_ELEMENT(ulpgate_column_0))", binding_.reading, value);
        }
        text += fmt::format("  {}ULPGATE_ELEMENT(ulpgate_column_{}) = {};\n",
                            of_one_lane ? "" : "ULPGATE_EACH_LANE ", column++, value);
      }
    }
    return text;
  }

  std::string kernel(const std::string& body) const {
    return opencl_kernel(kernel_name(subject_), columns_, !subject_.group, body);
  }

  const Case& subject_;
  const Binding& binding_;
  std::string callable_;
  std::vector<const Format*> columns_;  // The inputs, then the results.
  std::size_t inputs_ = 0;
};

}  // namespace

std::string scalar_name(const Format& format) {
  if (format.is_floating())
    return &format == &kF16 ? "half" : &format == &kF32 ? "float" : "double";
  const bool is_signed = format.kind == Format::Kind::signed_integer;
  return fmt::format("{}{}", is_signed ? "" : "u", integer_of_size(format));
}

const Format& result_lane(const Format& result, const Format& argument, unsigned width) {
  constexpr std::array kSigned{&kI8, &kI16, &kI32, &kI64};
  if (&result != &kBool) return result;
  return width == 1 ? kI32 : *kSigned[std::countr_zero(argument.bytes())];
}

std::string opencl_kernel(const std::string& name, std::span<const Format* const> columns,
                          bool guarded, const std::string& body) {
  std::string offsets;
  std::string pointers;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    offsets += fmt::format(", uint ulpgate_at_{}", c);
    pointers += fmt::format(
        "  global {0}* const ulpgate_column_{1} = (global {0}*)(ulpgate_memory + "
        "ulpgate_at_{1});\n",
        scalar_name(*columns[c]), c);
  }
  return fmt::format(
      "kernel void {}(global uchar* ulpgate_memory, uint ulpgate_count{}) {{\n"
      "  const size_t ulpgate_item = get_global_id(0);\n{}{}{}}}\n",
      name, offsets,
      !guarded ? "" : "  if (ulpgate_item * ULPGATE_WIDTH >= ulpgate_count) return;\n", pointers,
      body);
}

Source opencl_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user, const Literals& literals,
                     const KernelText& other) {
  const Binding& shared = cases.front()->opencl.value();
  Source source{.main = {.name = "ulpgate_kernels.cl"}, .mode = mode, .width = shared.width};
  for (const std::string& feature : shared.features) {
    if (feature.starts_with('-')) source.options.push_back(feature);
  }

  std::string& text = source.main.text;
  text = fmt::format("#define ULPGATE_WIDTH {}\n{}{}", shared.width,
                     harness_files().at("kernel.cl"), suites_files().at("wrappers.cl"));
  if (mode == Mode::no_fma) text += "#pragma OPENCL FP_CONTRACT OFF\n";
  // OpenCL 1.2's clBuildProgram takes no headers from memory.
  if (user) {
    user->add_to(source);
    text += source.headers.back().text + "#line 1 \"ulpgate_kernels.cl\"\n";
  }
  for (const Case* subject : cases) {
    const KernelWriter writer(*subject,
                              user ? user->callable(*subject) : subject->opencl.value().callable);
    text += other                            ? other(*subject, writer.callable())
            : subject->group                 ? writer.driving(*subject->group)
            : takes_literals(*subject, mode) ? writer.with_literals(literals(*subject))
                                             : writer.loading();
  }
  return source;
}

}  // namespace ulpgate
