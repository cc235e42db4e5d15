// Moves a lane's result within the tolerance that the PTX ISA documents for its instruction.
#pragma once

#include "harness/device/cpu/sfu/sfu.h"

namespace ulpgate::sfu {

// Each takes the result that the profile gave, and returns the one to use in its place.
std::uint32_t nudge_f32(Operation operation, const Context& context, std::size_t lane,
                        std::uint32_t input, std::uint32_t result);
std::uint32_t nudge_quotient(const Context& context, std::size_t lane, std::uint32_t dividend,
                             std::uint32_t divisor, std::uint32_t result);
std::uint16_t nudge_16(Operation operation, bool bfloat, const Context& context, std::size_t lane,
                       std::uint16_t input, std::uint16_t result);
// The f64 forms have no documented tolerance: their high word moves by one unit.
std::uint32_t nudge_high_word(const Context& context, std::size_t lane, std::uint32_t input,
                              std::uint32_t result);

}  // namespace ulpgate::sfu
