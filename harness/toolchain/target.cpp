#include "harness/toolchain/target.h"

#include <fmt/core.h>

#include <charconv>

#include "reference/errors.h"

namespace ulpgate {

Architecture parse_architecture(std::string_view text) {
  constexpr std::string_view kPrefix = "sm_";
  if (text.starts_with(kPrefix)) {
    int number = 0;
    const char* const end = text.data() + text.size();
    const std::string suffix(std::from_chars(text.data() + kPrefix.size(), end, number).ptr, end);
    if (number >= 10 && (suffix.empty() || suffix == "a" || suffix == "f")) return {number, suffix};
  }
  throw UsageError(fmt::format("'{}' is not an architecture such as sm_90 or sm_120a", text));
}

std::string to_string(const Architecture& architecture) {
  return fmt::format("sm_{}{}", architecture.number, architecture.suffix);
}

std::string flag_for(const Target& target) {
  return fmt::format("--gpu-architecture={}_{}{}", target.form == CodeForm::ptx ? "compute" : "sm",
                     target.architecture.number, target.architecture.suffix);
}

std::vector<std::string> flags_for(Mode mode) {
  switch (mode) {
    case Mode::ftz:
      return {"--ftz=true"};
    case Mode::fast_math:
      return {"--use_fast_math"};
    case Mode::no_fma:
      return {"--fmad=false"};
    case Mode::unoptimized:
      return {"--device-debug"};
    case Mode::standard:
    case Mode::literal:
      return {};
  }
  throw RunError(fmt::format("NVRTC has no flags for the mode {}", name_of(mode)));
}

}  // namespace ulpgate
