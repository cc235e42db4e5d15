#include "harness/device/remote/server.h"

#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace ulpgate::remote {
namespace {

// It ends when ulpgate does, whatever the device is doing.
void serve(Socket& control, Backend& backend) {
  send_reply(control, {.text = backend.describe()});
  const std::optional<std::string> ordinal = control.receive();
  const std::optional<std::string> setup = control.receive();
  if (!ordinal || !setup) return;
  backend.open(std::stoi(*ordinal), *setup);
  send_reply(control, {});
  while (auto channel = control.receive_descriptors()) {
    std::thread(&Backend::serve_channel, &backend, Socket(std::move(channel->first)),
                std::move(channel->second))
        .detach();
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace

void serve_if_asked(const DriverKind& kind, int count, char** arguments,
                    const std::function<std::unique_ptr<Backend>()>& start) {
  if (count != 2 || std::string_view(arguments[1]) != kind.argument) return;
  dup2(STDERR_FILENO, STDOUT_FILENO);    // A kernel's printf must not end up in a report.
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // The JIT is under test, so it has to run.
  Socket control{Descriptor(STDIN_FILENO)};
  try {
    serve(control, *start());
  } catch (const NoDriver& error) {
    send_reply(control, {Reply::Outcome::no_driver, error.what()});
  } catch (const std::exception& error) {
    send_reply(control, {Reply::Outcome::lost, error.what()});
  }
  _exit(EXIT_FAILURE);
}

}  // namespace ulpgate::remote
