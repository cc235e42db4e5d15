// What the runner needs from anything that can compile and run a kernel.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/errors.h"
#include "reference/format.h"
#include "reference/mode.h"
#include "reference/version.h"
#include "suites/case.h"

namespace ulpgate {

// The compiler rejected the source; the message holds its log.
struct CompileError : RunError {
  using RunError::RunError;
};

struct SourceFile {
  std::string name;
  std::string text;
};

// A device function in PTX that another compiler wrote.
struct ForeignFunction {
  SourceFile file;
  std::string symbol;
};

struct Source {
  SourceFile main;
  std::vector<SourceFile> headers;  // Found by #include before the toolkit's.
  std::vector<std::string> include_directories;
  Mode mode = Mode::standard;
  // Linked with the source. The device throws CompileError if it cannot take that PTX.
  std::optional<ForeignFunction> foreign;
  // For OpenCL: the inputs that each work-item takes, and build options besides the mode's.
  unsigned width = 1;
  std::vector<std::string> options;
};

// The encodings first, first + stride, ... Describing inputs this way lets a GPU write a sweep's
// inputs itself, which halves the traffic on the bus.
struct Ramp {
  Bits first = 0;
  Bits stride = 0;
  std::size_t count = 1;
};

struct InputColumn {
  std::size_t element_bytes = 0;
  std::vector<Ramp> ramps;  // Their counts add up to the launch's.
};

// Writes the column's elements, little-endian and packed.
void expand(const InputColumn& column, std::byte* out);

// A kernel's parameters are a pointer for each input column, a pointer for each result column,
// `unsigned count` and the launch's parameter, if it has one. It is launched on a row of blocks
// with at least `count` threads in all.
inline constexpr unsigned kBlockThreads = 256;
inline constexpr unsigned kWidestVector = 16;
inline constexpr std::size_t kMaxParameterBytes = 128;

struct Launch {
  std::size_t count = 0;
  std::vector<InputColumn> inputs;
  std::vector<std::size_t> result_bytes;  // Of one element of each result column.
  std::byte poison{0xa5};                 // Every result byte holds this before the kernel runs.
  // Only for a kernel that uses_nominal_sfu(): each thread gets its own pseudo-random SFU errors,
  // within the unit's documented tolerance.
  bool nudge_sfu = false;
  BlockShape block{kBlockThreads, 1, 1};
  std::vector<std::byte> parameter;  // The bytes of a value that the kernel takes by value.
  bool timed = false;
};

// Of a launch's kernel alone, without its copies.
struct Cost {
  double seconds = 0;
  std::optional<std::uint64_t> instructions;  // Of PTX, over all threads, where they are counted.
};

using ResultColumns = std::vector<std::span<const std::byte>>;

class Kernel {
 public:
  virtual ~Kernel() = default;
  // Whether its results depend on an SFU profile that is not the hardware's.
  virtual bool uses_nominal_sfu() const { return false; }
};

class Module {
 public:
  virtual ~Module() = default;
  // The kernel keeps its module alive. A fault in one kernel does not spoil the others.
  virtual std::unique_ptr<Kernel> kernel(const std::string& name) = 0;

  std::string code_digest;  // Of the compiled code, or of the source where that is out of reach.
};

// Buffers and a stream for one launch at a time, used by one thread at a time.
class Queue {
 public:
  virtual ~Queue() = default;
  // May return before the work is done. Both arguments outlive the call to finish().
  virtual void start(const Kernel& kernel, const Launch& launch) = 0;
  // Waits. The columns are aligned to 64 bytes, and valid until the next start().
  virtual ResultColumns finish() = 0;
  // Of the timed launch that has just finished.
  virtual Cost cost() const { throw RunError("the device has no clock"); }
};

struct DeviceInfo {
  std::string kind;  // "cpu", "cuda" or "opencl"
  std::string name;  // The GPU, or the host's processor.
  Language language = Language::cuda;
  int architecture = 0;   // 90 for sm_90; 0 for OpenCL.
  std::string toolchain;  // "NVRTC 13.0.88"
  Version toolkit;        // For OpenCL, the version of the language.
  std::optional<Version> driver;
  std::string code_path;               // "cubin", "jit" or "ptx"
  std::string sfu_profile;             // Empty on a GPU.
  std::size_t launch_inputs = 0;       // The best size for a launch: a power of two, 2^12 to 2^20.
  std::vector<std::string> features;   // Of those that a binding may need.
  std::vector<const Format*> flushes;  // The formats whose subnormals it may flush in every mode.

  bool has(std::string_view feature) const;
};

// Every member may be called from several threads at once, and throws RunError when it fails.
class Device {
 public:
  virtual ~Device() = default;
  virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Module> build(const Source& source) = 0;
  virtual std::unique_ptr<Queue> make_queue() = 0;
};

}  // namespace ulpgate
