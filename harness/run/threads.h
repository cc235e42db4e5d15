// Work on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace ulpgate {

// Calls `body` with at most this many threads available to in_parallel; zero for one on each core.
void with_threads(unsigned threads, const std::function<void(unsigned threads)>& body);

// Calls `task` with 0, 1, ... count - 1, and passes on an exception that one throws.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace ulpgate
