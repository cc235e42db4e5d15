#include "harness/search/probes.h"

#include <algorithm>
#include <cmath>

#include "harness/inputs/chosen.h"

namespace ulpgate {
namespace {

// No one degree suits every function, so each gets a share of the probes.
constexpr std::array kOptimism{0.0, 0.5, 1.0, 2.0, 4.0};
constexpr int kRankBits = 6;  // Each doubling of a rank gets an equal share of the probes.
constexpr int kExplorePercent = 15;
// A run covers at most 2^-kNarrowness of a binade, so that few need a second polynomial.
constexpr int kNarrowness = 20;
constexpr int kCoarseOctaves = 16;

// The bits of an encoding that a binade spans.
int binade_bits(const Format& format, Bits value) {
  return format.is_floating() ? format.precision - 1
                              : std::max(decode(format, value).exponent, 1) - 1;
}

// Mostly a distance at which the size of the errors changes. But some of the roundings in a
// result stay as they are over far shorter ones, where the others can be drawn again.
int draw_distance_bits(Random& random, int binade) {
  const int least = random.below(3) == 0 ? binade / 4 : std::max(binade - kCoarseOctaves, 0);
  return random.between(least, binade + 1);
}

Bits moved(const Format& format, Bits value, int distance_bits, Random& random) {
  if (format.is_floating() && !format.is_finite(value)) return value;
  const auto steps = static_cast<std::int64_t>(random.bits()) >> (63 - std::min(distance_bits, 62));
  return neighbour(format, value, steps);
}

// Many functions repeat their errors in other binades, or with the other sign.
Bits rescaled(const Format& format, Bits value, Random& random) {
  if (!format.is_floating() || !format.is_finite(value)) return value;
  if (random.below(4) == 0) return value ^ format.sign_bit();
  const int reach = 1 << random.between(0, 3);
  return from_double(format, std::ldexp(to_double(format, value), random.between(-reach, reach)));
}

}  // namespace

Prober::Prober(const Case& subject, const Sampler& sampler, std::uint64_t seed)
    : sampler_(sampler) {
  Random random(seed);
  thresholds_ = threshold_inputs(subject, sampler, random);
  std::erase_if(thresholds_, [&](const Values& input) { return !sampler.admits(input); });
}

void Prober::aim_at(const Leads& leads) {
  rankings_.clear();
  for (const double optimism : kOptimism) {
    rankings_.push_back(leads.ranked(optimism, std::size_t{1} << kRankBits));
  }
}

Probe Prober::draw(Random& random, std::size_t count) const {
  const std::vector<Lead>& ranking = rankings_[random.below(rankings_.size())];
  if (!ranking.empty() && random.between(0, 99) >= kExplorePercent) {
    const std::size_t among = std::size_t{1} << random.between(0, kRankBits);
    const Lead& lead = ranking[random.below(std::min(among, ranking.size()))];
    return {run_near(lead.input, random, count), lead};
  }
  // Code changes its method at these, and a subnormal result may be rounded twice.
  if (!thresholds_.empty() && random.below(4) == 0) {
    return {run_near(thresholds_[random.below(thresholds_.size())], random, count)};
  }
  const Values centre = sampler_.draw(random);
  const std::size_t axis = sampler_.axes()[random.below(sampler_.axes().size())];
  return {run_through(centre, axis, 64, random, count)};
}

Run Prober::run_near(const Values& input, Random& random, std::size_t count) const {
  const auto formats = sampler_.formats();
  const std::size_t axis = sampler_.axes()[random.below(sampler_.axes().size())];
  Values centre = input;
  int span_bits = 0;
  for (std::size_t i = 0; i < formats.size(); ++i) {
    // An argument that stays keeps the roundings that depend on it alone.
    if (i != axis && random.below(2) == 0) continue;
    const int distance_bits = draw_distance_bits(random, binade_bits(*formats[i], centre[i]));
    Values next = centre;
    next[i] = moved(*formats[i], centre[i], distance_bits, random);
    if (random.below(16) == 0) next[i] = rescaled(*formats[i], next[i], random);
    if (sampler_.admits(next)) centre = next;
    if (i == axis) span_bits = distance_bits;
  }
  return run_through(centre, axis, span_bits, random, count);
}

Run Prober::run_through(const Values& centre, std::size_t axis, int span_bits, Random& random,
                        std::size_t count) const {
  const int narrow = binade_bits(*sampler_.formats()[axis], centre[axis]) - kNarrowness;
  const Bits span = Bits{1} << std::max(std::min(span_bits, narrow), 0);
  return sampler_.run_from(centre, axis, span / count, random, count);
}

}  // namespace ulpgate
