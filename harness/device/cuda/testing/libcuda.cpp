// A test double for libcuda.so.1 that runs kernels on the PTX executor. It is not a GPU.
//
// It aborts on any misuse of the API. Work is put off until its stream is synchronised, so that
// results which are read too early are wrong. ULPGATE_TEST_DRIVER holds a comma-separated list:
//
//   gpus=N  arch=NN        the GPUs that it reports
//   alike                  they are all of one model
//   fail=FUNCTION:CODE     that function returns the error
//   no_copy                copies to the host do nothing
//   silent=K  wrong_bit=K  the kernel writes nothing, or its first result has bit 30 flipped
//   fault=K  hang=K  crash=K   the kernel faults, never ends, or ends the process
//   slow=K  unsteady=K     its clock runs twice as fast, or at another rate in each launch
//   on_gpu=N               the settings for kernels apply to that GPU alone
//   once=FILE              the settings for kernels apply to one launch, which creates FILE
//
// K is a glob on kernel names, which never matches the kernel that writes inputs.
// Its events read a made-up clock: 5 us for a launch, and 1 ns for each instruction of each thread.
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>

#include "harness/cache/files.h"
#include "harness/device/cpu/executor.h"
#include "harness/device/cuda/driver.h"
#include "harness/toolchain/toolchain.h"

using namespace ulpgate;
using namespace ulpgate::cuda;

