#include "harness/cli/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ulpgate {
namespace {

constexpr double kFirstOnTerminal = 1;
constexpr double kFirstInLog = 10;
constexpr double kRedrawPeriod = 0.2;
constexpr double kLongestLogPeriod = 60;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::FILE* stream, bool interactive)
    : stream_(stream),
      interactive_(interactive),
      due_(interactive ? kFirstOnTerminal : kFirstInLog) {}

void Progress::update(double seconds, double share, const std::string& id) {
  if (seconds < due_ || share <= 0 || share >= 1) return;
  due_ = seconds + (interactive_ ? kRedrawPeriod : std::min(seconds, kLongestLogPeriod));
  const std::string line = fmt::format("{:.0f}% done, about {} left: {}", std::floor(100 * share),
                                       duration_text(seconds * (1 - share) / share), id);
  std::fputs((interactive_ ? kEraseLine + line : line + "\n").c_str(), stream_);
  drawn_ = interactive_;
}

void Progress::clear() {
  if (drawn_) std::fputs(kEraseLine, stream_);
  drawn_ = false;
}

std::string duration_text(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace ulpgate
