# An outside project cannot link a sanitized library with its own flags, or run what is built for another machine.
if(NOT SOFTLOCK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Install.AnOutsideProjectUsesThePackage COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DCLI=${SOFTLOCK_CLI}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake)
  set_tests_properties(Install.AnOutsideProjectUsesThePackage PROPERTIES LABELS install)
endif()

# Never built by default. It gives these files a compile command, for clang-tidy and editors.
add_library(softlock_outside_sources OBJECT EXCLUDE_FROM_ALL outside/core_only.cpp outside/with_io.cpp)
target_link_libraries(softlock_outside_sources PRIVATE softlock::io)
