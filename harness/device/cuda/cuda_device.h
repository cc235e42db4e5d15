// The device that runs kernels on an NVIDIA GPU.
#pragma once

#include <functional>
#include <memory>

#include "harness/device/cuda/driver.h"
#include "harness/device/device.h"
#include "harness/toolchain/toolchain.h"

namespace ulpgate::cuda {

// The names of the GPUs, at least one. Throws NoDriver, or RunError if the driver fails.
std::vector<std::string> gpu_names();

// `toolchain_for` is given the GPU's own architecture. Throws as gpu_names() does.
std::unique_ptr<Device> make_device(
    int ordinal, const std::function<Toolchain(const Architecture&)>& toolchain_for);

}  // namespace ulpgate::cuda
