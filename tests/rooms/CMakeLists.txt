softlock_add_test(rooms SOURCES explain_test.cpp property_test.cpp reading_test.cpp LIBRARIES softlock_test_support)