// NOLINTBEGIN(readability-identifier-naming): cuda.h names these.
struct CUctx_st {
  std::atomic<Result> fault{kSuccess};
};
struct CUfunc_st {
  std::string name;
  std::shared_ptr<const ptx::Entry> entry;
  std::vector<std::size_t> parameter_bytes;
};
struct CUmod_st {
  std::string text;
  std::shared_ptr<const ptx::Program> program;
  std::map<std::string, CUfunc_st> functions;
};
struct CUstream_st {
  std::vector<std::function<void()>> work;
  double nanoseconds = 0;
};
struct CUevent_st {
  std::optional<double> nanoseconds;
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr Result kInvalidValue = 1, kNoBinary = 209, kInvalidPtx = 218, kNotFound = 500,
                 kIllegalAddress = 700;
const std::map<Result, const char*> kErrorNames = {
    {kInvalidValue, "CUDA_ERROR_INVALID_VALUE"}, {2, "CUDA_ERROR_OUT_OF_MEMORY"},
    {kStubLibrary, "CUDA_ERROR_STUB_LIBRARY"},   {100, "CUDA_ERROR_NO_DEVICE"},
    {kNoBinary, "CUDA_ERROR_NO_BINARY_FOR_GPU"}, {kInvalidPtx, "CUDA_ERROR_INVALID_PTX"},
    {kNotFound, "CUDA_ERROR_NOT_FOUND"},         {kIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"},
    {701, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"}, {801, "CUDA_ERROR_NOT_SUPPORTED"},
    {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"},  {999, "CUDA_ERROR_UNKNOWN"},
};

void require(bool condition, const char* rule) {
  if (condition) return;
  fmt::print(stderr, "test driver: misuse: {}\n", rule);
  std::abort();
}

// Ranges of memory, by their first byte.
class Ranges {
 public:
  void add(std::byte* first, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    require(ranges_.emplace(first, bytes).second, "a range is registered twice");
  }
  void remove(void* first) {
    const std::lock_guard lock(mutex_);
    require(ranges_.erase(static_cast<std::byte*>(first)) == 1, "an unknown range is released");
  }
  // Empty unless one range holds all the bytes.
  std::span<std::byte> around(const void* address, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto* first = static_cast<const std::byte*>(address);
    auto next = ranges_.upper_bound(first);
    if (next == ranges_.begin()) return {};
    const auto [start, size] = *--next;
    return first + bytes <= start + size ? std::span(start, size) : std::span<std::byte>();
  }

 private:
  std::mutex mutex_;
  std::map<std::byte*, std::size_t, std::less<>> ranges_;
};

Ranges allocations, pinned;
CUctx_st context;
std::atomic<bool> initialised;
int retained_gpu = 0;
thread_local CUctx_st* current;

std::optional<std::string> setting(const std::string& name) {
  std::istringstream list(environment_variable("ULPGATE_TEST_DRIVER"));
  for (std::string item; std::getline(list, item, ',');) {
    if (item == name) return "";
    if (item.starts_with(name + '=')) return item.substr(name.size() + 1);
  }
  return std::nullopt;
}

int gpu_count() { return std::stoi(setting("gpus").value_or("1")); }
int architecture() { return std::stoi(setting("arch").value_or("90")); }

bool afflicts(const char* fault, const CUfunc_st& kernel) {
  const auto pattern = setting(fault);
  if (!pattern || kernel.name == "write_ramps") return false;
  if (fnmatch(pattern->c_str(), kernel.name.c_str(), 0) != 0) return false;
  if (const auto gpu = setting("on_gpu"); gpu && std::stoi(*gpu) != retained_gpu) return false;
  const auto once = setting("once");
  return !once || close(open(once->c_str(), O_CREAT | O_EXCL, 0600)) == 0;
}

Result injected(const std::string& function) {
  const std::string failure = setting("fail").value_or("");
  if (!failure.starts_with(function + ':')) return kSuccess;
  return std::stoi(failure.substr(function.size() + 1));
}

// Runs the body of a function that needs cuInit, unless the function is to fail.
Result after_init(const char* function, const std::function<void()>& body) {
  require(initialised, "cuInit has not been called");
  if (const Result result = injected(function)) return result;
  try {
    body();
  } catch (Result result) {
    return result;
  }
  return kSuccess;
}

Result in_context(const char* function, const std::function<void()>& body) {
  require(current == &context, "no context is current");
  if (const Result fault = context.fault) return fault;
  return after_init(function, body);
}

void require_device(int device) { require(device >= 0 && device < gpu_count(), "no such device"); }

std::byte* on_device(DevicePointer address, std::size_t bytes) {
  auto* const first = std::bit_cast<std::byte*>(address);
  require(!allocations.around(first, bytes).empty(), "a range is outside every allocation");
  return first;
}

void require_pinned(const void* host, std::size_t bytes) {
  require(!pinned.around(host, bytes).empty() || injected("cuMemHostRegister") != kSuccess,
          "an asynchronous copy uses pageable memory");
}

void enqueue(CUstream_st* stream, std::function<void()> work) {
  require(stream != nullptr, "the default stream would serialise the queues");
  stream->work.push_back(std::move(work));
}

// The cache holds each cubin together with the PTX that it was made from.
std::string ptx_of_cubin(const char* image) {
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof header);
  const std::string_view cubin(image,
                               std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                                        header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr)));
  const Cache cache = Cache::of_user(kCodeCacheSection);
  for (const auto& file : std::filesystem::directory_iterator(cache.directory())) {
    const auto entry = cache.load(file.path().filename());
    if (entry && entry->ends_with(cubin)) return unpack_code(*entry).ptx;
  }
  throw RunError("the test driver runs only cubins that are in the compile cache");
}

std::unique_ptr<CUmod_st> load(const char* image) {
  const bool is_cubin = std::string_view(image).starts_with(ELFMAG);
  auto module = std::make_unique<CUmod_st>();
  module->text = is_cubin ? ptx_of_cubin(image) : image;
  const int target = std::stoi(module->text.substr(module->text.find(".target sm_") + 11, 3));
  if (is_cubin && (target > architecture() || target / 10 != architecture() / 10)) {
    throw Result{kNoBinary};
  }
  if (target > architecture()) throw RunError("the PTX is for a later architecture");
  module->program = ptx::load(module->text, "module");
  return module;
}

// From the declarations, between the entry's parentheses: ".param .u64 name", or for a struct
// ".param .align 8 .b8 name[16]".
std::vector<std::size_t> parameter_bytes(const std::string& text, std::size_t entry) {
  std::vector<std::size_t> sizes;
  const std::size_t end = text.find(')', entry);
  for (std::size_t at = entry; (at = text.find(".param .", at)) < end; ++at) {
    const bool is_array = text.compare(at + 8, 5, "align") == 0;
    sizes.push_back(is_array ? std::stoul(text.substr(text.find('[', at) + 1, 4))
                             : std::stoul(text.substr(at + 9, 2)) / 8);
  }
  return sizes;
}

// A parameter's bytes, padded to whole words.
using Argument = std::vector<DevicePointer>;

// Returns the nanoseconds that it took.
double execute(const CUfunc_st& kernel, ptx::Dispatch dispatch,
               const std::vector<Argument>& values) {
  if (afflicts("silent", kernel)) return 0;
  if (afflicts("crash", kernel)) raise(SIGTERM);
  if (afflicts("fault", kernel)) throw RunError("injected");
  while (afflicts("hang", kernel)) pause();

  std::vector<const void*> parameters;
  std::vector<std::span<std::byte>> buffers;
  DevicePointer last_column = 0;
  for (const Argument& value : values) {
    parameters.push_back(value.data());
    const auto buffer = allocations.around(std::bit_cast<void*>(value[0]), 1);
    if (buffer.empty()) continue;
    buffers.push_back(buffer);
    last_column = value[0];
  }
  static const auto profile = sfu::load_profile("");
  dispatch.parameters = parameters;
  dispatch.buffers = buffers;
  dispatch.sfu = profile.get();
  std::uint64_t instructions = 0;
  dispatch.instruction_count = &instructions;
  kernel.entry->run(dispatch);
  if (afflicts("wrong_bit", kernel)) on_device(last_column, 4)[3] ^= std::byte{0x40};
  static std::atomic<unsigned> launches;
  const double rate =
      (afflicts("slow", kernel) ? 2 : 1) * (afflicts("unsteady", kernel) ? 1 + launches++ % 5 : 1);
  return 5e3 + rate * static_cast<double>(instructions);
}

}  // namespace

