#include "harness/device/opencl/platforms.h"

#include <fmt/core.h>

#include "harness/device/remote/protocol.h"

namespace ulpgate::opencl {
namespace {

// From cl_ext.h, which is large.
constexpr cl_int kPlatformNotFound = -1001;
constexpr cl_device_info kHalfConfiguration = 0x1033;

// `ask` is a clGet*IDs function with its leading arguments.
template <class Id, class Function, class... Arguments>
std::vector<Id> ids_from(const Checked<Function>& ask, cl_int none, Arguments... arguments) {
  cl_uint count = 0;
  const cl_int error = ask.unchecked(arguments..., 0, nullptr, &count);
  if (error == none) return {};
  ask.check(error);
  std::vector<Id> ids(count);
  if (count > 0) ask(arguments..., count, ids.data(), nullptr);
  return ids;
}

// Both versions are "PREFIX MAJOR.MINOR ...". From 3.0 on, the language's stays at 1.2 or 2.0.
std::string newest_standard(const Api& api, cl_device_id id) {
  const auto number = [&](cl_device_info key, std::string_view prefix) {
    const std::string text = api.clGetDeviceInfo.text(id, key);
    return text.starts_with(prefix) ? text.substr(prefix.size(), 3) : "1.0";
  };
  return number(CL_DEVICE_VERSION, "OpenCL ") >= "3.0"
             ? "3.0"
             : number(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C ");
}

std::string features_of(const Api& api, const FoundDevice& device) {
  const auto configuration = [&](cl_device_info key) {
    return api.clGetDeviceInfo.value<cl_device_fp_config>(device.id, key);
  };
  std::string features = api.clGetDeviceInfo.text(device.id, CL_DEVICE_EXTENSIONS);
  const auto note_flushing = [&](std::string_view format, cl_device_info key) {
    if ((configuration(key) & CL_FP_DENORM) == 0) {
      features += fmt::format(" {}{}", kFlushesPrefix, format);
    }
  };
  // f64 must have subnormals.
  note_flushing("f32", CL_DEVICE_SINGLE_FP_CONFIG);
  if (features.find("cl_khr_fp16") != features.npos) note_flushing("f16", kHalfConfiguration);
  if ((configuration(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    features += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  if (device.shares_host_memory) features += fmt::format(" {}", kSharesHostMemory);
  return features;
}

FoundDevice examine(const Api& api, cl_platform_id platform, cl_device_id id) {
  FoundDevice device{platform, id,
                     api.clGetDeviceInfo.value<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0};
  device.description = {.name = api.clGetDeviceInfo.text(id, CL_DEVICE_NAME),
                        .platform = api.clGetPlatformInfo.text(platform, CL_PLATFORM_NAME),
                        .driver = api.clGetDeviceInfo.text(id, CL_DRIVER_VERSION),
                        .standard = newest_standard(api, id),
                        .features = features_of(api, device)};
  return device;
}

}  // namespace

std::vector<FoundDevice> find_devices(const Api& api) {
  const auto platforms = ids_from<cl_platform_id>(api.clGetPlatformIDs, kPlatformNotFound);
  if (platforms.empty()) throw remote::NoDriver("no OpenCL driver is installed");
  std::vector<FoundDevice> devices;
  for (cl_platform_id platform : platforms) {
    for (cl_device_id id : ids_from<cl_device_id>(api.clGetDeviceIDs, CL_DEVICE_NOT_FOUND, platform,
                                                  CL_DEVICE_TYPE_ALL)) {
      devices.push_back(examine(api, platform, id));
    }
  }
  if (devices.empty()) throw remote::NoDriver("the installed OpenCL drivers find no device");
  return devices;
}

}  // namespace ulpgate::opencl
