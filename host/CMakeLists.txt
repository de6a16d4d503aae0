add_library(softlock STATIC)
add_library(softlock::softlock ALIAS softlock)
target_compile_features(softlock PUBLIC cxx_std_20)
target_include_directories(softlock
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock PRIVATE Threads::Threads)
add_subdirectory(batch)
