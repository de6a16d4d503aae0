target_sources(softlock PRIVATE
  backends.cpp masks.cpp measurer.cpp measures.cpp parallel.cpp place_judge.cpp pool.cpp repairs.cpp rooms.cpp rules.cpp
  stages.cpp validator.cpp)

# softlock_add_variant(SOURCES NAME DEFINITIONS OPTION...) compiles sources for one instruction set, in the namespace
# NAME. backends.cpp tests the CPU for the same features.
function(softlock_add_variant sources name definitions)
  add_library(softlock_${name} OBJECT ${sources})
  target_include_directories(softlock_${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(softlock_${name} PRIVATE SOFTLOCK_ISA=${name} ${definitions})
  target_compile_options(softlock_${name} PRIVATE ${ARGN})
  target_link_libraries(softlock_${name} PRIVATE xsimd)
  target_sources(softlock PRIVATE $<TARGET_OBJECTS:softlock_${name}>)
endfunction()

# The general judge is scalar code, so back ends share one of two builds.
function(softlock_add_backend name judge)
  string(TOUPPER ${name} upper)
  set(names SOFTLOCK_PIPELINE=${name}_pipeline SOFTLOCK_WAVES=${name}_waves SOFTLOCK_JUDGE=${judge}_judge)
  softlock_add_variant("pipeline.cpp;waves.cpp" ${name} "SOFTLOCK_${upper};${names}" ${ARGN})
endfunction()

softlock_add_variant(general_judge.cpp portable SOFTLOCK_JUDGE=portable_judge)
softlock_add_backend(scalar portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_compile_options(softlock_portable PRIVATE $<$<CONFIG:Release>:-O2>)  # Only old CPUs run it, and -O3 is slow to build.
  set(avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  softlock_add_variant(general_judge.cpp bmi SOFTLOCK_JUDGE=bmi_judge ${avx2})
  softlock_add_backend(avx2 bmi ${avx2})
  softlock_add_backend(avx512 bmi ${avx2} -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl)
  # GCC 12 warns of the deliberately undefined vectors in its own AVX-512 header.
  target_compile_options(softlock_avx512 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  # Marking every inlined scope takes GCC many minutes here. The portable builds keep that check, on the same source.
  if(SOFTLOCK_SANITIZE MATCHES address)
    set_property(TARGET softlock_avx2 softlock_avx512 softlock_bmi
                 APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
  endif()
  target_compile_definitions(softlock PRIVATE SOFTLOCK_HAS_X86)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  softlock_add_backend(neon portable)
  target_compile_definitions(softlock PRIVATE SOFTLOCK_HAS_NEON)
endif()
