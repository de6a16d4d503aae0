softlock_cold_sources(softlock_io explain.cpp json.cpp sentences.cpp words.cpp scene.cpp svg.cpp svg_graph.cpp svg_map.cpp text.cpp)
softlock_use_headers(softlock_io nlohmann_json)
