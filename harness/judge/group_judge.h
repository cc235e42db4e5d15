// Judges whole blocks of threads, bit for bit, against the results that were dealt with them.
#pragma once

#include "harness/device/device.h"
#include "harness/judge/tally.h"
#include "suites/group.h"

namespace ulpgate {

struct DealtBlock : ThreadBlock {
  Bits key = 0;
  std::uint64_t index = 0;  // Among the case's blocks.
};

// The blocks are those of one launch. A failure always carries a table of its lanes, and with
// `tabulate_all` so does a witness that passed.
void judge_blocks(const Referee& referee, std::span<const DealtBlock> blocks,
                  const ResultColumns& results, bool tabulate_all, Tally& tally);

}  // namespace ulpgate
