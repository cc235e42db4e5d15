#include "harness/device/cpu/executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/device/cpu/decode/linker.h"
#include "harness/device/cpu/machine/machine.h"
#include "reference/errors.h"

namespace ulpgate::ptx {
namespace {

struct Text {
  std::string content;
  std::string origin;

  // Without its indentation, and safe to print.
  std::string quote(u32 line) const {
    std::size_t start = 0;
    for (; line > 1 && start < content.size(); ++start) line -= content[start] == '\n';
    std::string quoted;
    for (const char c : std::string_view(content).substr(start, 200)) {
      if (c == '\n') break;
      const bool blank = c <= ' ' || c > '~';
      if (!blank || (!quoted.empty() && quoted.back() != ' ')) quoted += blank ? ' ' : c;
    }
    if (quoted.ends_with(' ')) quoted.pop_back();
    return quoted;
  }

  template <class Work>
  auto naming_lines(Work work) const {
    try {
      return work();
    } catch (const Fault& fault) {
      throw RunError(
          fmt::format("{}:{}: {}: `{}`", origin, fault.line, fault.message, quote(fault.line)));
    }
  }
};

class DecodedEntry final : public Entry {
 public:
  DecodedEntry(std::shared_ptr<const Text> text, Executable executable)
      : text_(std::move(text)), executable_(std::move(executable)) {}

  bool uses_sfu() const override { return executable_.uses_sfu; }
  std::size_t parameter_count() const override { return executable_.parameter_count; }

  void run(const Dispatch& dispatch) const override {
    const std::string& name = executable_.routines[0].name;
    if (dispatch.parameters.size() != parameter_count()) {
      throw RunError(fmt::format("{}: kernel {} takes {} parameters, but was given {}",
                                 text_->origin, name, parameter_count(),
                                 dispatch.parameters.size()));
    }
    const auto [x, y, z] = dispatch.block;
    if (std::max({x, y, z}) > kBatchLanes || x * y * z == 0 || x * y * z > kBatchLanes) {
      throw RunError(
          fmt::format("{}: kernel {} needs blocks of 1 to 1024 threads", text_->origin, name));
    }
    text_->naming_lines([&] { execute(executable_, dispatch); });
  }

 private:
  std::shared_ptr<const Text> text_;
  Executable executable_;
};

class ParsedProgram final : public Program {
 public:
  explicit ParsedProgram(Text text)
      : text_(std::make_shared<const Text>(std::move(text))),
        module_(text_->naming_lines([&] { return parse_module(text_->content); })) {}

  std::shared_ptr<const Entry> entry(std::string_view name) const override {
    const auto found = module_.functions.find(name);
    if (found == module_.functions.end() || !found->second.is_kernel || !found->second.body) {
      throw RunError(fmt::format("{} has no kernel named {}", text_->origin, name));
    }
    return std::make_shared<DecodedEntry>(
        text_, text_->naming_lines([&] { return Linker(module_).link(found->second); }));
  }

 private:
  std::shared_ptr<const Text> text_;
  Module module_;
};

}  // namespace

std::shared_ptr<const Program> load(std::string text, std::string origin) {
  return std::make_shared<ParsedProgram>(Text{std::move(text), std::move(origin)});
}

}  // namespace ulpgate::ptx
