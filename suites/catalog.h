// Every case that ulpgate ships, and how selectors pick from them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suites/case.h"

namespace ulpgate {

// Sorted by id.
const std::vector<Case>& catalog();
// Moves the catalog's cases, so call it before any is in use. Throws UsageError for a taken id.
void extend_catalog(std::vector<Case> more);

// What OpenCL has. A case that CUDA has too has the same id. It is made when it is first asked for.
const std::vector<Case>& opencl_catalog();

// A selector is an id, its leading components, a glob, or a callable's name.
bool matches(std::string_view selector, const Case& candidate);

// The cases that any selector matches, in order; all of them if there is no selector. Throws
// UsageError, naming the nearest ids, for a selector that matches nothing.
std::vector<const Case*> select(std::span<const Case> cases,
                                std::span<const std::string> selectors);

// The same, of the cases that a language has. A selector that matches none of those takes the other
// language's, so that a run can say why it skips them.
std::vector<const Case*> select(Language language, std::span<const std::string> selectors);

}  // namespace ulpgate
