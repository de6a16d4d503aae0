# The reference sees the public headers but does not link the library.
add_library(softlock_reference STATIC game.cpp judge.cpp level.cpp places.cpp plays.cpp rooms.cpp)
target_include_directories(softlock_reference PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
