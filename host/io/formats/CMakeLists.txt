target_sources(softlock_io PRIVATE
  array_axes.cpp array_levels.cpp array_view.cpp chunk.cpp csv_cells.cpp csv_labels.cpp csv_reader.cpp
  descriptor.cpp detect.cpp fences.cpp floors.cpp grid.cpp input.cpp json_axes.cpp list_reader.cpp movingai_reader.cpp
  npy_header.cpp npy_order.cpp npy_reader.cpp npz_reader.cpp npz_writer.cpp open.cpp output.cpp pipeline.cpp
  placements.cpp scanner.cpp strings.cpp text_marks.cpp text_reader.cpp text_rows.cpp writers.cpp
  descriptor_${SOFTLOCK_SYSTEM}.cpp)
softlock_use_headers(softlock_io utf8cpp)
softlock_use_headers(softlock_io nlohmann_json)
softlock_use_library(softlock_io minizip minizip/unzip.h)
softlock_use_library(softlock_io z zlib.h)
