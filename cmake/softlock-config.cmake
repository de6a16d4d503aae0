# Defines softlock::softlock (the validator), softlock::io (legend and level files, and the generators) and
# softlock::c (the C interface, a shared library).
# The component "cuda" adds softlock::cuda, which alone needs the CUDA toolkit.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/softlock-targets.cmake)

if("cuda" IN_LIST softlock_FIND_COMPONENTS)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/softlock-cuda-targets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/softlock-cuda-targets.cmake)
    set(softlock_cuda_FOUND TRUE)
  elseif(softlock_FIND_REQUIRED_cuda)
    set(softlock_FOUND FALSE)
    set(softlock_NOT_FOUND_MESSAGE "softlock::cuda needs the CUDA toolkit, and a softlock that was built with it.")
  endif()
endif()
