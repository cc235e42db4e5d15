// ptxas's contraction: a product fuses only if every use of it is an add or sub without a rounding
// modifier in the same block. Of two such products, the first operand fuses.
#include <algorithm>
#include <unordered_map>

#include "harness/device/cpu/decode/passes.h"

namespace ulpgate::ptx {
namespace {

using enum Contraction::Role;

constexpr std::size_t kNoProduct = ~std::size_t{0};

bool is_product(const Step& step) { return step.contraction && step.contraction->role == product; }

bool absorbs(const Step& use, const Step& multiplication) {
  return use.contraction && use.contraction->role != product && use.sources[0] != use.sources[1] &&
         use.contraction->type == multiplication.contraction->type &&
         use.contraction->ftz == multiplication.contraction->ftz;
}

struct Plan {
  std::vector<bool> fusible;                         // For each step.
  std::vector<std::array<std::size_t, 2>> products;  // The steps that made a sum's operands.
};

Plan plan_for(const Routine& routine, const Block& block) {
  const std::vector<Step>& steps = block.steps;
  Plan plan{std::vector<bool>(steps.size()), {steps.size(), {kNoProduct, kNoProduct}}};
  std::unordered_map<Ref, std::size_t> held;  // The registers that hold a product now.
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (std::size_t side = 0; side < steps[i].sources.size(); ++side) {
      const auto found = held.find(steps[i].sources[side]);
      if (found == held.end()) continue;
      if (absorbs(steps[i], steps[found->second])) {
        plan.products[i][side] = found->second;
      } else {
        plan.fusible[found->second] = false;
      }
    }
    held.erase(steps[i].result);
    plan.fusible[i] = is_product(steps[i]);
    if (plan.fusible[i]) held[steps[i].result] = i;
  }
  for (const auto& [ref, index] : held) {
    for (const u32 next : block.successors) {
      if (std::ranges::binary_search(routine.blocks[next].live, ref)) plan.fusible[index] = false;
    }
  }
  return plan;
}

class Rewriter {
 public:
  Rewriter(Routine& routine, Block& block)
      : routine_(routine), plan_(plan_for(routine, block)), factors_(block.steps.size()) {
    for (std::size_t i = 0; i < block.steps.size(); ++i) rewrite(i, std::move(block.steps[i]));
    block.steps = std::move(steps_);
  }

 private:
  Ref emit(Step step) {
    step.result = routine_.registers++;
    return steps_.emplace_back(std::move(step)).result;
  }

  Ref negated(Ref value, const Type& type) {
    const u64 signs = type.parts == 2 ? 0x80008000 : u64{1} << (type.bits - 1);
    return emit({.action = Action::loop,
                 .width = type.width(),
                 .loop = Loop::bit_xor,
                 .wide = type.bits == 64,
                 .sources = {value, routine_.add_constant(signs, type.width())}});
  }

  Step fused(const Step& sum, std::size_t side, std::array<Ref, 2> factors) {
    const Contraction& contraction = *sum.contraction;
    Step step = *contraction.fused;
    step.result = sum.result;
    step.line = sum.line;
    step.sources = {factors[0], factors[1], sum.sources[1 - side]};
    if (contraction.role == difference) {
      Ref& subtracted = step.sources[side == 0 ? 2 : 1];
      subtracted = negated(subtracted, *contraction.type);
    }
    return step;
  }

  // The product itself stays, for the sums that fuse another one; dead code is dropped later.
  void rewrite(std::size_t index, Step step) {
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t source = plan_.products[index][side];
      if (source != kNoProduct && plan_.fusible[source])
        return steps_.push_back(fused(step, side, factors_[source]));
    }
    for (std::size_t side = 0; side < 2 && plan_.fusible[index]; ++side) {
      // The factors' registers may change before the sum.
      factors_[index][side] =
          emit({.action = Action::copy, .width = step.width, .sources = {step.sources[side]}});
    }
    steps_.push_back(std::move(step));
  }

  Routine& routine_;
  Plan plan_;
  std::vector<std::array<Ref, 2>> factors_;
  std::vector<Step> steps_;
};

}  // namespace

void contract(Routine& routine) {
  for (Block& block : routine.blocks) const Rewriter rewriter(routine, block);
}

}  // namespace ulpgate::ptx
