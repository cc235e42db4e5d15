# The programs: the command line, and the same catalog and runner under GoogleTest.

add_executable(ulpgate harness/cli/main.cpp)
target_link_libraries(ulpgate PRIVATE ulpgate_harness ulpgate_options)
add_executable(ulpgate::ulpgate ALIAS ulpgate)

# What another project links to make a program with cases of its own.
add_library(ulpgate_library INTERFACE)
add_library(ulpgate::library ALIAS ulpgate_library)
target_link_libraries(ulpgate_library INTERFACE ulpgate_harness)
target_compile_features(ulpgate_library INTERFACE cxx_std_20)
target_compile_options(ulpgate_library INTERFACE -ffp-contract=off)

# Parsing options takes no time to run, and several times as long to compile optimised.
set_source_files_properties(harness/cli/parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

# TBB's inline code would seem to race with its library, which is not instrumented.
if(ULPGATE_SANITIZE STREQUAL thread)
  set_source_files_properties(harness/run/threads.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-DULPGATE_TSAN")
endif()

if(ULPGATE_TESTS)
  add_executable(ulpgate_gtest harness/cli/gtest_main.cpp)
  target_link_libraries(ulpgate_gtest PRIVATE ulpgate_harness ulpgate_options GTest::gtest)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/catalog_tests.cmake" CONTENT "
    set(ULPGATE_GTEST \"$<TARGET_FILE:ulpgate_gtest>\")
    include(\"${PROJECT_SOURCE_DIR}/cmake/CatalogTests.cmake\")")
  set_property(DIRECTORY APPEND PROPERTY
    TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/catalog_tests.cmake")

  # End-to-end tests of both programs. The system's Python is the one with python3-jsonschema.
  find_program(ULPGATE_PYTHON python3 HINTS /usr/bin)
  set(tests run_test gate_test impl_test resume_test search_test hardware_test.CrossCheck hardware_test.Driver
            bench_test.Counts bench_test.Flags bench_test.OnTheTestDriver page_test.FullPage)
  # An OpenCL driver's own compiler and threads are not built for the sanitizers, and a sanitized
  # program is too large for a bundle.
  if(NOT ULPGATE_SANITIZE)
    list(APPEND tests opencl_test.Runs opencl_test.Faults opencl_test.Capabilities
                      opencl_test.FullOpencl bench_test.OnOpencl hardware_test.GpuCheck)
  endif()
  foreach(test IN LISTS tests)
    string(REPLACE "." "/" name "cli/${test}")
    add_test(NAME "${name}" COMMAND "${ULPGATE_PYTHON}" -B -m unittest ${test}
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/harness/cli/testing")
    set_tests_properties("${name}" PROPERTIES ENVIRONMENT "ULPGATE_BINARY_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
  add_test(NAME suites/headers_test COMMAND "${ULPGATE_PYTHON}" -B -m unittest headers_test
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/suites/testing")
  set_tests_properties(suites/headers_test PROPERTIES
    ENVIRONMENT "ULPGATE_BINARY_DIR=${PROJECT_BINARY_DIR}")
endif()
