# The tests compile these same sources for the emulator, with or without nvcc.
set(kernels copy.cu full_trial.cu masks.cu quick_trial.cu select.cu survey.cu)
set(sources axes.cpp backend.cpp conveyor.cpp engine.cpp host_judge.cpp runtime.cpp stage.cpp validator.cpp)
list(TRANSFORM kernels PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY SOFTLOCK_CUDA_SOURCES ${kernels} ${sources})

if(NOT SOFTLOCK_HAS_CUDA)
  return()
endif()

# The judge for graphs of any size takes longest to compile, and seldom runs. Later cards of the 8.x family run
# its sm_80 code.
list(FILTER kernels EXCLUDE REGEX "/full_trial\\.cu$")
add_library(softlock_full_trial OBJECT full_trial.cu)
target_include_directories(softlock_full_trial PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(softlock_full_trial PRIVATE --threads=0)
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
if("80-real" IN_LIST architectures)
  list(REMOVE_ITEM architectures 86-real 89-real)
  set_target_properties(softlock_full_trial PROPERTIES CUDA_ARCHITECTURES "${architectures}")
endif()

# A library of its own, so that the core links no part of the toolkit.
add_library(softlock_cuda STATIC ${kernels} ${sources} $<TARGET_OBJECTS:softlock_full_trial>)
add_library(softlock::cuda ALIAS softlock_cuda)
set_target_properties(softlock_cuda PROPERTIES EXPORT_NAME cuda CUDA_RUNTIME_LIBRARY None)
target_include_directories(softlock_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_cuda PUBLIC softlock PRIVATE CUDA::cudart_static)
# The core's reference to this symbol is weak, which alone would not draw it out of the archive.
target_link_options(softlock_cuda INTERFACE $<HOST_LINK:LINKER:-u,softlock_cuda_backend>)

# With SOFTLOCK_WERROR, a register spill in a kernel that every level goes through stops the build.
set_source_files_properties(quick_trial.cu survey.cu PROPERTIES COMPILE_OPTIONS
  "-Xptxas=--warn-on-spills$<$<BOOL:${SOFTLOCK_WERROR}>:$<COMMA>--warning-as-error>")
