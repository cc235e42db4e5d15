#include "reference/version.h"

#include <fmt/core.h>

#include <charconv>

#include "reference/errors.h"

namespace ulpgate {

Version parse_version(std::string_view text, int missing) {
  Version version{missing, missing, missing};
  const char* next = text.data();
  const char* const end = next + text.size();
  for (int* part : {&version.major, &version.minor, &version.patch}) {
    const auto [rest, error] = std::from_chars(next, end, *part);
    if (error != std::errc{} || *next == '-') break;
    if (rest == end) return version;
    if (*rest != '.') break;
    next = rest + 1;
  }
  throw UsageError(fmt::format("'{}' is not a version such as 13.0 or 13.0.88", text));
}

std::string to_string(const Version& version) {
  return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace ulpgate
