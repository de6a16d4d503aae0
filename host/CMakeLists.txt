add_library(softlock STATIC)
add_library(softlock::softlock ALIAS softlock)
target_compile_features(softlock PUBLIC cxx_std_20)
target_include_directories(softlock
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock PRIVATE Threads::Threads)
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels kernels)
add_subdirectory(graph)
add_subdirectory(analysis)
add_subdirectory(runtime)
add_subdirectory(runtime/cuda)

separate_arguments(kernel_flags NATIVE_COMMAND "${SOFTLOCK_KERNEL_FLAGS}")
get_directory_property(variants DIRECTORY runtime BUILDSYSTEM_TARGETS)
set_property(TARGET ${variants} APPEND PROPERTY COMPILE_OPTIONS ${kernel_flags})

# Legends and levels as files, the generators, and explanations. The core library above links none of this.
add_library(softlock_io STATIC)
add_library(softlock::io ALIAS softlock_io)
set_target_properties(softlock_io PROPERTIES EXPORT_NAME io)
target_include_directories(softlock_io PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_io PUBLIC softlock PRIVATE Threads::Threads)
add_subdirectory(io/legend)
add_subdirectory(io/formats)
add_subdirectory(io/maps)
add_subdirectory(io/graphs)
add_subdirectory(generate)
add_subdirectory(analysis/explain)
add_subdirectory(render)
add_subdirectory(render/rooms)

add_subdirectory(c)

if(SOFTLOCK_CLI)
  add_subdirectory(cli)
  add_subdirectory(render/report)
  target_sources(softlock_cli PRIVATE cli/process_${SOFTLOCK_SYSTEM}.cpp)
  target_link_options(softlock_cli PRIVATE $<$<BOOL:${MINGW}>:-municode>)  # It starts in wmain().
endif()
