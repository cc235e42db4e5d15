// The opencl device's driver process. A driver's compiler and kernels run, and crash, in there.
#include <optional>

#include "harness/device/opencl/context.h"
#include "harness/device/remote/server.h"

namespace ulpgate::opencl {
namespace {

class Backend : public remote::Backend {
 public:
  std::string describe() override {
    std::string text;
    for (const FoundDevice& device : devices_) text += device.description.encode();
    return text;
  }

  void open(int ordinal, const std::string& /*setup*/) override {
    context_.emplace(api_, devices_.at(ordinal));
  }

  void serve_channel(remote::Socket socket, remote::Descriptor shared_file) override {
    Stream stream(context_.value(), std::move(shared_file));
    while (const std::optional<remote::Request> request = receive_request(socket)) {
      send_reply(socket, stream.serve(*request));
    }
  }

 private:
  const Api api_;
  const std::vector<FoundDevice> devices_ = find_devices(api_);
  std::optional<Context> context_;
};

[[gnu::constructor(101)]] void become_worker_if_asked(int count, char** arguments) {
  remote::serve_if_asked(kDriver, count, arguments, [] { return std::make_unique<Backend>(); });
}

}  // namespace

constinit const remote::DriverKind kDriver{.argument = "--opencl-driver-process",
                                           .name = "OpenCL driver",
                                           .device = "device",
                                           .timeout_variable = "ULPGATE_OPENCL_TIMEOUT",
                                           .rejection = "CL_BUILD_PROGRAM_FAILURE"};

}  // namespace ulpgate::opencl
