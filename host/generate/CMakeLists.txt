target_sources(softlock_io PRIVATE dungeon.cpp generate.cpp terrain.cpp)
