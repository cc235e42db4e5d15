#include "harness/cli/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>

#include "harness/cli/input_file.h"
#include "harness/cli/stated_bound.h"
#include "harness/run/user_code.h"
#include "reference/names.h"
#include "reports/files.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

constexpr std::size_t kExpectationsLimitMib = 8;
constexpr unsigned kMostThreads = 1024;
constexpr unsigned kMostShards = 1 << 16;

// The colon that divides is the last one that is not half of a C++ "::".
Implementation parse_implementation(const std::string& text) {
  std::size_t colon = text.rfind(':');
  while (colon != std::string::npos && colon > 1 && text[colon - 1] == ':') {
    colon = text.rfind(':', colon - 2);
  }
  if (colon == std::string::npos || colon == 0 || colon + 1 == text.size()) {
    throw UsageError(fmt::format("'{}' is not FILE:SYMBOL, such as mine.cu:my_expf", text));
  }
  return {text.substr(0, colon), text.substr(colon + 1)};
}

Range parse_range(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (std::ranges::count(text, ':') != 1 || colon == 0 || colon + 1 == text.size()) {
    throw UsageError(fmt::format("'{}' is not LO:HI, such as -1:1 or 100:inf", text));
  }
  return {text.substr(0, colon), text.substr(colon + 1)};
}

void parse_shard(const std::string& text, RunOptions& run) {
  const std::size_t slash = text.find('/');
  if (slash != std::string::npos) {
    run.shard = parse_count(text.substr(0, slash), kMostShards);
    run.shards = parse_count(text.substr(slash + 1), kMostShards);
    if (run.shard >= 1 && run.shard <= run.shards) return;
  }
  throw UsageError(fmt::format("'{}' is not I/N with I from 1 to N, such as 2/8", text));
}

void parse_widths(const std::string& list, std::vector<unsigned>& widths) {
  std::istringstream names(list + ',');
  for (std::string name; std::getline(names, name, ',');) {
    const auto* width =
        std::ranges::find(kWidths, name, [](unsigned n) { return std::to_string(n); });
    if (width == kWidths.end()) {
      throw UsageError(
          fmt::format("unknown width '{}': choose from {}", name, fmt::join(kWidths, ", ")));
    }
    if (std::ranges::count(widths, *width) == 0) widths.push_back(*width);
  }
}

bool uses_screen(const std::string& judge) {
  constexpr std::array<std::string_view, 2> kJudges{"mpfr", "screen"};
  return parse_name<bool>(kJudges, "judge", judge);
}

// Nothing is left to `auto`, so that a replay on another machine cannot pick another device.
std::vector<std::string> replay_options(const DeviceOptions& options, const Environment& used) {
  std::vector<std::string> words{"--device",
                                 options.device == "auto" ? used.device : options.device};
  for (const auto& [name, value] : {std::pair{"--arch", options.architecture},
                                    {"--nvrtc", options.nvrtc},
                                    {"--sfu", options.sfu}}) {
    if (!value.empty()) words.insert(words.end(), {name, value});
  }
  if (options.jit) words.emplace_back("--jit");
  return words;
}

void prepare_implementation(Request& request, std::span<const Case* const> cases) {
  std::optional<Implementation>& implementation = request.run.implementation;
  if (!implementation) {
    if (request.bound.empty()) return;
    throw UsageError("--bound needs --impl; to accept a failure of CUDA's own, use --expect");
  }
  if (!request.bound.empty()) implementation->bound = stated_bound(request.bound, cases);
  const UserCode code(*implementation);
  request.implementation_digest = code.digest();
  request.implementation_is_ptx = code.is_ptx();
}

}  // namespace

Option selector_operand(std::vector<std::string>& selectors) {
  return {"SELECTOR", "",
          "An id, its leading components, a glob or a function's name; none means all",
          into(selectors), Option::Count::any};
}

Option mode_option(std::vector<Mode>& modes) {
  const auto take = [&modes](const std::string& list) {
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
      const Mode mode = parse_mode(name);
      if (std::ranges::count(modes, mode) == 0) modes.push_back(mode);
    }
  };
  return {"--mode", "M[,M]", "How kernels are compiled", take, Option::Count::any};
}

void add_device_options(Command& command, DeviceOptions& options) {
  command.add({"--device", "DEVICE", "auto (the default), cpu, cuda[:N], cuda:all or opencl[:N]",
               into(options.device)});
  command.add({"--nvrtc", "PATH", "The NVRTC library, or its prefix", into(options.nvrtc)});
  command.add({"--arch", "sm_NN", "The architecture; by default the GPU's own, or sm_90 on cpu",
               into(options.architecture)});
  command.add({"--jit", "", "Have the driver compile the PTX, on cuda", into(options.jit)});
  command.add(
      {"--sfu", "FILE", "A profile of the special function unit, on cpu", into(options.sfu)});
}

