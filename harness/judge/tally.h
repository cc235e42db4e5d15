// The counts and the worst results of a case so far. Tallies merge in any order.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <vector>

#include "harness/judge/bins.h"
#include "harness/judge/referee.h"
#include "reports/record.h"

namespace ulpgate {

struct Judged {
  std::uint64_t index = 0;
  Values inputs{};
  Values got{};
  Assessment assessment;
  std::shared_ptr<const LaneTable> lanes;
};

// Of two failures, the one for which this is greater is the worse.
inline auto severity(const Assessment& failure, std::uint64_t index) {
  return std::tuple(failure.covered_by == 0, failure.special != Special::none, failure.error(),
                    ~index);
}

class Tally {
 public:
  static constexpr std::size_t kKeptFailures = 64;

  struct Bin {
    std::uint64_t checked = 0;
    std::uint64_t max_steps = 0;
    std::uint64_t digest = 0;
    double ulp = 0;  // Binned.
    std::uint64_t failed = 0;
    std::uint64_t wrong_special = 0;
  };
  struct Counts {
    std::uint64_t checked = 0;
    std::uint64_t failed = 0;
    std::uint64_t wrong_special = 0;
    std::array<std::uint64_t, kStepClasses> steps{};
    std::array<std::uint64_t, Referee::kMaxExpectations> expected{};
  };

  // A conforming result whose errors are below both changes no maximum.
  struct Records {
    double ulp = 0;
    double normwise = 0;

    bool stand(double its_ulp, double its_normwise) const {
      return its_ulp < ulp && its_normwise < normwise;
    }
  };

  // Is told of each failure that no expectation covers. Its error may be overstated.
  std::function<void(const Judged&)> watcher;

  // An empty tally that knows the results to beat.
  Tally fork() const;
  void merge(const Tally& other);

  // Each input is counted once, by one of these.
  void count(std::size_t bin, std::uint64_t steps, std::uint64_t inputs = 1);
  void count(std::size_t bin, const Assessment& assessment);
  void count(std::size_t bin, const Judged& judged);  // This one tells the watcher.
  void count(std::size_t bin, const SiftSummary& settled);
  void add_digest(std::size_t bin, std::uint64_t digest) { bins_[bin].digest += digest; }

  Records records_in(std::size_t bin, std::uint64_t index) const;  // For this index or later.
  // Whether rank() could change anything, for an assessment whose error may be overstated.
  bool could_rank(std::size_t bin, std::uint64_t index, const Assessment& at_most) const;
  void rank(std::size_t bin, const Judged& judged);

  const Counts& counts() const { return counts_; }
  const std::array<Bin, kBins>& bins() const { return bins_; }
  const std::optional<Judged>& largest() const { return largest_; }  // Wrong specials aside.
  double max_ulp() const { return max_ulp_; }
  const std::vector<Judged>& failures() const { return failures_; }  // The worst, worst first.
  // All of its state, for a checkpoint.
  auto members() { return std::tie(counts_, bins_, largest_, max_ulp_, failures_); }

 private:
  void offer(const Judged& judged);

  Counts counts_;
  std::array<Bin, kBins> bins_{};
  std::optional<Judged> largest_;
  double max_ulp_ = 0;  // That of `largest_`, unless results are ranked normwise.
  std::vector<Judged> failures_;
};

}  // namespace ulpgate
