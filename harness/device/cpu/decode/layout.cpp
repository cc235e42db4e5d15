// Orders a routine's blocks and numbers its registers.
#include <algorithm>
#include <iterator>
#include <queue>

#include "harness/device/cpu/decode/passes.h"

namespace ulpgate::ptx {
namespace {

using Edges = std::vector<std::vector<u32>>;

struct Graph {
  Edges predecessors;
  Edges latches;             // The predecessors that close a loop.
  std::vector<u32> entered;  // A depth-first search's times; zero for an unreachable block.
  std::vector<u32> left;

  bool descends(u32 block, u32 from) const {
    return entered[from] <= entered[block] && left[block] <= left[from];
  }
};

Graph explore(const std::vector<Block>& blocks) {
  Graph graph{Edges(blocks.size()), Edges(blocks.size()), std::vector<u32>(blocks.size()),
              std::vector<u32>(blocks.size())};
  u32 clock = 1;
  graph.entered[0] = clock;
  std::vector<std::pair<u32, std::size_t>> stack = {{0, 0}};
  while (!stack.empty()) {
    const u32 block = stack.back().first;
    if (stack.back().second == blocks[block].successors.size()) {
      graph.left[block] = ++clock;
      stack.pop_back();
      continue;
    }
    const u32 next = blocks[block].successors[stack.back().second++];
    graph.predecessors[next].push_back(block);
    if (graph.entered[next] == 0) {
      graph.entered[next] = ++clock;
      stack.emplace_back(next, 0);
    } else if (graph.left[next] == 0) {
      graph.latches[next].push_back(block);
    }
  }
  return graph;
}

std::vector<u32> loop_depths(const Graph& graph) {
  const auto count = static_cast<u32>(graph.latches.size());
  std::vector<u32> depths(count);
  std::vector<u32> seen_for(count, count);
  for (u32 header = 0; header < count; ++header) {
    for (std::vector<u32> pending = graph.latches[header]; !pending.empty();) {
      const u32 block = pending.back();
      pending.pop_back();
      if (!graph.descends(block, header) || std::exchange(seen_for[block], header) == header)
        continue;
      ++depths[block];
      if (block != header)
        std::ranges::copy(graph.predecessors[block], std::back_inserter(pending));
    }
  }
  return depths;
}

// Lets branches skip the blocks that only jump on.
void skip_empty_blocks(Routine& routine) {
  for (Block& block : routine.blocks) {
    for (u32& next : block.successors) {
      for (int hops = 0; hops < 8; ++hops) {
        const Block& target = routine.blocks[next];
        if (target.instructions != 0 || target.steps[0].action != Action::jump) break;
        next = target.successors[0];
      }
    }
  }
}

}  // namespace

void order_blocks(Routine& routine) {
  skip_empty_blocks(routine);
  const Graph graph = explore(routine.blocks);
  const std::vector<u32> depths = loop_depths(graph);
  std::vector<u32> arrivals(routine.blocks.size());
  std::vector<u32> places(routine.blocks.size());
  std::vector<Block> ordered;
  std::priority_queue<std::pair<u32, u32>> ready;  // The deepest first.
  for (ready.emplace(0, 0); !ready.empty();) {
    const u32 block = ready.top().second;
    ready.pop();
    places[block] = ordered.size();
    for (const u32 next : ordered.emplace_back(std::move(routine.blocks[block])).successors) {
      if (graph.descends(block, next)) continue;
      if (++arrivals[next] == graph.predecessors[next].size() - graph.latches[next].size())
        ready.emplace(depths[next], next);
    }
  }
  for (Block& block : ordered) {
    for (u32& next : block.successors) next = places[next];
  }
  routine.blocks = std::move(ordered);
}

// Walks back from each use of a register until it meets a definition.
void find_live_registers(Routine& routine) {
  Edges predecessors(routine.blocks.size());
  Edges users(routine.registers);
  Edges definers(routine.registers);
  for (u32 index = 0; index < routine.blocks.size(); ++index) {
    Block& block = routine.blocks[index];
    block.live.clear();
    for (const u32 next : block.successors) predecessors[next].push_back(index);
    for (const Step& step : block.steps) {
      for (const Ref ref : step.sources) {
        if (is_register(ref) && (definers[ref].empty() || definers[ref].back() != index))
          users[ref].push_back(index);
      }
      if (step.result != kNoRef) definers[step.result].push_back(index);
    }
  }
  for (Ref ref = 0; ref < routine.registers; ++ref) {
    for (std::vector<u32>& pending = users[ref]; !pending.empty();) {
      const u32 index = pending.back();
      pending.pop_back();
      std::vector<Ref>& live = routine.blocks[index].live;
      if (!live.empty() && live.back() == ref) continue;
      live.push_back(ref);
      for (const u32 before : predecessors[index]) {
        if (!std::ranges::binary_search(definers[ref], before)) pending.push_back(before);
      }
    }
  }
}

void share_registers(Routine& routine) {
  // Each register is given one interval of time. A step reads at an even time and writes just
  // after.
  std::vector<u32> first(routine.registers, ~u32{0});
  std::vector<u32> last(routine.registers);
  u32 time = 0;
  const auto touch = [&](Ref ref, u32 when) {
    if (!is_register(ref)) return;
    first[ref] = std::min(first[ref], when);
    last[ref] = when;
  };
  for (const Block& block : routine.blocks) {
    for (const Ref ref : block.live) touch(ref, time);
    for (const Step& step : block.steps) {
      for (const Ref ref : step.sources) touch(ref, time);
      touch(step.result, time + 1);
      time += 2;
    }
    for (const u32 next : block.successors) {
      for (const Ref ref : routine.blocks[next].live) touch(ref, time - 1);
    }
  }
  Edges starting(time);
  Edges ending(time);
  for (Ref ref = 0; ref < routine.registers; ++ref) {
    if (first[ref] > last[ref]) continue;
    starting[first[ref]].push_back(ref);
    ending[last[ref]].push_back(ref);
  }
  std::vector<Ref> numbers(std::exchange(routine.registers, 0));
  std::vector<Ref> unused;
  for (u32 now = 0; now < time; ++now) {
    for (const Ref ref : starting[now]) {
      if (unused.empty()) unused.push_back(routine.registers++);
      numbers[ref] = unused.back();
      unused.pop_back();
    }
    for (const Ref ref : ending[now]) unused.push_back(numbers[ref]);
  }
  const auto renumber = [&](Ref& ref) { ref = is_register(ref) ? numbers[ref] : ref; };
  for (Block& block : routine.blocks) {
    std::ranges::for_each(block.live, renumber);
    for (Step& step : block.steps) {
      std::ranges::for_each(step.sources, renumber);
      renumber(step.result);
    }
  }
}

}  // namespace ulpgate::ptx
