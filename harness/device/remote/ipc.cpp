#include "harness/device/remote/ipc.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "reference/errors.h"

namespace ulpgate::remote {
namespace {

void require(bool succeeded, const std::string& call) {
  if (!succeeded) throw RunError(call + " failed: " + std::generic_category().message(errno));
}

// One byte, with room for two descriptors to travel beside it.
struct Envelope {
  char byte = 0;
  iovec payload{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int[2]))]{};
  msghdr header{.msg_iov = &payload,
                .msg_iovlen = 1,
                .msg_control = control,
                .msg_controllen = sizeof control};
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Socket, Descriptor> Socket::make_pair() {
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "socketpair");
  return {Socket(Descriptor(ends[0])), Descriptor(ends[1])};
}

void Socket::set_timeout(std::chrono::milliseconds timeout) {
  const timeval limit{timeout.count() / 1000, timeout.count() % 1000 * 1000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    require(setsockopt(descriptor_.number(), SOL_SOCKET, option, &limit, sizeof limit) == 0,
            "setsockopt");
  }
}

template <class Call>
bool Socket::transfer(std::size_t bytes, Call call) {
  for (std::size_t done = 0; done < bytes;) {
    // Resuming after Ctrl-Z interrupts the call, so the time spent stopped does not count.
    const ssize_t moved = TEMP_FAILURE_RETRY(call(done));
    if (moved <= 0) {
      timed_out_ = timed_out_ || (moved < 0 && errno == EAGAIN);
      return false;
    }
    done += static_cast<std::size_t>(moved);
  }
  return true;
}

bool Socket::send(std::string_view message) {
  const std::size_t size = message.size();
  std::string framed(reinterpret_cast<const char*>(&size), sizeof size);
  framed += message;
  return transfer(framed.size(), [&](std::size_t done) {
    return ::send(descriptor_.number(), &framed[done], framed.size() - done, MSG_NOSIGNAL);
  });
}

std::optional<std::string> Socket::receive() {
  const auto read_into = [&](void* out, std::size_t bytes) {
    return transfer(bytes, [&](std::size_t done) {
      return recv(descriptor_.number(), static_cast<char*>(out) + done, bytes - done, 0);
    });
  };
  std::size_t size = 0;
  if (!read_into(&size, sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!read_into(message.data(), size)) return std::nullopt;
  return message;
}

bool Socket::send_descriptors(const Descriptor& first, const Descriptor& second) const {
  const int numbers[2] = {first.number(), second.number()};
  Envelope envelope;
  cmsghdr* const rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof numbers);
  std::memcpy(CMSG_DATA(rights), numbers, sizeof numbers);
  return TEMP_FAILURE_RETRY(sendmsg(descriptor_.number(), &envelope.header, MSG_NOSIGNAL)) == 1;
}

std::optional<std::pair<Descriptor, Descriptor>> Socket::receive_descriptors() const {
  Envelope envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(descriptor_.number(), &envelope.header, MSG_CMSG_CLOEXEC)) != 1) {
    return std::nullopt;
  }
  int numbers[2];
  const cmsghdr* const rights = CMSG_FIRSTHDR(&envelope.header);
  if (rights == nullptr || rights->cmsg_len != CMSG_LEN(sizeof numbers)) return std::nullopt;
  std::memcpy(numbers, CMSG_DATA(rights), sizeof numbers);
  return std::pair(Descriptor(numbers[0]), Descriptor(numbers[1]));
}

SharedMemory::SharedMemory() : file_(memfd_create("ulpgate", MFD_CLOEXEC)) {
  require(file_.number() >= 0, "memfd_create");
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, size_);
}

void SharedMemory::grow(std::size_t bytes) {
  require(ftruncate(file_.number(), static_cast<off_t>(bytes)) == 0, "ftruncate");
  void* const mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0);
  require(mapped != MAP_FAILED, "mmap");
  if (data_ != nullptr) munmap(data_, size_);
  data_ = static_cast<std::byte*>(mapped);
  size_ = bytes;
}

}  // namespace ulpgate::remote
