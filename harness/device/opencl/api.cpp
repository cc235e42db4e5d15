#include "harness/device/opencl/api.h"

#include <fmt/core.h>

#include "harness/device/remote/protocol.h"
#include "harness/toolchain/shared_library.h"

namespace ulpgate::opencl {
namespace {

SharedLibrary load_library() {
  try {
    return SharedLibrary("libOpenCL.so.1");
  } catch (const RunError& error) {
    throw remote::NoDriver(fmt::format("OpenCL's ICD loader cannot be loaded: {}", error.what()));
  }
}

}  // namespace

std::string failure_text(std::string_view function, cl_int error) {
#define ULPGATE_NAMED(code) std::pair<cl_int, const char*>(code, #code)
  for (const auto& [code, name] :
       {ULPGATE_NAMED(CL_DEVICE_NOT_AVAILABLE), ULPGATE_NAMED(CL_COMPILER_NOT_AVAILABLE),
        ULPGATE_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), ULPGATE_NAMED(CL_OUT_OF_RESOURCES),
        ULPGATE_NAMED(CL_OUT_OF_HOST_MEMORY), ULPGATE_NAMED(CL_BUILD_PROGRAM_FAILURE),
        ULPGATE_NAMED(CL_MAP_FAILURE), ULPGATE_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        ULPGATE_NAMED(CL_INVALID_VALUE), ULPGATE_NAMED(CL_INVALID_COMMAND_QUEUE),
        ULPGATE_NAMED(CL_INVALID_BUILD_OPTIONS), ULPGATE_NAMED(CL_INVALID_KERNEL_NAME),
        ULPGATE_NAMED(CL_INVALID_KERNEL_ARGS), ULPGATE_NAMED(CL_INVALID_WORK_GROUP_SIZE)}) {
    if (code == error) return fmt::format("{} failed: {}", function, name);
  }
#undef ULPGATE_NAMED
  return fmt::format("{} failed: OpenCL error {}", function, error);
}

Api::Api() {
  const SharedLibrary library = load_library();
#define ULPGATE_BIND(name) library.bind((name).unchecked, #name);
  ULPGATE_OPENCL_FUNCTIONS(ULPGATE_BIND)
#undef ULPGATE_BIND
}

}  // namespace ulpgate::opencl
