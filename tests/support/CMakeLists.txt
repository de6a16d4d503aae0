add_library(softlock_test_support STATIC
  cases.cpp compare.cpp lanes.cpp legends.cpp levels.cpp makers.cpp mechanics.cpp random.cpp storage.cpp)
target_link_libraries(softlock_test_support PUBLIC softlock::io softlock_reference softlock_test_settings)
