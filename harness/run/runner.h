// Runs cases on a device and judges them: the one path behind every command and test.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/device/device.h"
#include "reference/depth.h"
#include "reports/expectation.h"
#include "reports/record.h"
#include "suites/case.h"

namespace ulpgate {

class Checkpoint;

// The user's own callable, in place of each case's.
struct Implementation {
  std::string path;
  std::string symbol;
  Bound bound;  // Unless it is empty, it replaces each case's too.
};

// Limits the first argument. The ends are text, because each format rounds them its own way.
struct Range {
  std::string low;
  std::string high;
};

inline constexpr std::array<unsigned, 6> kWidths{1, 2, 3, 4, 8, kWidestVector};

struct RunOptions {
  Depth depth = Depth::quick;
  std::vector<Mode> modes{Mode::standard};
  std::vector<unsigned> widths;  // Of kWidths; none for the device's default.
  std::uint64_t seed = 0;
  unsigned threads = 0;  // Zero for one on each core.
  unsigned shard = 1;    // From 1.
  unsigned shards = 1;
  bool screen = true;  // Otherwise MPFR judges every result.
  std::optional<Range> range;
  // If set, it gives a case's inputs, in place of the generated ones. May throw UsageError.
  std::function<std::vector<Values>(const Case&)> listed_inputs;
  std::optional<Implementation> implementation;
  std::vector<Expectation> expectations;  // The runner adds the shipped ones.
};

// Called from worker threads, one call at a time.
struct RunObserver {
  // The share of the whole run that is done, from 0 to 1, and a case that is running.
  std::function<void(double share, const std::string& id)> progress;
  // In the order of the record's cases.
  std::function<void(const CaseRecord&)> finished;
  Checkpoint* checkpoint = nullptr;
};

// A case that cannot run gets the verdict `error`. Throws UsageError, before anything is run, for
// an implementation that cannot be read or compiled and for a range that is malformed or empty.
RunRecord run_cases(Device& device, std::span<const Case* const> cases, const RunOptions& options,
                    const RunObserver& observer = {});

}  // namespace ulpgate
