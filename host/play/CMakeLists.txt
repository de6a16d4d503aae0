target_sources(softlock PRIVATE chart.cpp estimate.cpp shortest.cpp wave.cpp)
