#include "harness/cli/command.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "reference/errors.h"

namespace ulpgate {

std::function<void(const std::string&)> into(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}

std::function<void(const std::string&)> into(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}

std::function<void(const std::string&)> into(bool& target) {
  return [&target](const std::string& /*value*/) { target = true; };
}

std::uint64_t parse_count(const std::string& text, std::uint64_t greatest) {
  const bool hex = text.starts_with("0x");
  const char* const end = text.data() + text.size();
  std::uint64_t count = 0;
  const auto parsed = std::from_chars(text.data() + (hex ? 2 : 0), end, count, hex ? 16 : 10);
  if (parsed.ec != std::errc{} || parsed.ptr != end || count > greatest) {
    throw UsageError(fmt::format("'{}' is not a whole number from 0 to {}", text, greatest));
  }
  return count;
}

double parse_positive(const std::string& text) {
  const char* const end = text.data() + text.size();
  double number = 0;
  if (std::from_chars(text.data(), end, number).ptr != end || !std::isfinite(number) ||
      number <= 0) {
    throw UsageError(fmt::format("'{}' is not a number above zero", text));
  }
  return number;
}

}  // namespace ulpgate
