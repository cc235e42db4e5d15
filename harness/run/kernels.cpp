#include "harness/run/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/run/opencl_source.h"
#include "harness/run/threads.h"
#include "harness/run/variants.h"

namespace ulpgate {
namespace {

// Enough to share the compiler's start-up, few enough to keep every core busy.
constexpr std::size_t kBatch = 16;

std::string why_skipped(const Case& subject, const DeviceInfo& device, bool replaced) {
  const std::optional<Binding>& binding = subject.binding(device.language);
  if (!binding)
    return device.language == Language::cuda ? "only OpenCL has it" : "only CUDA has it";
  if (device.language == Language::opencl) return what_it_lacks(device, subject);
  if (replaced) return "";
  const bool emulated = binding->emulated_from && device.toolkit >= *binding->emulated_from;
  const int least = emulated ? binding->least_emulating_architecture : binding->least_architecture;
  if (device.architecture < least) return fmt::format("it needs sm_{} or later", least);
  if (device.toolkit < binding->least_toolkit) {
    return fmt::format("it needs toolkit {} or later", to_string(binding->least_toolkit));
  }
  return "";
}

// The toolkit's header that a compiler's log says is missing, or nothing. A case's own header is
// embedded, or has an absolute path. If the toolkit itself asks for it, the toolkit is broken.
std::string_view missing_header(std::string_view log) {
  constexpr std::string_view kComplaint = "not open source file \"";
  const std::size_t found = log.find(kComplaint);
  if (found == log.npos) return {};
  if (log[log.rfind('\n', found) + 1] == '/') return {};
  log.remove_prefix(found + kComplaint.size());
  return log.starts_with('/') ? "" : log.substr(0, log.find('"'));
}

struct Builder {
  Device& device;
  std::span<const Case* const> cases;
  Mode mode;
  std::optional<UserCode> user;
  const Literals& literals;
  const KernelText& other;
  std::vector<BuiltKernel> built;

  std::unique_ptr<Module> compile(std::span<const Case* const> subjects,
                                  const std::optional<UserCode>& code) const {
    const auto write = device.info().language == Language::cuda ? kernel_source : opencl_source;
    return device.build(write(subjects, mode, code, literals, other));
  }

  // Otherwise the toolchain's own function could pass in place of the user's. Whether it has
  // one depends on the case's headers and signature.
  void require_own_symbol(const Case* subject) const {
    try {
      compile(std::array{subject}, user.value().emptied());
    } catch (const CompileError&) {
      return;
    }
    throw UsageError(fmt::format(
        "{}: the toolchain has a function of that name, which could be tested in place of yours; "
        "rename yours, or give its namespace",
        user->name()));
  }

  void build(std::span<const std::size_t> batch) {
    std::vector<const Case*> subjects;
    for (const std::size_t i : batch) subjects.push_back(cases[i]);
    std::unique_ptr<Module> module;
    try {
      module = compile(subjects, user);
    } catch (const RunError& error) {
      // A batch's cases have the same headers.
      if (const std::string_view header = missing_header(error.what()); !user && !header.empty()) {
        for (const std::size_t i : batch) {
          built[i].skipped = fmt::format("it needs {}, which this NVRTC's prefix lacks", header);
        }
      } else if (batch.size() > 1) {
        build(batch.first(batch.size() / 2));
        build(batch.subspan(batch.size() / 2));
      } else if (user && dynamic_cast<const CompileError*>(&error) != nullptr) {
        throw UsageError(user->misfit(*subjects[0], error.what()));
      } else {
        built[batch[0]].error = error.what();
      }
      return;
    }
    for (const std::size_t i : batch) {
      built[i].code_digest = module->code_digest;
      try {
        built[i].kernel = module->kernel(kernel_name(*cases[i]));
      } catch (const RunError& error) {
        if (user && user->is_ptx() && dynamic_cast<const CompileError*>(&error) != nullptr) {
          throw UsageError(user->misfit(*cases[i], error.what()));
        }
        built[i].error = error.what();
      }
    }
  }
};

}  // namespace

std::vector<BuiltKernel> build_kernels(Device& device, std::span<const Case* const> cases,
                                       Mode mode,
                                       const std::optional<Implementation>& implementation,
                                       const Literals& literals, const KernelText& other) {
  Builder builder{device,
                  cases,
                  mode,
                  std::optional<UserCode>(implementation),
                  literals,
                  other,
                  std::vector<BuiltKernel>(cases.size())};
  using Names = std::vector<std::string>;
  std::map<std::tuple<Names, Names, unsigned>, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    builder.built[i].skipped = why_skipped(*cases[i], device.info(), implementation.has_value());
    if (!builder.built[i].skipped.empty()) continue;
    const Binding& binding = cases[i]->binding(device.info().language).value();
    alike[{binding.headers, binding.features, binding.width}].push_back(i);
  }

  std::vector<std::span<const std::size_t>> batches;
  for (const auto& [shared, members] : alike) {
    // Reading headers takes longer than compiling a few kernels.
    // In mode literal each kernel is many calls, and takes longer still.
    const std::size_t size = mode == Mode::literal         ? kBatch / 2
                             : std::get<0>(shared).empty() ? kBatch
                                                           : 4 * kBatch;
    for (std::size_t first = 0; first < members.size(); first += size) {
      batches.push_back(std::span(members).subspan(first, std::min(size, members.size() - first)));
    }
  }
  if (builder.user && !builder.user->is_ptx()) {
    in_parallel(cases.size(), [&](std::size_t i) {
      if (builder.built[i].skipped.empty()) builder.require_own_symbol(cases[i]);
    });
  }
  in_parallel(batches.size(), [&](std::size_t i) { builder.build(batches[i]); });
  return std::move(builder.built);
}

}  // namespace ulpgate
