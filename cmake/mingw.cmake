# A toolchain file: builds for Windows with Debian's MinGW, and runs the tests under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# The machine's own libraries are not for Windows.
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# './run deps windows' puts their sources here. Without those, CMake downloads them.
file(GLOB folders ${CMAKE_CURRENT_LIST_DIR}/../build-tools/sources/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  string(TOUPPER ${name} name)
  set(FETCHCONTENT_SOURCE_DIR_${name} ${folder} CACHE PATH "")
endforeach()
