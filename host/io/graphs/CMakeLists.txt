target_sources(softlock_io PRIVATE graph_reader.cpp)
softlock_cold_sources(softlock_io dot.cpp node_link.cpp)
softlock_use_headers(softlock_io pegtl taocpp::pegtl)
