# Builds the package in python/ of the build folder, ready to import. pip installs the component `python`.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")  # nanobind's own sources do not get this project's warnings.
find_package(nanobind CONFIG REQUIRED)

# softlock_python_module(TARGET FOLDER SOURCE...) builds the extension in a folder, beside links to the Python files.
function(softlock_python_module target package)
  nanobind_add_module(${target} NB_SUPPRESS_WARNINGS NB_DOMAIN softlock NOMINSIZE ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE softlock_binding softlock::io)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Frameworks bring their own copies of the libraries that are linked in here.
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()

  set(source ${PROJECT_SOURCE_DIR}/python/softlock)
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*.py ${source}/*.pyi ${source}/py.typed)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${source}/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endfunction()

softlock_python_module(softlock_python ${CMAKE_CURRENT_BINARY_DIR}/softlock binding/cuda.cpp)
if(SOFTLOCK_HAS_CUDA)
  target_compile_definitions(softlock_python PRIVATE SOFTLOCK_HAS_CUDA)
  target_link_libraries(softlock_python PRIVATE softlock::cuda)
endif()

# The rest of the binding, which the tests also link with the CUDA emulator.
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cuda\\.cpp$")
add_library(softlock_binding OBJECT ${sources})
nanobind_set_visibility(softlock_binding)
target_include_directories(softlock_binding PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(softlock_binding PRIVATE NB_DOMAIN=softlock SOFTLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(softlock_binding PRIVATE nanobind-static softlock::io)

get_directory_property(warnings DIRECTORY ${PROJECT_SOURCE_DIR} COMPILE_OPTIONS)
set_property(TARGET softlock_python softlock_binding APPEND PROPERTY COMPILE_OPTIONS ${warnings})

if(SKBUILD)
  install(TARGETS softlock_python LIBRARY DESTINATION softlock COMPONENT python)
  install(TARGETS softlock_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
