// Prints the NVRTC that ulpgate would use, then its header folders, for ./dev.
#include <cstdio>
#include <exception>

#include "harness/toolchain/locate.h"

int main() {
  try {
    const ulpgate::Installation found = ulpgate::locate_nvrtc("");
    std::puts(found.library.c_str());
    for (const std::string& folder : found.include_directories) std::puts(folder.c_str());
  } catch (const std::exception&) {
    return 1;
  }
}
