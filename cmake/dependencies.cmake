# softlock_require(NAME...) makes dependencies available: an installed copy if there is one, else a download.
#
#   name           target
#   xsimd          xsimd
#   tomlplusplus   tomlplusplus::tomlplusplus
#   utf8cpp        utf8cpp or utf8cpp::utf8cpp, by version
#   CLI11          CLI11::CLI11
#   nlohmann_json  nlohmann_json::nlohmann_json
#   pegtl          taocpp::pegtl
#   GTest          GTest::gtest, GTest::gtest_main, GTest::gmock
#   benchmark      benchmark::benchmark

include(FetchContent)

# No version is asked of an installed copy: xsimd's package would accept only that major version, and every one
# from 8 to 14 will do.
function(softlock_declare name repository tag)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
    list(APPEND options SYSTEM)
  endif()
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.28)
    list(APPEND options EXCLUDE_FROM_ALL)
  endif()
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz ${options}
                       FIND_PACKAGE_ARGS CONFIG GLOBAL)
endfunction()

softlock_declare(xsimd xtensor-stack/xsimd 13.2.0)
softlock_declare(tomlplusplus marzer/tomlplusplus v3.4.0)
softlock_declare(utf8cpp nemtrif/utfcpp v4.0.6)
softlock_declare(CLI11 CLIUtils/CLI11 v2.5.0)
softlock_declare(nlohmann_json nlohmann/json v3.12.0)
softlock_declare(pegtl taocpp/PEGTL 3.2.8)
softlock_declare(GTest google/googletest v1.15.2)
softlock_declare(benchmark google/benchmark v1.9.1)

function(softlock_require)
  # These matter only to a downloaded copy, which is built as a part of this project.
  set(BUILD_SHARED_LIBS OFF)
  set(INSTALL_GTEST OFF)
  set(PEGTL_BUILD_TESTS OFF)
  set(PEGTL_BUILD_EXAMPLES OFF)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  FetchContent_MakeAvailable(${ARGN})
endfunction()

# softlock_use_headers(TARGET NAME [ITS_TARGET]) gives a target a header-only dependency. It takes the include folders
# alone, so no prebuilt library is linked (Debian's toml++ has one) and the installed package does not need the dependency.
function(softlock_use_headers target name)
  softlock_require(${name})
  if(ARGN)
    set(name ${ARGN})
  elseif(TARGET ${name}::${name})
    set(name ${name}::${name})
  endif()
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# softlock_use_library(TARGET NAME HEADER) links an installed copy of a compiled library. Without one, it downloads
# the sources and compiles them into the target, so that the installed package needs nothing more.
#
#   name      project    include folder      sources
set(softlock_pugixml  pugixml  src      src/pugixml.cpp)
set(softlock_z        zlib     .        adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
set(softlock_minizip  zlib     contrib  contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c)
set(softlock_zstd     zstd     lib      lib/common/*.c lib/decompress/*.c)

# SOURCE_SUBDIR names no folder, so that the project's own build is left out.
function(softlock_declare_sources name repository tag)
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz SOURCE_SUBDIR none)
endfunction()

softlock_declare_sources(pugixml zeux/pugixml v1.15)
softlock_declare_sources(zlib madler/zlib v1.3.1)
softlock_declare_sources(zstd facebook/zstd v1.5.7)

function(softlock_use_library target name header)
  find_path(SOFTLOCK_${name}_INCLUDE_DIR ${header})
  set(library SOFTLOCK_${name}_LIBRARY)
  if(SOFTLOCK_STATIC_LIBRARIES)
    set(library SOFTLOCK_${name}_STATIC_LIBRARY)
    set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  find_library(${library} ${name})
  if(SOFTLOCK_${name}_INCLUDE_DIR AND ${library})
    target_include_directories(${target} SYSTEM PRIVATE ${SOFTLOCK_${name}_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${${library}})
  else()
    softlock_compile_in(${target} ${softlock_${name}})
  endif()
endfunction()

function(softlock_compile_in target project include_folder)
  FetchContent_MakeAvailable(${project})
  FetchContent_GetProperties(${project} SOURCE_DIR root)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE ${root}/${include_folder})
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES
                              COMPILE_OPTIONS -w COMPILE_DEFINITIONS "ZSTD_DISABLE_ASM;NOCRYPT")
endfunction()
