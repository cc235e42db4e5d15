#include "harness/device/cuda/cuda_device.h"

namespace ulpgate::cuda {

std::vector<std::string> gpu_names() { throw NoDriver("this build has no cuda device"); }

std::unique_ptr<Device> make_device(int, const std::function<Toolchain(const Architecture&)>&) {
  throw NoDriver("this build has no cuda device");
}

}  // namespace ulpgate::cuda
