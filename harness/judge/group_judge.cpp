#include "harness/judge/group_judge.h"

#include <fmt/format.h>

#include "reference/number_text.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kMostBlockThreads = 1024;
// A larger block's table has only the warp of its witness.
constexpr std::size_t kMostTableRows = 64;
constexpr std::size_t kWarpRows = 32;

class BlockJudge {
 public:
  BlockJudge(const Referee& referee, const DealtBlock& block, const ResultColumns& results,
             std::size_t first_element)
      : referee_(referee), block_(block), results_(results), first_element_(first_element) {}

  void judge(bool tabulate_all, Tally& tally) const {
    const std::size_t bin = bin_of(static_cast<double>(block_.key));
    std::uint64_t right = 0;
    for (std::size_t rank = 0; rank < block_.threads.size(); ++rank) {
      const ThreadBlock::Thread& thread = block_.threads[rank];
      if (!thread.judged) continue;
      const std::uint64_t index = block_.index * kMostBlockThreads + rank;
      const Values got = got_by(rank);
      std::uint64_t digest = Random(index).bits();
      for (std::size_t r = 0; r < results_.size(); ++r) digest = Random(digest ^ got[r]).bits();
      tally.add_digest(bin, digest);
      if (got == thread.want && right > 0) {
        ++right;
        continue;
      }
      const Assessment assessment = referee_.assess_bits({block_.key}, got, thread.want);
      assessment.failed ? tally.count(bin, assessment) : void(++right);
      if (!tally.could_rank(bin, index, assessment)) continue;
      const bool tabulate = assessment.failed || tabulate_all;
      tally.rank(bin, {index, {block_.key}, got, assessment, tabulate ? table(rank) : nullptr});
    }
    tally.count(bin, 0, right);
  }

  DealtBlock with_expected_results() const {
    std::vector<Values> got(block_.threads.size());
    for (std::size_t rank = 0; rank < got.size(); ++rank) got[rank] = got_by(rank);
    DealtBlock completed = block_;
    referee_.subject().group->expect(got, completed);
    return completed;
  }

 private:
  Values got_by(std::size_t rank) const {
    Values got{};
    for (std::size_t r = 0; r < results_.size(); ++r) {
      got[r] =
          element(results_[r].data(), referee_.results()[r].format->bytes(), first_element_ + rank);
    }
    return got;
  }

  std::string results_text(const Values& values) const {
    std::vector<std::string> texts;
    for (const ResultRules& result : referee_.results()) {
      texts.push_back(bits_text(*result.format, values[texts.size()]));
    }
    return fmt::format("{}", fmt::join(texts, " "));
  }

  std::vector<std::string> row(std::size_t rank) const {
    const ThreadBlock::Thread& thread = block_.threads[rank];
    const std::vector<Group::Column>& columns = referee_.subject().group->columns;
    std::vector<std::string> cells{std::to_string(rank), std::to_string(rank % kWarpRows)};
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const auto& [name, type, decimal, words] = columns[c];
      const Bits value = thread.inputs[c] & type.format->mask();
      if (name.empty()) continue;
      cells.push_back(!words.empty() ? std::string(words[value])
                      : decimal      ? decimal_text(*type.format, value)
                                     : bits_text(*type.format, value));
    }
    const Values got = got_by(rank);
    cells.push_back(thread.judged ? results_text(thread.want) : "-");
    cells.push_back(thread.judged ? results_text(got) : "-");
    cells.emplace_back(thread.judged && got != thread.want ? "wrong" : "");
    return cells;
  }

  std::shared_ptr<const LaneTable> table(std::size_t witness) const {
    auto rows = std::make_shared<LaneTable>();
    std::vector<std::string>& heading = rows->emplace_back();
    heading = {fmt::format("thread of {}", fmt::join(block_.shape, "x")), "lane"};
    for (const Group::Column& column : referee_.subject().group->columns) {
      if (!column.name.empty()) heading.emplace_back(column.name);
    }
    heading.insert(heading.end(), {"expected", "got", ""});
    const std::size_t threads = block_.threads.size();
    const std::size_t shown = threads <= kMostTableRows ? threads : kWarpRows;
    const std::size_t first = witness - witness % shown;
    for (std::size_t rank = first; rank < std::min(first + shown, threads); ++rank) {
      rows->push_back(row(rank));
    }
    return rows;
  }

  const Referee& referee_;
  const DealtBlock& block_;
  const ResultColumns& results_;
  std::size_t first_element_;
};

}  // namespace

void judge_blocks(const Referee& referee, std::span<const DealtBlock> blocks,
                  const ResultColumns& results, bool tabulate_all, Tally& tally) {
  std::size_t first_element = 0;
  for (const DealtBlock& block : blocks) {
    std::optional<DealtBlock> completed;
    if (referee.subject().group->expect) {
      completed = BlockJudge(referee, block, results, first_element).with_expected_results();
    }
    BlockJudge(referee, completed ? *completed : block, results, first_element)
        .judge(tabulate_all, tally);
    first_element += block.threads.size();
  }
}

}  // namespace ulpgate