extern "C" {

Result cuGetErrorName(Result error, const char** name) {
  const auto found = kErrorNames.find(error);
  *name = found != kErrorNames.end() ? found->second : nullptr;
  return *name != nullptr ? kSuccess : kInvalidValue;
}

Result cuGetErrorString(Result, const char** text) {
  *text = "from the test driver";
  return kSuccess;
}

Result cuInit(unsigned flags) {
  require(flags == 0, "cuInit takes no flags");
  initialised = injected("cuInit") == kSuccess;
  return injected("cuInit");
}

Result cuDriverGetVersion(int* version) {
  *version = 13000;
  return kSuccess;
}

Result cuDeviceGetCount(int* count) {
  return after_init("cuDeviceGetCount", [&] { *count = gpu_count(); });
}

Result cuDeviceGet(int* device, int ordinal) {
  return after_init("cuDeviceGet", [&] { require_device(*device = ordinal); });
}

Result cuDeviceGetName(char* name, int size, int device) {
  require_device(device);
  return after_init("cuDeviceGetName", [&] {
    std::snprintf(name, size, "Test double %d (not a GPU)", setting("alike") ? 0 : device);
  });
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  require_device(device);
  require(attribute == kComputeCapabilityMajor || attribute == kComputeCapabilityMinor,
          "an unknown attribute");
  return after_init("cuDeviceGetAttribute", [&] {
    *value = attribute == kComputeCapabilityMajor ? architecture() / 10 : architecture() % 10;
  });
}

Result cuDevicePrimaryCtxSetFlags_v2(int device, unsigned) {
  return after_init("cuDevicePrimaryCtxSetFlags", [&] { require_device(device); });
}

Result cuDevicePrimaryCtxRetain(CUctx_st** retained, int device) {
  require_device(device);
  return after_init("cuDevicePrimaryCtxRetain", [&] {
    *retained = &context;
    retained_gpu = device;
  });
}

Result cuCtxSetCurrent(CUctx_st* chosen) {
  current = chosen;
  return after_init("cuCtxSetCurrent", [] {});
}

Result cuModuleLoadDataEx(CUmod_st** module, const void* image, unsigned count, int* options,
                          void** values) {
  require(count == 2 && options[0] == kJitErrorLog && options[1] == kJitErrorLogBytes,
          "the JIT's log is not asked for");
  return in_context("cuModuleLoadDataEx", [&] {
    try {
      *module = load(static_cast<const char*>(image)).release();
    } catch (const RunError& error) {
      std::snprintf(static_cast<char*>(values[0]), std::bit_cast<std::size_t>(values[1]), "%s",
                    error.what());
      throw Result{kInvalidPtx};
    }
  });
}

Result cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* name) {
  return in_context("cuModuleGetFunction", [&] {
    const std::size_t entry = module->text.find(fmt::format(".entry {}(", name));
    if (entry == std::string::npos) throw Result{kNotFound};
    try {
      CUfunc_st found{name, module->program->entry(name), parameter_bytes(module->text, entry)};
      *function = &module->functions.emplace(name, std::move(found)).first->second;
    } catch (const RunError& error) {
      fmt::print(stderr, "test driver: {}\n", error.what());
      throw Result{kInvalidPtx};
    }
  });
}

Result cuMemAlloc_v2(DevicePointer* address, std::size_t bytes) {
  require(bytes != 0, "an empty allocation");
  return in_context("cuMemAlloc", [&] {
    auto* const memory = static_cast<std::byte*>(operator new (bytes, std::align_val_t{256}));
    std::memset(memory, 0xcd, bytes);
    allocations.add(memory, bytes);
    *address = std::bit_cast<DevicePointer>(memory);
  });
}

