// What the parts of the regression suite share.
#pragma once

#include "suites/case.h"

namespace ulpgate::regression {

struct Regression {
  std::string_view of;    // The case whose callable and reference it has.
  std::string_view name;  // Replaces the last part of that id.
  std::vector<Point> inputs;
  // What requires the correctly rounded result. Without it, the case's default bound holds.
  std::string_view source;
  std::string_view guards_against;
  bool literal = false;  // Its inputs are compile-time constants in every mode.
};

// A "*" in `of` stands for both f32 and f64.
void add(std::vector<Case>& cases, const Regression& regression);

void add_annex_f(std::vector<Case>& cases);
void add_complex(std::vector<Case>& cases);

}  // namespace ulpgate::regression
