#include "harness/run/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/number_text.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

Referee make_referee(const Case& subject, Mode mode, const DeviceInfo& device,
                     std::span<const Expectation> expectations) {
  const std::optional<Binding>& binding = subject.binding(device.language);
  if (!binding) return {subject, {}};
  std::vector<const Expectation*> known;
  for (const Expectation& expectation : expectations) {
    if (applies(expectation, mode, device.kind, device.toolkit, device.driver) &&
        std::ranges::any_of(expectation.selectors,
                            [&](const std::string& selector) { return matches(selector, subject); })) {
      known.push_back(&expectation);
    }
  }
  return {subject, resolve(binding->bound, device.toolkit, mode), binding->subnormals, known};
}

// The ends are rounded as an argument would be, so that a range can name any one input.
std::optional<KeyRange> key_range(const Case& subject, const std::optional<Range>& range) {
  if (!range) return std::nullopt;
  const Format& format = *subject.signature.arguments[0].format;
  const Bits low = parse_value(format, range->low);
  const Bits high = parse_value(format, range->high);
  if (format.is_floating() && (format.is_nan(low) || format.is_nan(high))) {
    throw UsageError("an end of the range is NaN");
  }
  const KeyRange keys{sort_key(format, low), sort_key(format, high)};
  if (keys.least > keys.greatest) {
    throw UsageError(fmt::format("the range {}:{} is empty", range->low, range->high));
  }
  return keys;
}

}  // namespace

Job::Job(const Case& subject, Mode mode, const DeviceInfo& device, const RunOptions& options,
         std::span<const Expectation> expectations)
    : mode(mode),
      referee(make_referee(subject, mode, device, expectations)),
      plan(subject, options.depth, options.seed, key_range(subject, options.range),
           options.listed_inputs ? std::optional(options.listed_inputs(subject)) : std::nullopt) {}

void Job::abandon(const std::string& why) {
  const std::lock_guard lock(mutex);
  if (!abandoned.exchange(true)) built.error = why;
}

}  // namespace ulpgate
