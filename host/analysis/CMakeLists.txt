target_sources(softlock PRIVATE chart.cpp estimate.cpp house.cpp shortest.cpp survey.cpp wave.cpp)
