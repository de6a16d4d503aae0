set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})  # Windows looks for the DLL beside a program.
set(examples ${PROJECT_SOURCE_DIR}/examples)

softlock_add_test(c SOURCES api_test.cpp LIBRARIES softlock::c softlock::io)

if(NOT APPLE)
  add_test(NAME C.TheLibraryExportsOnlyItsHeader COMMAND ${CMAKE_COMMAND}
    -DLIBRARY=$<TARGET_FILE:softlock_c> -DHEADER=${PROJECT_SOURCE_DIR}/include/softlock/softlock.h
    -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP} -P ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.cmake)
endif()

add_executable(generate_and_retry ${examples}/c/generate_and_retry.c)
set_target_properties(generate_and_retry PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_compile_options(generate_and_retry PRIVATE -Wall -Wextra -pedantic-errors $<$<BOOL:${SOFTLOCK_WERROR}>:-Werror>)
target_link_libraries(generate_and_retry PRIVATE softlock::c)
add_test(NAME C.TheExampleInC COMMAND generate_and_retry)
set(explained "The first level: {.*\"sentence\".*")
set(found "Level [0-9]+ passed:.*\nS.*G")
set_tests_properties(C.TheExampleInC PROPERTIES PASS_REGULAR_EXPRESSION "${explained}${found}")

# './run deps mono' installs these. Mono cannot load a sanitized library.
find_program(SOFTLOCK_MCS mcs)
find_program(SOFTLOCK_MONO mono)
if(SOFTLOCK_MCS AND SOFTLOCK_MONO AND NOT SOFTLOCK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(program ${PROJECT_BINARY_DIR}/GenerateAndRetry.exe)  # Mono too looks beside the program.
  set(sources ${examples}/csharp/GenerateAndRetry.cs ${examples}/csharp/Softlock.cs)
  add_custom_command(OUTPUT ${program} COMMAND ${SOFTLOCK_MCS} -warnaserror -out:${program} ${sources} DEPENDS ${sources})
  add_custom_target(csharp_example ALL DEPENDS ${program} softlock_c)
  add_test(NAME C.TheExampleInCSharp COMMAND ${SOFTLOCK_MONO} ${program})
  set_tests_properties(C.TheExampleInCSharp PROPERTIES PASS_REGULAR_EXPRESSION "${explained}Repaired:.*passed: [0-9]+ steps")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS c)
