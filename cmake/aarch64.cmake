# A toolchain file: builds for AArch64 with Debian's cross compiler, and runs the tests under QEMU.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

# The machine's own copies serve for what is header-only. GoogleTest is built from Debian's sources.
foreach(name xsimd tomlplusplus utf8cpp)
  file(GLOB found /usr/lib/*/cmake/${name} /usr/share/cmake/${name})
  list(POP_FRONT found ${name}_DIR)
endforeach()
set(FETCHCONTENT_SOURCE_DIR_GTEST /usr/src/googletest)

# './run deps emulation' puts the libraries that are linked here.
list(APPEND CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/../build-tools/aarch64/usr)
