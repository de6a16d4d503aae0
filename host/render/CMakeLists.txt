softlock_cold_sources(softlock_io explain.cpp fix.cpp json.cpp sentences.cpp words.cpp scene.cpp symbols.cpp text.cpp)
softlock_cold_sources(softlock_io graph_layout.cpp svg.cpp svg_fix.cpp svg_graph.cpp svg_icons.cpp svg_key.cpp svg_map.cpp svg_route.cpp)
softlock_use_headers(softlock_io nlohmann_json)
