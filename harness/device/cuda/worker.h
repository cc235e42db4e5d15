// The cuda device's driver process.
//
// It describes the system with the driver's release and a line for each GPU. Its setup is the image
// of ramps.cu.
#pragma once

#include "harness/device/remote/process.h"

namespace ulpgate::cuda {

extern const remote::DriverKind kDriver;

}  // namespace ulpgate::cuda
