target_sources(softlock PRIVATE places/place_graph.cpp places/places.cpp places/shifts.cpp places/top_view.cpp)
target_sources(softlock PRIVATE places/placed_ends.cpp places/side_flood.cpp places/side_view.cpp)
