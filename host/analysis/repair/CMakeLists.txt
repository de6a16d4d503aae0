target_sources(softlock PRIVATE
  barrier.cpp claims.cpp cuts.cpp draft.cpp outlook.cpp palette.cpp plans.cpp repairer.cpp search.cpp singles.cpp
  sketch.cpp tunnel.cpp)
