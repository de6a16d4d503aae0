softlock_cold_sources(softlock_io barriers.cpp blame.cpp dead_end.cpp diagnosis.cpp room_diagnosis.cpp
  same_fault.cpp stopped.cpp walker.cpp)
