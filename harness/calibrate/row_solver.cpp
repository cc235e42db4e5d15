// Three observations confine c1 and c2 to a small box, and every pair in the box is tried.
#include "harness/calibrate/row_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace ulpgate::calibrate {
namespace {

using sfu::Row;

// An observation's middle is within 2^16 of the true value, which is 1/2 in c1·2^17 and 2 in
// c2·2^15. A parabola through both ends and the centre magnifies that eightfold.
constexpr int kC1Reach = 6;
constexpr int kC2Reach = 20;

std::int32_t rounded(double coefficient) {
  constexpr double kLimit = (1 << 21) - kC2Reach - 1;
  return static_cast<std::int32_t>(std::lround(std::clamp(coefficient, -kLimit, kLimit)));
}

// Avoids the first and last offsets, where an unknown special case would most likely be.
Row through_three(std::span<const Observation> observations) {
  const auto nearest = [&](std::int64_t offset) {
    return *std::min_element(observations.begin(), observations.end(), [&](auto& a, auto& b) {
      return std::abs(a.offset - offset) < std::abs(b.offset - offset);
    });
  };
  struct Step {
    double x, square, y;
  };
  const Observation start = nearest(6);
  const auto step_to = [&](const Observation& end) {
    return Step{static_cast<double>(end.offset) - start.offset,
                static_cast<double>(sfu::truncated_square(end.offset) -
                                    sfu::truncated_square(start.offset)),
                static_cast<double>(end.low + end.high - start.low - start.high) / 2};
  };
  const Step a = step_to(nearest(sfu::kRowLength / 2 + 6));
  const Step b = step_to(nearest(sfu::kRowLength - 6));
  const double determinant = a.x * b.square - b.x * a.square;
  if (determinant == 0) return {};
  return {0, rounded((a.y * b.square - b.y * a.square) / determinant),
          rounded((a.x * b.y - b.x * a.y) / determinant)};
}

std::vector<Row> candidates_around(const Row& centre) {
  std::vector<Row> candidates;
  for (int step1 = -kC1Reach; step1 <= kC1Reach; ++step1) {
    for (int step2 = -kC2Reach; step2 <= kC2Reach; ++step2) {
      candidates.push_back({0, centre.c1 + step1, centre.c2 + step2});
    }
  }
  return candidates;
}

// The values of c0 that the observations allow, and the two that set its ends.
struct Window {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::int64_t high = std::numeric_limits<std::int64_t>::max();
  Observation lowest{};
  Observation highest{};

  bool empty() const { return low > high; }
};

Window window_for(const Row& row, std::span<const Observation> observations) {
  Window window;
  for (const Observation& seen : observations) {
    const std::int64_t value = row.at(seen.offset);
    if (seen.low - value > window.low) window.low = seen.low - value, window.lowest = seen;
    if (seen.high - value < window.high) window.high = seen.high - value, window.highest = seen;
    if (window.empty()) break;
  }
  return window;
}

std::optional<Row> exact_row(std::span<const Row> candidates,
                             std::span<const Observation> observations) {
  // What refuted one candidate refutes most others at once.
  std::vector<Observation> witnesses;
  for (const Row& row : candidates) {
    if (window_for(row, witnesses).empty()) continue;
    const Window window = window_for(row, observations);
    if (!window.empty()) return Row{window.low, row.c1, row.c2};
    witnesses.insert(witnesses.end(), {window.lowest, window.highest});
  }
  return std::nullopt;
}

// Sets c0 to suit the most of every `stride`th observation, and returns how many that is.
std::size_t vote(Row& row, std::span<const Observation> observations, std::size_t stride) {
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> ends;
  for (std::size_t i = 0; i < observations.size(); i += stride) {
    const std::int64_t value = row.at(observations[i].offset);
    starts.push_back(observations[i].low - value);
    ends.push_back(observations[i].high - value);
  }
  std::sort(starts.begin(), starts.end());
  std::sort(ends.begin(), ends.end());
  std::size_t most = 0;
  for (std::size_t started = 0, ended = 0; started < starts.size(); ++started) {
    while (ends[ended] < starts[started]) ++ended;
    if (started + 1 - ended <= most) continue;
    most = started + 1 - ended;
    row.c0 = starts[started];
  }
  return most;
}

Row most_agreeable_row(std::span<const Row> candidates, std::span<const Observation> observations) {
  constexpr std::size_t kSampleStride = 251;
  Row best;
  std::size_t most = 0;
  for (const Row& candidate : candidates) {
    Row trial = candidate;
    const std::size_t votes = vote(trial, observations, kSampleStride);
    if (votes > most) most = votes, best = candidate;
  }
  vote(best, observations, 1);
  return best;
}

}  // namespace

Row solve_row(std::span<const Observation> observations) {
  if (observations.empty()) return {};
  const std::vector<Row> candidates = candidates_around(through_three(observations));
  const std::optional<Row> exact = exact_row(candidates, observations);
  const Row row = exact ? *exact : most_agreeable_row(candidates, observations);
  return row.fits() ? row : Row{};
}

}  // namespace ulpgate::calibrate
