// Chooses where a search looks next. A probe is one narrow run, which one polynomial can screen.
#pragma once

#include <optional>
#include <vector>

#include "harness/inputs/sampler.h"
#include "harness/search/leads.h"

namespace ulpgate {

struct Probe {
  Run run;
  std::optional<Lead> lead;  // The one that it follows, unless it explores.
};

class Prober {
 public:
  // The sampler outlives the prober.
  Prober(const Case& subject, const Sampler& sampler, std::uint64_t seed);

  void aim_at(const Leads& leads);
  // A probe of at most `count` inputs.
  Probe draw(Random& random, std::size_t count) const;

 private:
  Run run_near(const Values& input, Random& random, std::size_t count) const;
  Run run_through(const Values& centre, std::size_t axis, int span_bits, Random& random,
                  std::size_t count) const;

  const Sampler& sampler_;
  std::vector<Values> thresholds_;
  std::vector<std::vector<Lead>> rankings_;  // One for each degree of optimism.
};

}  // namespace ulpgate
