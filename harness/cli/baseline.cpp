#include "harness/cli/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/cli/input_file.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

// A regression is better shown by the new worst input.
bool needs_replay(const Difference& difference) {
  const CaseRecord* before = difference.before;
  const CaseRecord* after = difference.after;
  if (before == nullptr || after == nullptr || !before->worst || !after->worst) return false;
  return before->digest != after->digest && before->worst->inputs != after->worst->inputs &&
         before->argument_formats == after->argument_formats &&
         !(difference.change == Change::regressed && difference.witness_after);
}

void adopt_settings(Request& request, const RunRecord& baseline) {
  const Environment& environment = baseline.environment;
  if (!request.depth) request.depth = parse_depth(environment.depth);
  if (!request.seed) request.seed = environment.seed;
  if (std::vector<unsigned>& widths = request.run.widths;
      widths.empty() && language_of(request.device) == Language::opencl) {
    std::set<unsigned> used;
    for (const CaseRecord& record : baseline.cases) used.insert(record.width);
    std::ranges::copy_if(used, std::back_inserter(widths),
                         [](unsigned width) { return std::ranges::count(kWidths, width) > 0; });
  }
  if (!request.modes.empty()) return;
  const Option modes = mode_option(request.modes);
  for (const CaseRecord& record : baseline.cases) modes.take(record.mode);
}

}  // namespace

std::optional<RunRecord> read_baseline(const std::string& path, const DiffPolicy& policy,
                                       Request& request) {
  if (path.empty()) {
    if (!policy.bit_for_bit && !policy.allow_removed) return std::nullopt;
    throw UsageError("--bit-for-bit and --allow-removed need --baseline");
  }
  RunRecord baseline = read_record(path);
  adopt_settings(request, baseline);
  return baseline;
}

void check_comparable(Device& device, const Request& request, const RunRecord& baseline,
                      const std::string& path) {
  const Environment planned = environment_of(device, request);
  if (planned.device != baseline.environment.device) {
    throw UsageError(fmt::format("the baseline {} was run on {}, but this run would be on {}", path,
                                 baseline.environment.device, planned.device));
  }
  const std::string why = why_incomparable(baseline.environment, planned);
  if (!why.empty()) {
    throw UsageError(fmt::format("this run would be incomparable with {}: {}", path, why));
  }
}

void replay_witnesses(Device& device, std::span<const Case* const> cases, const Request& request,
                      Diff& diff) {
  std::map<std::pair<Mode, unsigned>, std::map<std::string, Difference*>> by_variant;
  for (Difference& difference : diff.cases) {
    if (!needs_replay(difference)) continue;
    by_variant[{parse_mode(difference.mode), difference.width}][difference.id] = &difference;
  }
  for (const auto& entry : by_variant) {
    const auto [mode, width] = entry.first;
    const auto& wanted = entry.second;
    std::vector<const Case*> chosen(cases.begin(), cases.end());
    std::erase_if(chosen, [&](const Case* candidate) { return !wanted.contains(candidate->id); });

    const RunOptions options{
        .modes = {mode},
        .widths = {width},
        .threads = request.run.threads,
        .listed_inputs =
            [&](const Case& replayed) {
              return std::vector{parse_input(wanted.at(replayed.id)->before->worst->inputs,
                                             replayed.signature.argument_formats())};
            },
        .implementation = request.run.implementation};
    for (const CaseRecord& record : run_cases(device, chosen, options).cases) {
      Difference& difference = *wanted.at(record.id);
      if (!record.worst || record.worst->got == difference.before->worst->got) continue;
      difference.witness_before = difference.before->worst;
      difference.witness_after = record.worst;
    }
  }
}

}  // namespace ulpgate
