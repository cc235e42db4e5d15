# The libFuzzer program, from only the sources that the parsers need.
file(GLOB_RECURSE fuzzed CONFIGURE_DEPENDS harness/device/cpu/*.cpp)
list(FILTER fuzzed EXCLUDE REGEX "_(test|bench)\\.cpp$")
foreach(name IN ITEMS bound depth mode mp number_text real vectors version)
  list(APPEND fuzzed reference/${name}.cpp)
endforeach()
foreach(name IN ITEMS csv diff expectation files json junit markdown merge record report speed_report summary
                      terminal triage)
  list(APPEND fuzzed reports/${name}.cpp)
endforeach()
foreach(name IN ITEMS cache/files calibrate/card calibrate/compression calibrate/forms
                      calibrate/recording calibrate/storage cli/input_file toolchain/foreign_ptx)
  list(APPEND fuzzed harness/${name}.cpp)
endforeach()

add_executable(fuzzer harness/testing/fuzzer.cpp ${fuzzed}
                      "${PROJECT_BINARY_DIR}/embedded/harness_files.cpp")
target_include_directories(fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(fuzzer PRIVATE HWY_COMPILE_ONLY_STATIC)
set(instruments -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${instruments} -O0 -g1 -ffunction-sections)
# Otherwise the tables of coverage keep every function alive, and with it what it calls.
target_link_options(fuzzer PRIVATE ${instruments} LINKER:--gc-sections LINKER:-z,start-stop-gc)
target_link_libraries(fuzzer PRIVATE ulpgate_options PkgConfig::mpfr PkgConfig::hwy PkgConfig::xxhash
  PkgConfig::zstd fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  pugixml::pugixml TBB::tbb)
