// Compiles CUDA C++ for one target with one NVRTC, through the cache.
#pragma once

#include <string>
#include <string_view>

#include "harness/cache/cache.h"
#include "harness/device/device.h"
#include "harness/toolchain/locate.h"
#include "harness/toolchain/nvrtc.h"
#include "harness/toolchain/target.h"

namespace ulpgate {

inline constexpr std::string_view kCodeCacheSection = "kernels";

// The NVRTC works, but does not compile for the architecture.
struct UnknownArchitecture : RunError {
  using RunError::RunError;
};

class Toolchain {
 public:
  // Throws RunError.
  Toolchain(Installation installation, Target target,
            Cache cache = Cache::of_user(kCodeCacheSection));

  const Target& target() const { return target_; }
  const Version& version() const { return version_; }
  // A device's description, with the architecture and the toolchain filled in.
  DeviceInfo describe() const;
  // Several threads may call it at once. Throws CompileError. A source with a foreign function
  // gives only PTX.
  Code compile(const Source& source) const;
  // What ptxas says of each kernel's registers and memory, if the target is a cubin. It has nothing
  // to say of a source with a foreign function.
  std::string assembler_log(const Source& source) const;

 private:
  Version probe_version() const;
  // Returns what `keep` makes of the code, which is also what is cached.
  std::string compile_with(const Source& source, std::vector<std::string> flags,
                           std::string (*keep)(const Code&)) const;

  Installation installation_;
  Target target_;
  Cache cache_;
  Nvrtc nvrtc_;
  Version version_;
};

// Reads an entry of the cache.
Code unpack_code(std::string_view entry);

}  // namespace ulpgate
