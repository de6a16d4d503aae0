add_executable(softlock_cli filter.cpp run.cpp)
set_target_properties(softlock_cli PROPERTIES OUTPUT_NAME softlock)
target_include_directories(softlock_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(softlock_cli PRIVATE SOFTLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(softlock_cli PRIVATE softlock::io $<TARGET_NAME_IF_EXISTS:softlock_cuda> Threads::Threads)
softlock_use_headers(softlock_cli CLI11)
softlock_cold_sources(softlock_cli
  bench.cpp check.cpp explain.cpp generate.cpp grammar.cpp info.cpp init.cpp main.cpp outputs.cpp repair.cpp
  repair_log.cpp rewrite.cpp splicer.cpp)
