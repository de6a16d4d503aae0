// Readers of room graphs. docs/room-graphs.md lists their limits.
#pragma once

#include "host/io/formats/grid.hpp"
#include "host/io/formats/input.hpp"
#include "softlock/rooms.hpp"

namespace softlock::io {

/// One graph of a file.
struct ParsedGraph {
  RoomGraph graph{};
  std::string title{};
  std::string fault{};  ///< Why it could not be read. The graph is then empty.
};

/// Whether some text opens a graph in DOT, after any comments.
bool opens_dot(std::string_view text);

/// Reads the graphs in a text of DOT, one after another. After a fault, it goes on at the next line that
/// opens a graph.
class DotParser {
 public:
  explicit DotParser(std::string_view text) : rest_(text) {}

  /// Returns the next graph's text, which is empty at the end.
  std::string_view next(ParsedGraph& parsed);

  /// On which that graph began.
  [[nodiscard]] std::uint64_t line() const { return graph_line_; }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

 private:
  std::string_view rest_;
  std::uint64_t line_ = 1;
  std::uint64_t graph_line_ = 1;
};

/// Whether the first object in some JSON is a node-link graph. Empty if the text ends before that is known.
std::optional<bool> opens_node_link(std::string_view text);

/// `text` is one JSON object, which begins on `line`.
ParsedGraph parse_node_link(std::string_view text, std::uint64_t line);

/// Takes the input if it holds room graphs, and otherwise returns null. `detected` is from detect_format().
std::unique_ptr<LevelReader> read_room_graphs(Input& input, FileFormat detected, const Legend& legend,
                                              const ReadOptions& options);

}  // namespace softlock::io
