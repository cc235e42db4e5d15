// Compares a card's results with a profile's, and says where they differ.
#pragma once

#include <string>
#include <vector>

#include "harness/calibrate/forms.h"

namespace ulpgate::calibrate {

struct Mismatch {
  std::vector<Bits> operands;
  Bits card = 0;
  Bits profile = 0;
};

struct Comparison {
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::vector<Mismatch> samples;  // The first and last of each batch.
  // A replay knows only which batches differ, and counts those.
  bool counts_batches = false;
  std::string error;  // Why it was not finished.

  bool is_exact() const { return checked > 0 && mismatches == 0 && error.empty(); }
  void add(const Comparison& later);
};

Comparison compare(const Form& form, const sfu::Profile& profile, const Batch& batch,
                   std::span<const std::byte> card);

// Equal for results that compare() finds equal.
std::uint64_t digest_of(const Form& form, std::span<const std::byte> results);

// A line for the counts, and one each for a few samples from all over the sweep.
std::string describe(const Form& form, const Comparison& comparison);

}  // namespace ulpgate::calibrate
