# cmake --install: the command, the headers, and a package for find_package(softlock).

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/softlock)

install(TARGETS softlock softlock_io softlock_c EXPORT softlock-targets)
install(DIRECTORY include/softlock TYPE INCLUDE)
if(SOFTLOCK_CLI)
  install(TARGETS softlock_cli)
endif()

if(SOFTLOCK_HAS_CUDA)
  install(TARGETS softlock_cuda EXPORT softlock-cuda-targets)
  install(EXPORT softlock-cuda-targets NAMESPACE softlock:: DESTINATION ${package_dir})
endif()

install(EXPORT softlock-targets NAMESPACE softlock:: DESTINATION ${package_dir})
write_basic_package_version_file(softlock-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/softlock-config.cmake ${PROJECT_BINARY_DIR}/softlock-config-version.cmake
        DESTINATION ${package_dir})
