// What the kernels hand to each other, and to the host's judge.
#pragma once

#include <new>

#include "host/graph/judge.hpp"
#include "host/graph/lanes/single.hpp"
#include "kernels/cuda/workspace.hpp"

namespace softlock::detail::gpu {

/// Where a level's sites lie in the pool, in bytes.
struct alignas(16) GraphRecord {
  u32 gates_at;
  u16 gate_count;
  u16 zone_count;
  u16 roles;  ///< As in its Census.
  bool touching;
};

/// Levels that one kernel leaves for a roomier one, in no order.
struct Queue {
  u32* levels;  ///< Null for no queue: every level comes in, or what is left over stays deferred.
  u32* count;
};

enum class Attempt : u8 {
  done,
  failed,    ///< The level outgrew its arena, or a short budget.
  too_wide,  ///< Its sets of nodes are more than a word.
};

/// Arrays with an entry for each level.
struct Records {
  Finding* findings;
  GraphRecord* graphs;
  u8* pool;
  Verdict* verdicts;
  u32 area;  ///< Of each level.

  /// A verdict stays deferred for as long as any rule is pending.
  SOFTLOCK_INLINE void note(u32 level, const Finding& finding) const {
    findings[level] = finding;
    verdicts[level] = finding.pending == 0 ? Verdict{finding.broken, finding.undecided, Status::judged}
                                           : Verdict{0, 0, Status::deferred};
  }

  /// Ends the work on a level: later steps look only at those with a pending rule.
  SOFTLOCK_INLINE void abandon(u32 level, Status status) const {
    findings[level] = {};
    verdicts[level] = {0, 0, status};
  }

  [[nodiscard]] SOFTLOCK_INLINE Sites<Side> sites(u32 level) const {
    const GraphRecord graph = graphs[level];
    return {reinterpret_cast<const Gate<Side>*>(pool + graph.gates_at), graph.gate_count, graph.zone_count,
            area, graph.touching};
  }

  /// Runs the lane judge on a level, if it needs it. Returns whether the general judge must follow.
  [[nodiscard]] SOFTLOCK_INLINE bool judge_quickly(u32 level, const FlatLegend& legend) const {
    Finding finding = findings[level];
    if ((finding.pending & zone_rules) == 0) return false;
    judge_in_a_lane(sites(level), legend, finding);
    note(level, finding);
    return (finding.pending & zone_rules) != 0;
  }

  /// Runs the general judge on a level, with one kind of graph. It changes nothing unless the attempt is
  /// done. A `short_try` fails if the level is left undecided.
  template <class Graph>
  [[nodiscard]] SOFTLOCK_INLINE Attempt judge_fully(u32 level, const FlatLegend& legend, u32 budget,
                                                    Arena arena, bool short_try = false) const {
    Sites<Side> own = sites(level);
    own.touching = true;  // It changes no result, and a warp's threads then build their graphs together.
    u32* node = nullptr;
    const u32 count = number_nodes(own, legend, arena, node);
    if (count == 0) return Attempt::failed;
    if (!Graph::any_size && count > WordGraph::max_nodes) return Attempt::too_wide;
    // A word graph's board is read so often that it is worth its room on the stack.
    Board<Graph> on_stack;
    void* const in_arena = arena.take<Board<Graph>>(Graph::any_size ? 1 : 0);
    if (arena.ran_out()) return Attempt::failed;
    Board<Graph>& board = Graph::any_size ? *new (in_arena) Board<Graph> : on_stack;
    Builder<Graph>::template from_sites<true>(board, legend, arena, own, node, count);
    Finding finding = findings[level];
    if (arena.ran_out() || !judge_board(board, budget, arena, finding) ||
        (short_try && finding.undecided != 0))
      return Attempt::failed;
    note(level, finding);
    return Attempt::done;
  }
};

}  // namespace softlock::detail::gpu
