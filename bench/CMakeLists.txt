softlock_require(benchmark)

# Debian's packages of single OpenCV modules have no CMake files.
find_package(OpenCV CONFIG QUIET COMPONENTS core imgproc)
if(NOT OpenCV_FOUND)
  find_path(OpenCV_INCLUDE_DIRS opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
  find_library(OpenCV_CORE opencv_core REQUIRED)
  find_library(OpenCV_IMGPROC opencv_imgproc REQUIRED)
  set(OpenCV_LIBS ${OpenCV_IMGPROC} ${OpenCV_CORE})
endif()

add_executable(softlock_bench main.cpp opencv_labeller.cpp table.cpp timings.cpp workload.cpp)
set_target_properties(softlock_bench PROPERTIES OUTPUT_NAME softlock-bench)
target_include_directories(softlock_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(softlock_bench SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(softlock_bench PRIVATE softlock::io benchmark::benchmark ${OpenCV_LIBS})

add_subdirectory(sweep)
if(SOFTLOCK_TESTS)  # It is judged by their reference.
  add_subdirectory(compare)
endif()
