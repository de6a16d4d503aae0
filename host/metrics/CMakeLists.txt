target_sources(softlock PRIVATE batches.cpp house.cpp survey.cpp)
