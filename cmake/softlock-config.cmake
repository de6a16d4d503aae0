# Defines softlock::softlock (the validator) and softlock::io (legend and level files, and the generators).

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/softlock-targets.cmake)
