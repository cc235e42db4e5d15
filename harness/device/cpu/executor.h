// Runs PTX on the host's vector units.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "harness/device/cpu/sfu/sfu.h"

namespace ulpgate::ptx {

struct Dispatch {
  std::array<unsigned, 3> grid{1, 1, 1};
  std::array<unsigned, 3> block{1, 1, 1};
  // As cuLaunchKernel takes them: the address of each parameter's value.
  std::span<const void* const> parameters;
  // The only host memory that the kernel may touch. A global address is a host address.
  std::span<const std::span<std::byte>> buffers;
  const sfu::Profile* sfu = nullptr;
  bool nudge_sfu = false;
  // If set, the PTX instructions that the threads execute are added to it. An instruction whose
  // guard is false counts too.
  std::uint64_t* instruction_count = nullptr;
  // A block that needs more processor time than this is taken to be in an endless loop.
  double patience_seconds = 3;
};

// One kernel, ready to run. Several threads may run it at once.
class Entry {
 public:
  virtual ~Entry() = default;
  virtual bool uses_sfu() const = 0;
  virtual std::size_t parameter_count() const = 0;
  // Runs the whole grid on the calling thread. Throws RunError, naming the PTX line, for a stray
  // or misaligned access, a trap, a deadlock or an endless loop.
  virtual void run(const Dispatch& dispatch) const = 0;
};

class Program {
 public:
  virtual ~Program() = default;
  // Throws RunError, naming the line, if the kernel or a function that it calls has an instruction
  // that the executor does not know. The entry keeps its program alive.
  virtual std::shared_ptr<const Entry> entry(std::string_view name) const = 0;
};

// `origin` names the text in messages. Throws RunError, naming the line, for malformed PTX.
std::shared_ptr<const Program> load(std::string text, std::string origin);

}  // namespace ulpgate::ptx
