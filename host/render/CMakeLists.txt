softlock_cold_sources(softlock_io json.cpp scene.cpp svg.cpp svg_graph.cpp svg_map.cpp text.cpp)
softlock_use_headers(softlock_io nlohmann_json)
