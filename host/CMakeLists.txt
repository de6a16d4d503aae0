add_library(softlock STATIC)
add_library(softlock::softlock ALIAS softlock)
target_compile_features(softlock PUBLIC cxx_std_20)
target_include_directories(softlock
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock PRIVATE Threads::Threads)
add_subdirectory(batch)
add_subdirectory(cuda)
add_subdirectory(metrics)
add_subdirectory(play)

# Legends and levels as files, the generators, and explanations. The core library above links none of this.
add_library(softlock_io STATIC)
add_library(softlock::io ALIAS softlock_io)
set_target_properties(softlock_io PROPERTIES EXPORT_NAME io)
target_include_directories(softlock_io PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_io PUBLIC softlock PRIVATE Threads::Threads)
add_subdirectory(legend)
add_subdirectory(formats)
add_subdirectory(maps)
add_subdirectory(generate)
add_subdirectory(explain)
add_subdirectory(draw)

if(SOFTLOCK_CLI)
  add_subdirectory(cli)
  add_subdirectory(report)
endif()