Result cuMemFree_v2(DevicePointer address) {
  return in_context("cuMemFree", [&] {
    allocations.remove(std::bit_cast<void*>(address));
    operator delete (std::bit_cast<void*>(address), std::align_val_t{256});
  });
}

Result cuMemHostRegister_v2(void* host, std::size_t bytes, unsigned) {
  return in_context("cuMemHostRegister", [&] { pinned.add(static_cast<std::byte*>(host), bytes); });
}

Result cuMemHostUnregister(void* host) {
  return in_context("cuMemHostUnregister", [&] { pinned.remove(host); });
}

Result cuMemcpyHtoDAsync_v2(DevicePointer to, const void* from, std::size_t bytes,
                            CUstream_st* stream) {
  return in_context("cuMemcpyHtoDAsync", [&] {
    enqueue(stream, [=] {
      require_pinned(from, bytes);
      std::memcpy(on_device(to, bytes), from, bytes);
    });
  });
}

Result cuMemcpyDtoHAsync_v2(void* to, DevicePointer from, std::size_t bytes, CUstream_st* stream) {
  return in_context("cuMemcpyDtoHAsync", [&] {
    enqueue(stream, [=] {
      require_pinned(to, bytes);
      if (!setting("no_copy")) std::memcpy(to, on_device(from, bytes), bytes);
    });
  });
}

Result cuMemsetD8Async(DevicePointer to, unsigned char value, std::size_t bytes,
                       CUstream_st* stream) {
  return in_context("cuMemsetD8Async", [&] {
    enqueue(stream, [=] { std::memset(on_device(to, bytes), value, bytes); });
  });
}

Result cuStreamCreate(CUstream_st** stream, unsigned flags) {
  require(flags == kNonBlockingStream, "a blocking stream would serialise the queues");
  return in_context("cuStreamCreate", [&] { *stream = new CUstream_st; });
}

Result cuStreamDestroy_v2(CUstream_st* stream) {
  return in_context("cuStreamDestroy", [&] {
    require(stream->work.empty(), "a stream is destroyed with work in it");
    delete stream;
  });
}

Result cuStreamSynchronize(CUstream_st* stream) {
  return in_context("cuStreamSynchronize", [&] {
    if (stream == nullptr) return;
    // Then a launch that starts after the file appears is sure to see the fault.
    static std::mutex in_turn;
    const auto turn = setting("once") ? std::unique_lock(in_turn) : std::unique_lock<std::mutex>();
    try {
      for (const auto& work : std::exchange(stream->work, {})) work();
    } catch (const RunError&) {
      context.fault = kIllegalAddress;  // As on a GPU, it lasts until the process ends.
    }
    if (const Result fault = context.fault) throw Result{fault};
  });
}

Result cuEventCreate(CUevent_st** event, unsigned flags) {
  require(flags == 0, "an event must keep its time");
  return in_context("cuEventCreate", [&] { *event = new CUevent_st; });
}

Result cuEventDestroy_v2(CUevent_st* event) {
  return in_context("cuEventDestroy", [&] { delete event; });
}

Result cuEventRecord(CUevent_st* event, CUstream_st* stream) {
  return in_context("cuEventRecord", [&] {
    event->nanoseconds.reset();
    enqueue(stream, [=] { event->nanoseconds = stream->nanoseconds; });
  });
}

Result cuEventElapsedTime(float* milliseconds, CUevent_st* start, CUevent_st* end) {
  require(start->nanoseconds && end->nanoseconds, "an event is read before it has happened");
  return in_context("cuEventElapsedTime", [&] {
    *milliseconds =
        static_cast<float>((end->nanoseconds.value() - start->nanoseconds.value()) / 1e6);
  });
}

Result cuLaunchKernel(CUfunc_st* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned,
                      CUstream_st* stream, void** parameters, void** extra) {
  require(
      extra == nullptr && grid_x * grid_y * grid_z != 0 && block_x * block_y * block_z - 1 < 1024,
      "a launch has a bad shape");
  return in_context("cuLaunchKernel", [&] {
    std::vector<Argument> values(kernel->parameter_bytes.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      require(parameters[i] != nullptr, "a launch has too few parameters");
      values[i].resize(kernel->parameter_bytes[i] / sizeof(DevicePointer) + 1);
      std::memcpy(values[i].data(), parameters[i], kernel->parameter_bytes[i]);
    }
    const ptx::Dispatch shape{.grid = {grid_x, grid_y, grid_z},
                              .block = {block_x, block_y, block_z}};
    enqueue(stream, [=] { stream->nanoseconds += execute(*kernel, shape, values); });
  });
}

}  // extern "C"
