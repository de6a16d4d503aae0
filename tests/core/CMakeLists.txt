# Tests of whatever gives verdicts. A program that links them defines softlock::test::subjects().
add_library(softlock_verdict_tests OBJECT
  budget_test.cpp cases_test.cpp input_test.cpp property_test.cpp scale_test.cpp
  scores_test.cpp signature_test.cpp small_keys_test.cpp)
target_link_libraries(softlock_verdict_tests PUBLIC softlock_test_support)

softlock_add_test(core
  SOURCES guided_test.cpp lanes_test.cpp legend_test.cpp masks_test.cpp movement_test.cpp pool_test.cpp reference_test.cpp stages_test.cpp subjects.cpp validator_test.cpp
  LIBRARIES softlock_verdict_tests)

# Too long for the tests: see ./run differential.
add_executable(lanes_differential EXCLUDE_FROM_ALL lanes_differential.cpp)
target_link_libraries(lanes_differential PRIVATE softlock_test_support)
