// From a level's sites to its verdict. Host and device run this same source: it does not allocate, recurse or
// throw, and running out of storage is a result.
#pragma once

#include <type_traits>

#include "host/graph/builder.hpp"
#include "host/graph/downstream.hpp"
#include "host/graph/finding.hpp"
#include "host/graph/plays.hpp"
#include "host/graph/wide_graph.hpp"
#include "host/graph/word_graph.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
SOFTLOCK_INLINE bool judge_board(const Board<Graph>& board, u32 budget, const Arena& arena,
                                 Finding& finding) {
  const Rules asked = finding.pending;
  Rules broken = 0;
  Rules undecided = 0;
  typename Graph::Set opened = board.graph.none();
  if ((asked & play_rules) != 0) {
    const Quest quest = (asked & (rule::dead_end | rule::missable)) != 0 ? Quest::dead_end : Quest::win;
    Plays<Graph> plays(board, budget, arena);
    const Outcome play =
        (asked & thorough_is_safe) != 0 ? Outcome{.won = true, .complete = true} : plays.settle(quest);
    opened = plays.entered();
    if (play.out_of_storage) return false;
    broken |= pick<Rules>(play.won & play.stuck, rule::dead_end, 0);
    broken |= pick<Rules>(!play.won & play.complete, rule::unwinnable, 0);
    undecided |= pick<Rules>(play.won | play.complete, 0, rule::unwinnable);
    undecided |= pick<Rules>((play.won & play.stuck) | play.complete, 0, rule::dead_end | rule::missable);
    // Without a drop or a bridge, a key that was walked past can always be fetched. Only a master key can
    // come too late.
    const bool can_miss = board.directed | board.has_masters | static_cast<bool>(board.collapsing());
    if (play.won && play.complete && !play.stuck && can_miss && (asked & rule::missable) != 0) {
      const Outcome careless = plays.settle(Quest::careless);
      if (careless.out_of_storage) return false;
      if (careless.stuck || !careless.complete) (careless.stuck ? broken : undecided) |= rule::missable;
    }
  }
  if ((asked & rule::downstream) != 0)
    broken |= pick<Rules>(Downstream<Graph>(board).broken(opened), rule::downstream, 0);
  if ((asked & rule::unreachable) != 0) {
    const Outcome tour = Search<Graph>(board, Quest::coverage, budget, arena).run();
    if (tour.out_of_storage) return false;
    if (!tour.won) (tour.complete ? broken : undecided) |= rule::unreachable;
  }
  finding = {finding.broken | (broken & asked), finding.undecided | (undecided & asked),
             asked & rule::disconnected};
  return true;
}

template <class Graph, class Side, class Use>
SOFTLOCK_INLINE bool use_board(const Sites<Side>& sites, const FlatLegend& legend, const u32* node, u32 count,
                               Arena& arena, Use use) {
  Board<Graph> board;
  if constexpr (std::is_same_v<Graph, WordGraph>) {
    if (node == nullptr) Builder<Graph>::template from_sites<false>(board, legend, arena, sites, node, count);
  }
  if (node != nullptr) Builder<Graph>::template from_sites<true>(board, legend, arena, sites, node, count);
  return !arena.ran_out() && use(board, arena);
}

template <class Side, class Use>
SOFTLOCK_OUTLINE bool use_wide_board(const Sites<Side>& sites, const FlatLegend& legend, const u32* node,
                                     u32 count, Arena arena, Use use) {
  return use_board<WideGraph>(sites, legend, node, count, arena, use);
}

/// Returns a bound on a level's nodes, or 0 if storage runs out. It sets `node` if each gate needs a number.
template <class Side>
SOFTLOCK_INLINE u32 number_nodes(const Sites<Side>& sites, const FlatLegend& legend, Arena& arena,
                                 u32*& node) {
  const u32 count = Numbering(sites).count + sites.gate_count;
  if (!SOFTLOCK_RARELY(sites.touching || count > WordGraph::max_nodes || (legend.census & census_link) != 0))
    return count;
  node = arena.take<u32>(sites.gate_count);
  Arena lent = arena;
  u32* leader = lent.take<u32>(sites.gate_count);
  return lent.ran_out() ? 0 : number_gates(sites, legend, node, leader);
}

/// Builds the level's board and returns `use(board, arena)`, or false if storage runs out.
template <class Side, class Use>
SOFTLOCK_INLINE bool with_board(const Sites<Side>& sites, const FlatLegend& legend, Arena arena, Use use) {
  u32* node = nullptr;
  const u32 count = number_nodes(sites, legend, arena, node);
  if (count == 0) return false;
  if (count <= WordGraph::max_nodes) return use_board<WordGraph>(sites, legend, node, count, arena, use);
  return use_wide_board(sites, legend, node, count, arena, use);
}

template <class Graph, class Use>
SOFTLOCK_INLINE bool use_board(const NodeList& list, const FlatLegend& legend, Arena& arena, Use use) {
  Board<Graph> board;
  Builder<Graph>(board, legend, arena).add(list);
  return !arena.ran_out() && use(board, arena);
}

template <class Use>
SOFTLOCK_INLINE bool with_board(const NodeList& list, const FlatLegend& legend, Arena arena, Use use) {
  if (list.node_count <= WordGraph::max_nodes) return use_board<WordGraph>(list, legend, arena, use);
  return use_board<WideGraph>(list, legend, arena, use);
}

/// Settles the pending zone_rules, for Sites or a NodeList. Returns false, and changes nothing, if
/// the arena is too small. Its size has no other effect on the result.
template <class Level>
SOFTLOCK_INLINE bool judge_zones(const Level& level, const FlatLegend& legend, u32 budget, Arena arena,
                                 Finding& finding) {
  return with_board(level, legend, arena, [&](const auto& board, const Arena& rest) {
    return judge_board(board, budget, rest, finding);
  });
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
