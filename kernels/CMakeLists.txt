target_sources(softlock PRIVATE cpu/buffer.cpp model/house_rules.cpp model/legend.cpp model/legend_checks.cpp
               model/own_metrics.cpp)
