// Kokkos's 4 x 5 view of arrays of 32 doubles, which is also a rank-3 view of doubles.
#include <fmt/core.h>

#include "suites/carried.h"
#include "suites/group.h"
#include "suites/reinterpret/reinterpret.h"

namespace ulpgate::reinterpret {
namespace {

using carried::f64, carried::i32;

constexpr unsigned kRows = 4;
constexpr unsigned kColumns = 5;
constexpr unsigned kLength = 32;

struct Layout {
  std::string_view name;
  std::array<unsigned, 3> strides;  // Of i, j and k, in doubles.
};
constexpr Layout kLayouts[] = {{"right", {kColumns * kLength, kLength, 1}},
                               {"left", {kLength, kRows* kLength, 1}},
                               {"left_strided", {1, kRows, kRows* kColumns}}};

void deal(const Layout& layout, Bits key, ThreadBlock& block) {
  Random random(Random(key).bits());
  block.reshape({kLength, kColumns, kRows});
  for (unsigned rank = 0; rank < block.threads.size(); ++rank) {
    block.threads[rank].inputs = {carried::draw(random, f64), rank / kLength / kColumns,
                                  rank / kLength % kColumns, rank % kLength};
  }
  for (ThreadBlock::Thread& thread : block.threads) {
    std::size_t offset = 0;
    for (std::size_t axis = 0; axis < layout.strides.size(); ++axis) {
      offset += thread.inputs[1 + axis] * layout.strides[axis];
    }
    const Bits value = block.threads[offset].inputs[0];
    thread.want = {value, value};
    thread.judged = true;
  }
}

}  // namespace

void add_flattened_arrays(std::vector<Case>& cases) {
  constexpr Type kData{"const f64*", nullptr, "const double*"};
  for (const Layout& layout : kLayouts) {
    Binding binding = carried::exactly(fmt::format("ulpgate::flattened::{}", layout.name),
                                       "flattened.cuh", "C++23 [mdspan.layout]");
    binding.least_toolkit = {12, 4};
    cases.push_back(
        {.id = fmt::format("reinterpret/f64/rank3_{}", layout.name),
         .signature = {{kBlockKey}, {f64, f64}},
         .cuda = std::move(binding),
         .group = std::make_shared<const Group>(Group{
             .driver = "ulpgate::flattened::drive",
             .call = {{kData, i32, i32, i32, i32, i32}, {f64, f64}},
             .columns = {{"stored", f64}, {"i", i32, true}, {"j", i32, true}, {"k", i32, true}},
             .quick_blocks = 26,
             .deal = [&layout](Bits key, ThreadBlock& block) { deal(layout, key, block); }})});
  }
}

}  // namespace ulpgate::reinterpret
