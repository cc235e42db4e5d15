#include "harness/device/cuda/worker.h"

#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "harness/device/cuda/gpu.h"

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

void serve_channel(Gpu& gpu, Socket socket, Descriptor shared_file) {
  Stream stream(gpu, std::move(shared_file));
  while (const std::optional<Request> request = receive_request(socket)) {
    send_reply(socket, stream.serve(*request));
  }
  try {
    stream.release();
  } catch (const RunError& error) {
    // No request is left to blame. A lost context is reported by the launch that caused it.
    if (gpu.driver().cuStreamSynchronize.unchecked(nullptr) == kSuccess) {
      fmt::print(stderr, "ulpgate: {}\n", error.what());
      _exit(EXIT_FAILURE);
    }
  }
}

// It ends when ulpgate does, whatever the GPU is doing.
void serve(Socket& control) {
  const Driver driver;
  send_reply(control, {.text = describe_system(driver)});
  const std::optional<std::string> ordinal = control.receive();
  const std::optional<std::string> ramps_image = control.receive();
  if (!ordinal || !ramps_image) return;
  Gpu gpu(driver, std::stoi(*ordinal), *ramps_image);
  send_reply(control, {});
  while (auto channel = control.receive_descriptors()) {
    std::thread(serve_channel, std::ref(gpu), Socket(std::move(channel->first)),
                std::move(channel->second))
        .detach();
  }
  _exit(EXIT_SUCCESS);
}

// It runs before main() and before other initialisers, so test programs and users' programs need
// no code of their own for it. glibc passes a constructor the program's arguments.
[[gnu::constructor(101)]] void become_worker_if_asked(int count, char** arguments) {
  if (count != 2 || std::string_view(arguments[1]) != worker_argument()) return;
  dup2(STDERR_FILENO, STDOUT_FILENO);    // A kernel's printf must not end up in a report.
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // The JIT is under test, so it has to run.
  Socket control{Descriptor(STDIN_FILENO)};
  try {
    serve(control);
  } catch (const NoDriver& error) {
    send_reply(control, {Reply::Outcome::no_driver, error.what()});
  } catch (const std::exception& error) {
    send_reply(control, {Reply::Outcome::lost, error.what()});
  }
  _exit(EXIT_FAILURE);
}

}  // namespace

const char* worker_argument() { return "--cuda-driver-process"; }

}  // namespace ulpgate::cuda
