target_sources(softlock_io PRIVATE
  document.cpp doors.cpp fences.cpp flatten.cpp json.cpp ldtk.cpp map_reader.cpp roles.cpp shapes.cpp
  tile_data.cpp tiled.cpp tiled_parts.cpp xml.cpp)
softlock_use_library(softlock_io pugixml pugixml.hpp)
softlock_use_library(softlock_io zstd zstd.h)
