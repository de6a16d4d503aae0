# Builds the package in python/ of the build folder, ready to import. pip installs the component `python`.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")  # nanobind's own sources do not get this project's warnings.
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(softlock_python NB_SUPPRESS_WARNINGS NB_DOMAIN softlock NOMINSIZE ${sources})
get_directory_property(warnings DIRECTORY ${PROJECT_SOURCE_DIR} COMPILE_OPTIONS)
target_compile_options(softlock_python PRIVATE ${warnings})
target_include_directories(softlock_python PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(softlock_python PRIVATE SOFTLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(softlock_python PRIVATE softlock::io)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Frameworks bring their own copies of the libraries that are linked in here.
  target_link_options(softlock_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/softlock)
set_target_properties(softlock_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/softlock softlock/*.py* softlock/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/softlock/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS softlock_python LIBRARY DESTINATION softlock COMPONENT python)
  install(TARGETS softlock_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
