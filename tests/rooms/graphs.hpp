#pragma once

#include <gmock/gmock.h>

#include "softlock/legend_file.hpp"
#include "softlock/rooms.hpp"

namespace softlock::test {

inline const Legend& keep_legend() {
  static const Legend legend = load_legend(SOFTLOCK_SOURCE_DIR "/data/graphs/keep.toml");
  return legend;
}

/// The first graph in a text of DOT.
inline RoomGraph from_dot(const std::string& text) {
  Chunk chunk;
  parse_levels(text, keep_legend(), "a.dot")->read(chunk);
  EXPECT_TRUE(chunk.malformed.empty()) << chunk.why_invalid(0, keep_legend());
  return room_graphs(chunk).front();
}

}  // namespace softlock::test
