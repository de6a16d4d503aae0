target_sources(softlock_io PRIVATE dungeon.cpp generate.cpp mission.cpp platformer.cpp puzzle.cpp terrain.cpp wfc.cpp world.cpp)
