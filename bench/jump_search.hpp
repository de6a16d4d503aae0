// The baseline for platformers: a search over (tile, jump stage), one place at a time.
#pragma once

#include <vector>

#include "softlock/batch.hpp"
#include "softlock/legend.hpp"

namespace softlock::bench {

/// For levels of wall, floor, start and goal, with drift, a closed top and a pit below.
///
/// It is tuned: arcs that begin alike share their stages, each tile's allowed steps are one byte, a jump is
/// followed without a queue, and nothing is allocated for a level. A place part-way along an arc has only one
/// take-off, so it needs no mark. The backward search is skipped if no goal is found.
class JumpSearch {
 public:
  JumpSearch(const Movement& movement, Shape shape);

  /// The default rules that a level's tile codes break.
  Rules judge(const TileCode* codes);

 private:
  /// In depth-first order, so that a barred step skips all that would follow it.
  struct Stage {
    int offset;  ///< From the take-off.
    int from;
    std::uint8_t direction;  ///< As a bit.
    std::uint32_t skip_to;
  };

  void add_stages(const std::vector<std::vector<Movement::Offset>>& arcs, std::size_t depth);
  void find_steps(const TileCode* codes);
  void visit(int from, int to);

  int height_;
  int width_;
  int pitch_;  ///< Tiles are stored with a border.
  std::vector<Stage> stages_;
  std::vector<TileCode> tiles_;
  std::vector<std::uint8_t> steps_;
  std::vector<std::uint8_t> marks_;
  std::vector<int> queue_;
  std::vector<int> last_edge_;  ///< By tile: the latest of the edges that lead to it.
  struct Edge {
    int from;
    int earlier;
  };
  std::vector<Edge> edges_;
  int queued_ = 0;
  int edge_count_ = 0;
};

}  // namespace softlock::bench
