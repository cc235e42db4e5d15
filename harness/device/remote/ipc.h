// Sockets and shared memory between ulpgate and its driver process.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ulpgate::remote {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_ = -1;
};

// Carries whole messages. A call returns false, or nothing, if the peer is gone or time ran out.
class Socket {
 public:
  Socket() = default;
  explicit Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}
  static std::pair<Socket, Descriptor> make_pair();

  void set_timeout(std::chrono::milliseconds timeout);
  bool timed_out() const { return timed_out_; }

  bool send(std::string_view message);
  std::optional<std::string> receive();
  bool send_descriptors(const Descriptor& first, const Descriptor& second) const;
  std::optional<std::pair<Descriptor, Descriptor>> receive_descriptors() const;

 private:
  template <class Call>
  bool transfer(std::size_t bytes, Call call);

  Descriptor descriptor_;
  bool timed_out_ = false;
};

// A file in memory that both processes map. Members throw RunError.
class SharedMemory {
 public:
  SharedMemory();
  explicit SharedMemory(Descriptor file) : file_(std::move(file)) {}
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory();

  // Lengthens the file and maps it anew.
  void grow(std::size_t bytes);
  const Descriptor& file() const { return file_; }
  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  Descriptor file_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace ulpgate::remote
