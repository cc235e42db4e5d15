#include "suites/catalog.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "reference/errors.h"
#include "suites/opencl/opencl.h"
#include "suites/suites.h"

namespace ulpgate {
namespace {

// A wrapper of ours is selected by the name that it has inside our namespace, and one that
// only passes options by the name of the function that gets them.
std::string_view spelling(const Binding& binding) {
  constexpr std::string_view kNamespace = "ulpgate::";
  const std::string_view name = binding.callable;
  if (name.starts_with("ulpgate::with")) {
    const std::string_view arguments = name.substr(name.find('<') + 1);
    return arguments.substr(0, arguments.find(','));
  }
  return name.starts_with(kNamespace) ? name.substr(kNamespace.size()) : name;
}

// The name of the scalar form.
std::string opencl_spelling(const Binding& binding) {
  std::string name = binding.callable;
  if (const auto gap = name.find("{}"); gap != name.npos) name.erase(gap, 2);
  return name;
}

// Levenshtein's, with a swap of neighbours as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// To the nearest of the id, its leading and trailing components, and the callables' names.
std::size_t distance(std::string_view selector, const Case& candidate) {
  const std::string_view id = candidate.id;
  std::size_t least = edit_distance(selector, id);
  const auto consider = [&](std::string_view name) {
    least = std::min(least, edit_distance(selector, name));
  };
  for (std::size_t slash = id.find('/'); slash != id.npos; slash = id.find('/', slash + 1)) {
    consider(id.substr(0, slash));
    consider(id.substr(slash + 1));
  }
  if (candidate.cuda) consider(spelling(*candidate.cuda));
  return least;
}

[[noreturn]] void refuse(std::span<const Case> cases, std::string_view selector) {
  constexpr std::size_t kLongest = 100;
  constexpr std::size_t kSuggestions = 3;
  const std::string_view shown = selector.substr(0, kLongest);
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const Case& candidate : cases) ranked.emplace_back(distance(shown, candidate), candidate.id);
  std::ranges::sort(ranked);
  std::vector<std::string_view> nearest;
  for (std::size_t i = 0; i < std::min(kSuggestions, ranked.size()); ++i) {
    nearest.push_back(ranked[i].second);
  }
  throw UsageError(
      fmt::format("no case matches '{}'; the nearest ids are {}", shown, fmt::join(nearest, ", ")));
}

std::vector<Case>& all_cases() {
  static std::vector<Case> all = [] {
    std::vector<Case> cases;
    add_fast_suite(cases);
    add_integer_suite(cases);
    add_ptx_suite(cases);
    add_rounded_suite(cases);
    add_math_suite(cases);
    add_math_mode_bounds(cases);
    add_complex_suite(cases);
    add_warp_suite(cases);
    add_reinterpret_suite(cases);
    add_half_cases(cases);
    add_convert_suite(cases);
    add_regression_suite(cases);
    std::ranges::sort(cases, {}, &Case::id);
    return cases;
  }();
  return all;
}

}  // namespace

const std::vector<Case>& catalog() { return all_cases(); }

void extend_catalog(std::vector<Case> more) {
  std::vector<Case>& cases = all_cases();
  for (Case& added : more) {
    const auto place = std::ranges::lower_bound(cases, added.id, {}, &Case::id);
    if (place != cases.end() && place->id == added.id) {
      throw UsageError(fmt::format("the catalog has {} already", added.id));
    }
    cases.insert(place, std::move(added));
  }
}

const std::vector<Case>& opencl_catalog() {
  static const std::vector<Case> all = [] {
    std::vector<Case> cases = opencl::all_cases(catalog());
    std::ranges::sort(cases, {}, &Case::id);
    return cases;
  }();
  return all;
}

bool matches(std::string_view selector, const Case& candidate) {
  if (selector.ends_with('/')) selector.remove_suffix(1);
  if (selector.empty()) return false;
  // A regression only borrows its callable.
  if (candidate.guards_against.empty() &&
      ((candidate.cuda && spelling(*candidate.cuda) == selector) ||
       (candidate.opencl && opencl_spelling(*candidate.opencl) == selector))) {
    return true;
  }
  // A star crosses slashes, and a pattern that fits the leading components fits the id.
  return fnmatch(std::string(selector).c_str(), candidate.id.c_str(), FNM_LEADING_DIR) == 0;
}

std::vector<const Case*> select(std::span<const Case> cases,
                                std::span<const std::string> selectors) {
  std::vector<bool> chosen(cases.size(), selectors.empty());
  for (const std::string& selector : selectors) {
    bool found = false;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (matches(selector, cases[i])) chosen[i] = found = true;
    }
    if (!found) refuse(cases, selector);
  }
  std::vector<const Case*> selected;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (chosen[i]) selected.push_back(&cases[i]);
  }
  return selected;
}

std::vector<const Case*> select(Language language, std::span<const std::string> selectors) {
  const auto cases_of = [language](bool own) -> const std::vector<Case>& {
    return (language == Language::cuda) == own ? catalog() : opencl_catalog();
  };
  if (selectors.empty()) return select(cases_of(true), selectors);
  std::map<std::string_view, const Case*> chosen;
  for (const std::string& selector : selectors) {
    const auto fits = [&](const Case& candidate) { return matches(selector, candidate); };
    const bool own =
        std::ranges::any_of(cases_of(true), fits) || std::ranges::none_of(cases_of(false), fits);
    for (const Case* found : select(cases_of(own), std::span(&selector, 1))) {
      // The other language's name for a case that both have.
      const auto twin = std::ranges::lower_bound(cases_of(true), found->id, {}, &Case::id);
      chosen[found->id] = twin != cases_of(true).end() && twin->id == found->id ? &*twin : found;
    }
  }
  std::vector<const Case*> selected;
  selected.reserve(chosen.size());
  for (const auto& [id, found] : chosen) selected.push_back(found);
  return selected;
}

}  // namespace ulpgate
