target_sources(softlock_cli PRIVATE progress.cpp records.cpp tally.cpp)
softlock_use_headers(softlock_cli nlohmann_json)
