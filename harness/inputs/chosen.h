// The inputs of a case that are picked rather than sampled.
#pragma once

#include <vector>

#include "harness/inputs/sampler.h"

namespace ulpgate {

// Every combination of the arguments' most telling special values: at most `limit` inputs.
std::vector<Values> special_combinations(const Signature& signature, std::size_t limit);

// Special values and their combinations, edges, ties, thresholds and the case's landmarks. The
// sampler's range is not applied.
std::vector<Values> chosen_inputs(const Case& subject, const Sampler& sampler, Random& random);
// Of those, the ones at which the result becomes NaN, infinite, subnormal, zero or one.
std::vector<Values> threshold_inputs(const Case& subject, const Sampler& sampler, Random& random);

}  // namespace ulpgate
