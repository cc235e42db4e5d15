// Checks a profile against a card on every form, and decides whether it may be called measured.
#pragma once

#include <functional>

#include "harness/calibrate/card.h"
#include "harness/calibrate/comparison.h"
#include "harness/device/cpu/sfu/profile.h"

namespace ulpgate::calibrate {

struct FormCheck {
  const Form* form = nullptr;
  Comparison comparison;
  // Of the card's results for each batch, so that another profile can be checked without the card.
  std::vector<std::uint64_t> digests;
};

struct Verification {
  Identity card;
  int input_bits = kAllInputBits;
  std::vector<FormCheck> checks;

  bool has_errors() const;
  // Every form that the card has was run on its whole sweep, without a mismatch.
  bool is_exact() const;
};

using Progress = std::function<void(const FormCheck&)>;

// A form that fails to run gets an error, and the others are still run.
Verification verify(Card& card, const sfu::Profile& profile, int input_bits,
                    const Progress& progress);
// The same check, against the digests and mismatches of an earlier one.
Verification replay(const Verification& earlier, const sfu::Profile& profile,
                    const Progress& progress);

// The profile with this verification in its header. It is measured only if the verification is
// exact, covers all inputs and ran on hardware.
sfu::Profile certified(sfu::Profile profile, const Verification& verification);

}  // namespace ulpgate::calibrate
