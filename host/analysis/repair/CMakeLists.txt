target_sources(softlock PRIVATE
  barrier.cpp claims.cpp cuts.cpp draft.cpp outlook.cpp palette.cpp plans.cpp repairer.cpp search.cpp search_one.cpp
  search_several.cpp singles.cpp sketch.cpp tunnel.cpp)
