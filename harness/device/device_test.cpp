// What every device must do, and how the cuda device copes with a driver that fails.
#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <thread>

#include "harness/cache/files.h"
#include "harness/device/cuda/testing/test_driver.h"
#include "harness/device/open.h"

namespace ulpgate {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;

constexpr std::uint32_t kPoisoned = 0xa5a5a5a5;

Launch counting_from(Bits first, std::size_t count = 1000) {
  return {.count = count, .inputs = {{4, {{first, 1, count}}}}, .result_bytes = {4}};
}

std::vector<std::uint32_t> words_of(const ResultColumns& results) {
  std::vector<std::uint32_t> words(results.at(0).size() / 4);
  std::memcpy(words.data(), results[0].data(), results[0].size());
  return words;
}

// Whether the results are the inputs, worked out without expand().
bool are_copies(const ResultColumns& results, const Launch& launch) {
  for (std::size_t column = 0; column < launch.inputs.size(); ++column) {
    const std::size_t bytes = launch.inputs[column].element_bytes;
    const std::byte* next = results.at(column).data();
    if (results[column].size() != bytes * launch.count) return false;
    if (reinterpret_cast<std::uintptr_t>(next) % 64 != 0) return false;
    for (const Ramp& ramp : launch.inputs[column].ramps) {
      for (std::size_t i = 0; i < ramp.count; ++i, next += bytes) {
        const Bits value = ramp.first + i * ramp.stride;
        if (std::memcmp(next, &value, bytes) != 0) return false;
      }
    }
  }
  return true;
}

class DeviceFixture : public ::testing::Test {
 protected:
  void open(const std::string& name, const std::string& settings = "") {
    driver.set(settings);
    device = open_device({.device = name == "cpu" ? "cpu" : "cuda", .jit = name == "jit"});
    const auto text = file_contents(ULPGATE_SOURCE_DIR "/harness/device/testing/kernels.cu");
    module = device->build({.main = {"kernels.cu", text.value_or("")}});
    queue = device->make_queue();
  }

  ResultColumns run(const std::string& name, const Launch& launch = counting_from(0)) {
    const auto kernel = module->kernel(name);
    queue->start(*kernel, launch);
    return queue->finish();
  }

  std::string error_of(const std::string& name, const Launch& launch = counting_from(0)) {
    return message_of<RunError>([&] { run(name, launch); });
  }

  bool works() { return are_copies(run("good", counting_from(7)), counting_from(7)); }

  // Keeps two queues busy, as the runner does. Returns the first error, if any.
  std::string pipeline(const Kernel& kernel, Bits first) {
    const Launch launches[] = {counting_from(first), counting_from(first + 1, 3000)};
    const std::unique_ptr<Queue> queues[] = {device->make_queue(), device->make_queue()};
    try {
      queues[0]->start(kernel, launches[0]);
      for (int i = 0; i < 20; ++i) {
        queues[(i + 1) % 2]->start(kernel, launches[(i + 1) % 2]);
        if (!are_copies(queues[i % 2]->finish(), launches[i % 2])) return "wrong results";
      }
    } catch (const RunError& error) {
      return error.what();
    }
    return "";
  }

  // Runs the kernel while other threads run a good one, which must not suffer.
  std::string error_among_others(const std::string& name) {
    const auto good = module->kernel("good"), suspect = module->kernel(name);
    std::vector<std::jthread> others;
    for (Bits first = 0; first < 600; first += 100) {
      others.emplace_back([&, first] { EXPECT_EQ(pipeline(*good, first), ""); });
    }
    return pipeline(*suspect, 0);
  }

