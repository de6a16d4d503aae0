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

add_library(softlock_opencv STATIC opencv_labeller.cpp)
target_include_directories(softlock_opencv SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(softlock_opencv PUBLIC softlock_timing PRIVATE ${OpenCV_LIBS})

add_executable(softlock_bench main.cpp table.cpp)
set_target_properties(softlock_bench PROPERTIES OUTPUT_NAME softlock-bench)
target_link_libraries(softlock_bench PRIVATE softlock_opencv)

add_executable(softlock_platformers jump_search.cpp platformers.cpp)
set_target_properties(softlock_platformers PROPERTIES OUTPUT_NAME softlock-platformers)
target_link_libraries(softlock_platformers PRIVATE softlock_opencv)

add_executable(softlock_metrics metrics.cpp queue_search.cpp)
set_target_properties(softlock_metrics PROPERTIES OUTPUT_NAME softlock-metrics)
target_link_libraries(softlock_metrics PRIVATE softlock_timing)

add_executable(softlock_sweep sweep.cpp)
set_target_properties(softlock_sweep PROPERTIES OUTPUT_NAME softlock-sweep)
target_link_libraries(softlock_sweep PRIVATE softlock_timing)

if(SOFTLOCK_TESTS)  # It is judged by their reference.
  add_subdirectory(compare)
endif()
