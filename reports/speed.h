// What `bench` finds out about a case, as its record stores it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate {

struct Timing {
  double ns = 0;                // For each call, with the empty loop's time taken out.
  bool hidden_by_loop = false;  // The call adds too little to tell, so `ns` is an upper limit.
  double loop_ns = 0;           // With the loop left in.
  double noise = 0;             // The laps' standard deviation, as a share of `loop_ns`.
  std::uint64_t laps = 0;
};

struct SpeedRow {
  std::string inputs;                  // The workload's name.
  std::optional<double> instructions;  // Of PTX, executed for each call.
  std::optional<Timing> throughput;
  std::optional<Timing> latency;
};

// As ptxas reports them.
struct Resources {
  std::uint64_t registers = 0;
  std::uint64_t spill_bytes = 0;
  std::uint64_t stack_bytes = 0;
};

struct Speed {
  std::optional<Resources> resources;
  std::vector<SpeedRow> rows;  // None for a case that is not one call.
};

}  // namespace ulpgate