  TestDriver driver;
  std::unique_ptr<Device> device;
  std::unique_ptr<Module> module;
  std::unique_ptr<Queue> queue;
};

class EveryDevice : public DeviceFixture, public ::testing::WithParamInterface<std::string> {
  void SetUp() override { open(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(, EveryDevice, ::testing::Values("cpu", "cubin", "jit"),
                         [](const auto& test) { return test.param; });

TEST_P(EveryDevice, DeliversAnyRampsOfAnyWidth) {
  std::mt19937_64 random(1);
  for (const std::size_t count : {1, 31, 32, 255, 256, 257, 5000, 100000, 77, 0}) {
    Launch launch{.count = count, .result_bytes = {1, 2, 4, 8}};
    for (const std::size_t bytes : launch.result_bytes) {
      InputColumn& column = launch.inputs.emplace_back(InputColumn{bytes});
      const std::size_t longest = random() % 3 == 0 ? 3 : 500;
      for (std::size_t left = count; left != 0; left -= column.ramps.back().count) {
        column.ramps.push_back({random(), random(), std::min(left, random() % longest)});
      }
    }
    EXPECT_TRUE(are_copies(run("copy_all", launch), launch)) << count;
  }
}

TEST_P(EveryDevice, PoisonsWhatTheKernelDoesNotWrite) {
  ASSERT_TRUE(works());
  EXPECT_THAT(words_of(run("idle")), Each(kPoisoned));
}

TEST_P(EveryDevice, ServesManyThreadsWithTwoQueuesEach) {
  EXPECT_EQ(error_among_others("good"), "");
}

TEST_P(EveryDevice, AStrayAccessCostsOnlyItsOwnKernel) {
  EXPECT_THAT(error_among_others("stray"),
              HasSubstr(GetParam() == "cpu" ? "kernels.cu.ptx" : "CUDA_ERROR_ILLEGAL_ADDRESS"));
  EXPECT_TRUE(works());
}

TEST_P(EveryDevice, RefusesBadRequests) {
  EXPECT_THAT(error_of("absent"), HasSubstr("absent"));
  Launch uneven = counting_from(0);
  --uneven.count;
  EXPECT_THAT(error_of("good", uneven), HasSubstr("1000 elements"));
  EXPECT_THROW(queue->finish(), RunError);
  EXPECT_THROW(device->build({.main = {"bad.cu", "nonsense"}}), CompileError);
  EXPECT_TRUE(works());
}

TEST_P(EveryDevice, OnlyTheCpuHasANominalSfu) {
  EXPECT_FALSE(module->kernel("good")->uses_nominal_sfu());
  EXPECT_EQ(module->kernel("approximate")->uses_nominal_sfu(), GetParam() == "cpu");
  EXPECT_EQ(device->info().code_path, GetParam() == "cpu" ? "ptx" : GetParam());
}

using CpuDevice = DeviceFixture;

TEST_F(CpuDevice, ChecksTheParameterCount) {
  open("cpu");
  EXPECT_THAT(error_of("copy_all"), HasSubstr("takes 9 parameters"));
}

TEST_F(CpuDevice, NudgesTheSfuOnRequest) {
  open("cpu");
  Launch launch = counting_from(0x3f800000);
  const auto plain = words_of(run("approximate", launch));
  launch.nudge_sfu = true;
  EXPECT_NE(words_of(run("approximate", launch)), plain);
}

using CudaDevice = DeviceFixture;

TEST_F(CudaDevice, NamesEveryCallThatFails) {
  for (const std::string call :
       {"cuInit", "cuDeviceGetCount", "cuDeviceGet", "cuDeviceGetName", "cuDeviceGetAttribute",
        "cuDevicePrimaryCtxSetFlags", "cuDevicePrimaryCtxRetain", "cuCtxSetCurrent",
        "cuModuleLoadDataEx", "cuModuleGetFunction", "cuStreamCreate", "cuMemAlloc",
        "cuMemcpyHtoDAsync", "cuMemsetD8Async", "cuLaunchKernel", "cuMemcpyDtoHAsync",
        "cuStreamSynchronize"}) {
    const auto attempt = [&] {
      open("cubin", "fail=" + call + ":2");
      run("good");
    };
    EXPECT_THAT(message_of<RunError>(attempt),
                HasSubstr(call + " failed: CUDA_ERROR_OUT_OF_MEMORY"));
  }
}

TEST_F(CudaDevice, WorksWhereMemoryCannotBePinned) {
  open("cubin", "fail=cuMemHostRegister:801");
  EXPECT_TRUE(works());
}

TEST_F(CudaDevice, PassesOnWhatABadGpuWrites) {
  open("cubin", "wrong_bit=victim");
  EXPECT_EQ(words_of(run("victim")).front(), 0x40000000);
  open("cubin", "silent=victim");
  ASSERT_TRUE(works());
  EXPECT_THAT(words_of(run("victim")), Each(kPoisoned));
  open("cubin", "no_copy");
  const auto words = words_of(run("good"));
  EXPECT_THAT((std::array{words.front(), words.back()}), Each(kPoisoned));
}

TEST_F(CudaDevice, AHangCostsOnlyItsOwnKernel) {
  const ScopedVariable timeout("ULPGATE_CUDA_TIMEOUT", "1.5");
  open("cubin", "hang=victim");
  EXPECT_THAT(error_among_others("victim"), HasSubstr("did not finish within 1.5 s"));
  EXPECT_TRUE(works());
}

TEST_F(CudaDevice, ADriverCrashCostsOnlyItsOwnKernel) {
  open("cubin", "crash=victim");
  EXPECT_THAT(error_among_others("victim"), HasSubstr("ended by signal 15"));
  EXPECT_TRUE(works());
}

TEST_F(CudaDevice, AFaultThatDoesNotRepeatIsStillAnError) {
  const ScratchFolder scratch;
  open("cubin", "fault=victim,once=" + scratch / "mark");
  // Two kernels, though of one name, so that there are two suspects.
  const auto first = module->kernel("victim"), second = module->kernel("victim");
  const Launch launch = counting_from(0);
  const auto other = device->make_queue();
  queue->start(*first, launch);
  while (!std::filesystem::exists(scratch / "mark")) std::this_thread::yield();
  other->start(*second, launch);
  for (Queue* interrupted : {queue.get(), other.get()}) {
    EXPECT_THAT(message_of<RunError>([&] { interrupted->finish(); }), HasSubstr("when run alone"));
  }
  EXPECT_TRUE(works());
}

TEST_F(CudaDevice, AnAbandonedLaunchTakesItsOwnBlame) {
  open("cubin");
  device->make_queue()->start(*module->kernel("stray"), counting_from(0));
  EXPECT_TRUE(works());
}

TEST_F(CudaDevice, SaysSoIfTheGpuDoesNotComeBack) {
  open("cubin");
  driver.set("fail=cuInit:999");
  EXPECT_THAT(error_of("stray"), HasSubstr("ILLEGAL_ADDRESS"));
  EXPECT_THAT(error_of("good"), AllOf(HasSubstr("did not recover"), HasSubstr("ERROR_UNKNOWN")));
}

}  // namespace
}  // namespace ulpgate
