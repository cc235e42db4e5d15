#include "harness/calibrate/recording.h"

#include <fmt/core.h>

#include <cstring>

#include "harness/calibrate/compression.h"
#include "harness/calibrate/rows.h"
#include "harness/run/threads.h"

namespace ulpgate::calibrate {
namespace {

constexpr int kSampleBits = 15;
constexpr std::size_t kPlanes = sizeof(std::uint32_t);

std::vector<Track> planned_tracks(const Identity& card) {
  std::vector<Track> tracks;
  for (const sfu::Table& table : sfu::kTables) {
    for (std::uint32_t row = 0; row < table.rows; ++row) {
      for (const Ramp& ramp : inputs_of_row(table.operation, row)) {
        tracks.push_back({&bare_form(table.operation), table.first_row + row, {{ramp}}});
      }
    }
  }
  for (const Form& form : all_forms()) {
    if (!card.has(form)) continue;
    for (const Batch& batch : sweep(form, kSampleBits)) tracks.push_back({&form, {}, batch});
  }
  return tracks;
}

}  // namespace

Recording record(Card& card) {
  Recording recording{card.identity(), planned_tracks(card.identity())};
  in_parallel(recording.tracks.size(), [&](std::size_t index) {
    Track& track = recording.tracks[index];
    try {
      track.packed = pack(card.run(*track.form, track.batch));
    } catch (const RunError&) {
      // A derived form must not cost us the tables. The verification reports its error.
      if (track.row) throw;
    }
  });
  std::erase_if(recording.tracks, [](const Track& track) { return track.packed.empty(); });
  return recording;
}

// Each word is predicted to lie on the line through the two before it. The errors, with their sign
// in the lowest bit, are split into planes of bytes, of which the upper three are mostly zero.
std::vector<std::uint8_t> pack(std::span<const std::byte> results) {
  const std::size_t count = results.size() / kPlanes;
  std::vector<std::uint8_t> planes(count * kPlanes);
  std::uint32_t previous = 0;
  std::uint32_t step = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, &results[i * kPlanes], sizeof word);
    const std::uint32_t error = word - previous - step;
    const std::uint32_t folded = error << 1 ^ (0 - (error >> 31));
    for (std::size_t plane = 0; plane < kPlanes; ++plane) {
      planes[plane * count + i] = static_cast<std::uint8_t>(folded >> 8 * plane);
    }
    step = word - previous;
    previous = word;
  }
  return compress(planes);
}

std::vector<std::uint32_t> unpack(const Track& track) {
  const std::size_t size = track.batch.count() * track.form->bytes;
  const auto planes = decompress(track.packed, size);
  if (!planes || planes->size() != size || size % kPlanes != 0) {
    throw UsageError(fmt::format("the recording of {} is damaged", track.form->name));
  }
  std::vector<std::uint32_t> words(size / kPlanes);
  std::uint32_t previous = 0;
  std::uint32_t step = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::uint32_t folded = 0;
    for (std::size_t plane = 0; plane < kPlanes; ++plane) {
      folded |= std::uint32_t{(*planes)[plane * words.size() + i]} << 8 * plane;
    }
    step += folded >> 1 ^ (0 - (folded & 1));
    words[i] = previous += step;
  }
  return words;
}

}  // namespace ulpgate::calibrate
