#include "harness/judge/block.h"

#include <fmt/format.h>

#include "reference/errors.h"
#include "reference/number_text.h"

namespace ulpgate {

Block Block::part(std::size_t first, std::size_t count) const {
  Block part{inputs.part(first, count), index + first, bin, results};
  for (std::size_t r = 0; r < results.size(); ++r) {
    part.got[r] = got[r] + first * results[r].format->bytes();
  }
  return part;
}

Values Block::got_at(std::size_t i) const {
  Values values{};
  for (std::size_t r = 0; r < results.size(); ++r) {
    values[r] = element(got[r], results[r].format->bytes(), i);
  }
  return values;
}

void ask_mpfr(const Referee& referee, const Block& block, std::size_t i, Tally& tally) {
  Judged judged = block.unassessed(i);
  judged.assessment = referee.assess(judged.inputs, judged.got);
  tally.count(block.bin, judged);
  tally.rank(block.bin, judged);
}

void audit(const Referee& referee, Judged& judged) {
  const Assessment claim = judged.assessment;
  const Assessment& truth = judged.assessment = referee.assess(judged.inputs, judged.got);
  if (truth.failed == claim.failed && truth.covered_by == claim.covered_by &&
      truth.special == claim.special && truth.steps == claim.steps && truth.ulp <= claim.ulp &&
      truth.error() <= claim.error()) {
    return;
  }
  std::vector<std::string> inputs;
  for (const Format* format : referee.arguments()) {
    inputs.push_back(exact_text(*format, judged.inputs[inputs.size()]));
  }
  throw RunError(fmt::format(
      "the screen and MPFR disagree at ({}): {} steps and at most {} ulp, against {} steps and "
      "{} ulp. This is a fault in ulpgate; --judge mpfr avoids it",
      fmt::join(inputs, ", "), claim.steps, claim.error(), truth.steps, truth.error()));
}

}  // namespace ulpgate
