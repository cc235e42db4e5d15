#include "harness/run/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "reference/embedded.h"

namespace ulpgate {
namespace {

std::string_view column_type(const Type& type) {
  if (type.scalars == 1) return type.cuda;
  switch (type.format->bytes()) {
    case 1:
      return "unsigned char";
    case 2:
      return "unsigned short";
    case 4:
      return "unsigned";
    default:
      return "unsigned long long";
  }
}

// Declares the type's columns as parameters, and returns this thread's elements of them.
std::string add_columns(const Type& type, std::string_view qualifier,
                        std::vector<std::string>& parameters) {
  std::vector<std::string> elements;
  for (std::size_t scalar = 0; scalar < type.scalars; ++scalar) {
    const std::size_t number = parameters.size();
    parameters.push_back(fmt::format("{}{}* column_{}", qualifier, column_type(type), number));
    elements.push_back(fmt::format("column_{}[thread_index]", number));
  }
  return fmt::format("{}", fmt::join(elements, ", "));
}

std::string kernel_text(const Case& subject, std::string_view callable) {
  const Signature& signature = subject.signature;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const Type& type : signature.arguments) {
    const std::string elements = add_columns(type, "const ", parameters);
    arguments.push_back(
        type.scalars == 1 ? elements : fmt::format("ulpgate::join<{}>({})", type.cuda, elements));
  }
  std::string declarations;
  std::string stores;
  for (std::size_t i = 0; i < signature.results.size(); ++i) {
    const Type& type = signature.results[i];
    const std::string elements = add_columns(type, "", parameters);
    declarations += fmt::format("  {} result_{};\n", type.cuda, i);
    stores += type.scalars == 1 ? fmt::format("  {} = result_{};\n", elements, i)
                                : fmt::format("  ulpgate::split(result_{}, {});\n", i, elements);
    if (i > 0 || signature.returns_void) arguments.push_back(fmt::format("&result_{}", i));
  }
  return fmt::format(
      "extern \"C\" __global__ void {}({}, unsigned thread_count) {{\n"
      "  const unsigned thread_index = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "  if (thread_index >= thread_count) return;\n"
      "{}  {}{}({});\n{}}}\n",
      kernel_name(subject), fmt::join(parameters, ", "), declarations,
      signature.returns_void ? "" : "result_0 = ", callable, fmt::join(arguments, ", "), stores);
}

}  // namespace

std::string kernel_name(const Case& subject) {
  std::string name = "ulpgate_";
  for (const char letter : subject.id) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    name += plain ? std::string{letter} : "_0";
  }
  return name;
}

Source kernel_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user) {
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
  if (user) {
    // A name of our own keeps the user's path out of the source; #line puts it in diagnostics.
    const std::filesystem::path path = std::filesystem::absolute(user->path);
    source.headers.push_back(
        {"ulpgate_impl.cu", fmt::format("#line 1 {:?}\n{}\n", user->path, user->text)});
    source.include_directories.push_back(path.parent_path());
    includes.emplace_back("ulpgate_impl.cu");
  }

  std::string& text = source.main.text;
  for (const std::string& header : includes) text += fmt::format("#include \"{}\"\n", header);
  for (const Case* subject : cases) {
    text += kernel_text(*subject, user ? user->symbol : subject->cuda.value().callable);
  }
  return source;
}

}  // namespace ulpgate
