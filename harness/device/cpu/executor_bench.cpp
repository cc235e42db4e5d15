// The executor's time per input on CUDA's f32 functions, over an even sample of an exhaustive
// sweep.
#include <benchmark/benchmark.h>

#include <bit>
#include <cmath>
#include <ctime>
#include <numeric>
#include <string>
#include <vector>

#include "harness/device/cpu/executor.h"
#include "harness/toolchain/toolchain.h"

namespace ulpgate::ptx {
namespace {

constexpr unsigned kLaunchInputs = 1 << 15;
constexpr unsigned kLaunches = 512;

std::shared_ptr<const Entry> compile(const std::string& function) {
  static const Toolchain toolchain(locate_nvrtc(""), Target{});
  const std::string text =
      "extern \"C\" __global__ void k(const float* x, float* y, unsigned count) {"
      " unsigned i = blockIdx.x * blockDim.x + threadIdx.x; if (i < count) y[i] = " +
      function + "(x[i]); }";
  return load(toolchain.compile({.main = {"bench.cu", text}}).ptx, function)->entry("k");
}

template <class Work>
double seconds_for(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Reports the time per input, and how many times faster that is than one libm call per input.
void executor(benchmark::State& state, const char* function, double (*host)(double),
              std::uint32_t first = 0, std::uint32_t last = ~0U) {
  const std::shared_ptr<const Entry> entry = compile(function);
  const std::shared_ptr<const sfu::Profile> profile = sfu::load_profile("");
  std::vector<std::uint32_t> inputs(kLaunchInputs);
  std::vector<float> results(kLaunchInputs);
  const std::span<std::byte> buffers[] = {std::as_writable_bytes(std::span(inputs)),
                                          std::as_writable_bytes(std::span(results))};
  const void* const addresses[] = {inputs.data(), results.data()};
  const void* const parameters[] = {&addresses[0], &addresses[1], &kLaunchInputs};
  const Dispatch dispatch{{kLaunchInputs / kBlockThreads, 1, 1},
                          {kBlockThreads, 1, 1},
                          parameters,
                          buffers,
                          profile.get()};
  double ours = 0;
  double theirs = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    for (unsigned launch = 0; launch < kLaunches; ++launch) {
      std::iota(inputs.begin(), inputs.end(), first + (last - first) / kLaunches * launch);
      ours += seconds_for([&] { entry->run(dispatch); });
      theirs += seconds_for([&] {
        for (const std::uint32_t bits : inputs)
          benchmark::DoNotOptimize(host(std::bit_cast<float>(bits)));
      });
    }
  }
  state.counters["ns_per_input"] =
      1e9 * ours / static_cast<double>(state.iterations() * kLaunches * kLaunchInputs);
  state.counters["times_libm"] = theirs / ours;
}

BENCHMARK_CAPTURE(executor, expf, "expf", std::exp);
BENCHMARK_CAPTURE(executor, logf, "logf", std::log);
BENCHMARK_CAPTURE(executor, erff, "erff", std::erf);
BENCHMARK_CAPTURE(executor, atanf, "atanf", std::atan);
BENCHMARK_CAPTURE(executor, tanhf, "tanhf", std::tanh);
BENCHMARK_CAPTURE(executor, sinf, "sinf", std::sin);
BENCHMARK_CAPTURE(executor, sinf_huge, "sinf", std::sin, 0x48000000, 0x7f000000);

}  // namespace
}  // namespace ulpgate::ptx
