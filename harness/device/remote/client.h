// The modules and queues of a device whose driver runs in another process.
#pragma once

#include "harness/device/remote/supervisor.h"

namespace ulpgate::remote {

// Has the driver load the image now, so that it fails here if it will. Throws RunError.
std::unique_ptr<Module> load_module(std::shared_ptr<Supervisor> supervisor, std::string image);

std::unique_ptr<Queue> make_queue(std::shared_ptr<Supervisor> supervisor, Staging staging);

}  // namespace ulpgate::remote
