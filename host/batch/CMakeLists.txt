target_sources(softlock PRIVATE ../legend/legend.cpp)
