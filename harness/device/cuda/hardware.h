// Looks for an NVIDIA card or kernel driver without using either.
#pragma once

#include <optional>
#include <string>

namespace ulpgate::cuda {

// What was found, such as "an NVIDIA card (PCI 0000:01:00.0)". `root` holds proc/, sys/ and dev/.
std::optional<std::string> find_nvidia_hardware(const std::string& root);

}  // namespace ulpgate::cuda
