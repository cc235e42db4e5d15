#include "harness/device/cuda/driver.h"

#include <climits>
#include <cstdlib>

#include "harness/cache/files.h"
#include "harness/device/remote/protocol.h"
#include "harness/toolchain/shared_library.h"

namespace ulpgate::cuda {
namespace {

SharedLibrary load_library() {
  try {
    return SharedLibrary("libcuda.so.1");
  } catch (const RunError& error) {
    // Any other message is about a driver that is there, but broken.
    const std::string_view why = error.what();
    if (why.starts_with("libcuda.so.1: cannot open shared object file: No such file")) {
      throw remote::NoDriver("no NVIDIA driver library (libcuda.so.1) is installed");
    }
    throw RunError(fmt::format("the NVIDIA driver library cannot be loaded: {}", why));
  }
}

// The release at the start of the text, or nothing. Releases have three digits before the dot.
std::string release_in(const std::string& text) {
  std::string release = text.substr(0, text.find_first_not_of("0123456789."));
  return release.find('.') == 3 && !release.ends_with('.') ? release : "";
}

}  // namespace

Driver::Driver() {
  const SharedLibrary library = load_library();
#define ULPGATE_BIND(name, suffix, ...) library.bind((name).unchecked, #name suffix);
  ULPGATE_DRIVER_FUNCTIONS(ULPGATE_BIND)
#undef ULPGATE_BIND
  const Result result = cuInit.unchecked(0);
  if (result == kStubLibrary)
    throw remote::NoDriver("libcuda.so.1 is the toolkit's stub, not a driver");
  if (result != kSuccess) throw RunError("cuInit failed: " + describe(result));
}

std::string Driver::describe(Result result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (cuGetErrorName.unchecked(result, &name) != kSuccess ||
      cuGetErrorString.unchecked(result, &text) != kSuccess) {
    return fmt::format("CUDA error {}", result);
  }
  return fmt::format("{} ({})", name, text);
}

std::string Driver::release() const {
  // libcuda.so.1 is a link to a file that is named after the release.
  Dl_info library{};
  char resolved[PATH_MAX];
  std::string release;
  if (dladdr(reinterpret_cast<void*>(cuInit.unchecked), &library) != 0 &&
      realpath(library.dli_fname, resolved) != nullptr) {
    const std::string path = resolved;
    const std::size_t suffix = path.rfind(".so.");
    if (suffix != std::string::npos) release = release_in(path.substr(suffix + 4));
  }
  if (release.empty())
    release = release_in(file_contents("/sys/module/nvidia/version").value_or(""));
  if (!release.empty()) return release;
  int version = 0;
  cuDriverGetVersion(&version);
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace ulpgate::cuda
