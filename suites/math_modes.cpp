// The bounds that the math suite's f32 cases take in the modes that change what they compute.
#include <algorithm>
#include <cfloat>

#include "suites/cuda_bounds.h"
#include "suites/fast_bounds.h"
#include "suites/suites.h"

namespace ulpgate {
namespace {

void put_first(std::vector<Case>& cases, std::string_view id, const std::vector<Mode>& modes,
               Bound clauses) {
  const auto place = std::ranges::find(cases, id, &Case::id) - cases.begin();
  Bound& bound = cases.at(place).cuda->bound;
  for (Clause& clause : clauses) clause.modes = modes;
  bound.insert(bound.begin(), clauses.begin(), clauses.end());
}

}  // namespace

void add_math_mode_bounds(std::vector<Case>& cases) {
  const auto under_fast_math = [&](const std::string& name, Bound bound) {
    put_first(cases, "math/f32/" + name, {Mode::fast_math}, std::move(bound));
  };
  under_fast_math("exp", fast_bounds::exp());
  under_fast_math("exp10", fast_bounds::exp10());
  under_fast_math("log", fast_bounds::log());
  under_fast_math("log2", fast_bounds::log2());
  under_fast_math("log10", fast_bounds::log10());
  under_fast_math("pow", fast_bounds::pow());
  under_fast_math("sin", fast_bounds::sin());
  under_fast_math("cos", fast_bounds::cos());
  under_fast_math("sincos", fast_bounds::cos());
  under_fast_math("tan", fast_bounds::tan());
  under_fast_math("tanh", fast_bounds::tanh());
  under_fast_math("div", fast_bounds::divide_operator());
  under_fast_math("fdivide", fast_bounds::divide_operator());
  under_fast_math("rcp", steps(1));
  under_fast_math("sqrt", steps(1));

  put_first(cases, "math/f32/nextafter", {Mode::ftz, Mode::fast_math},
            {{.tolerance = {.absolute = FLT_MIN},
              .where = {{{.high = FLT_MIN - FLT_TRUE_MIN}, 0, true}},
              .source = "ours: without subnormals, the value next to zero is 2^-126"}});
}

}  // namespace ulpgate
