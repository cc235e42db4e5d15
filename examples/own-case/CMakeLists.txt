cmake_minimum_required(VERSION 3.25)
project(own_case LANGUAGES CXX)

set(ULPGATE_GIT "" CACHE STRING "A git URL to build ulpgate from, in place of the installed one")
set(ULPGATE_TAG main CACHE STRING "Its tag or commit")
if(ULPGATE_GIT)
  include(FetchContent)
  FetchContent_Declare(ulpgate GIT_REPOSITORY "${ULPGATE_GIT}" GIT_TAG "${ULPGATE_TAG}")
  FetchContent_MakeAvailable(ulpgate)
else()
  find_package(ulpgate 0.1 REQUIRED)
endif()

# ulpgate's whole command line, with this project's cases in the catalog.
add_executable(gate gate.cpp)
target_link_libraries(gate PRIVATE ulpgate::library)
target_compile_definitions(gate PRIVATE SECH_HEADER="${PROJECT_SOURCE_DIR}/sech.cuh")

enable_testing()
add_test(NAME own_functions COMMAND gate run own --device cpu)
add_test(NAME cuda_functions COMMAND ulpgate::ulpgate run expf exp --device cpu)
