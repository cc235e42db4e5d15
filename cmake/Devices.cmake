# What the toolchain and the devices need besides their library.

find_path(OPENCL_HEADERS CL/cl.h REQUIRED)
target_include_directories(ulpgate_harness SYSTEM PRIVATE "${OPENCL_HEADERS}")

set_source_files_properties(harness/toolchain/locate.cpp PROPERTIES
  COMPILE_DEFINITIONS ULPGATE_TOOLS_DIR="${PROJECT_SOURCE_DIR}/.tools")
if(PROJECT_IS_TOP_LEVEL)
  add_executable(locate_nvrtc harness/toolchain/locate_main.cpp)
  target_link_libraries(locate_nvrtc PRIVATE ulpgate_harness ulpgate_options)
endif()

if(ULPGATE_TESTS)
  # With LD_LIBRARY_PATH=build/test-driver, the cuda device runs on this test double.
  add_library(test_driver SHARED harness/device/cuda/testing/libcuda.cpp)
  target_link_libraries(test_driver PRIVATE ulpgate_harness ulpgate_options)
  target_compile_options(test_driver PRIVATE -O0)
  target_link_options(test_driver PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
  set_target_properties(test_driver PROPERTIES OUTPUT_NAME cuda VERSION 999.0.1 SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-driver")
  add_dependencies(harness_test test_driver)
endif()

if(ULPGATE_TESTS AND NOT ULPGATE_SANITIZE)
  add_library(opencl_layer MODULE harness/device/opencl/testing/layer.cpp)
  target_link_libraries(opencl_layer PRIVATE ulpgate_options)
  target_include_directories(opencl_layer SYSTEM PRIVATE "${OPENCL_HEADERS}")
  set_target_properties(opencl_layer PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-driver")

  add_test(NAME FullBundle.RunsInACleanRoot
           COMMAND "${PROJECT_SOURCE_DIR}/harness/testing/bundle_test.sh" "${PROJECT_BINARY_DIR}")
  set_tests_properties(FullBundle.RunsInACleanRoot PROPERTIES SKIP_RETURN_CODE 77)
endif()
