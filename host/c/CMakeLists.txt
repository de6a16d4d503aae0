# The C interface: one shared library that holds the other two, and exports only what softlock.h declares.
add_library(softlock_c SHARED api.cpp)
add_library(softlock::c ALIAS softlock_c)
set_target_properties(softlock_c PROPERTIES
  EXPORT_NAME c LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(softlock_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(softlock_c PRIVATE SOFTLOCK_BUILDING_C SOFTLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(softlock_c PRIVATE softlock::io)

if(WIN32)
  set_target_properties(softlock_c PROPERTIES PREFIX "")  # C# and others look for softlock_c.dll.
elseif(APPLE)
  target_link_options(softlock_c PRIVATE "LINKER:-exported_symbol,_softlock_*")
else()
  target_link_options(softlock_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
  set_target_properties(softlock_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
