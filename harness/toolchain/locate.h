// Finds an NVRTC library, with the builtins library and the headers of the same installation.
#pragma once

#include <string>
#include <vector>

namespace ulpgate {

struct Installation {
  std::string library;
  std::vector<std::string> include_directories;  // May be empty.
};

// `path` is the library or a prefix: a toolkit, a conda environment, a Python environment or a
// folder of NVIDIA's wheels. Throws UsageError if it holds no NVRTC. An empty path takes the first
// of usual_prefixes() that holds one, and throws RunError if none does.
Installation locate_nvrtc(const std::string& path);

std::vector<std::string> usual_prefixes();

}  // namespace ulpgate
