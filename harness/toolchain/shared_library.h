// A library that is loaded at run time.
#pragma once

#include <dlfcn.h>

#include <string>

#include "reference/errors.h"

namespace ulpgate {

// It stays loaded, because NVIDIA's libraries leave threads and exit handlers behind.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name)
      : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw RunError(dlerror());
  }

  void* handle() const { return handle_; }

  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    if (function == nullptr) throw RunError(name_ + " has no function " + symbol);
  }

 private:
  std::string name_;
  void* handle_;
};

}  // namespace ulpgate
