# These run the real command through a shell.
if(SOFTLOCK_CLI AND NOT CMAKE_CROSSCOMPILING)
  softlock_add_test(cli
    SOURCES check_test.cpp explain_test.cpp filter_test.cpp join_test.cpp maps_test.cpp other_commands_test.cpp
            repair_test.cpp rooms_test.cpp)
  add_dependencies(cli_test softlock_cli)
  target_compile_definitions(cli_test PRIVATE SOFTLOCK_COMMAND_DIR="$<TARGET_FILE_DIR:softlock_cli>")
endif()
