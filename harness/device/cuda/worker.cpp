#include "harness/device/cuda/worker.h"

#include <unistd.h>

#include <cstdlib>

#include "harness/device/cuda/gpu.h"
#include "harness/device/remote/server.h"

namespace ulpgate::cuda {
namespace {

std::string describe_system(const Driver& driver) {
  std::string text = driver.release() + '\n';
  int count = 0;
  driver.cuDeviceGetCount(&count);
  if (count == 0) throw RunError("the NVIDIA driver finds no GPU");
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0, major = 0, minor = 0;
    char name[256] = "";
    driver.cuDeviceGet(&device, ordinal);
    driver.cuDeviceGetName(name, sizeof name - 1, device);
    driver.cuDeviceGetAttribute(&major, kComputeCapabilityMajor, device);
    driver.cuDeviceGetAttribute(&minor, kComputeCapabilityMinor, device);
    text += fmt::format("{} {}\n", major * 10 + minor, name);
  }
  return text;
}

class Backend : public remote::Backend {
 public:
  std::string describe() override { return describe_system(driver_); }

  void open(int ordinal, const std::string& ramps_image) override {
    gpu_.emplace(driver_, ordinal, ramps_image);
  }

  void serve_channel(remote::Socket socket, Descriptor shared_file) override {
    Stream stream(gpu_.value(), std::move(shared_file));
    while (const std::optional<Request> request = receive_request(socket)) {
      send_reply(socket, stream.serve(*request));
    }
    try {
      stream.release();
    } catch (const RunError& error) {
      // No request is left to blame. A lost context is reported by the launch that caused it.
      if (driver_.cuStreamSynchronize.unchecked(nullptr) == kSuccess) {
        fmt::print(stderr, "ulpgate: {}\n", error.what());
        _exit(EXIT_FAILURE);
      }
    }
  }

 private:
  const Driver driver_;
  std::optional<Gpu> gpu_;
};

[[gnu::constructor(101)]] void become_worker_if_asked(int count, char** arguments) {
  remote::serve_if_asked(kDriver, count, arguments, [] { return std::make_unique<Backend>(); });
}

}  // namespace

constinit const remote::DriverKind kDriver{.argument = "--cuda-driver-process",
                                           .name = "NVIDIA driver",
                                           .device = "GPU",
                                           .timeout_variable = "ULPGATE_CUDA_TIMEOUT",
                                           .rejection = "CUDA_ERROR_INVALID_PTX"};

}  // namespace ulpgate::cuda
