#include "harness/device/open.h"

#include <gmock/gmock.h>

#include "harness/device/cuda/testing/test_driver.h"
#include "harness/run/runner.h"
#include "harness/run/testing/fixtures.h"

namespace ulpgate {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kOnlyAStub = "fail=cuInit:34";

class Open : public ::testing::Test {
 protected:
  DeviceInfo info(DeviceOptions options = {}) const {
    options.system_root = root.path();
    return open_device(options)->info();
  }
  template <class Error = RunError>
  std::string refusal(const DeviceOptions& options = {}) const {
    return message_of<Error>([&] { info(options); });
  }
  // Such as "cpu* cuda!": a star marks the default, and an exclamation mark a problem.
  std::string listing() const {
    std::string text;
    for (const DeviceStatus& device : list_devices({.system_root = root.path()})) {
      if (device.selector.starts_with("opencl")) continue;
      text += (text.empty() ? "" : " ") + device.selector + (device.is_default ? "*" : "") +
              (device.problem.empty() ? "" : "!");
    }
    return text;
  }
  void plug_in(const std::string& slot, const std::string& vendor, const std::string& kind) const {
    root.write("sys/bus/pci/devices/" + slot + "/vendor", vendor + '\n');
    root.write("sys/bus/pci/devices/" + slot + "/class", kind + '\n');
  }

  ScratchFolder root;
  TestDriver driver;
};

TEST_F(Open, AutoTakesTheGpuAndItsArchitecture) {
  driver.set("arch=86");
  const DeviceInfo gpu = info();
  EXPECT_EQ(gpu.kind, "cuda");
  EXPECT_EQ(gpu.name, "Test double 0 (not a GPU)");
  EXPECT_EQ(gpu.architecture, 86);
  EXPECT_EQ(gpu.driver, (Version{999, 0, 1}));
}

TEST_F(Open, AutoTakesTheCpuWithNeitherDriverNorCard) {
  driver.set(kOnlyAStub);
  plug_in("0000:00:02.0", "0x8086", "0x030000");
  plug_in("0000:00:03.0", "0x10de", "0x060400");
  EXPECT_EQ(info().kind, "cpu");
  EXPECT_EQ(info().architecture, 90);
  EXPECT_EQ(listing(), "cpu* cuda!");
  EXPECT_THAT(refusal({.device = "cuda"}), HasSubstr("stub"));
}

TEST_F(Open, AutoRefusesACardWithoutADriver) {
  driver.set(kOnlyAStub);
  plug_in("0000:01:00.0", "0x10de", "0x030200");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("0000:01:00.0"), HasSubstr("--device cpu")));
  EXPECT_EQ(listing(), "cpu cuda*!");
  EXPECT_EQ(info({.device = "cpu"}).kind, "cpu");
}

TEST_F(Open, AutoRefusesAKernelDriverWithoutItsLibrary) {
  driver.set(kOnlyAStub);
  root.write("proc/driver/nvidia/version");
  EXPECT_THAT(refusal(), HasSubstr("/proc/driver/nvidia"));
}

TEST_F(Open, AutoRefusesADriverThatFailsOrFindsNoGpu) {
  for (const auto& [settings, cause] : {std::pair{"fail=cuInit:100", "CUDA_ERROR_NO_DEVICE"},
                                        {"fail=cuInit:803", "DRIVER_MISMATCH"},
                                        {"fail=cuInit:12345", "CUDA error 12345"},
                                        {"gpus=0", "finds no GPU"}}) {
    driver.set(settings);
    EXPECT_THAT(refusal(), HasSubstr(cause));
    EXPECT_EQ(listing(), "cpu cuda*!");
  }
  root.write("lib/libcuda.so.1", "damaged");
  const ScopedVariable path("LD_LIBRARY_PATH", root / "lib");
  EXPECT_THAT(refusal(), HasSubstr("cannot be loaded"));
}

TEST_F(Open, ChoosesAmongSeveralGpus) {
  driver.set("gpus=2");
  EXPECT_EQ(listing(), "cpu cuda:0* cuda:1");
  EXPECT_THAT(info({.device = "cuda:1"}).name, HasSubstr("double 1"));
  EXPECT_THAT(refusal({.device = "cuda:2"}), HasSubstr("no cuda:2"));
}

TEST_F(Open, AllGpusOfOneModelShareARun) {
  const auto run = [&](const std::string& settings) {
    driver.set(settings);
    return run_cases(*open_device({.device = "cuda:all"}),
                     std::array{&fixtures::case_named("math/f32/log")},
                     {.depth = Depth::exhaustive, .threads = 1, .range = Range{"1", "1.5"}})
        .cases.at(0);
  };
  EXPECT_EQ(run("gpus=2,alike").digest, run("gpus=1").digest);
  EXPECT_EQ(run("gpus=2,alike").verdict, Verdict::pass);
  EXPECT_EQ(run("gpus=2,alike,wrong_bit=*,on_gpu=0").verdict, Verdict::fail);
  EXPECT_EQ(run("gpus=2,alike,wrong_bit=*,on_gpu=1").verdict, Verdict::fail);
  driver.set("gpus=2");
  EXPECT_THAT(refusal<UsageError>({.device = "cuda:all"}), HasSubstr("one model"));
}

TEST_F(Open, AnOlderArchitectureNeedsTheJit) {
  EXPECT_THAT(refusal({.architecture = "sm_75"}), HasSubstr("NO_BINARY_FOR_GPU"));
  EXPECT_EQ(info({.architecture = "sm_75", .jit = true}).architecture, 75);
  driver.set("arch=75");
  EXPECT_THAT(refusal({.architecture = "sm_90", .jit = true}), HasSubstr("later architecture"));
  driver.set("arch=990");
  EXPECT_THAT(refusal(), HasSubstr("--jit"));
}

TEST_F(Open, BadOptionsAreUsageErrors) {
  for (const char* name : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cpu:0"}) {
    EXPECT_THAT(refusal<UsageError>({.device = name}), HasSubstr("unknown device"));
  }
  EXPECT_THAT(refusal<UsageError>({.architecture = "90"}), HasSubstr("sm_90"));
  EXPECT_THAT(refusal<UsageError>({.architecture = "sm_999"}), HasSubstr("sm_999"));
  EXPECT_THAT(refusal<UsageError>({.nvrtc = root.write("text")}), HasSubstr("--nvrtc"));
  EXPECT_THAT(refusal<UsageError>({.device = "cpu", .jit = true}), HasSubstr("--jit"));
  EXPECT_THAT(refusal<UsageError>({.sfu = "profile"}), HasSubstr("--sfu"));
  const ScopedVariable timeout("ULPGATE_CUDA_TIMEOUT", "soon");
  EXPECT_THAT(refusal<UsageError>(), HasSubstr("ULPGATE_CUDA_TIMEOUT"));
}

}  // namespace
}  // namespace ulpgate
