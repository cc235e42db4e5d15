// The f32 instructions exactly as a profile gives them: sfu.h without the nudging.
#pragma once

#include "harness/device/cpu/sfu/sfu.h"

namespace ulpgate::sfu {

void run_datapath(Operation operation, const Profile& profile, bool ftz, const std::uint32_t* in,
                  std::uint32_t* out, std::size_t count);
void run_division(bool full, const Profile& profile, bool ftz, const std::uint32_t* dividend,
                  const std::uint32_t* divisor, std::uint32_t* out, std::size_t count);

}  // namespace ulpgate::sfu
