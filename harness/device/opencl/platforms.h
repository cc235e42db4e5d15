// Finds the devices of every installed platform, and what each can do.
#pragma once

#include <vector>

#include "harness/device/opencl/api.h"
#include "harness/device/opencl/messages.h"

namespace ulpgate::opencl {

struct FoundDevice {
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  bool shares_host_memory = false;
  DeviceDescription description;
};

// In the loader's order. Throws remote::NoDriver if there is none.
std::vector<FoundDevice> find_devices(const Api& api);

}  // namespace ulpgate::opencl