void add_kernel_options(Command& command, Request& request) {
  RunOptions& run = request.run;
  add_device_options(command, request.device);
  command.add(mode_option(request.modes));
  command.add({"--width", "N[,N]", "Vector widths, on opencl; 1,4 by default",
               [&run](const std::string& text) { parse_widths(text, run.widths); },
               Option::Count::any});
  command.add(
      {"--impl", "FILE:SYMBOL", "Test your own function, from a .cu, .ptx or .cl file",
       [&run](const std::string& text) { run.implementation = parse_implementation(text); }});
  command.add(
      {"--bound", "BOUND", "Its bound, such as 2ulp or 3steps,1e-7absolute", into(request.bound)});
  command.add({"--expect", "FILE", "Expected failures, as TOML; may be repeated",
               into(request.expectation_files), Option::Count::any});
  command.add({"--judge", "JUDGE", "screen (the default), or mpfr for every result",
               [&run](const std::string& text) { run.screen = uses_screen(text); }});
}

void add_sampling_options(Command& command, Request& request) {
  RunOptions& run = request.run;
  command.add({"--seed", "N", "Chooses the sampled inputs; 0 by default",
               [&request](const std::string& text) {
                 request.seed = parse_count(text, std::numeric_limits<std::uint64_t>::max());
               }});
  command.add({"--range", "LO:HI", "Limits the first argument, ends included",
               [&run](const std::string& text) { run.range = parse_range(text); }});
  command.add({"--threads", "N", "By default one for each core",
               [&run](const std::string& text) { run.threads = parse_count(text, kMostThreads); }});
}

void add_input_options(Command& command, Request& request) {
  RunOptions& run = request.run;
  command.add({"--depth", "DEPTH", "quick (the default), deep or exhaustive",
               [&request](const std::string& text) { request.depth = parse_depth(text); }});
  add_sampling_options(command, request);
  command.add({"--inputs", "FILE", "Try only these inputs, one a line", into(request.inputs_file)});
  command.add({"--shard", "I/N", "Do one of N even parts of the work, from 1; see merge",
               [&run](const std::string& text) { parse_shard(text, run); }});
}

void add_policy_options(Command& command, DiffPolicy& policy) {
  command.add({"--bit-for-bit", "", "Fail on any result that differs from the old one",
               into(policy.bit_for_bit)});
  command.add({"--allow-removed", "", "Accept that cases of the old record were not run",
               into(policy.allow_removed)});
}

Option tolerance_option(DiffPolicy& policy) {
  return {"--tolerance", "PERCENT", "How much dearer a call may get, noise aside; 5 by default",
          [&policy](const std::string& text) {
            policy.speed_tolerance = text == "0" ? 0 : parse_positive(text) / 100;
          }};
}

std::vector<std::string> files_read(const Request& request) {
  std::vector<std::string> paths = request.expectation_files;
  paths.insert(paths.end(), {request.inputs_file, request.device.sfu});
  if (request.run.implementation) paths.push_back(request.run.implementation->path);
  return paths;
}

std::vector<Expectation> read_expectations(std::span<const std::string> paths, CacheKey* contents) {
  std::vector<Expectation> all;
  for (const std::string& path : paths) {
    const std::string text = read_text(path, kExpectationsLimitMib);
    if (contents != nullptr) contents->add(text);
    for (Expectation& entry : parse_expectations(text, path)) {
      for (const std::string& selector : entry.selectors) {
        const auto fits = [&](const Case& candidate) { return matches(selector, candidate); };
        if (std::ranges::any_of(catalog(), fits) || std::ranges::any_of(opencl_catalog(), fits)) {
          continue;
        }
        fmt::print(stderr, "ulpgate: warning: {}: '{}' matches no case\n", entry.origin, selector);
      }
      all.push_back(std::move(entry));
    }
  }
  return all;
}

void prepare(Request& request, std::span<const Case* const> cases) {
  RunOptions& run = request.run;
  run.depth = request.depth.value_or(run.depth);
  run.seed = request.seed.value_or(run.seed);
  if (!request.modes.empty()) run.modes = request.modes;
  run.expectations = read_expectations(request.expectation_files, &request.expectations_key);
  prepare_implementation(request, cases);
  if (request.inputs_file.empty()) return;
  if (run.range) throw UsageError("--range limits generated inputs, so it cannot go with --inputs");
  const auto file = std::make_shared<const InputFile>(request.inputs_file, cases);
  request.inputs_digest = file->digest();
  run.listed_inputs = [file](const Case& chosen) { return file->values(chosen); };
}

Environment environment_of(Device& device, const Request& request) {
  return execute(device, {}, request).environment;
}

RunRecord execute(Device& device, std::span<const Case* const> cases, const Request& request,
                  const RunObserver& observer) {
  RunRecord record = run_cases(device, cases, request.run, observer);
  record.environment.inputs = request.inputs_digest;
  record.environment.implementation_digest = request.implementation_digest;
  record.environment.bound = request.bound;
  if (request.implementation_is_ptx && record.environment.code_path == "cubin") {
    record.environment.code_path = "jit";
  }
  record.environment.device_options = replay_options(request.device, record.environment);
  return record;
}

}  // namespace ulpgate
