# Read by find_package(ulpgate). Defines the program ulpgate::ulpgate, and ulpgate::library.
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
