// The judge's primitives for graphs of up to 64 nodes: a set of nodes is one word, and so is an adjacency
// row. wide_graph.hpp has the same primitives for any size.
#pragma once

#include "host/graph/arena.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct WordSet {
  u64 bits;

  SOFTLOCK_INLINE explicit operator bool() const { return bits != 0; }
  [[nodiscard]] SOFTLOCK_INLINE bool has(u32 node) const { return (bits >> node & 1) != 0; }
  [[nodiscard]] SOFTLOCK_INLINE u32 first() const { return lowest_bit(bits); }
  [[nodiscard]] SOFTLOCK_INLINE u32 count() const { return count_bits(bits); }
  [[nodiscard]] SOFTLOCK_INLINE u64 hash() const { return bits; }
  SOFTLOCK_INLINE void add(u32 node) { bits |= bit(node); }
  SOFTLOCK_INLINE void add_if(bool condition, WordSet other) { bits |= pick<u64>(condition, other.bits, 0); }
  SOFTLOCK_INLINE void remove(u32 node) { bits &= ~bit(node); }

  /// Calls `visit(node)` in rising order.
  template <class Visit>
  SOFTLOCK_INLINE void for_each(Visit visit) const {
    for (u64 rest = bits; rest != 0; rest &= rest - 1) visit(lowest_bit(rest));
  }

  SOFTLOCK_INLINE WordSet operator|(WordSet other) const { return {bits | other.bits}; }
  SOFTLOCK_INLINE WordSet operator&(WordSet other) const { return {bits & other.bits}; }
  SOFTLOCK_INLINE WordSet operator-(WordSet other) const { return {bits & ~other.bits}; }
  SOFTLOCK_INLINE void operator|=(WordSet other) { bits |= other.bits; }
  SOFTLOCK_INLINE void operator-=(WordSet other) { bits &= ~other.bits; }
};

/// Remembers the set of used nodes of each state of a search.
class WordLedger {
 public:
  static constexpr size_t bytes_per_state = sizeof(u64);

  SOFTLOCK_INLINE void reserve(Arena& arena, u32 states) { sets_ = arena.take<WordSet>(states); }

  SOFTLOCK_INLINE bool record(u32 state, u32 /*parent*/, WordSet /*inherited*/, WordSet used) {
    sets_[state] = used;
    return true;
  }

  /// Turns the set of the state `from` into that of `to`.
  SOFTLOCK_INLINE void shift(u32 /*from*/, u32 to, WordSet& used) const { used = sets_[to]; }

 private:
  WordSet* sets_ = nullptr;
};

class WordGraph {
 public:
  using Set = WordSet;
  using Passed = WordSet;  ///< How a set is best passed to a function that is not inlined.
  using Node = u8;
  using Ledger = WordLedger;
  static constexpr u32 max_nodes = 64;
  static constexpr bool any_size = false;  ///< Only such a graph needs way().

  static constexpr bool caches = true;  ///< Whether sets are kept that only save time.

  /// The number of nodes, if that is over max_nodes, and otherwise 0. A search treats the two cases
  /// differently, but is the same on either kind of graph, apart from Search::access_in_play().
  [[nodiscard]] SOFTLOCK_INLINE static u32 large_size() { return 0; }

  /// Makes a graph with no links, and `groups` empty sets. Check the arena before going on.
  SOFTLOCK_INLINE void reset(Arena& arena, u32 nodes, size_t /*links*/, u32 groups) {
    const size_t group_words = ceil_div(groups, 4) * 4;
    const size_t words = ceil_div(group_words + size_t{2} * nodes, 32) * 32;
    u64* const first = arena.take<u64>(words);
    if (arena.ran_out()) return;
    rows_ = first + group_words;
    // Whole blocks take a few vector stores each. An exact count would call memset, and GCC would clear more
    // than a cache line at once with a slow string instruction.
    for (u64* block = first; block != first + words; block += 32) {
      SOFTLOCK_UNROLL
      for (u32 line = 0; line < 32; line += 8) {
        for (u32 i = 0; i < 8; ++i) block[line + i] = 0;
        keep_memory();
      }
    }
  }

  /// Adds the steps from `a` to `b` and from `b` to `a`, as asked. Node 0 is the wall: links to it are moot.
  SOFTLOCK_INLINE void link(u32 a, u32 b, bool there, bool back) {
    add_to_rows(a, u64{there} << b, u64{back} << b);
    add_to_rows(b, u64{back} << a, u64{there} << a);
  }

