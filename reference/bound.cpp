#include "reference/bound.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ulpgate {
namespace {

double coordinate(const Region& region, const Point& arguments) {
  const double value = arguments[region.argument];
  return region.of_magnitude ? std::abs(value) : value;
}

std::string describe(const Tolerance& tolerance) {
  if (tolerance.any_result) return "unspecified";
  if (tolerance.steps == kInfinity) return "unbounded";
  std::vector<std::string> parts;
  if (tolerance.steps > 0) {
    parts.push_back(fmt::format("{} step{}", tolerance.steps, tolerance.steps == 1 ? "" : "s"));
  }
  if (tolerance.ulp > 0) parts.push_back(fmt::format("{} ulp", tolerance.ulp));
  if (tolerance.normwise > 0) parts.push_back(fmt::format("{} ulp normwise", tolerance.normwise));
  if (tolerance.absolute > 0) parts.push_back(fmt::format("absolute {:.6g}", tolerance.absolute));
  if (tolerance.relative > 0) parts.push_back(fmt::format("relative {:.6g}", tolerance.relative));
  return parts.empty() ? "0 steps" : fmt::format("{}", fmt::join(parts, " or "));
}

std::string describe(const Region& region) {
  constexpr std::string_view kNames = "xyzwabcd";
  const char letter = kNames[region.argument];
  const std::string name = region.of_magnitude ? fmt::format("|{}|", letter) : std::string{letter};
  const auto [low, high] = region.interval;
  if (low == high) return fmt::format("{} = {}", name, low);
  if (high == kInfinity) return fmt::format("{} >= {}", name, low);
  if (low == -kInfinity) return fmt::format("{} <= {}", name, high);
  return fmt::format("{} <= {} <= {}", low, name, high);
}

bool is_exact_at_a_point(const Clause& clause) {
  return clause.where.size() == 1 &&
         clause.where[0].interval.low == clause.where[0].interval.high && !clause.formula &&
         describe(clause.tolerance) == describe(Tolerance{});
}

}  // namespace

Bound resolve(const Bound& bound, const Version& toolkit, Mode mode) {
  Bound resolved;
  for (const Clause& clause : bound) {
    if (clause.before && toolkit >= *clause.before) continue;
    if (!clause.modes.empty() && std::ranges::count(clause.modes, mode) == 0) continue;
    resolved.push_back(clause);
    if (clause.where.empty()) break;
  }
  return resolved;
}

bool contains(const std::vector<Region>& regions, const Point& arguments) {
  return std::ranges::all_of(regions, [&](const Region& region) {
    const double value = coordinate(region, arguments);
    return region.interval.low <= value && value <= region.interval.high;
  });
}

const Clause* clause_at(const Bound& bound, const Point& arguments) {
  const auto found = std::ranges::find_if(
      bound, [&](const Clause& clause) { return contains(clause.where, arguments); });
  return found == bound.end() ? nullptr : &*found;
}

Tolerance tolerance_at(const Bound& bound, const Point& arguments) {
  const Clause* clause = clause_at(bound, arguments);
  if (clause == nullptr) return {};
  return clause->formula ? clause->formula->at(arguments) : clause->tolerance;
}

std::optional<Tolerance> tolerance_over(const Bound& bound, const Point& first, const Point& last) {
  for (const Clause& clause : bound) {
    const bool disjoint = std::ranges::any_of(clause.where, [&](const Region& region) {
      const double a = coordinate(region, first);
      const double b = coordinate(region, last);
      return std::max(a, b) < region.interval.low || std::min(a, b) > region.interval.high;
    });
    if (disjoint) continue;
    const bool covers = contains(clause.where, first) && contains(clause.where, last);
    if (!covers || (clause.formula && !clause.formula->monotonic)) return std::nullopt;
    if (!clause.formula) return clause.tolerance;
    const Tolerance a = clause.formula->at(first);
    const Tolerance b = clause.formula->at(last);
    if (a.unmeasured || b.unmeasured) {
      return a.unmeasured == b.unmeasured && a.any_result == b.any_result ? std::optional(a)
                                                                          : std::nullopt;
    }
    return Tolerance{.steps = std::min(a.steps, b.steps),
                     .ulp = std::min(a.ulp, b.ulp),
                     .absolute = std::min(a.absolute, b.absolute),
                     .relative = std::min(a.relative, b.relative),
                     .normwise = std::min(a.normwise, b.normwise)};
  }
  return Tolerance{};
}

std::string describe(const Clause& clause) {
  std::string text = clause.formula ? clause.formula->text : describe(clause.tolerance);
  std::string_view joint = " for ";
  for (const Region& region : clause.where) {
    text.append(joint).append(describe(region));
    joint = " and ";
  }
  return text;
}

// Single arguments at which no error is allowed come last, so that the general rule leads.
std::string describe(const Bound& bound) {
  std::string text;
  std::string exceptions;
  for (const Clause& clause : bound) {
    if (text.empty() && &clause != &bound.back() && is_exact_at_a_point(clause)) {
      exceptions.append(exceptions.empty() ? "; 0 steps for " : " or ")
          .append(describe(clause.where[0]));
    } else {
      text.append(text.empty() ? "" : ", else ").append(describe(clause));
    }
  }
  return text + exceptions;
}

std::string describe_sources(const Bound& bound) {
  std::vector<std::string_view> sources;
  for (const Clause& clause : bound) {
    if (std::ranges::count(sources, clause.source) == 0) sources.emplace_back(clause.source);
  }
  return fmt::format("{}", fmt::join(sources, "; "));
}

}  // namespace ulpgate
