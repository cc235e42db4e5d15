// Several devices of one model, which share a run's launches.
#pragma once

#include <memory>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate {

// Queues go to the members in turn. Throws UsageError if the members differ, since one record
// describes one kind of device.
std::unique_ptr<Device> make_team(std::vector<std::unique_ptr<Device>> members);

}  // namespace ulpgate
