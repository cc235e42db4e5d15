// What a run found, as it is stored and reported.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/speed.h"

namespace ulpgate {

enum class Verdict : std::uint8_t { pass, fail, xfail, xpass, inconclusive, skip, error };

std::string_view name_of(Verdict verdict);
Verdict parse_verdict(std::string_view name);  // Throws UsageError.

// Rows of cells: a heading, then a row for each thread.
using LaneTable = std::vector<std::vector<std::string>>;

// One judged input. Values are in exact_text form, one for each scalar.
struct Witness {
  std::vector<std::string> inputs;
  std::vector<std::string> got;
  std::vector<std::string> want;
  std::uint64_t index = 0;  // In the case's sequence of inputs.
  std::uint64_t steps = 0;
  double ulp = 0;
  bool failed = false;
  bool expected = false;  // An expectation covers the failure.
  // "NaN", "infinity" or "sign of zero" if that is what is wrong; then steps and ulp mean nothing.
  std::string wrong_special;
  std::string bound;  // The clause that applies to this input.
  std::string source;
  std::optional<LaneTable> lanes;  // Where the input is the key of a block of threads.
  std::optional<double> normwise;  // Of a result with parts, in ulp of the largest.
  bool unspecified = false;        // The result is left open, so `want` only repeats it.
};

// The order that picks `worst`: failures first, then the largest error, then the lowest index.
bool is_worse(const Witness& a, const Witness& b);

// The failures that one expectation covered, kept so that merged shards get the whole's verdict.
struct Allowance {
  std::string origin;  // The expectation's.
  std::string reason;
  std::uint64_t failed = 0;
  std::optional<std::uint64_t> max_failed;
  bool due = false;  // The run is thorough enough that it has to show the failure.
};

// The results whose first argument lies in one range of magnitudes, on one side of zero.
struct ErrorBin {
  int bin = 0;  // Bins are numbered in order of value; equal numbers merge.
  double low = 0;
  double high = 0;
  std::uint64_t max_steps = 0;
  double max_ulp = 0;           // To the nearest 1/64, or to 7 significant bits.
  std::optional<double> bound;  // In steps or ulp, where one such number covers the bin.
  std::uint64_t digest = 0;     // The bins' digests add up to the case's.
  std::uint64_t failed = 0;
  std::uint64_t wrong_special = 0;
};

struct CaseRecord {
  std::string id;
  std::string mode;
  unsigned width = 1;  // Of OpenCL's vectors.
  Verdict verdict = Verdict::error;
  // Why it was skipped, could not run or is inconclusive; or the expectation's reason.
  std::string reason;
  std::string callable;
  std::vector<std::string> argument_formats;
  std::vector<std::string> result_formats;
  std::string bound;
  std::string source;
  // "sampled"; "exhaustive" for every input (in the range, if there is one); "listed" for a
  // regression's own inputs or the user's.
  std::string coverage;
  bool nominal_sfu = false;

  std::uint64_t checked = 0;
  std::uint64_t failed = 0;
  std::uint64_t wrong_special = 0;  // Part of `failed`.
  std::uint64_t incorrectly_rounded = 0;
  std::uint64_t max_steps = 0;
  double max_ulp = 0;
  std::optional<double> max_normwise;  // Where results have parts; `worst` is then ranked by it.
  // Results that are 0, 1, 2, 3-4, 5-8, ... steps off, without trailing zeros or wrong specials.
  std::vector<std::uint64_t> steps_histogram;
  std::uint64_t digest = 0;  // A sum, so that parts merge; stored as 16 hex digits.
  double seconds = 0;
  std::optional<Witness> worst;
  std::vector<ErrorBin> profile;  // Only the bins that hold a result.
  std::vector<Allowance> allowances;
  std::optional<Speed> speed;  // From `bench`.
};

// The reason for the `skip` of a case that has no input in a shard.
inline constexpr std::string_view kInOtherShards = "its inputs are in other shards";

// Gives a case that has no unexpected failure the verdict that its allowances lead to. Only a
// whole run, not a shard, can pass unexpectedly.
void apply_allowances(CaseRecord& record, bool is_whole);

struct Environment {
  std::string ulpgate;  // Its version.
  std::string device;   // "cpu", "cuda" or "opencl"
  std::string device_name;
  std::string architecture;
  std::string toolchain;
  std::string driver;
  std::string code_path;
  std::string sfu_profile;
  std::string implementation;  // The --impl argument.
  std::string depth;
  std::string range;
  std::string judge;
  std::uint64_t seed = 0;
  int input_generator = 0;  // Changes whenever a seed would give other inputs.
  unsigned shard = 1;       // From 1.
  unsigned shards = 1;
  // The command line fills in the rest.
  std::string implementation_digest;        // Of the --impl file and its own headers.
  std::string bound;                        // The --bound argument.
  std::string inputs;                       // A digest of the values in the --inputs file.
  std::vector<std::string> device_options;  // The arguments that choose this device again.
};

struct RunRecord {
  Environment environment;
  std::vector<CaseRecord> cases;
};

}  // namespace ulpgate
