// Known failures: where each one shows, and how bad it may be.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/bound.h"
#include "reference/depth.h"

namespace ulpgate {

struct Expectation {
  std::string origin;  // "FILE:LINE"
  std::vector<std::string> selectors;
  std::string reason;

  // The runs that it applies to. What is left empty is not restricted.
  std::vector<Mode> modes;
  std::vector<std::string> devices;
  struct VersionRange {
    Version least;
    Version greatest;
  };
  std::optional<VersionRange> toolkit;
  std::optional<VersionRange> driver;
  std::optional<VersionRange> architecture;  // 90 for sm_90.
  std::vector<std::string> toolchains;       // These two are globs on what a record says.
  std::vector<std::string> device_names;
  std::vector<unsigned> widths;
  // The least depth that finds the failure. A shallower run that passes is no unexpected pass.
  Depth depth = Depth::quick;

  // The failures that it covers: those at these inputs that stay within these limits.
  std::vector<Region> where;
  Tolerance limit;
  bool wrong_special = false;    // A wrong NaN, infinity or sign of zero is covered too.
  bool wrong_zero_sign = false;  // Only the last of those is.
  std::optional<std::uint64_t> max_failed;
};

// Reads TOML. Throws UsageError, naming the origin and line.
std::vector<Expectation> parse_expectations(std::string_view text, const std::string& origin);

// Together, whether everything but the selectors fits a run.
bool applies(const Expectation& expectation, Mode mode, std::string_view device,
             const Version& toolkit, const std::optional<Version>& driver, int architecture);
bool applies(const Expectation& expectation, const std::string& toolchain,
             const std::string& device_name, unsigned width);

}  // namespace ulpgate
