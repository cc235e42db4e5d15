# What the toolchain and the devices need besides their library.

set_source_files_properties(harness/toolchain/locate.cpp PROPERTIES
  COMPILE_DEFINITIONS ULPGATE_TOOLS_DIR="${PROJECT_SOURCE_DIR}/.tools")
add_executable(locate_nvrtc harness/toolchain/locate_main.cpp)
target_link_libraries(locate_nvrtc PRIVATE ulpgate_harness ulpgate_options)
