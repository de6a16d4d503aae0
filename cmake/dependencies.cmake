# softlock_require(NAME...) makes dependencies available: an installed copy if there is one, else a download.
#
#   name           target
#   xsimd          xsimd
#   tomlplusplus   tomlplusplus::tomlplusplus
#   utf8cpp        utf8cpp or utf8cpp::utf8cpp, by version
#   CLI11          CLI11::CLI11
#   nlohmann_json  nlohmann_json::nlohmann_json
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
softlock_declare(GTest google/googletest v1.15.2)
softlock_declare(benchmark google/benchmark v1.9.1)

function(softlock_require)
  # These matter only to a downloaded copy, which is built as a part of this project.
  set(BUILD_SHARED_LIBS OFF)
  set(INSTALL_GTEST OFF)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  FetchContent_MakeAvailable(${ARGN})
endfunction()

# softlock_use_headers(TARGET NAME) gives a target a header-only dependency. It takes the include folders alone, so
# no prebuilt library is linked (Debian's toml++ has one) and the installed package does not need the dependency.
function(softlock_use_headers target name)
  softlock_require(${name})
  if(TARGET ${name}::${name})
    set(name ${name}::${name})
  endif()
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
