// The one parallel loop that calibration needs.
#pragma once

#include <cstddef>
#include <functional>

namespace ulpgate::calibrate {

// Calls `body` for each index below `count`, on all cores, and rethrows the first exception.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace ulpgate::calibrate
