// The regression suite: exact inputs at which toolchains have really gone wrong.
#include <algorithm>
#include <stdexcept>

#include "suites/cuda_bounds.h"
#include "suites/suites.h"

namespace ulpgate {
namespace {

struct Regression {
  std::string_view id;
  std::string_view of;  // The case whose callable and reference it has.
  std::vector<Point> inputs;
  std::string_view source;  // What requires the exact result.
  std::string_view guards_against;
};

void add(std::vector<Case>& cases, const Regression& regression) {
  const auto base = std::ranges::find(cases, regression.of, &Case::id);
  if (base == cases.end()) throw std::logic_error("no case " + std::string(regression.of));
  Case made = *base;
  made.id = regression.id;
  made.cuda->bound = steps(0, regression.source);
  made.guards_against = regression.guards_against;
  made.inputs = {};
  const std::vector<const Format*> formats = made.signature.argument_formats();
  for (const Point& point : regression.inputs) {
    Values& values = made.inputs.only.emplace_back();
    for (std::size_t i = 0; i < formats.size(); ++i) values[i] = from_double(*formats[i], point[i]);
  }
  cases.push_back(std::move(made));
}

void add_pow_zero_zero(std::vector<Case>& cases, std::string_view id, std::string_view of) {
  add(cases, {.id = id,
              .of = of,
              .inputs = {{0.0, 0.0}, {-0.0, 0.0}, {0.0, -0.0}, {-0.0, -0.0}},
              .source = "C17 F.10.4.4: pow(x, 0) is 1 for any x",
              .guards_against = "pow(0, 0) returning 0, as Reikna's once did, or NaN, as "
                                "exp2(y * log2(x)) does (apache/mxnet#9555)"});
}

}  // namespace

void add_regression_suite(std::vector<Case>& cases) {
  add_pow_zero_zero(cases, "regression/f32/pow_zero_zero", "math/f32/pow");
  add_pow_zero_zero(cases, "regression/f64/pow_zero_zero", "math/f64/pow");
}

}  // namespace ulpgate
