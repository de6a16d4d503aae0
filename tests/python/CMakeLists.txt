add_custom_target(python_tests)

# A second copy of the package, whose CUDA code runs under the emulator, and a Python to run it with.
if(NOT TARGET softlock_python OR NOT TARGET softlock_emulated)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
softlock_python_module(softlock_python_emulated ${CMAKE_CURRENT_BINARY_DIR}/softlock
  ${PROJECT_SOURCE_DIR}/python/binding/cuda.cpp emulator_hooks.cpp)
target_compile_definitions(softlock_python_emulated PRIVATE SOFTLOCK_HAS_CUDA)
target_link_libraries(softlock_python_emulated PRIVATE softlock_emulated)
add_dependencies(python_tests softlock_python_emulated)

# AddressSanitizer must be loaded first, and finds the functions that throw only if they are loaded with it.
foreach(name asan stdc++)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${name}.so
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(APPEND preload "${library} ")
endforeach()
file(GENERATE OUTPUT emulated-python CONTENT "#!/bin/sh
export SOFTLOCK_EMULATED=1 ASAN_OPTIONS=detect_leaks=0 PYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}'
LD_PRELOAD='${preload}' exec '${Python_EXECUTABLE}' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
