#include "harness/calibrate/fit.h"

#include <fmt/core.h>

#include "harness/calibrate/row_solver.h"
#include "harness/run/threads.h"

namespace ulpgate::calibrate {
namespace {

sfu::Row fit_row(const Recording& recording, std::size_t row) {
  std::vector<Observation> observations;
  bool recorded = false;
  for (const Track& track : recording.tracks) {
    if (track.row != row) continue;
    recorded = true;
    const std::vector<std::uint32_t> results = unpack(track);
    observations.reserve(observations.size() + results.size());
    const Ramp& inputs = track.batch.operands.front();
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto input = static_cast<std::uint32_t>(inputs.first + i * inputs.stride);
      if (auto seen = observe(track.form->operation, input, results[i]))
        observations.push_back(*seen);
    }
  }
  if (!recorded) throw UsageError(fmt::format("the recording lacks row {}", row));
  return solve_row(observations);
}

std::vector<Comparison> compare_tracks(const Recording& recording, const sfu::Profile& profile) {
  std::vector<Comparison> by_track(recording.tracks.size());
  in_parallel(by_track.size(), [&](std::size_t index) {
    const Track& track = recording.tracks[index];
    const std::vector<std::uint32_t> results = unpack(track);
    by_track[index] = compare(*track.form, profile, track.batch, std::as_bytes(std::span(results)));
  });
  std::vector<Comparison> by_form(all_forms().size());
  for (std::size_t index = 0; index < by_track.size(); ++index) {
    by_form[recording.tracks[index].form - all_forms().data()].add(by_track[index]);
  }
  return by_form;
}

}  // namespace

std::uint64_t Fit::mismatches() const {
  std::uint64_t total = 0;
  for (const Comparison& comparison : comparisons) total += comparison.mismatches;
  return total;
}

Fit fit(const Recording& recording) {
  Fit result{{sfu::Origin::fitted, recording.card.name, recording.card.driver}};
  in_parallel(sfu::kRows,
              [&](std::size_t row) { result.profile.rows[row] = fit_row(recording, row); });
  result.comparisons = compare_tracks(recording, result.profile);
  result.profile.verification =
      fmt::format("not verified; {} recorded results differ", result.mismatches());
  return result;
}

}  // namespace ulpgate::calibrate
