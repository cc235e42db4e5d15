// An OpenCL layer that makes the installed driver pass for another, or spoils its kernels.
//
// The ICD loader puts it in front of the driver if OPENCL_LAYERS names it. Its settings are:
//
//   ULPGATE_TEST_EXTENSIONS  the extensions that the device reports
//   ULPGATE_TEST_DISCRETE    if set, the device does not share the host's memory
//   ULPGATE_TEST_FLUSHES     if set, the device reports only the least f32 capabilities
//   ULPGATE_TEST_PRELUDE     source that goes before every program's
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch ours{};

std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

cl_int answer(const void* value, size_t size, void* out, size_t* size_out) {
  if (out != nullptr) std::memcpy(out, value, size);
  if (size_out != nullptr) *size_out = size;
  return CL_SUCCESS;
}

cl_int get_device_info(cl_device_id device, cl_device_info key, size_t room, void* out,
                       size_t* size_out) {
  const std::string extensions = setting("ULPGATE_TEST_EXTENSIONS");
  if (key == CL_DEVICE_EXTENSIONS && !extensions.empty()) {
    return answer(extensions.c_str(), extensions.size() + 1, out, size_out);
  }
  if (key == CL_DEVICE_HOST_UNIFIED_MEMORY && !setting("ULPGATE_TEST_DISCRETE").empty()) {
    const cl_bool no = CL_FALSE;
    return answer(&no, sizeof no, out, size_out);
  }
  if (key == CL_DEVICE_SINGLE_FP_CONFIG && !setting("ULPGATE_TEST_FLUSHES").empty()) {
    const cl_device_fp_config least = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    return answer(&least, sizeof least, out, size_out);
  }
  return driver->clGetDeviceInfo(device, key, room, out, size_out);
}

cl_program create_program(cl_context context, cl_uint /*one*/, const char** texts,
                          const size_t* /*lengths*/, cl_int* error) {
  const std::string source = setting("ULPGATE_TEST_PRELUDE") + "\n" + texts[0];
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, error);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info key, size_t /*room*/, void* out, size_t* size_out) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(&version, sizeof version, out, size_out);
}

// The loader fills in the functions that are left null.
cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_out,
                   const cl_icd_dispatch** dispatch) {
  driver = target;
  ours.clGetDeviceInfo = get_device_info;
  ours.clCreateProgramWithSource = create_program;
  *entries_out = std::min<cl_uint>(entries, sizeof ours / sizeof(void*));
  *dispatch = &ours;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
