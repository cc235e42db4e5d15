// Lanes per second of each instruction, for inputs in sequence and for scattered ones.
#include <benchmark/benchmark.h>

#include <array>

#include "harness/device/cpu/sfu/sfu.h"

namespace ulpgate::sfu {
namespace {

void sfu_f32(benchmark::State& state) {
  const auto profile = load_profile("nominal");
  std::array<std::uint32_t, 512> in{};
  std::array<std::uint32_t, 512> out{};
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = 0x3f800000 + i * state.range(1) % (1 << 24);
  for ([[maybe_unused]] auto round : state) {
    approx_f32(static_cast<Operation>(state.range(0)), {profile.get(), true}, in.data(), out.data(),
               in.size());
    benchmark::DoNotOptimize(out);
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(state.iterations() * in.size()));
}
BENCHMARK(sfu_f32)
    ->ArgNames({"operation", "stride"})
    ->ArgsProduct({benchmark::CreateDenseRange(0, 7, 1), {1, 0x9e3779}});

}  // namespace
}  // namespace ulpgate::sfu
