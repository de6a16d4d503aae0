softlock_add_test(io
  SOURCES channels_test.cpp descriptor_test.cpp generate_test.cpp grids_test.cpp loose_forms_test.cpp
          legend_file_test.cpp npy_test.cpp pipeline_test.cpp text_test.cpp
  LIBRARIES softlock::io softlock_reference)
