softlock_require(GTest)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
cmake_path(SET default_shared NORMALIZE ${PROJECT_SOURCE_DIR}/../shared)
set(SOFTLOCK_SHARED_DIR ${default_shared} CACHE PATH "Optional outside test data; tests that need it skip without it")

# What all test code is compiled with: includes start at the project's root, and two macros give paths.
add_library(softlock_test_settings INTERFACE)
target_include_directories(softlock_test_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(softlock_test_settings INTERFACE
  SOFTLOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SOFTLOCK_SHARED_DIR="${SOFTLOCK_SHARED_DIR}")
target_link_libraries(softlock_test_settings INTERFACE softlock::softlock GTest::gmock GTest::gtest)
# Test code is bulky and mostly cold, so it is optimised lightly, whatever the library is built with.
target_compile_options(softlock_test_settings INTERFACE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)

# All test code shares one precompiled header, so programs are compiled as the libraries are, with -fPIC. There is none
# in a build with a compiler cache, which it would defeat, or with warnings as errors, which should notice a missing #include.
if(NOT (CMAKE_CXX_COMPILER_LAUNCHER OR SOFTLOCK_WERROR OR CMAKE_DISABLE_PRECOMPILE_HEADERS))
  # GCC drops the pragmas of a precompiled header, with which std::string turns these false warnings off.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>")
  file(CONFIGURE OUTPUT headers.cpp CONTENT "")
  add_library(softlock_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  target_link_libraries(softlock_test_headers PRIVATE softlock_test_settings)
  target_precompile_headers(softlock_test_headers PRIVATE <gmock/gmock.h> <optional> <span> <variant>)
endif()

function(softlock_use_test_headers target)
  if(TARGET softlock_test_headers AND TARGET ${target})
    target_precompile_headers(${target} REUSE_FROM softlock_test_headers)
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endif()
endfunction()

# softlock_add_test(NAME SOURCES file... [LIBRARIES target...] [FILTER pattern])
# Builds the GoogleTest program build/tests/NAME_test, whose tests CTest lists with the label NAME.
function(softlock_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER" "SOURCES;LIBRARIES")
  if(arg_FILTER)
    set(filter TEST_FILTER ${arg_FILTER})
  endif()
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} softlock_test_settings GTest::gtest_main)
  softlock_use_test_headers(${name}_test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES ${filter}
                       PROPERTIES LABELS ${name})
endfunction()

# Every folder here that has a CMakeLists.txt is a part of the tests.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
softlock_use_test_headers(softlock_test_support)
softlock_use_test_headers(softlock_verdict_tests)
