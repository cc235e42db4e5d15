// Where a launch's columns lie in a queue's two buffers, and how its inputs get there.
#pragma once

#include <array>
#include <cstddef>

#include "harness/device/device.h"

namespace ulpgate::remote {

// The GPU's buffer holds what is uploaded, then the results, then the inputs that the GPU writes
// itself. The host's buffer mirrors the first two parts, so each takes one copy.
struct Layout {
  struct Column {
    std::size_t offset = 0;
    std::size_t table_offset = 0;
    unsigned table_rows = 0;  // Not zero if the GPU writes the column, from a table of ramps.
    unsigned element_bytes = 0;
  };
  static constexpr std::size_t kMaxColumns = 32;

  std::array<Column, kMaxColumns> columns{};  // The inputs, then the results.
  std::size_t column_count = 0;
  std::size_t upload_end = 0;
  std::size_t results_end = 0;
  std::size_t device_end = 0;
  unsigned count = 0;
  std::byte poison{};
  BlockShape block{};
  std::array<std::byte, kMaxParameterBytes> parameter{};
  bool timed = false;  // The reply's text is then the kernel's nanoseconds.
};

struct Staging {
  bool device_writes_ramps = false;
  std::size_t spare_elements = 0;  // After each column, for a kernel that takes whole vectors.
};

Layout lay_out(const Launch& launch, const Staging& staging);  // Throws RunError.

// Fills in the host's buffer, which has at least `results_end` bytes.
void stage(const Launch& launch, const Layout& layout, std::byte* host);

}  // namespace ulpgate::remote
