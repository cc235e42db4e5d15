// Judges a chunk's results as they arrive: by the screen where it is certain, else by MPFR.
#pragma once

#include <memory>

#include "harness/device/device.h"
#include "harness/inputs/chunk.h"
#include "harness/judge/screened.h"

namespace ulpgate {

class Judge {
 public:
  // The first three arguments outlive the judge.
  Judge(const Referee& referee, const Chunk& chunk, Tally& tally, bool screen);

  // The results of the chunk's next `count` inputs; a multiple of kBlock, except at its end,
  // if the digest is not to depend on the counts. They are in the tally when it returns.
  // Throws RunError if the audit finds that the screen and MPFR disagree.
  void judge(const ResultColumns& results, std::size_t count);

 private:
  void next_span();
  Run extended(const Run& segment) const;
  void add_digest(const Block& block);

  const Referee& referee_;
  const Chunk& chunk_;
  Tally& tally_;
  std::unique_ptr<ScreenedJudge> screened_;  // Null if MPFR judges alone.

  std::size_t judged_ = 0;  // Of the chunk's inputs.
  std::size_t next_run_ = 0;
  Run rest_of_run_{.count = 0};
  Run rest_of_span_{.count = 0};
  std::size_t bin_ = 0;  // The span's.
};

}  // namespace ulpgate
