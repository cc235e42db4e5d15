# The programs: the command line, and the same catalog and runner under GoogleTest.

add_executable(ulpgate EXCLUDE_FROM_ALL harness/cli/main.cpp)
target_link_libraries(ulpgate PRIVATE ulpgate_harness ulpgate_options)
# Parsing options takes no time to run, and several times as long to compile optimised.
set_source_files_properties(harness/cli/parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(ULPGATE_TESTS)
  add_executable(ulpgate_gtest EXCLUDE_FROM_ALL harness/cli/gtest_main.cpp)
  target_link_libraries(ulpgate_gtest PRIVATE ulpgate_harness ulpgate_options GTest::gtest)
endif()
