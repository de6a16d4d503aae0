# The tests compile these same sources for the emulator, with or without nvcc.
set(kernels copy.cu lane_trial.cu masks.cu select.cu survey.cu wide_trial.cu word_trial.cu)
set(sources axes.cpp backend.cpp conveyor.cpp engine.cpp finisher.cpp host_judge.cpp runtime.cpp stage.cpp
            validator.cpp)
list(TRANSFORM kernels PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY SOFTLOCK_CUDA_SOURCES ${kernels} ${sources})

if(NOT SOFTLOCK_HAS_CUDA)
  return()
endif()

# A library of its own, so that the core links no part of the toolkit.
add_library(softlock_cuda STATIC ${kernels} ${sources})
add_library(softlock::cuda ALIAS softlock_cuda)
set_target_properties(softlock_cuda PROPERTIES EXPORT_NAME cuda CUDA_RUNTIME_LIBRARY None)
target_include_directories(softlock_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_cuda PUBLIC softlock PRIVATE CUDA::cudart_static)
# The core's reference to this symbol is weak, which alone would not draw it out of the archive.
target_link_options(softlock_cuda INTERFACE $<HOST_LINK:LINKER:-u,softlock_cuda_backend>)

# It takes longest to compile, so its architectures are built side by side.
set_source_files_properties(wide_trial.cu PROPERTIES COMPILE_OPTIONS --threads=0)

# With SOFTLOCK_WERROR, a register spill in the survey stops the build.
set_source_files_properties(survey.cu PROPERTIES COMPILE_OPTIONS
  "-Xptxas=--warn-on-spills$<$<BOOL:${SOFTLOCK_WERROR}>:$<COMMA>--warning-as-error>")
