#include "harness/bench/workloads.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace ulpgate {
namespace {

Workload filled(std::string name, const std::vector<Values>& inputs) {
  Workload workload{std::move(name)};
  const std::size_t step = std::max<std::size_t>(inputs.size() / kWorkloadInputs, 1);
  for (std::size_t i = 0; i < kWorkloadInputs; ++i) {
    workload.inputs.push_back(inputs[i * step % inputs.size()]);
  }
  return workload;
}

std::vector<Values> drawn(const std::function<Values(Random&)>& draw) {
  Random random(0);
  std::vector<Values> inputs(kWorkloadInputs);
  for (Values& values : inputs) values = draw(random);
  return inputs;
}

Bits huge(const Format& format, Random& random) {
  const int limit = format.exponent_limit();
  const double fraction = random.uniform(1, 2);
  return from_double(format, std::ldexp(fraction, random.between(limit / 2, limit - 1)),
                     Rounding::toward_zero);
}

Bits subnormal(const Format& format, Random& random) {
  return 1 + random.below(format.least_normal() - 1);
}

class Domain {
 public:
  explicit Domain(const Case& subject)
      : subject_(subject),
        sampler_(subject, std::nullopt),
        result_(*subject.signature.result_formats().at(0)) {}

  // An input that gives NaN or overflows often leaves early, and would flatter the function.
  Workload typical() const {
    const auto all = drawn([&](Random& random) { return sampler_.draw_typical(random); });
    std::vector<Values> kept = all;
    std::erase_if(kept, [&](const Values& values) {
      return !are_finite(values) || (has_values() && !ordinary_result(values));
    });
    return filled("typical", kept.empty() ? all : kept);
  }

  // It takes the first argument with which enough results are ordinary, and not all alike.
  void add_extreme(const char* name, Bits (*draw)(const Format&, Random&),
                   std::vector<Workload>& workloads) const {
    for (std::size_t axis = 0; has_values() && axis < sampler_.formats().size(); ++axis) {
      const Format& format = *sampler_.formats()[axis];
      if (!format.is_floating()) continue;
      std::vector<Values> kept = drawn([&](Random& random) {
        Values values = sampler_.draw_typical(random);
        values[axis] = draw(format, random);
        return values;
      });
      std::set<Bits> results;
      std::erase_if(kept, [&](const Values& values) {
        const auto result = sampler_.admits(values) ? ordinary_result(values) : std::nullopt;
        if (result) results.insert(result_.magnitude(*result));
        return !result;
      });
      if (kept.size() < kWorkloadInputs / 4 || results.size() < 3) continue;
      workloads.push_back(filled(name, kept));
      return;
    }
  }

 private:
  bool has_values() const { return result_.is_floating() && !subject_.references.at(0).bits; }

  bool are_finite(const Values& values) const {
    std::size_t next = 0;
    return std::ranges::all_of(sampler_.formats(), [&](const Format* format) {
      const Bits value = values[next++];
      return !format->is_floating() || format->is_finite(value);
    });
  }

  std::optional<Bits> ordinary_result(const Values& values) const {
    const Real exact =
        evaluate(subject_.references[0].precise, MpArguments(sampler_.formats(), values), result_);
    const Bits result = encode(result_, exact);
    const bool underflows = result_.magnitude(result) == 0 && !exact.is_zero();
    return result_.is_finite(result) && !underflows ? std::optional(result) : std::nullopt;
  }

  const Case& subject_;
  Sampler sampler_;
  const Format& result_;
};

}  // namespace

std::vector<Workload> domain_workloads(const Case& subject) {
  const Domain domain(subject);
  std::vector workloads{domain.typical()};
  domain.add_extreme("huge", huge, workloads);
  domain.add_extreme("subnormal", subnormal, workloads);
  return workloads;
}

Workload range_workload(const Sampler& sampler) {
  return {"range", drawn([&](Random& random) {
            Values values = sampler.draw_typical(random);
            if (!sampler.admits(values)) values[0] = sampler.draw(random)[0];
            return values;
          })};
}

Workload listed_workload(const std::vector<Values>& inputs) { return filled("listed", inputs); }

Workload random_workload() {
  return {"typical", drawn([](Random& random) {
            Values values;
            for (Bits& value : values) value = random.bits();
            return values;
          })};
}

}  // namespace ulpgate
