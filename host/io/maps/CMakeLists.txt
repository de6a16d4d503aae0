target_sources(softlock_io PRIVATE
  document.cpp doors.cpp fences.cpp flatten.cpp hexes.cpp joined_reader.cpp joiner.cpp json.cpp ldtk.cpp
  links.cpp map_reader.cpp roles.cpp shapes.cpp tile_data.cpp tiled.cpp tiled_parts.cpp world.cpp xml.cpp)
softlock_use_library(softlock_io pugixml pugixml.hpp)
softlock_use_library(softlock_io zstd zstd.h)
