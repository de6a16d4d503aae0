add_executable(softlock_sweep library.cpp ../timings.cpp ../workload.cpp)
set_target_properties(softlock_sweep PROPERTIES OUTPUT_NAME softlock-sweep)
target_include_directories(softlock_sweep PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_sweep PRIVATE softlock::io benchmark::benchmark)
