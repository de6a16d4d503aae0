softlock_cold_sources(softlock_io dot.cpp graph_reader.cpp node_link.cpp)
softlock_use_headers(softlock_io pegtl taocpp::pegtl)
