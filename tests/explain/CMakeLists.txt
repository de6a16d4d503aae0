softlock_add_test(explain
  SOURCES causes_test.cpp house_rules_test.cpp distances_test.cpp metrics_test.cpp pictures_test.cpp
          side_view_test.cpp witness_test.cpp
  LIBRARIES softlock_test_support)
