#include "harness/calibrate/parallel.h"

#include <tbb/parallel_for.h>

namespace ulpgate::calibrate {

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& body) {
  tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner());
}

}  // namespace ulpgate::calibrate
