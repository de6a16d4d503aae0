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
# Booleans are joined by & and | on purpose, to save a branch.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>)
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

# softlock_join_sources(TARGET) compiles the sources of each folder as one, since half the time would otherwise go on
# the same headers and templates. All the cold ones make one more group, which CMake's UNITY_BUILD cannot do. Nothing is
# joined for Windows: libraries include windows.h there, and its macros, such as `near`, would reach every later source.
function(softlock_join_sources target)
  if(WIN32 OR NOT SOFTLOCK_JOIN_SOURCES OR NOT TARGET ${target})
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  get_target_property(home ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    if(NOT path MATCHES "^((host|kernels)/.*)/[a-z_]+\\.cpp$")
      continue()
    endif()
    string(REPLACE / _ group ${CMAKE_MATCH_1})
    get_property(options SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS)
    if(options)
      set(group cold)
    endif()
    list(APPEND groups ${group})
    set(options_of_${group} ${options})
    string(APPEND text_of_${group} "#include \"${path}\"\n")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY HEADER_FILE_ONLY ON)
  endforeach()
  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    set(joined ${PROJECT_BINARY_DIR}/joined/${target}/${group}.cpp)
    file(CONFIGURE OUTPUT ${joined} CONTENT "${text_of_${group}}")
    target_sources(${target} PRIVATE ${joined})
    # GCC takes a type with no linkage in an included file for a mistake, and inlines less in a large file.
    set(for_gcc -Wno-subobject-linkage)
    if(NOT group STREQUAL cold)
      list(APPEND for_gcc --param=inline-unit-growth=150)
    endif()
    set_property(SOURCE ${joined} TARGET_DIRECTORY ${target}
                 PROPERTY COMPILE_OPTIONS ${options_of_${group}} "$<$<CXX_COMPILER_ID:GNU>:${for_gcc}>")
  endforeach()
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
