#include "harness/run/user_code.h"

#include <fmt/format.h>
#include <strings.h>

#include <filesystem>

#include "harness/toolchain/includes.h"
#include "reference/embedded.h"
#include "reports/files.h"

namespace ulpgate {
namespace {

constexpr std::size_t kLargestFileMib = 16;
constexpr std::string_view kOtherSignature = "ulpgate_other_signature";  // See foreign.cuh.

std::string folder_of(const SourceFile& file) {
  return std::filesystem::absolute(file.name).parent_path();
}

std::string cuda_types(const std::vector<PtxParameter>& parameters) {
  std::vector<std::string> types;
  types.reserve(parameters.size());
  for (const auto& [bytes, alignment, is_struct] : parameters) {
    types.push_back(is_struct    ? fmt::format("ulpgate::foreign::Struct<{}, {}>", bytes, alignment)
                    : bytes == 4 ? "unsigned"
                                 : "unsigned long long");
  }
  return types.empty() ? "void" : fmt::to_string(fmt::join(types, ", "));
}

std::string widths(const std::vector<PtxParameter>& parameters) {
  std::string text;
  for (const PtxParameter& parameter : parameters) {
    text += fmt::format("{}{} bits", text.empty() ? "" : ", ", 8 * parameter.bytes);
  }
  return text;
}

}  // namespace

UserCode::UserCode(const Implementation& implementation)
    : file_{implementation.path}, symbol_(implementation.symbol) {
  if (strcasecmp(std::filesystem::path(file_.name).extension().c_str(), ".ptx") != 0) {
    file_.text = read_text(file_.name, kLargestFileMib);
    return;
  }
  // NVRTC and NVVM count a terminator as part of their PTX, so it is often saved with it.
  file_.text = read_text(file_.name, kLargestFileMib, Terminator::allowed);
  prototype_ = read_prototype({file_, symbol_});
}

std::string UserCode::digest() const {
  const std::string folder = folder_of(file_);
  return find_included_files({.main = file_}, std::span(&folder, 1)).contents_digest;
}

std::string UserCode::add_to(Source& source) const {
  // A name of our own keeps the user's path out of the source; #line puts it in diagnostics.
  SourceFile& header = source.headers.emplace_back(SourceFile{"ulpgate_impl.cu"});
  if (prototype_) {
    header.text = fmt::format("{}extern \"C\" __device__ {} {}({});\n",
                              harness_files().at("foreign.cuh"), cuda_types(prototype_->results),
                              kForeignName, cuda_types(prototype_->parameters));
    source.foreign = {file_, symbol_};
  } else {
    header.text = fmt::format("#line 1 {:?}\n{}\n", file_.name, file_.text);
    source.include_directories.push_back(folder_of(file_));
  }
  return header.name;
}

std::string UserCode::callable(const Case& subject) const {
  if (!prototype_) return symbol_;
  const Signature& signature = callable_signature(subject);
  return fmt::format("ulpgate::foreign::Caller<{}, {}>::call", kForeignName,
                     signature.returns_void ? "void" : signature.results[0].cuda);
}

std::string UserCode::misfit(const Case& subject, std::string_view log) const {
  const std::string wanted =
      fmt::format("{} {}", subject.id, to_string(callable_signature(subject)));
  if (!prototype_ || log.find(kOtherSignature) == log.npos) {
    return fmt::format("{}:{} does not compile as {}\n{}", file_.name, symbol_, wanted, log);
  }
  return fmt::format("{}:{}: {} is ({}) -> {}, which does not fit {}", file_.name, prototype_->line,
                     symbol_, widths(prototype_->parameters),
                     prototype_->results.empty() ? "void" : widths(prototype_->results), wanted);
}

}  // namespace ulpgate
