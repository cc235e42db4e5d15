// The opencl device: OpenCL C, built and run by whichever driver is installed.
#pragma once

#include <memory>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate::opencl {

// Of every platform, in the order of their numbers. Both throw RunError.
std::vector<DeviceInfo> describe_devices();
std::unique_ptr<Device> make_device(int ordinal);

}  // namespace ulpgate::opencl
