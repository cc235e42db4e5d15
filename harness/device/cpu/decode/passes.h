// The passes that make a freshly decoded routine ready to run.
#pragma once

#include "harness/device/cpu/code.h"

namespace ulpgate::ptx {

// Drops unreachable blocks, and orders the rest so that a block comes after all that lead to it
// (but for loops' back edges) and a loop's exits come after its body.
void order_blocks(Routine& routine);
// Fills in each block's `live`.
void find_live_registers(Routine& routine);
// Renumbers the registers, so that those never live together share a number.
void share_registers(Routine& routine);

// Fuses products into sums as ptxas does. It needs the live registers.
void contract(Routine& routine);

// All of the above, and the simplifications that change no result.
void prepare(Routine& routine, bool contracting);

}  // namespace ulpgate::ptx
