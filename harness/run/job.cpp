#include "harness/run/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/embedded.h"
#include "reference/number_text.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

constexpr std::size_t kMostLiterals = 1024;

Referee make_referee(const Case& subject, Mode mode, const DeviceInfo& device,
                     const RunOptions& options, std::span<const Expectation> expectations) {
  const std::optional<Binding>& binding = subject.binding(device.language);
  if (!binding) return {subject, {}};
  std::vector<const Expectation*> known;
  for (const Expectation& expectation : expectations) {
    if (applies(expectation, mode, device.kind, device.toolkit, device.driver,
                device.architecture) &&
        applies(expectation, device.toolchain, device.name, binding->width) &&
        std::ranges::any_of(expectation.selectors, [&](const std::string& selector) {
          return matches(selector, subject);
        })) {
      known.push_back(&expectation);
    }
  }
  const bool stated = options.implementation && !options.implementation->bound.empty();
  return {subject,
          resolve(stated ? options.implementation->bound : binding->bound, device.toolkit, mode),
          flushing_of(subject, *binding, mode), known};
}

// An end is rounded as an argument would be, so that a range can name any one input. An integer
// format takes the integers within.
Bits range_end(const Format& format, const std::string& text, Rounding inward) {
  if (format.is_floating() || text.find_first_not_of("+-0123456789") == std::string::npos ||
      (text.starts_with("0x") && text.find_first_of(".pP") == std::string::npos)) {
    return parse_value(format, text);
  }
  return encode(format, decode(kF64, parse_value(kF64, text)), inward);
}

Plan make_plan(const Case& subject, Mode mode, const RunOptions& options) {
  std::optional<std::vector<Values>> listed;
  if (options.listed_inputs) listed = options.listed_inputs(subject);
  if (subject.group) {
    if (options.range) listed.emplace();
    return {subject, options.depth, options.seed, {}, std::move(listed)};
  }
  const bool literal = takes_literals(subject, mode);
  if (literal && !listed) listed = default_literals(subject);
  if (literal && listed->size() > kMostLiterals) {
    throw UsageError(
        fmt::format("mode literal takes at most {} inputs, not {}", kMostLiterals, listed->size()));
  }
  if (!options.range) return {subject, options.depth, options.seed, {}, std::move(listed)};

  const Format& format = *subject.signature.arguments[0].format;
  const auto& [low_text, high_text] = *options.range;
  const Bits low = range_end(format, low_text, Rounding::upward);
  const Bits high = range_end(format, high_text, Rounding::downward);
  const KeyRange keys{sort_key(format, low), sort_key(format, high)};
  const bool empty = keys.least > keys.greatest;
  if (format.is_floating() && (empty || format.is_nan(low) || format.is_nan(high))) {
    throw UsageError(fmt::format("the range {}:{} is empty", low_text, high_text));
  }
  if (empty) listed.emplace();
  return {subject, options.depth, options.seed, keys, std::move(listed)};
}

}  // namespace

Job::Job(const Case& subject, Mode mode, const DeviceInfo& device, const RunOptions& options,
         std::span<const Expectation> expectations)
    : mode(mode),
      referee(make_referee(subject, mode, device, options, expectations)),
      plan(make_plan(subject, mode, options)) {}

void Job::abandon(const std::string& why) {
  const std::lock_guard lock(mutex);
  if (!abandoned.exchange(true)) built.error = why;
}

std::vector<Expectation> all_expectations(const RunOptions& options) {
  std::vector<Expectation> all = options.expectations;
  if (options.implementation) return all;
  for (const auto& [name, text] : suites_files()) {
    if (!name.ends_with(".toml")) continue;
    std::ranges::move(parse_expectations(text, "suites/" + std::string(name)),
                      std::back_inserter(all));
  }
  return all;
}

std::deque<Job> prepare_jobs(Device& device, std::span<const Case* const> cases,
                             const RunOptions& options, std::span<const Expectation> expectations) {
  std::deque<Job> jobs;
  for (const Case* subject : cases) {
    for (const Mode mode : options.modes) {
      jobs.emplace_back(*subject, mode, device.info(), options, expectations);
    }
  }
  const std::size_t modes = options.modes.size();
  for (std::size_t m = 0; m < modes; ++m) {
    auto built = build_kernels(device, cases, options.modes[m], options.implementation,
                               options.listed_inputs ? options.listed_inputs : default_literals);
    for (std::size_t c = 0; c < cases.size(); ++c) jobs[c * modes + m].built = std::move(built[c]);
  }
  return jobs;
}

}  // namespace ulpgate
