// Structs and unions: the device must lay them out as the host does, and pass every member.
#include <fmt/core.h>

#include "suites/carried.h"
#include "suites/group.h"
#include "suites/reinterpret/aggregate_types.cuh"
#include "suites/reinterpret/reinterpret.h"

namespace ulpgate::reinterpret {
namespace {

using carried::u32, carried::u64, carried::u8;

constexpr std::string_view kSource = "PTX Interoperability, Data Representation; the host's ABI";
constexpr std::array<std::string_view, 2> kOrigins{"variable", "constant"};
constexpr std::array<std::string_view, 9> kQuestions{"size",     "alignment", "offset 0",
                                                     "offset 1", "offset 2",  "offset 3",
                                                     "offset 4", "offset 5",  "offset 6"};

// One aggregate as the host's compiler has it.
struct Instance {
  std::vector<std::byte> bytes;
  std::vector<Bits> pieces;
};

struct Aggregate {
  Type reference;  // As the callables take it.
  std::string_view cuda;
  Instance (*filled)(Bits seed);
  Instance constant;
  std::vector<Bits> layout;
};

template <class T>
std::vector<Bits> pieces_of(const T& value) {
  std::vector<Bits> pieces;
  value.each_piece([&](const char* /*piece*/, unsigned /*bytes*/, unsigned number) {
    pieces.push_back(aggregates::piece_of(value, number));
  });
  return pieces;
}

// The padding is not zero, so that a member that takes some in is seen.
template <class T>
Instance filled(Bits seed) {
  T value;
  std::memset(&value, 0xee, sizeof value);
  aggregates::fill(value, seed);
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {{bytes.begin(), bytes.end()}, pieces_of(value)};
}

template <class T>
Aggregate describe(std::string_view name, std::string_view reference) {
  constexpr std::string_view kBefore = "const ";
  const T example = T::example();
  Aggregate made{{name, nullptr, reference},
                 reference.substr(kBefore.size(), reference.size() - kBefore.size() - 1),
                 filled<T>,
                 {{}, pieces_of(example)}};
  for (unsigned i = 0; i < made.constant.pieces.size() + 2; ++i) {
    made.layout.push_back(aggregates::layout_of(example, i));
  }
  return made;
}

// A thread for each answer.
void ask_for_each(const std::vector<Bits>& answers, ThreadBlock& block) {
  block.reshape({static_cast<unsigned>(answers.size()), 1, 1});
  for (std::size_t i = 0; i < answers.size(); ++i) block.threads[i] = {{i}, {answers[i]}, true};
}

void deal_calls(const Aggregate& aggregate, Bits key, ThreadBlock& block) {
  constexpr unsigned kAggregates = 8;  // The last is the constant.
  const auto pieces = static_cast<unsigned>(aggregate.constant.pieces.size());
  Random random(Random(key).bits());
  block.reshape({pieces, kAggregates, 1});
  for (unsigned row = 0; row < kAggregates; ++row) {
    const bool is_constant = row + 1 == kAggregates;
    const Bits seed = is_constant ? 0 : random.bits();
    const Instance instance = is_constant ? aggregate.constant : aggregate.filled(seed);
    for (unsigned i = 0; i < pieces; ++i) {
      block.threads[row * pieces + i] = {{is_constant, seed, i}, {instance.pieces[i]}, true};
    }
  }
}

void add(std::vector<Case>& cases, const Aggregate& aggregate) {
  const auto add_one = [&](std::string_view name, std::string_view callable, Group group) {
    group.driver.insert(0, "ulpgate::aggregates::");
    group.call = {{aggregate.reference, u32}, {u64}};
    cases.push_back({.id = fmt::format("reinterpret/{}/{}", aggregate.reference.name, name),
                     .signature = {{kBlockKey}, {u64}},
                     .cuda = carried::exactly(fmt::format("ulpgate::aggregates::{}", callable),
                                              "aggregates.cuh", kSource),
                     .group = std::make_shared<const Group>(std::move(group))});
  };
  const Group::Column member{"member", u8, true};
  add_one("layout", "layout_of",
          {.driver = fmt::format("drive_layout<{}>", aggregate.cuda),
           .columns = {{.name = "question", .type = u8, .words = kQuestions}},
           .quick_blocks = 1,
           .deal = [layout = aggregate.layout](Bits /*key*/, ThreadBlock& block) {
             ask_for_each(layout, block);
           }});
  cases.back().inputs.only = {Values{}};  // No key changes a layout.
  add_one("kernel_parameter", "piece_of",
          {.driver = "drive_parameter",
           .columns = {member},
           .parameter = std::string(aggregate.cuda),
           .quick_blocks = 128,  // Each is a launch.
           .deal = [filled = aggregate.filled](Bits key, ThreadBlock& block) {
             Instance instance = filled(Random(key).bits());
             ask_for_each(instance.pieces, block);
             block.parameter = std::move(instance.bytes);
           }});
  add_one(
      "call", "piece_after_calls",
      {.driver = fmt::format("drive_call<{}>", aggregate.cuda),
       .columns = {{.name = "origin", .type = u8, .words = kOrigins}, {"seed", u64}, member},
       .quick_blocks = 2048 / aggregate.constant.pieces.size() + 1,
       .deal = [aggregate](Bits key, ThreadBlock& block) { deal_calls(aggregate, key, block); }});
}

}  // namespace

void add_aggregates(std::vector<Case>& cases) {
  using namespace aggregates;  // NOLINT(google-build-using-namespace)
  add(cases, describe<Padded>("u8_u64", "const ulpgate::aggregates::Padded&"));
  add(cases, describe<Nested>("nested", "const ulpgate::aggregates::Nested&"));
  add(cases, describe<Overlaid>("union", "const ulpgate::aggregates::Overlaid&"));
  add(cases, describe<OverAligned>("aligned32", "const ulpgate::aggregates::OverAligned&"));
  add(cases, describe<WithInt128>("i64_i128", "const ulpgate::aggregates::WithInt128&"));
}

}  // namespace ulpgate::reinterpret
