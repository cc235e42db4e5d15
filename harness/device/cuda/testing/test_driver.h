// Makes the cuda devices that a test opens use the test double in libcuda.cpp.
#pragma once

#include "harness/testing/scratch.h"

namespace ulpgate {

class TestDriver {
 public:
  // libcuda.cpp lists the settings. They apply to the driver processes that start afterwards.
  explicit TestDriver(const std::string& settings = "")
      : settings_("ULPGATE_TEST_DRIVER", settings) {}

  void set(const std::string& settings) const { settings_.set(settings); }

 private:
  ScopedVariable settings_;
  ScopedVariable search_path_{"LD_LIBRARY_PATH", ULPGATE_BINARY_DIR "/test-driver"};
  // The double finds a cubin's PTX in the cache, so there has to be one.
  ScopedVariable cache_{"XDG_CACHE_HOME", ULPGATE_BINARY_DIR "/test-cache"};
};

}  // namespace ulpgate
