// Dotted version numbers of toolkits and drivers.
#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace ulpgate {

struct Version {
  int major = 0;
  int minor = 0;
  int patch = 0;

  friend auto operator<=>(const Version&, const Version&) = default;
};

// Reads "13", "13.0" or "13.0.88"; parts left out become `missing`. Throws UsageError.
Version parse_version(std::string_view text, int missing = 0);
std::string to_string(const Version& version);

}  // namespace ulpgate
