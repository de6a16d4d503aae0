target_sources(softlock_cli PRIVATE histogram.cpp progress.cpp records.cpp sample.cpp tally.cpp)
softlock_cold_sources(softlock_cli annotations.cpp ci_log.cpp page.cpp)
softlock_use_headers(softlock_cli nlohmann_json)
