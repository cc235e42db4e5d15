// Turns the user's choice of device and toolchain into a Device.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate {

struct DeviceOptions {
  std::string device = "auto";    // As --device takes it.
  std::string nvrtc;              // The library or its prefix; empty to search for one.
  std::string architecture;       // "sm_90"; empty for the GPU's own, or sm_90 on cpu.
  bool jit = false;               // Give the driver PTX instead of NVRTC's cubin.
  std::string sfu;                // An SFU profile's file, for cpu; empty for the default one.
  std::string system_root = "/";  // Where `auto` looks for a card or a driver.
};

Language language_of(const DeviceOptions& options);

// Throws UsageError for a malformed option and RunError for a device that cannot be used. `auto`
// is cpu only where there is neither an NVIDIA driver nor an NVIDIA card, and is never opencl.
std::unique_ptr<Device> open_device(const DeviceOptions& options);

struct DeviceStatus {
  std::string selector;  // What --device takes.
  std::string name;
  std::string problem;  // Empty if the device is usable.
  DeviceInfo info;      // Set if it is usable.
  bool is_default = false;
};

std::vector<DeviceStatus> list_devices(const DeviceOptions& options);

}  // namespace ulpgate
