#include "harness/run/group_work.h"

namespace ulpgate {
namespace {

// A thread takes some 300 bytes until it is judged, so launches stay small on a GPU too.
constexpr std::size_t kMostGroupThreads = std::size_t{1} << 12;

void append_inputs(const ThreadBlock& block, Launch& launch) {
  for (std::size_t c = 0; c < launch.inputs.size(); ++c) {
    std::vector<Ramp>& ramps = launch.inputs[c].ramps;
    for (const ThreadBlock::Thread& thread : block.threads) {
      if (!ramps.empty() && ramps.back().first == thread.inputs[c]) {
        ++ramps.back().count;
      } else {
        ramps.push_back({thread.inputs[c]});
      }
    }
  }
  launch.count += block.threads.size();
}

}  // namespace

GroupWork::GroupWork(const Referee& referee, const Chunk& chunk, Tally& tally, bool tabulate_all)
    : referee_(referee),
      chunk_(chunk),
      tally_(tally),
      tabulate_all_(tabulate_all),
      index_(chunk.first_index) {
  deal_next();
}

void GroupWork::deal_next() {
  next_.reset();
  if (run_ == chunk_.runs.size()) return;
  const Run& run = chunk_.runs[run_];
  DealtBlock& block = next_.emplace(DealtBlock{{}, run.at(offset_)[0], index_++});
  referee_.subject().group->deal(block.key, block);
  offset_ = (offset_ + 1) % run.count;
  if (offset_ == 0) ++run_;
}

void GroupWork::cut(std::size_t limit, Launch& launch) {
  const std::vector<Group::Column>& columns = referee_.subject().group->columns;
  launch.count = 0;
  launch.block = next_.value().shape;
  launch.parameter = next_->parameter;
  launch.result_bytes.clear();
  for (const ResultRules& result : referee_.results()) {
    launch.result_bytes.push_back(result.format->bytes());
  }
  launch.inputs.resize(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    launch.inputs[c].element_bytes = columns[c].type.format->bytes();
    launch.inputs[c].ramps.clear();
  }
  std::vector<DealtBlock>& blocks = launched_.emplace_back();
  while (next_ && next_->shape == launch.block && next_->parameter == launch.parameter &&
         launch.count < std::min(limit, kMostGroupThreads)) {
    append_inputs(*next_, launch);
    for (const ThreadBlock::Thread& thread : next_->threads) planned_ += thread.judged ? 1 : 0;
    blocks.push_back(std::move(*next_));
    deal_next();
  }
}

void GroupWork::judge(const ResultColumns& results) {
  judge_blocks(referee_, take_launched(), results, tabulate_all_, tally_);
}

std::vector<DealtBlock> GroupWork::take_launched() {
  std::vector<DealtBlock> blocks = std::move(launched_.front());
  launched_.pop_front();
  return blocks;
}

}  // namespace ulpgate
