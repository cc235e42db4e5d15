// Checks our declarations of the driver API against the toolkit's cuda.h.
#include "harness/device/cuda/driver.h"

#include <gtest/gtest.h>

#include "harness/testing/scratch.h"
#include "harness/toolchain/locate.h"

namespace ulpgate::cuda {
namespace {

// Compiles only if the types match, with cuda.h's enumerations taken as int.
constexpr const char* kChecks = R"(
  #include <cuda.h>
  #include <string_view>
  #include <type_traits>
  using Result = int;
  using DevicePointer = unsigned long long;
  template <class T> struct Plain { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
  template <> struct Plain<CUjit_option*> { using type = int*; };
  template <class... T> auto plain(CUresult (*)(T...)) -> void (*)(typename Plain<T>::type...);
  // Drivers before CUDA 12.8 lack the second version, and later ones keep the first.
  #ifdef cuEventElapsedTime
  #undef cuEventElapsedTime
  decltype(cuEventElapsedTime_v2) cuEventElapsedTime;
  #endif
  #define QUOTE(symbol) #symbol
  #define CHECK(name, symbol, ...)                          \
    static_assert(std::string_view(QUOTE(name)) == symbol); \
    static_assert(std::is_same_v<decltype(plain(name)), void (*)(__VA_ARGS__)>);
)";

bool compiles(const std::string& checks) {
  const ScratchFolder scratch;
  const ScopedVariable source("SOURCE", scratch.write("check.cpp", kChecks + checks));
  const ScopedVariable headers("HEADERS", locate_nvrtc("").include_directories.at(0));
  return std::system(R"(c++ -std=c++17 -fsyntax-only -I"$HEADERS" "$SOURCE")") == 0;
}

TEST(DriverApi, MatchesTheToolkitsHeader) {
  std::string checks;
#define ULPGATE_CHECK(name, suffix, ...) \
  checks += "CHECK(" #name ", \"" #name suffix "\", " #__VA_ARGS__ ")\n";
  ULPGATE_DRIVER_FUNCTIONS(ULPGATE_CHECK)
  for (const auto& [name, value] :
       {std::pair{"CUDA_SUCCESS", kSuccess},
        {"CUDA_ERROR_STUB_LIBRARY", kStubLibrary},
        {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR", kComputeCapabilityMajor},
        {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR", kComputeCapabilityMinor},
        {"CU_JIT_ERROR_LOG_BUFFER", kJitErrorLog},
        {"CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES", kJitErrorLogBytes},
        {"CU_CTX_SCHED_BLOCKING_SYNC", kBlockingSync},
        {"CU_STREAM_NON_BLOCKING", kNonBlockingStream}}) {
    checks += fmt::format("static_assert({} == {});\n", name, value);
  }
  EXPECT_TRUE(compiles(checks));
  EXPECT_FALSE(compiles(R"(CHECK(cuMemFree, "cuMemFree", DevicePointer))"));
}

}  // namespace
}  // namespace ulpgate::cuda
