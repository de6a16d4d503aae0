# Builds the package in python/ of the build folder, ready to import. pip installs the component `python`.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# softlock_python_module(TARGET FOLDER SOURCE...) builds the extension in a folder, beside links to the Python files.
function(softlock_python_module target package)
  # In nanobind's split mode, one module serves every Python from 3.10. The package nanobind-backend has the rest.
  nanobind_add_module(${target} BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS NOMINSIZE ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE softlock_binding softlock::io)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Frameworks bring their own copies of the libraries that are linked in here.
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()

  set(source ${PROJECT_SOURCE_DIR}/python/softlock)
  file(MAKE_DIRECTORY ${package})
  file(GLOB rivals ${package}/_core.cpython-*)  # Python would import such a module first.
  if(rivals)
    file(REMOVE ${rivals})
  endif()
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
target_include_directories(softlock_binding SYSTEM PRIVATE ${Python_INCLUDE_DIRS} ${NB_DIR}/include)
get_target_property(definitions softlock_python COMPILE_DEFINITIONS)
list(REMOVE_ITEM definitions SOFTLOCK_HAS_CUDA)
target_compile_definitions(softlock_binding PRIVATE ${definitions} SOFTLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(softlock_binding PRIVATE softlock::io)

if(SKBUILD)
  install(TARGETS softlock_python LIBRARY DESTINATION softlock COMPONENT python)
  install(TARGETS softlock_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
