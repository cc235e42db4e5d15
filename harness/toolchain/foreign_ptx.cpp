#include "harness/toolchain/foreign_ptx.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "harness/device/cpu/syntax/syntax.h"
#include "reports/files.h"

namespace ulpgate {
namespace {

using ptx::fail_at;

constexpr std::size_t kLargestParameter = 4096;
constexpr std::size_t kMostParameters = 64;
constexpr std::size_t kNamesShown = 8;

template <class Work>
auto naming_file(const SourceFile& file, Work work) {
  try {
    return work();
  } catch (const ptx::Fault& fault) {
    throw UsageError(fmt::format("{}:{}: {}", file.name, fault.line, fault.message));
  }
}

[[noreturn]] void fail_to_find(const ForeignFunction& foreign, const ptx::Module& module) {
  std::set<std::string_view> defined;
  for (const auto& [name, function] : module.functions) {
    if (function.body && !function.is_kernel) defined.insert(name);
  }
  // C++ names are mangled, so those that hold the wanted one come first.
  std::vector<std::string_view> names(defined.begin(), defined.end());
  std::stable_partition(names.begin(), names.end(), [&](std::string_view name) {
    return name.find(foreign.symbol) != name.npos;
  });
  if (names.size() > kNamesShown) {
    names.resize(kNamesShown);
    names.emplace_back("...");
  }
  const std::string& text = foreign.file.text;
  fail_at(line_at(text, text.size() - 1), "the file ends without defining {}; it has {}",
          foreign.symbol,
          names.empty() ? "no device function" : fmt::to_string(fmt::join(names, ", ")));
}

void require_definitions(const ptx::Module& module) {
  constexpr std::array<std::string_view, 4> kFromDriver{"vprintf", "malloc", "free",
                                                        "__assertfail"};
  for (const auto& [name, function] : module.functions) {
    if (function.body || std::ranges::count(kFromDriver, name) != 0) continue;
    fail_at(function.line, "{} is declared but not defined{}", name,
            name.starts_with("__nv_") ? ": link libdevice into the PTX" : "");
  }
}

std::vector<PtxParameter> parameters_of(const std::vector<ptx::Variable>& variables) {
  std::vector<PtxParameter> parameters;
  for (const ptx::Variable& variable : variables) {
    const bool is_struct = variable.type->bits == 8 && variable.space == ptx::Space::parameter &&
                           variable.bytes >= variable.alignment &&
                           variable.bytes <= kLargestParameter;
    const bool is_scalar =
        variable.bytes * 8 == variable.type->bits && (variable.bytes == 4 || variable.bytes == 8);
    if (!is_struct && !is_scalar) {
      fail_at(variable.line, "{} is neither a scalar of 32 or 64 bits nor an array of .b8",
              variable.name);
    }
    parameters.push_back({variable.bytes, variable.alignment, is_struct});
  }
  return parameters;
}

Version isa_version(const ptx::Token& token) {
  try {
    return parse_version(token.text);
  } catch (const UsageError& error) {
    fail_at(token.line, "{}", error.what());
  }
}

int architecture(const ptx::Token& token) {
  int number = 0;
  const std::string_view name = token.text;
  if (name.starts_with("sm_")) std::from_chars(name.data() + 3, name.data() + name.size(), number);
  if (number == 0) fail_at(token.line, "'{}' is not an architecture such as sm_90", name);
  return number;
}

// `part` lies within `text`.
std::size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<std::size_t>(part.data() - text.data());
}

// The caller's definitions, with the foreign function's own name and without its declaration.
std::string calling_code(std::string_view caller, const std::string& symbol) {
  std::string code(caller.substr(caller.find('\n', caller.find(".address_size"))));
  const std::size_t declared = code.find(kForeignName);
  if (declared == std::string::npos) return code;
  const std::size_t first = code.rfind(".extern", declared);
  code.erase(first, code.find(';', declared) + 1 - first);
  for (std::size_t at = 0; (at = code.find(kForeignName, at)) != std::string::npos;) {
    code.replace(at, kForeignName.size(), symbol);
    at += symbol.size();
  }
  return code;
}

}  // namespace

PtxPrototype read_prototype(const ForeignFunction& foreign) {
  return naming_file(foreign.file, [&] {
    const ptx::Module module = ptx::parse_module(foreign.file.text);
    const auto found = module.functions.find(foreign.symbol);
    if (found == module.functions.end()) fail_to_find(foreign, module);
    const ptx::Function& function = found->second;
    if (function.is_kernel) {
      fail_at(function.line, "{} is a kernel, and --impl takes a device function", function.name);
    }
    if (function.results.size() > 1 || function.parameters.size() > kMostParameters) {
      fail_at(function.line, "{} has too many results or parameters", function.name);
    }
    require_definitions(module);
    return PtxPrototype{function.line, parameters_of(function.results),
                        parameters_of(function.parameters)};
  });
}

std::string link_ptx(const ForeignFunction& foreign, std::string_view caller) {
  return naming_file(foreign.file, [&] {
    const std::string& text = foreign.file.text;
    const ptx::Module theirs = ptx::parse_module(text);
    const ptx::Module ours = ptx::parse_module(caller);
    if (architecture(theirs.target) > architecture(ours.target)) {
      fail_at(theirs.target.line, "the PTX needs --arch {} or later, and this run is for {}",
              theirs.target.text, ours.target.text);
    }
    std::string linked = text;
    const auto raise = [&](const ptx::Token& old, const ptx::Token& raised) {
      linked.replace(offset_in(text, old.text), old.text.size(), raised.text);
    };
    if (architecture(theirs.target) < architecture(ours.target)) raise(theirs.target, ours.target);
    if (isa_version(theirs.version) < isa_version(ours.version))
      raise(theirs.version, ours.version);
    return linked + calling_code(caller, foreign.symbol);
  });
}

}  // namespace ulpgate
