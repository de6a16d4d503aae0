softlock_require(nlohmann_json)

add_executable(softlock_compare a_star.cpp faults.cpp main.cpp)
set_target_properties(softlock_compare PROPERTIES OUTPUT_NAME softlock-compare)
target_link_libraries(softlock_compare PRIVATE softlock::io softlock_reference nlohmann_json::nlohmann_json)

add_executable(softlock_repairs repairs.cpp)
set_target_properties(softlock_repairs PROPERTIES OUTPUT_NAME softlock-repairs)
target_include_directories(softlock_repairs PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(softlock_repairs PRIVATE softlock::io)
