// The driver process: a second copy of this program, and the only one that calls the CUDA driver.
//
// CUDA offers one way to recover from a kernel that faults or hangs, which is to end the process.
#pragma once

namespace ulpgate::cuda {

// With this as its only argument, a program that links the cuda device becomes the driver process.
const char* worker_argument();

}  // namespace ulpgate::cuda
