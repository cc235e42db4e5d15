#include "harness/device/cuda/hardware.h"

#include <filesystem>

#include "harness/cache/files.h"

namespace ulpgate::cuda {

namespace fs = std::filesystem;

std::optional<std::string> find_nvidia_hardware(const std::string& root) {
  std::error_code error;
  for (const std::string sign : {"proc/driver/nvidia", "sys/module/nvidia", "dev/nvidiactl",
                                 "dev/nvgpu", "usr/lib/wsl/lib/libcuda.so.1"}) {
    if (fs::exists(fs::path(root) / sign, error)) return "an NVIDIA driver (/" + sign + ")";
  }
  for (fs::directory_iterator device(fs::path(root) / "sys/bus/pci/devices", error), end;
       device != end; device.increment(error)) {
    const auto is = [&](const char* property, const char* prefix) {
      return file_contents(device->path() / property).value_or("").starts_with(prefix);
    };
    // Class 03 is a display or 3D controller. NVIDIA also makes bridges and audio devices.
    if (is("vendor", "0x10de") && is("class", "0x03")) {
      return "an NVIDIA card (PCI " + device->path().filename().string() + ")";
    }
  }
  return std::nullopt;
}

}  // namespace ulpgate::cuda
