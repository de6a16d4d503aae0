cmake_minimum_required(VERSION 3.16)
project(outside LANGUAGES CXX)
enable_testing()

find_package(softlock 0.1 REQUIRED)

add_executable(core_only core_only.cpp)
target_link_libraries(core_only PRIVATE softlock::softlock)
add_test(NAME core_only COMMAND core_only)

add_executable(with_io with_io.cpp)
target_link_libraries(with_io PRIVATE softlock::io)
add_test(NAME with_io COMMAND with_io)
