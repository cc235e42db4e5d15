#include "harness/cli/progress.h"

#include <gtest/gtest.h>

namespace ulpgate {
namespace {

// What a run of `seconds` prints, with an update each second.
std::string shown(bool interactive, int seconds) {
  testing::internal::CaptureStderr();
  {
    Progress progress(stderr, interactive);
    for (int i = 0; i <= seconds; ++i) progress.update(i, 1.0 * i / seconds, "id");
  }
  return testing::internal::GetCapturedStderr();
}

TEST(Progress, ALogGetsFewPlainLinesAndNoneFromAShortRun) {
  EXPECT_EQ(shown(false, 9), "");
  EXPECT_EQ(shown(false, 80),
            "12% done, about 1 min 10 s left: id\n25% done, about 1 min 0 s left: id\n"
            "50% done, about 40 s left: id\n");
}

TEST(Progress, ATerminalIsLeftClean) {
  EXPECT_EQ(shown(true, 2), "\r\x1b[K50% done, about 1 s left: id\r\x1b[K");
}

}  // namespace
}  // namespace ulpgate
