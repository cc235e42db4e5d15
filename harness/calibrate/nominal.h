// Fits the nominal profile, which follows the mathematical functions instead of a card.
#pragma once

#include "harness/device/cpu/sfu/profile.h"

namespace ulpgate::calibrate {

// The same on every machine. harness/device/cpu/sfu/nominal.sfu holds its text.
sfu::Profile fit_nominal();

}  // namespace ulpgate::calibrate
