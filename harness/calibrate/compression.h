// Zstandard frames, with checksums.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ulpgate::calibrate {

std::vector<std::uint8_t> compress(std::span<const std::uint8_t> bytes);
// Nothing if the frame is damaged, cut short or holds more than `limit` bytes.
std::optional<std::vector<std::uint8_t>> decompress(std::span<const std::uint8_t> frame,
                                                    std::size_t limit);

}  // namespace ulpgate::calibrate
