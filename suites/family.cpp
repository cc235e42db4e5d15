#include "suites/family.h"

#include <algorithm>
#include <cmath>

#include "reference/functions/functions.h"
#include "suites/landmarks.h"

namespace ulpgate {
namespace {

std::vector<Type> types_of(std::span<const Type* const> places, const Type& real) {
  std::vector<Type> types;
  for (const Type* type : places) {
    if (type != nullptr) types.push_back(type == &kReal ? real : *type);
  }
  return types;
}

Binding cuda_binding(const Family& family, std::string_view suffix, const Bound& bound) {
  Binding binding{
      .callable = std::string(family.cuda), .bound = bound, .least_toolkit = family.least_toolkit};
  if (family.cuda.empty()) binding.callable.append(family.name).append(suffix);
  if (const auto gap = family.cuda.find("{}"); gap != family.cuda.npos) {
    binding.callable.replace(gap, 2, suffix);
  }
  if (binding.callable.starts_with("ulpgate::")) binding.headers = {"wrappers.cuh"};
  return binding;
}

// A bound changes at the edges of its regions, and so does an implementation.
void add_region_edges(std::vector<Point>& points, const std::vector<Region>& regions) {
  for (const Region& region : regions) {
    for (const double edge : {region.interval.low, region.interval.high}) {
      if (!std::isfinite(edge)) continue;
      points.emplace_back()[region.argument] = edge;
      if (region.of_magnitude) points.emplace_back()[region.argument] = -edge;
    }
  }
}

InputHints hints_of(const Family& family, const Bound& bound, bool is_f64) {
  InputHints hints{
      .typical = is_f64 && !family.typical_f64.empty() ? family.typical_f64 : family.typical,
      .draw = family.draw,
      .limits = family.limits};
  std::vector<Point> edges;
  for (const Clause& clause : bound) add_region_edges(edges, clause.where);
  if (family.landmarks == nullptr && edges.empty()) return hints;
  hints.landmarks = [edges, landmarks = family.landmarks](const Format& format) {
    std::vector<Point> points = landmarks != nullptr ? landmarks(format) : std::vector<Point>{};
    points.insert(points.end(), edges.begin(), edges.end());
    return points;
  };
  return hints;
}

Case case_in(const Type& real, std::string_view suite, const Family& family) {
  const bool is_f64 = real.format == &kF64;
  const Bound& bound = is_f64 ? family.f64 : family.f32;
  Case made{.signature = {.arguments = types_of(family.shape.arguments, real),
                          .results = types_of(family.shape.results, real),
                          .returns_void = family.shape.returns_void},
            .cuda = cuda_binding(family, is_f64 ? "" : "f", bound),
            .inputs = hints_of(family, bound, is_f64)};
  made.id = id_of(suite, made.signature, family.name);
  made.references.push_back(family.reference.in(*real.format));
  if (family.second_reference) made.references.push_back(family.second_reference.in(*real.format));
  return made;
}

Case integer_case(const Type& integer, std::string_view suite, const Family& family) {
  Case made = case_in(kDouble, suite, family);
  std::ranges::fill(made.signature.arguments, integer);
  made.id = id_of(suite, made.signature, family.name);
  made.references = {ref::of_rounded_integers(made.references.front())};
  made.cuda->callable = "ulpgate::of_integers<" + made.cuda->callable + ">";
  made.cuda->headers = {"wrappers.cuh"};
  const std::size_t arity = made.signature.arguments.size();
  const Interval doubles{integer.format == &kI64 ? -0x1p53 : 0, 0x1p53};
  made.inputs = {.typical = std::vector(arity, doubles),
                 .landmarks = arity == 1 ? landmarks::small_integers : landmarks::integer_pairs};
  return made;
}

}  // namespace

std::string id_of(std::string_view suite, const Signature& signature, std::string_view name) {
  std::string id(suite);
  std::string_view previous;
  for (const Type& type : signature.arguments) {
    if (type.name != previous) id.append(previous.empty() ? "/" : "_").append(type.name);
    previous = type.name;
  }
  return id.append("/").append(name);
}

void add_family(std::vector<Case>& cases, std::string_view suite, const Family& family) {
  if (!family.f32.empty()) cases.push_back(case_in(kFloat, suite, family));
  if (!family.f64.empty()) cases.push_back(case_in(kDouble, suite, family));
  if (!family.of_integers) return;
  cases.push_back(integer_case(kLong, suite, family));
  cases.push_back(integer_case(kUnsignedLong, suite, family));
}

}  // namespace ulpgate
