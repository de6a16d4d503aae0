# The presets are the files of data/legends, compiled in as strings.
set(preset_entries "")
foreach(name builtin pcgrl-zelda gvgai-zelda pcg-benchmark-binary pcg-benchmark-zelda puzzle vglc-mario lode-runner vglc-zelda)
  set(path ${PROJECT_SOURCE_DIR}/data/legends/${name}.toml)
  file(READ ${path} text)
  string(APPEND preset_entries "{\"${name}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
configure_file(presets.cpp.in presets.cpp @ONLY)

target_sources(softlock_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/presets.cpp)
softlock_cold_sources(softlock_io
  guesses.cpp inventory.cpp legend_file.cpp map_entries.cpp names.cpp room_entries.cpp starter.cpp)
softlock_use_headers(softlock_io tomlplusplus)
