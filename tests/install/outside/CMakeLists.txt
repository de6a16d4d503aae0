cmake_minimum_required(VERSION 3.16)
project(outside LANGUAGES C CXX)
enable_testing()

find_package(softlock 0.1 REQUIRED)

add_executable(core_only core_only.cpp)
target_link_libraries(core_only PRIVATE softlock::softlock)
add_test(NAME core_only COMMAND core_only)

add_executable(with_io with_io.cpp)
target_link_libraries(with_io PRIVATE softlock::io)
add_test(NAME with_io COMMAND with_io)

add_executable(in_c ../../../examples/c/generate_and_retry.c)
target_link_libraries(in_c PRIVATE softlock::c)
add_test(NAME in_c COMMAND in_c)
if(WIN32)
  set_tests_properties(in_c PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:softlock::c>)
endif()
