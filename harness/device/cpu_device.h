// The device that executes NVRTC's PTX on the host.
#pragma once

#include <memory>
#include <string>

#include "harness/device/device.h"
#include "harness/toolchain/toolchain.h"

namespace ulpgate {

std::string host_processor_name();

// `sfu_file` is empty for the default profile.
std::unique_ptr<Device> make_cpu_device(Toolchain toolchain, const std::string& sfu_file);

}  // namespace ulpgate
