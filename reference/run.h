// Inputs in which one argument steps through evenly spaced encodings and the others stay fixed.
#pragma once

#include <span>

#include "reference/real.h"

namespace ulpgate {

struct Run {
  Values first{};
  std::size_t axis = 0;
  Bits stride = 1;
  std::size_t count = 1;

  Values at(std::size_t offset) const {
    Values values = first;
    values[axis] += offset * stride;
    return values;
  }
  Run part(std::size_t offset, std::size_t length) const {
    return {at(offset), axis, stride, length};
  }
  Run after(std::size_t length) const { return part(length, count - length); }
};

// A segment is a run whose axis keeps to one sign and one binade, to zero, to infinity or to NaNs.
// The values of a finite one are evenly spaced too. This gives the one that `run` starts with.
Run first_segment(const Run& run, const Format& axis);
std::size_t segment_length(const Format& axis, Bits first, Bits stride, std::size_t at_most);

Point to_point(std::span<const Format* const> formats, const Values& values);

}  // namespace ulpgate
