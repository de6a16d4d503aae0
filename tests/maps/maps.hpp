#pragma once

#include "softlock/legend_file.hpp"
#include "tests/io/reading.hpp"

namespace softlock::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// `more` goes on the end of [classes].
inline Legend map_legend(const std::string& more = "") {
  return parse_legend(R"(
    [ids]
    0 = "floor"
    1 = "floor"
    2 = "wall"
    3 = "start"
    4 = "goal"
    5 = "one-way-east"
    6 = "one-way-north"
    7 = "ignore"
    [classes]
    Wall = "wall"
    Enemy = "floor"
    Bridge = "opening"
    Player = "start"
    Arrow = "one-way-east"
    Key = { key = "a" }
    "Door[lock=a]" = { door = { a = 1 } }
    "Door[lock=null]" = "floor"
    )" + more);
}

inline Position origin_of(const std::string& bytes, const ReadOptions& options = {}) {
  Chunk chunk;
  parse_levels(bytes, map_legend(), "sample", options)->read(chunk);
  return chunk.origin(0);
}

}  // namespace softlock::test
