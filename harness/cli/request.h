// What the user asks to run: the options that several commands share, and the run that they make.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/cache/cache.h"
#include "harness/cli/command.h"
#include "harness/device/open.h"
#include "harness/run/runner.h"
#include "reports/diff.h"

namespace ulpgate {

struct Request {
  DeviceOptions device;
  RunOptions run;
  std::vector<std::string> expectation_files;
  std::string inputs_file;
  std::string bound;

  // Left open, so that a baseline can supply them.
  std::optional<Depth> depth;
  std::optional<std::uint64_t> seed;
  std::vector<Mode> modes;

  // Set by prepare().
  std::string inputs_digest;
  CacheKey expectations_key;
  std::string implementation_digest;
  bool implementation_is_ptx = false;
};

Option selector_operand(std::vector<std::string>& selectors);
Option mode_option(std::vector<Mode>& modes);
void add_device_options(Command& command, DeviceOptions& options);
// The device, and how a kernel is built and judged.
void add_kernel_options(Command& command, Request& request);
// The seed, the range and the threads.
void add_sampling_options(Command& command, Request& request);
// Those, and the rest of what decides which inputs are tried.
void add_input_options(Command& command, Request& request);
void add_policy_options(Command& command, DiffPolicy& policy);
Option tolerance_option(DiffPolicy& policy);

// The files that a request reads, which no output may replace.
std::vector<std::string> files_read(const Request& request);

// Also warns, on standard error, of each entry that names no case in the catalog.
std::vector<Expectation> read_expectations(std::span<const std::string> paths,
                                           CacheKey* contents = nullptr);

// Reads the request's files and completes `request.run`. Throws UsageError.
void prepare(Request& request, std::span<const Case* const> cases);

// What the record of a prepared request will say of it.
Environment environment_of(Device& device, const Request& request);

// Runs a prepared request.
RunRecord execute(Device& device, std::span<const Case* const> cases, const Request& request,
                  const RunObserver& observer = {});

}  // namespace ulpgate
