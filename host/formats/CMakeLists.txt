target_sources(softlock_io PRIVATE
  chunk.cpp descriptor.cpp input.cpp npy_header.cpp npy_reader.cpp open.cpp output.cpp pipeline.cpp strings.cpp
  text_reader.cpp writers.cpp)
softlock_use_headers(softlock_io utf8cpp)
