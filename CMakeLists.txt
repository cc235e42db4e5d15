cmake_minimum_required(VERSION 3.25)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX)

option(ULPGATE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ULPGATE_INSTALL "Add the install rules and the packages" ${PROJECT_IS_TOP_LEVEL})
option(ULPGATE_FUZZ "Add the fuzzer, which needs Clang" OFF)
option(ULPGATE_WERROR "Treat warnings as errors" OFF)
set(ULPGATE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # For this folder only: the enclosing project's lack of a choice must not make the judge slow.
  add_compile_options(-O3 -DNDEBUG)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

ulpgate_folder(reference USES ${MPC_LIBRARY} PkgConfig::mpfr fmt::fmt PkgConfig::hwy)
ulpgate_folder(suites USES ulpgate_reference)
ulpgate_folder(reports USES ulpgate_reference nlohmann_json::nlohmann_json
                            tomlplusplus::tomlplusplus pugixml::pugixml)
ulpgate_folder(harness USES ulpgate_suites ulpgate_reports TBB::tbb PkgConfig::xxhash CLI11::CLI11
                            PkgConfig::zstd benchmark::benchmark ${CMAKE_DL_LIBS})

include(cmake/Programs.cmake)
include(cmake/Devices.cmake)
if(ULPGATE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(ULPGATE_FUZZ)
  include(cmake/Fuzzer.cmake)
endif()
