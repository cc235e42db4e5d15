// Simplifications that change no result, and the order of all the passes.
#include <algorithm>
#include <unordered_map>

#include "harness/device/cpu/decode/passes.h"

namespace ulpgate::ptx {
namespace {

struct Counts {
  std::vector<u32> definitions;
  std::vector<u32> uses;

  explicit Counts(const Routine& routine)
      : definitions(routine.registers), uses(routine.registers) {
    for (const Block& block : routine.blocks) {
      for (const Step& step : block.steps) {
        if (step.result != kNoRef) ++definitions[step.result];
        for (const Ref ref : step.sources) {
          if (is_register(ref)) ++uses[ref];
        }
      }
    }
  }
};

// The low half of a value that was just extended is that value.
void undo_extensions(Block& block) {
  constexpr std::size_t kReach = 8;
  for (auto use = block.steps.rbegin(); use != block.steps.rend(); ++use) {
    if (use->action != Action::loop || use->loop != Loop::low_half) continue;
    const auto writes = [](Ref ref) {
      return [ref](const Step& step) { return step.result == ref; };
    };
    const auto end = use + std::min<std::ptrdiff_t>(kReach, block.steps.rend() - use);
    const auto made = std::find_if(use + 1, end, writes(use->sources[0]));
    if (made == end || made->action != Action::loop || made->loop != Loop::zero_extend ||
        std::any_of(use + 1, made, writes(made->sources[0])))
      continue;
    use->action = Action::copy;
    use->sources = made->sources;
  }
}

// Uses a copy's source in its place: throughout the routine if it is a constant and the register's
// only value, and otherwise within the block, for as long as neither changes.
void propagate_copies(Routine& routine) {
  const Counts counts(routine);
  struct Alias {
    Ref source = kNoRef;
    u32 version = 0;
    const Block* block = nullptr;
  };
  std::vector<Alias> aliases(routine.registers);
  std::vector<u32> versions(routine.registers);
  for (Block& block : routine.blocks) {
    for (Step& step : block.steps) {
      for (Ref& ref : step.sources) {
        if (!is_register(ref) || aliases[ref].source == kNoRef) continue;
        const Alias& alias = aliases[ref];
        const bool current = is_register(alias.source)
                                 ? alias.block == &block && alias.version == versions[alias.source]
                                 : alias.block == &block || counts.definitions[ref] == 1;
        if (current) ref = alias.source;
      }
      if (step.result == kNoRef) continue;
      const Ref source = step.action == Action::copy ? step.sources[0] : kNoRef;
      aliases[step.result] = {source, is_register(source) ? versions[source] : 0, &block};
      ++versions[step.result];
    }
  }
}

// It needs the live registers.
void drop_dead_steps(Routine& routine) {
  std::vector<const Block*> needed_in(routine.registers);
  for (Block& block : routine.blocks) {
    for (const u32 next : block.successors) {
      for (const Ref ref : routine.blocks[next].live) needed_in[ref] = &block;
    }
    std::vector<Step> kept;
    for (auto step = block.steps.rbegin(); step != block.steps.rend(); ++step) {
      const bool needed =
          step->result != kNoRef && std::exchange(needed_in[step->result], nullptr) == &block;
      if (!needed && step->action < Action::load) continue;
      for (const Ref ref : step->sources) {
        if (is_register(ref)) needed_in[ref] = &block;
      }
      kept.push_back(std::move(*step));
    }
    block.steps.assign(std::make_move_iterator(kept.rbegin()),
                       std::make_move_iterator(kept.rend()));
  }
}

// The step as sum, x and addends, if it is `sum * x + addend` or a longer chain of that.
std::vector<Ref> as_horner(Routine& routine, const Step& step) {
  if (step.action != Action::loop || step.rounding != Rounding::nearest) return {};
  if (step.loop == Loop::horner || step.loop == Loop::float_fma) return step.sources;
  if (step.loop != Loop::float_multiply || step.wide) return {};
  return {step.sources[0], step.sources[1], routine.add_constant(1U << 31, Width::narrow)};  // -0
}

// Chains keep their running sum in the host's registers. An f64 result takes its first NaN
// operand's payload, so only an f32 chain may swap the factors that carry that sum.
void fuse_horner_chains(Routine& routine, Block& block, const Counts& counts) {
  std::unordered_map<Ref, std::size_t> made_at;
  for (std::size_t i = 0; i < block.steps.size(); made_at[block.steps[i].result] = i, ++i) {
    Step& step = block.steps[i];
    const std::vector<Ref> link = as_horner(routine, step);
    for (std::size_t side = 0; side < (step.wide ? 1 : 2) && link.size() == 3; ++side) {
      const auto made = made_at.find(link[side]);
      if (made == made_at.end() || counts.uses[link[side]] != 1 ||
          block.steps[made->second].wide != step.wide)
        continue;
      std::vector<Ref> chain = as_horner(routine, block.steps[made->second]);
      const Ref x = link[1 - side];
      if (chain.size() == 3 && chain[0] == x && (!step.wide || !is_register(chain[1])))
        std::swap(chain[0], chain[1]);
      const auto changed = [&](Ref ref) {
        return made_at.contains(ref) && made_at.at(ref) >= made->second;
      };
      if (chain.empty() || chain.size() == kMaxLoopSources || chain[1] != x ||
          std::ranges::any_of(chain, changed))
        continue;
      chain.push_back(link[2]);
      step.loop = Loop::horner;
      step.sources = std::move(chain);
      break;
    }
  }
}

// Moves the steps that serve only one arm of the select from `before` to the list that it returns.
std::vector<Step> take_arm(std::vector<Step>& before, const Step& select, std::size_t arm,
                           const Counts& counts) {
  constexpr std::size_t kReach = 64;
  std::vector<Step> taken;
  std::unordered_map<Ref, u32> uses = {{select.sources[arm], 1}};
  std::vector<Ref> overwritten;
  const auto is_overwritten = [&](Ref ref) { return std::ranges::count(overwritten, ref) != 0; };
  for (auto step = before.end();
       step != before.begin() && overwritten.size() + taken.size() < kReach;) {
    --step;
    if (step->action > Action::approximate || counts.definitions[step->result] != 1 ||
        uses[step->result] != counts.uses[step->result] ||
        std::ranges::any_of(step->sources, is_overwritten)) {
      overwritten.push_back(step->result);
      continue;
    }
    for (const Ref ref : step->sources) ++uses[ref];
    taken.push_back(std::move(*step));
    step = before.erase(step);
  }
  std::ranges::reverse(taken);
  return taken;
}

// Compilers compute both arms of a short conditional, but a sweep mostly needs just one of them.
std::vector<Step> with_skips(std::vector<Step> steps, const Counts& counts) {
  std::vector<Step> reversed;
  while (!steps.empty()) {
    const Step last = std::move(steps.back());
    steps.pop_back();
    reversed.push_back(last);
    for (std::size_t arm = 0; arm < 2 && last.action == Action::select; ++arm) {
      const std::vector<Step> inner = with_skips(take_arm(steps, last, arm, counts), counts);
      if (inner.empty()) continue;
      reversed.insert(reversed.end(), inner.rbegin(), inner.rend());
      reversed.push_back({.action = Action::skip,
                          .inverted = arm == 0,
                          .offset = inner.size(),
                          .sources = {last.sources[2]}});
    }
  }
  std::ranges::reverse(reversed);
  return reversed;
}

}  // namespace

void prepare(Routine& routine, bool contracting) {
  order_blocks(routine);
  if (contracting) {
    find_live_registers(routine);
    contract(routine);
  }
  std::ranges::for_each(routine.blocks, undo_extensions);
  propagate_copies(routine);
  find_live_registers(routine);
  drop_dead_steps(routine);
  const Counts counts(routine);
  for (Block& block : routine.blocks) fuse_horner_chains(routine, block, counts);
  find_live_registers(routine);
  drop_dead_steps(routine);
  const Counts final_counts(routine);
  for (Block& block : routine.blocks)
    block.steps = with_skips(std::move(block.steps), final_counts);
  find_live_registers(routine);
  share_registers(routine);
}

}  // namespace ulpgate::ptx
