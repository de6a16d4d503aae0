# The presets are the files of data/legends, compiled in as strings.
set(preset_entries "")
foreach(name builtin pcgrl-zelda gvgai-zelda pcg-benchmark-binary pcg-benchmark-zelda puzzle vglc-mario lode-runner vglc-zelda)
  set(path ${PROJECT_SOURCE_DIR}/data/legends/${name}.toml)
  file(READ ${path} text)
  string(APPEND preset_entries "{\"${name}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
configure_file(presets.cpp.in presets.cpp @ONLY)

set(starter_sources guesses.cpp map_entries.cpp names.cpp room_entries.cpp starter.cpp inventory.cpp)
target_sources(softlock_io PRIVATE legend_file.cpp ${starter_sources} ${CMAKE_CURRENT_BINARY_DIR}/presets.cpp)
softlock_use_headers(softlock_io tomlplusplus)
# GCC 12 sees an overlap in "text" + std::string where there is none.
set_source_files_properties(${starter_sources} TARGET_DIRECTORY softlock_io PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
