softlock_require(benchmark)

# Debian's packages of single OpenCV modules have no CMake files.
find_package(OpenCV CONFIG QUIET COMPONENTS core imgproc)
if(NOT OpenCV_FOUND)
  find_path(OpenCV_INCLUDE_DIRS opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
  find_library(OpenCV_CORE opencv_core REQUIRED)
  find_library(OpenCV_IMGPROC opencv_imgproc REQUIRED)
  set(OpenCV_LIBS ${OpenCV_IMGPROC} ${OpenCV_CORE})
endif()

add_library(softlock_timing STATIC timings.cpp workload.cpp)
target_include_directories(softlock_timing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_timing PUBLIC softlock::io benchmark::benchmark)

add_executable(softlock_bench main.cpp opencv_labeller.cpp table.cpp)
set_target_properties(softlock_bench PROPERTIES OUTPUT_NAME softlock-bench)
target_include_directories(softlock_bench SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(softlock_bench PRIVATE softlock_timing ${OpenCV_LIBS})

add_executable(softlock_sweep sweep.cpp)
set_target_properties(softlock_sweep PROPERTIES OUTPUT_NAME softlock-sweep)
target_link_libraries(softlock_sweep PRIVATE softlock_timing)

if(SOFTLOCK_TESTS)  # It is judged by their reference.
  add_subdirectory(compare)
endif()
