cmake_minimum_required(VERSION 3.24)
project(softlock VERSION 0.1.0 DESCRIPTION "Finds soft-locks in generated tile levels" LANGUAGES C CXX)

option(SOFTLOCK_CLI "Build the softlock command" ${PROJECT_IS_TOP_LEVEL})
option(SOFTLOCK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SOFTLOCK_BENCHMARKS "Build the benchmarks, which need OpenCV" OFF)
option(SOFTLOCK_PYTHON "Build the Python package, which needs nanobind" OFF)
option(SOFTLOCK_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
option(SOFTLOCK_WERROR "Treat compiler warnings as errors" OFF)
set(SOFTLOCK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(SOFTLOCK_CUDA AUTO CACHE STRING "Build the CUDA code: ON, OFF, or AUTO for when nvcc 12.6 or newer is found")
set_property(CACHE SOFTLOCK_CUDA PROPERTY STRINGS AUTO ON OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)

find_package(Threads REQUIRED)
softlock_require(xsimd)

add_subdirectory(host)
softlock_precompile(softlock_io)
softlock_precompile(softlock_cli)
include(cmake/install.cmake)

if(SOFTLOCK_PYTHON)
  add_subdirectory(python)
endif()

if(SOFTLOCK_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(SOFTLOCK_HAS_CUDA AND SOFTLOCK_TESTS)
  add_subdirectory(bench/gpu)
  add_subdirectory(examples/cuda_pipeline)
endif()

if(SOFTLOCK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
