// The arguments for which C's Annex F fixes a function's result.
#include <cmath>

#include "suites/regression.h"

namespace ulpgate::regression {
namespace {

using Points = std::vector<Point>;
using Numbers = std::initializer_list<double>;
constexpr double kInf = kInfinity;

// Every combination of the values, with either sign.
Points signed_values(std::initializer_list<Numbers> arguments) {
  Points points(1);
  std::size_t axis = 0;
  for (const Numbers values : arguments) {
    Points longer;
    for (Point point : points) {
      for (const double value : values) {
        for (const double sign : {1.0, -1.0}) {
          point[axis] = std::copysign(value, sign);
          longer.push_back(point);
        }
      }
    }
    points = std::move(longer);
    ++axis;
  }
  return points;
}

Points joined(std::initializer_list<Points> parts) {
  Points points;
  for (const Points& part : parts) points.insert(points.end(), part.begin(), part.end());
  return points;
}

// Zeros, infinities and NaNs, and then the function's own.
Points ends(const Points& own = {}) { return joined({signed_values({{0, kInf, NAN}}), own}); }

// At least one of the two is a zero, an infinity or NaN.
Points either_at_an_end(Numbers ordinary) {
  return joined({signed_values({{0, kInf, NAN}, {0, kInf, NAN}}),
                 signed_values({{0, kInf, NAN}, ordinary}),
                 signed_values({ordinary, {0, kInf, NAN}})});
}

}  // namespace

void add_annex_f(std::vector<Case>& cases) {
  const auto table = [&](std::string_view clause, std::initializer_list<std::string> functions,
                         const Points& inputs, const std::string& types = "*") {
    const std::string prefix = "math/" + types + "/";
    const std::string source = "C17 F.10." + std::string(clause);
    for (const std::string& name : functions) {
      add(cases,
          {.of = prefix + name,
           .name = name + "_annex_f",
           .inputs = inputs,
           .source = source,
           .guards_against = "a wrong result at a zero, infinity, NaN, pole or domain edge"});
    }
  };
  const Points outside_unit{{1.5}, {-1.5}};
  table("1", {"acos"}, joined({{{1}}, signed_values({{1.5, kInf, NAN}})}));
  table("1", {"asin"}, ends(outside_unit));
  table("1", {"atan", "cos", "sin", "tan"}, ends());
  table("1", {"atan2"}, either_at_an_end({1, 3}));
  table("2", {"acosh"}, ends({{1}, {0.5}, {-1}}));
  table("2", {"atanh"}, ends(joined({{{1}, {-1}}, outside_unit})));
  table("2", {"asinh", "cosh", "sinh", "tanh"}, ends());
  table("3", {"exp", "exp2", "expm1", "frexp", "ilogb", "logb", "modf"}, ends());
  table("3", {"log", "log10", "log2"}, ends({{1}, {-1}}));
  table("3", {"log1p"}, ends({{-1}, {-1.5}}));
  table("3", {"ldexp", "scalbn"},
        joined({signed_values({{0, kInf, NAN}, {0, 1, 5000}}), signed_values({{1.5}, {0}})}),
        "*_i32");
  table("4", {"cbrt", "fabs"}, ends());
  table("4", {"sqrt"}, ends({{-1}}));
  table("4", {"hypot"}, either_at_an_end({1, 3}));
  table("4", {"pow"},
        joined({either_at_an_end({0.5, 1, 2, 3}), {{1, 0.5}, {1, -3}, {-1, 0.5}, {-2, -1.5}}}));
  table("5", {"erf"}, ends());
  table("5", {"erfc"}, signed_values({{kInf, NAN}}));
  table("5", {"lgamma"}, ends({{1}, {2}, {-1}, {-2}, {-0x1p60}}));
  table("5", {"tgamma"}, ends({{-1}, {-2}, {-0x1p60}}));
  table("6", {"ceil", "floor", "nearbyint", "rint", "round", "trunc"}, ends({{-0.25}}));
  table("7", {"fmod", "remainder", "remquo"}, either_at_an_end({1.5}));
  table("8", {"copysign"}, either_at_an_end({1.5}));
  table("9", {"fdim", "fmax", "fmin"}, either_at_an_end({1.5}));
  table("10", {"fma"}, signed_values({{0, 1, kInf}, {0, kInf}, {0, kInf, NAN}}));
}

}  // namespace ulpgate::regression
