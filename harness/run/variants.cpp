#include "harness/run/variants.h"

#include <algorithm>

namespace ulpgate {
namespace {

constexpr unsigned kUsualVectorWidth = 4;

bool any_type(const Case& subject, const std::function<bool(const Type&)>& test) {
  return std::ranges::any_of(subject.signature.arguments, test) ||
         std::ranges::any_of(subject.signature.results, test);
}

bool uses(const Case& subject, const Format& format) {
  return any_type(subject, [&](const Type& type) { return type.format == &format; });
}

bool has_vector_form(const Case& subject) {
  return !subject.group && !any_type(subject, [](const Type& type) { return type.scalars > 1; });
}

// A user's function may stand for one that only CUDA has, if OpenCL has its types.
void borrow_cuda_binding(Case& subject) {
  if (subject.opencl || !subject.cuda || subject.group ||
      any_type(subject, [](const Type& type) { return type.opencl.empty(); })) {
    return;
  }
  subject.opencl = {.bound = subject.cuda->bound, .subnormals = subject.cuda->subnormals};
  for (Clause& clause : subject.opencl->bound) {
    if (clause.before) clause.before = Version{};  // Only the newest toolkit's clauses hold.
  }
}

// A device without subnormals does in every mode what others may do in mode ftz.
void allow_flushing(Binding& binding) {
  binding.subnormals = Subnormals::may_flush;
  for (Clause& clause : binding.bound) {
    if (!clause.modes.empty() && std::ranges::all_of(clause.modes, flushes_f32) &&
        std::ranges::count(clause.modes, Mode::ftz) > 0) {
      clause.modes.clear();
    }
  }
}

}  // namespace

std::vector<unsigned> widths_of(const DeviceInfo& device, const RunOptions& options) {
  if (!options.widths.empty()) return options.widths;
  if (device.language != Language::opencl || options.implementation) return {1};
  return {1, kUsualVectorWidth};
}

Variants::Variants(const DeviceInfo& device, std::span<const Case* const> cases,
                   const RunOptions& options) {
  const std::vector<unsigned> widths = widths_of(device, options);
  if (const auto& user = options.implementation;
      user && user->path.ends_with(".cl") != (device.language == Language::opencl)) {
    throw UsageError(user->path + (user->path.ends_with(".cl")
                                       ? ": OpenCL source needs --device opencl"
                                       : ": on the opencl device, --impl takes a .cl file"));
  }
  if (device.language != Language::opencl) {
    if (widths != std::vector{1U}) {
      throw UsageError("--width needs the opencl device, but the device is " + device.kind);
    }
    cases_.assign(cases.begin(), cases.end());
    return;
  }
  for (const Case* subject : cases) {
    Case fitted = *subject;
    if (options.implementation) borrow_cuda_binding(fitted);
    if (!fitted.opencl) {
      fitted_.push_back(fitted);
      continue;
    }
    for (const Format* format : device.flushes) {
      if (uses(fitted, *format)) allow_flushing(*fitted.opencl);
    }
    const bool scalar_will_do = !has_vector_form(fitted) && std::ranges::count(widths, 1U) > 0;
    for (const unsigned width : widths) {
      fitted.opencl->width = width;
      if (width == 1 || !scalar_will_do) fitted_.push_back(fitted);
    }
  }
  for (const Case& variant : fitted_) cases_.push_back(&variant);
}

std::string what_it_lacks(const DeviceInfo& device, const Case& variant) {
  const Binding& binding = variant.opencl.value();
  if (binding.width != 1 && !has_vector_form(variant)) return "it has no vector form";
  if (device.toolkit < binding.least_toolkit) {
    return "it needs OpenCL C " + std::to_string(binding.least_toolkit.major) + ".0 or later";
  }
  std::vector<std::string> features = binding.features;
  if (uses(variant, kF16)) features.emplace_back("cl_khr_fp16");
  if (uses(variant, kF64)) features.emplace_back("cl_khr_fp64");
  for (const std::string& feature : features) {
    if (!device.has(feature)) return "the device does not have " + feature;
  }
  return "";
}

}  // namespace ulpgate
