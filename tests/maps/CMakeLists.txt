softlock_add_test(maps SOURCES ldtk_test.cpp real_test.cpp tiled_test.cpp LIBRARIES softlock::io)
