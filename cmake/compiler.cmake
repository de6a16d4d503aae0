# Language level, warnings and sanitizers, for every target of this project.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Programs land at the top of the build folder: build/softlock.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>")
if(SOFTLOCK_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

if(MINGW)
  # GCC aligns the stack to 16 bytes on Windows, yet spills AVX vectors with moves that need 32 or 64. Debian's
  # is patched not to, and for any other the assembler changes them.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  endif()
  add_link_options(-static)  # Nothing that is built needs MinGW's own DLLs beside it.
endif()

# The end of the name of each source that is written once for each kind of system, such as process_posix.cpp.
if(WIN32)
  set(SOFTLOCK_SYSTEM windows)
else()
  set(SOFTLOCK_SYSTEM posix)
endif()

# softlock_cold_sources(TARGET file...) adds code that is mostly text handling, and not worth optimising at length.
function(softlock_cold_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target}
                              PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug,Sanitize>>:-O1>)
endfunction()

# Half the time of a build goes on parsing the same headers, so they are precompiled. They are not in a build with a
# compiler cache, which they would defeat, or with warnings as errors, which should notice a missing #include.
if(PROJECT_IS_TOP_LEVEL AND NOT (CMAKE_CXX_COMPILER_LAUNCHER OR SOFTLOCK_WERROR OR CMAKE_DISABLE_PRECOMPILE_HEADERS))
  set(SOFTLOCK_PRECOMPILES ON)
  # GCC drops the pragmas of a precompiled header, with which std::string turns these false warnings off.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>")
endif()

# softlock_precompile(TARGET [HEADER...]) precompiles the commonest standard headers, and these.
function(softlock_precompile target)
  if(SOFTLOCK_PRECOMPILES AND TARGET ${target})
    foreach(header algorithm array functional map memory optional set span string variant vector ${ARGN})
      target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
    endforeach()
  endif()
endfunction()

if(SOFTLOCK_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${SOFTLOCK_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options("$<$<LINK_LANGUAGE:CXX>:-fsanitize=${SOFTLOCK_SANITIZE}>")
endif()

if(SOFTLOCK_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
  add_link_options($<$<LINK_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()
