softlock_cold_sources(softlock_io positions.cpp room_explain.cpp room_json.cpp room_svg.cpp room_text.cpp)
