#include "harness/inputs/chosen.h"

#include <algorithm>
#include <cmath>

#include "harness/inputs/specials.h"

namespace ulpgate {
namespace {

constexpr int kNeighbours = 3;
constexpr std::size_t kMostCombinations = 4096;  // All of them, for one or two arguments.

class Chooser {
 public:
  Chooser(const Case& subject, const Sampler& sampler, Random& random)
      : subject_(subject),
        sampler_(sampler),
        formats_(sampler.formats()),
        result_(*subject.signature.results[0].format),
        random_(random) {}

  std::vector<Values> choose() {
    inputs_ = special_combinations(subject_.signature, kMostCombinations);
    if (formats_.size() > 2) add_special_pairs();
    add_edges();
    add_thresholds();
    if (subject_.inputs.landmarks) {
      for (const Point& point : subject_.inputs.landmarks(*formats_[0])) {
        inputs_.push_back(sampler_.from_point(point));
        const Values centre = inputs_.back();
        for (std::size_t axis = 0; axis < formats_.size(); ++axis) add_neighbours(centre, axis);
      }
    }
    return std::move(inputs_);
  }

  std::vector<Values> thresholds() {
    add_thresholds();
    return std::move(inputs_);
  }

 private:
  void add_thresholds() {
    // The first of several parts says little about the kind of the whole.
    if (formats_.size() > 2 || !result_.is_floating() || subject_.normwise) return;
    if (subject_.references.empty() || subject_.references[0].bits) return;
    for (std::size_t axis = 0; axis < formats_.size(); ++axis) add_thresholds(axis);
  }

  // Each pair of special values once, in two arguments picked at random.
  void add_special_pairs() {
    const std::size_t count = sampler_.specials(0).size();
    for (std::size_t pair = 0; pair < count * count; ++pair) {
      Values values = sampler_.draw_typical(random_);
      const std::size_t a = random_.below(formats_.size());
      const std::size_t b = (a + 1 + random_.below(formats_.size() - 1)) % formats_.size();
      values[a] = sampler_.specials(a)[pair / count % sampler_.specials(a).size()];
      values[b] = sampler_.specials(b)[pair % count % sampler_.specials(b).size()];
      inputs_.push_back(values);
    }
  }

  // Arguments of one format share its edges out, where there are more than two.
  void add_edges() {
    for (std::size_t axis = 0; axis < formats_.size(); ++axis) {
      const auto alike = static_cast<std::size_t>(std::ranges::count(formats_, formats_[axis]));
      const std::vector<Bits> edges = edge_values(*formats_[axis]);
      for (std::size_t i = 0; i < edges.size(); ++i) {
        if (alike > 2 && random_.below(alike) != 0) continue;
        inputs_.push_back(formats_.size() > 1 ? sampler_.draw_typical(random_) : Values{});
        inputs_.back()[axis] = edges[i];
      }
    }
  }

  // What kind of result the input has: NaN, infinite, zero, subnormal, one, or any other.
  int kind_at(Values values, std::size_t axis, Bits key) const {
    values[axis] = from_sort_key(*formats_[axis], key);
    const Real exact =
        evaluate(subject_.references[0].precise, MpArguments(formats_, values), result_);
    const Bits magnitude = result_.magnitude(encode(result_, exact, subject_.rounding));
    if (!result_.is_finite(magnitude)) return result_.is_nan(magnitude) ? 0 : 1;
    if (magnitude < result_.least_normal()) return magnitude == 0 ? 2 : 3;
    return magnitude == from_double(result_, 1) ? 4 : 5;
  }

  // Bisects for the inputs at which that changes, between each two special values.
  void add_thresholds(std::size_t axis) {
    constexpr int kMostBetweenTwo = 4;
    const Format& format = *formats_[axis];
    Values values = sampler_.draw_typical(random_);
    std::vector<Bits> keys;
    for (const Bits value : sampler_.specials(axis)) {
      if (!format.is_floating() || format.is_finite(value)) keys.push_back(sort_key(format, value));
    }
    std::ranges::sort(keys);
    int kind = kind_at(values, axis, keys[0]);
    for (std::size_t i = 1; i < keys.size(); ++i) {
      const int last_kind = kind_at(values, axis, keys[i]);
      Bits low = keys[i - 1];
      for (int found = 0; kind != last_kind && found < kMostBetweenTwo; ++found) {
        Bits high = keys[i];
        while (high - low > 1) {
          const Bits middle = low + (high - low) / 2;
          (kind_at(values, axis, middle) == kind ? low : high) = middle;
        }
        values[axis] = from_sort_key(format, high);
        inputs_.push_back(values);
        add_neighbours(values, axis);
        kind = kind_at(values, axis, low = high);
      }
      kind = last_kind;
    }
  }

  void add_neighbours(const Values& centre, std::size_t axis) {
    for (int steps = -kNeighbours; steps <= kNeighbours; ++steps) {
      if (steps == 0) continue;
      inputs_.push_back(centre);
      inputs_.back()[axis] = neighbour(*formats_[axis], centre[axis], steps);
    }
  }

  const Case& subject_;
  const Sampler& sampler_;
  std::span<const Format* const> formats_;
  const Format& result_;
  Random& random_;
  std::vector<Values> inputs_;
};

}  // namespace

std::vector<Values> special_combinations(const Signature& signature, std::size_t limit) {
  const std::vector<const Format*> formats = signature.argument_formats();
  const auto each = static_cast<std::size_t>(
      std::pow(static_cast<double>(limit) + 0.5, 1.0 / static_cast<double>(formats.size())));
  std::vector<Values> inputs(1);
  for (std::size_t axis = 0; axis < formats.size(); ++axis) {
    const std::vector<Bits> specials = special_values(*formats[axis]);
    std::vector<Values> longer;
    for (Values values : inputs) {
      for (std::size_t i = 0; i < std::min(each, specials.size()); ++i) {
        values[axis] = specials[i];
        longer.push_back(values);
      }
    }
    inputs = std::move(longer);
  }
  return inputs;
}

std::vector<Values> chosen_inputs(const Case& subject, const Sampler& sampler, Random& random) {
  return Chooser(subject, sampler, random).choose();
}

std::vector<Values> threshold_inputs(const Case& subject, const Sampler& sampler, Random& random) {
  return Chooser(subject, sampler, random).thresholds();
}

}  // namespace ulpgate
