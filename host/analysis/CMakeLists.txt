target_sources(softlock PRIVATE
  block_wave.cpp chart.cpp estimate.cpp explorer.cpp grid_walk.cpp house.cpp level.cpp place_wave.cpp
  shortest.cpp zones.cpp)
target_sources(softlock PRIVATE rooms/room_places.cpp rooms/room_plan.cpp)
target_sources(softlock PRIVATE required.cpp)
add_subdirectory(repair)
