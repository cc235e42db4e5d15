# What `cmake --install` copies, and the packages that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ulpgate EXPORT ulpgate COMPONENT program)
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT program
        PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT program
        OPTIONAL)

set(folders reference suites reports harness)
set(parts ${folders} options library)
foreach(part IN LISTS parts)
  set_target_properties(ulpgate_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS ulpgate_${part} EXPORT ulpgate COMPONENT dev
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ulpgate")
endforeach()
install(DIRECTORY ${folders} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ulpgate" COMPONENT dev
        FILES_MATCHING PATTERN *.h PATTERN testing EXCLUDE PATTERN page EXCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ulpgate")
write_basic_package_version_file(ulpgateConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT ulpgate FILE Targets.cmake NAMESPACE ulpgate:: DESTINATION "${package_folder}"
        COMPONENT dev)
install(FILES cmake/ulpgateConfig.cmake cmake/Dependencies.cmake
              "${PROJECT_BINARY_DIR}/ulpgateConfigVersion.cmake"
        DESTINATION "${package_folder}" COMPONENT dev)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_VENDOR ulpgate)
set(CPACK_PACKAGE_CONTACT "The ulpgate project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "conformance suite for GPU math functions and intrinsics")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME ulpgate)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "It loads NVRTC 12.0 or later, which is installed separately.")
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers and libraries for adding cases to its catalog.")
string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "ulpgate (= ${PROJECT_VERSION})" pkgconf
       libmpfr-dev libmpc-dev libhwy-dev libxxhash-dev libzstd-dev libcli11-dev libfmt-dev
       nlohmann-json3-dev libtbb-dev libtomlplusplus-dev libpugixml-dev libbenchmark-dev)
include(CPack)
