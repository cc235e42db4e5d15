// Records what a card returns at every position of every table, so that a fit can run anywhere.
#pragma once

#include <optional>
#include <vector>

#include "harness/calibrate/card.h"

namespace ulpgate::calibrate {

// One batch's results, compressed without the help of any profile.
struct Track {
  const Form* form = nullptr;
  // The profile's row that it shows. A track without one samples its form's whole domain.
  std::optional<std::size_t> row;
  Batch batch;
  std::vector<std::uint8_t> packed;
};

struct Recording {
  Identity card;
  std::vector<Track> tracks;
};

Recording record(Card& card);

std::vector<std::uint8_t> pack(std::span<const std::byte> results);
// The results, as 32-bit words. Throws UsageError if the track is damaged.
std::vector<std::uint32_t> unpack(const Track& track);

}  // namespace ulpgate::calibrate
