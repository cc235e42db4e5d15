// What the opencl device and its driver process put into the messages of remote/protocol.h.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "harness/device/remote/process.h"

namespace ulpgate::opencl {

// Defined with the driver process's code, so that a program which starts one has that code.
extern const remote::DriverKind kDriver;

// Features of ours, which are listed with a device's extensions.
inline constexpr std::string_view kSharesHostMemory = "shares-host-memory";
inline constexpr std::string_view kFlushesPrefix = "flushes-";  // And a format's name.

// The process first sends one of these for each device of each platform.
struct DeviceDescription {
  std::string name;
  std::string platform;
  std::string driver;    // Its version, in the vendor's own form.
  std::string standard;  // The newest version of OpenCL C, such as "3.0".
  std::string features;  // Divided by spaces.

  std::string encode() const {
    return name + '\0' + platform + '\0' + driver + '\0' + standard + '\0' + features + '\0';
  }

  bool decode(std::istream& text) {
    for (std::string* field : {&name, &platform, &driver, &standard, &features}) {
      std::getline(text, *field, '\0');
    }
    return static_cast<bool>(text);
  }
};

// A module's image.
struct ProgramText {
  unsigned width = 1;  // The inputs that one work-item takes.
  std::string options;
  std::string source;

  std::string encode() const { return std::to_string(width) + ' ' + options + '\0' + source; }

  static ProgramText decode(const std::string& image) {
    const std::size_t space = image.find(' ');
    const std::size_t end = image.find('\0');
    return {static_cast<unsigned>(std::stoul(image)), image.substr(space + 1, end - space - 1),
            image.substr(end + 1)};
  }
};

}  // namespace ulpgate::opencl
