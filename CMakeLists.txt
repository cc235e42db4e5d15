cmake_minimum_required(VERSION 3.25)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX)

option(ULPGATE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ULPGATE_WERROR "Treat warnings as errors" OFF)
set(ULPGATE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

ulpgate_folder(reference USES PkgConfig::mpfr fmt::fmt PkgConfig::hwy)
ulpgate_folder(suites USES ulpgate_reference)
ulpgate_folder(reports USES ulpgate_reference nlohmann_json::nlohmann_json
                            tomlplusplus::tomlplusplus pugixml::pugixml)
ulpgate_folder(harness USES ulpgate_suites ulpgate_reports TBB::tbb PkgConfig::xxhash CLI11::CLI11
                            PkgConfig::zstd ${CMAKE_DL_LIBS})

include(cmake/Programs.cmake)
include(cmake/Devices.cmake)
