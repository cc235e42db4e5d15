# One library for each top-level folder, with the tests and benchmarks that sit beside its sources.

add_library(ulpgate_options INTERFACE)
target_compile_features(ulpgate_options INTERFACE cxx_std_20)
# Without contraction every rounding happens where the source puts it, on every instruction set.
target_compile_options(ulpgate_options INTERFACE
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -Wno-overlength-strings
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> # GCC 12 raises it falsely on std::string (bug 105651).
  $<$<BOOL:${ULPGATE_WERROR}>:-Werror>)
target_compile_definitions(ulpgate_options INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)" ULPGATE_VERSION="${PROJECT_VERSION}")

if(ULPGATE_SANITIZE)
  add_compile_options(-fsanitize=${ULPGATE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${ULPGATE_SANITIZE})
  set(CMAKE_CXX_FLAGS_RELEASE -O1)
endif()

if(ULPGATE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_custom_target(benchmarks)
endif()

function(ulpgate_embed folder files)
  set(output "${PROJECT_BINARY_DIR}/embedded/${folder}_files.cpp")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DFILES=${files}" "-DOUTPUT=${output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${files} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake" VERBATIM)
  target_sources(ulpgate_${folder} PRIVATE "${output}")
endfunction()

function(ulpgate_tests folder sources)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE ulpgate_${folder} ulpgate_options GTest::gmock_main)
  target_compile_definitions(${folder}_test PRIVATE ULPGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    ULPGATE_BINARY_DIR="${PROJECT_BINARY_DIR}")
  # Tests only call the optimised libraries, and compile in half the time this way.
  target_compile_options(${folder}_test PRIVATE -O0)
  # A compiler cache cannot store what is built with a precompiled header, and saves more.
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    target_precompile_headers(${folder}_test PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem>
                                                     <fstream> <random> <span> <thread>)
  endif()
  gtest_discover_tests(${folder}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Files named *main.cpp, and those under a testing/ folder, belong to targets of their own.
function(ulpgate_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  set(root "${PROJECT_SOURCE_DIR}/${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/*.cpp")
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS "${root}/*_test.cpp")
  file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS "${root}/*_bench.cpp")
  file(GLOB_RECURSE embedded CONFIGURE_DEPENDS
       "${root}/*.cu" "${root}/*.cuh" "${root}/*.cl" "${root}/*.toml" "${root}/*.sfu"
       "${root}/*.html" "${root}/*.css" "${root}/*.js")
  list(FILTER sources EXCLUDE REGEX "(_test|_bench|main)\\.cpp$|/${folder}/(.*/)?testing/")
  list(FILTER embedded EXCLUDE REGEX "/${folder}/(.*/)?testing/")

  add_library(ulpgate_${folder} STATIC ${sources})
  target_link_libraries(ulpgate_${folder} PUBLIC ${arg_USES} PRIVATE ulpgate_options)
  ulpgate_embed(${folder} "${embedded}")

  # Each folder has an include root of its own, so including one that it does not use is an error.
  set(include_root "${PROJECT_BINARY_DIR}/include/${folder}")
  file(MAKE_DIRECTORY "${include_root}")
  file(CREATE_LINK "${root}" "${include_root}/${folder}" SYMBOLIC)
  target_include_directories(ulpgate_${folder} PUBLIC "$<BUILD_INTERFACE:${include_root}>")

  if(ULPGATE_TESTS AND tests)
    ulpgate_tests(${folder} "${tests}")
  endif()
  if(ULPGATE_TESTS AND benchmarks)
    add_executable(${folder}_bench ${benchmarks})
    add_dependencies(benchmarks ${folder}_bench)
    target_link_libraries(${folder}_bench PRIVATE ulpgate_${folder} ulpgate_options
                                                  benchmark::benchmark_main)
    target_compile_definitions(${folder}_bench PRIVATE ULPGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                       ULPGATE_BINARY_DIR="${PROJECT_BINARY_DIR}")
  endif()
endfunction()