  /// Adds the steps from four nodes to `hub` and, if asked, back. Returns whether any is a node other than
  /// it.
  template <class Side>
  SOFTLOCK_INLINE bool add_hub(u32 hub, const Side (&spokes)[4], bool both_ways) {
    const u32 nodes[4] = {static_cast<u32>(spokes[0]), static_cast<u32>(spokes[1]),
                          static_cast<u32>(spokes[2]), static_cast<u32>(spokes[3])};
    u64 all = 0;
    // Spokes are often the same node, and reading all before writing any spares each a wait for the last.
    const u64 added[2] = {bit(hub), u64{both_ways} << hub};
    u64* const rows = rows_;
    u64 grown[4][2];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 8; ++i) grown[i / 2][i % 2] = rows[size_t{2} * nodes[i / 2] + i % 2] | added[i % 2];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 8; ++i) rows[size_t{2} * nodes[i / 2] + i % 2] = grown[i / 2][i % 2];
    for (const u32 node : nodes) all |= bit(node);
    add_to_rows(hub, pick<u64>(both_ways, all, 0), all);
    return (all & ~bit(hub)) > 1;
  }

  /// Call it after the last link.
  SOFTLOCK_INLINE void finish(u32 nodes) {
    u64 leaves = 0;
    u64 brinks = 0;
    const u64* row = rows_ + 2;
    for (u64 self = 2; row != rows_ + size_t{2} * nodes; row += 2, self += self) {
      const u64 beside = (row[0] | row[1]) & ~(self | 1);
      leaves |= (beside & (beside - 1)) == 0 ? self : 0;
      brinks |= (row[0] & ~row[1] & beside) != 0 ? self : 0;
    }
    leaves_ = leaves;
    brinks_ = brinks;
  }

  /// False only if every step from `nodes` can be taken back.
  [[nodiscard]] SOFTLOCK_INLINE bool may_drop_from(Set nodes) const { return (nodes.bits & brinks_) != 0; }

  /// Whether a step that cannot be taken back leads to `node`.
  [[nodiscard]] SOFTLOCK_INLINE bool has_drop_to(size_t node) const {
    return (rows_[2 * node + 1] & ~rows_[2 * node] & every().bits) != 0;
  }

  SOFTLOCK_INLINE void add_to_group(size_t group, u32 node, bool wanted = true) {
    *(rows_ - 1 - group) |= u64{wanted} << node;
  }
  [[nodiscard]] SOFTLOCK_INLINE Set group(size_t group) const { return {*(rows_ - 1 - group)}; }
  [[nodiscard]] SOFTLOCK_INLINE static Set none() { return {0}; }

  /// All but node 0. The set may also have bits past the last node, which have no links.
  [[nodiscard]] SOFTLOCK_INLINE static Set every() { return {~u64{1}}; }

  /// Moves nodes of `rim` that are `within` to `inside`, and adds their neighbours to `rim`, until no more
  /// do.
  template <bool Backward>
  SOFTLOCK_INLINE void spread(Set& rim, Set& inside, Set within) const {
    const u64* const rows = rows_ + (Backward ? 1 : 0);
    u64 touched = rim.bits;
    // A leaf leads only back to the node that it was found from.
    u64 unseen = within.bits & ~inside.bits & (touched | ~leaves_);
    for (u64 todo = touched & unseen; todo != 0; todo = touched & unseen) {
      // Two nodes at once take no longer than one.
#ifdef __CUDA_ARCH__
      // A GPU's words have 32 bits, so it takes one from each half.
      SOFTLOCK_UNROLL
      for (u32 half = 0; half < 64; half += 32) {
        u32 last = static_cast<u32>(todo >> half);
        if (last == 0) continue;
        asm("bfind.u32 %0, %0;" : "+r"(last));
        touched |= (rows + 2 * half)[size_t{2} * last];
        unseen ^= u64{1U << last} << half;
      }
#else
      const size_t last = highest_bit(todo);
      touched |= rows[size_t{2} * lowest_bit(todo)] | rows[2 * last];
      unseen &= ~((todo & (0 - todo)) | bit(last));
#endif
    }
    rim.bits = touched;
    inside.bits |= touched & within.bits;
  }

  /// Calls `visit(next)` for the nodes one step after `node`, or before it. One may come more than once.
  template <class Visit>
  SOFTLOCK_INLINE void for_each_next(u32 node, bool backward, Visit visit) const {
    Set{rows_[size_t{2} * node + (backward ? 1 : 0)] & ~bit(node) & every().bits}.for_each(visit);
  }

  /// Whether a step leads from `node` to one of `others`, or back.
  [[nodiscard]] SOFTLOCK_INLINE bool touches(u32 node, Set others) const {
    return ((rows_[size_t{2} * node] | rows_[size_t{2} * node + 1]) & others.bits) != 0;
  }

  /// The work done so far on a large graph, in links followed.
  [[nodiscard]] SOFTLOCK_INLINE static u64 effort() { return 0; }

  /// At least the nodes that lie on every path between `root` and one of `targets`. In a graph this small,
  /// trying each costs less than finding them.
  template <bool Backward>
  [[nodiscard]] SOFTLOCK_INLINE static Set dominators(u32 /*root*/, Set /*targets*/) {
    return every();
  }

 private:
  SOFTLOCK_INLINE void add_to_rows(size_t node, u64 forward, u64 backward) {
    rows_[2 * node] |= forward;
    rows_[2 * node + 1] |= backward;
  }

  u64* rows_;  // Two for each node. The groups lie just before them.
  u64 leaves_;
  u64 brinks_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
