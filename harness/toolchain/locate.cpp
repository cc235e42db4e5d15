#include "harness/toolchain/locate.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>
#include <sstream>

#include "harness/cache/files.h"
#include "reference/errors.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

#ifdef __aarch64__
constexpr const char* kTargetLibraries = "targets/sbsa-linux/lib";
constexpr const char* kTargetHeaders = "targets/sbsa-linux/include";
constexpr const char* kDebianLibraries = "lib/aarch64-linux-gnu";
#else
constexpr const char* kTargetLibraries = "targets/x86_64-linux/lib";
constexpr const char* kTargetHeaders = "targets/x86_64-linux/include";
constexpr const char* kDebianLibraries = "lib/x86_64-linux-gnu";
#endif

// Where a prefix may keep the library. Wheels use cu13/ from CUDA 13 on, and cuda_nvrtc/ before.
constexpr const char* kLibraryFolders[] = {
    ".",
    kTargetLibraries,
    "lib64",
    "lib",
    kDebianLibraries,
    "cu[0-9]*/lib",
    "cuda_nvrtc/lib",
    "nvidia/cu[0-9]*/lib",
    "nvidia/cuda_nvrtc/lib",
    "lib/python3*/site-packages/nvidia/cu[0-9]*/lib",
    "lib/python3*/site-packages/nvidia/cuda_nvrtc/lib",
};

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// The paths under `root` that match, highest version first. Unlike glob(), it takes `root` as is.
std::vector<std::string> matching(const fs::path& root, const fs::path& pattern) {
  std::vector<std::string> found{root};
  for (const fs::path& part : pattern) {
    if (part == ".") continue;
    std::vector<std::string> next;
    for (const std::string& folder : found) {
      std::error_code error;
      for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
        const bool matches = fnmatch(part.c_str(), file->path().filename().c_str(), 0) == 0;
        if (matches && is_present(file->path())) next.push_back(file->path());
      }
    }
    found = std::move(next);
  }
  std::sort(found.begin(), found.end(), [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  return found;
}

std::optional<fs::path> library_under(const fs::path& prefix) {
  for (const char* folder : kLibraryFolders) {
    const auto found = matching(prefix, fs::path(folder) / "libnvrtc.so.[0-9]*");
    if (!found.empty()) return found.front();
  }
  return std::nullopt;
}

bool has_cuda_headers(const fs::path& folder) {
  return is_present(folder / "cuda_fp16.h") || is_present(folder / "cuda/std") ||
         is_present(folder / "crt/host_defines.h");
}

Installation installation_of(const fs::path& library) {
  // Links are followed first, so that the headers are those that came with the file itself.
  Installation installation{.library = fs::canonical(library)};
  fs::path folder = fs::path(installation.library).parent_path();
  if (folder.native().ends_with(kDebianLibraries)) folder = folder.parent_path();
  const fs::path prefix = folder.parent_path();

  std::vector<fs::path> candidates{prefix / kTargetHeaders};
  if (prefix.filename() == "cuda_nvrtc") {
    for (const char* wheel : {"cuda_runtime", "cuda_cccl", "cuda_nvcc"}) {
      candidates.push_back(prefix.parent_path() / wheel / "include");
    }
  } else if (!is_present(candidates.front())) {
    candidates = {prefix / "include"};
  }
  for (const fs::path& candidate : candidates) {
    for (const fs::path& headers : {candidate, candidate / "cccl"}) {
      if (has_cuda_headers(headers)) installation.include_directories.push_back(headers);
    }
  }
  return installation;
}

std::vector<std::string> listed_in(const char* variable) {
  std::vector<std::string> folders;
  std::istringstream list(environment_variable(variable));
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.push_back(folder);
  }
  return folders;
}

}  // namespace

std::vector<std::string> usual_prefixes() {
  std::vector<std::string> prefixes;
  const auto add = [&](const std::vector<std::string>& more) {
    prefixes.insert(prefixes.end(), more.begin(), more.end());
  };
  for (const char* variable :
       {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "LD_LIBRARY_PATH"}) {
    add(listed_in(variable));
  }
  std::error_code error;
  for (const std::string& folder : listed_in("PATH")) {
    const fs::path nvcc = fs::canonical(fs::path(folder) / "nvcc", error);
    if (!error) add({nvcc.parent_path().parent_path()});
  }
  add({"/usr/local/cuda", "/opt/cuda"});
  add(matching("/usr/local", "cuda-[0-9]*"));
  add({"/usr", ULPGATE_TOOLS_DIR "/cuda"});
  return prefixes;
}

Installation locate_nvrtc(const std::string& path) {
  if (path.empty()) {
    for (const std::string& prefix : usual_prefixes()) {
      if (const auto library = library_under(prefix)) return installation_of(*library);
    }
    throw RunError(
        "no NVRTC was found: install a CUDA toolkit, name one with --nvrtc or CUDA_HOME, "
        "or let ./dev build install it");
  }
  std::error_code error;
  if (fs::is_regular_file(path, error)) return installation_of(path);
  if (error) throw UsageError(fmt::format("--nvrtc {}: {}", path, error.message()));
  if (const auto library = library_under(path)) return installation_of(*library);
  throw UsageError(fmt::format(
      "--nvrtc {}: it holds no libnvrtc.so; give the library, or the prefix of a CUDA toolkit, "
      "a conda environment or NVIDIA's wheels",
      path));
}

}  // namespace ulpgate
