// What ulpgate and its driver process say to each other.
//
// On its standard input, the process first replies with a description of the driver and its
// devices. It is then sent a device's ordinal and what sets that up, and replies again. From then
// on that socket brings channels: each is a socket for requests and replies, and a shared buffer.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "harness/device/remote/ipc.h"
#include "harness/device/remote/layout.h"

namespace ulpgate::remote {

// No driver is installed, or only a stub of one.
struct NoDriver : RunError {
  using RunError::RunError;
};

// Loads the module, finds the kernel if one is named, and launches it if there is a count.
struct Request {
  struct Fixed {
    std::uint64_t module = 0;
    std::size_t shared_bytes = 0;
    Layout layout;
  } fixed;
  std::string kernel;
  std::string image;  // Empty if the process has loaded the module already.
};

struct Reply {
  enum class Outcome : char {
    done,
    failed,
    lost,  // The process can do no more work.
    no_driver,
  } outcome = Outcome::done;
  std::string text;
};

inline bool send_request(Socket& socket, const Request& request) {
  const std::string fixed(reinterpret_cast<const char*>(&request.fixed), sizeof request.fixed);
  return socket.send(fixed + request.kernel + '\0' + request.image);
}

inline std::optional<Request> receive_request(Socket& socket) {
  const std::optional<std::string> message = socket.receive();
  if (!message) return std::nullopt;
  Request request;
  std::memcpy(&request.fixed, message->data(), sizeof request.fixed);
  request.kernel = message->c_str() + sizeof request.fixed;
  request.image = message->substr(sizeof request.fixed + request.kernel.size() + 1);
  return request;
}

inline bool send_reply(Socket& socket, const Reply& reply) {
  return socket.send(static_cast<char>(reply.outcome) + reply.text);
}

inline std::optional<Reply> receive_reply(Socket& socket) {
  const std::optional<std::string> message = socket.receive();
  if (!message) return std::nullopt;
  return Reply{static_cast<Reply::Outcome>(message->front()), message->substr(1)};
}

}  // namespace ulpgate::remote
