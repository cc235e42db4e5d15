// Reads whole files and environment variables.
#pragma once

#include <optional>
#include <string>

namespace ulpgate {

// Nothing unless the path names a regular file that can be read.
std::optional<std::string> file_contents(const std::string& path);

// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace ulpgate
