# One set of tests, built twice: cuda_test for a GPU, and emulated_test for the emulator.
set(tests blocking_test.cpp device_data.cpp movement_test.cpp stage_test.cpp subjects.cpp)

if(SOFTLOCK_HAS_CUDA)
  softlock_add_test(cuda SOURCES ${tests} card_test.cpp
                    LIBRARIES softlock_verdict_tests softlock::cuda CUDA::cudart_static FILTER -Reference.*)
endif()

if(SOFTLOCK_CLI AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Cuda.TheCommandSaysWhyItCannotUseAGpu
           COMMAND softlock_cli check ${PROJECT_SOURCE_DIR}/tests/data/worked.txt --backend cuda --judge host)
  set_tests_properties(Cuda.TheCommandSaysWhyItCannotUseAGpu PROPERTIES LABELS cli
    ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 PASS_REGULAR_EXPRESSION "back end 'cuda'.*'auto' uses the CPU")
endif()

option(SOFTLOCK_EMULATOR "Test the CUDA code on the CPU, which needs Boost.Context" ON)
if(NOT SOFTLOCK_EMULATOR OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  message(WARNING "Boost.Context was not found, so the CUDA kernels will not be tested under the emulator.")
  return()
endif()

add_library(softlock_emulator STATIC emulator/device.cpp emulator/runtime.cpp)
target_include_directories(softlock_emulator PUBLIC emulator ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_emulator PRIVATE Boost::context)
set_source_files_properties(emulator/device.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

# The sources of softlock::cuda, as plain C++. They are sanitized in every build.
get_property(sources GLOBAL PROPERTY SOFTLOCK_CUDA_SOURCES)
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
add_library(softlock_emulated STATIC ${sources})
target_link_libraries(softlock_emulated PUBLIC softlock_emulator softlock)
target_link_options(softlock_emulated INTERFACE LINKER:-u,softlock_cuda_backend)
target_compile_options(softlock_emulated PRIVATE -O1 -g1 -UNDEBUG)
if(NOT SOFTLOCK_SANITIZE)
  target_compile_options(softlock_emulated PRIVATE -fsanitize=address,alignment,shift -fno-sanitize-recover=all)
  target_link_options(softlock_emulated INTERFACE -fsanitize=address,alignment,shift)
endif()

softlock_add_test(emulated SOURCES ${tests} machine_test.cpp LIBRARIES softlock_verdict_tests softlock_emulated
                  FILTER -Reference.*)

# The example and the benchmark each compare their results with the CPU's. The emulator's times mean nothing.
set(example ${PROJECT_SOURCE_DIR}/examples/cuda_pipeline/pipeline.cu)
set_source_files_properties(${example} PROPERTIES LANGUAGE CXX)
add_executable(emulated_example ${example})
target_link_libraries(emulated_example PRIVATE softlock_emulated)
add_test(NAME Emulated.Example COMMAND emulated_example)
set_tests_properties(Emulated.Example PROPERTIES LABELS emulated)

if(SOFTLOCK_CLI)
  add_executable(emulated_bench ${PROJECT_SOURCE_DIR}/bench/gpu/main.cpp)
  target_link_libraries(emulated_bench PRIVATE softlock_emulated softlock::io)
  add_test(NAME Emulated.Benchmark COMMAND sh -c
    "'$<TARGET_FILE:softlock_cli>' generate dungeon --count 50 --size 64x64 -o sample.npy && '$<TARGET_FILE:emulated_bench>' 1 sample.npy --layers sample.npy")
  set_tests_properties(Emulated.Benchmark PROPERTIES LABELS emulated)
endif()
