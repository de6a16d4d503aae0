target_sources(softlock PRIVATE places/place_graph.cpp places/places.cpp places/shifts.cpp places/top_view.cpp)
