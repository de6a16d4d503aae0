// The judge's primitives for graphs of up to 64 nodes: a set of nodes is one word, and so is an adjacency
// row. wide_graph.hpp has the same primitives for any size.
#pragma once

#include "host/judge/arena.hpp"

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

  /// Adds a state's nodes to `used`.
  SOFTLOCK_INLINE void recall(u32 state, WordSet& used) const { used |= sets_[state]; }

 private:
  WordSet* sets_ = nullptr;
};

class WordGraph {
 public:
  using Set = WordSet;
  using Node = u8;
  using Ledger = WordLedger;
  static constexpr u32 max_nodes = 64;

  /// Makes a graph with no links, and `groups` empty sets. Check the arena before going on.
  SOFTLOCK_INLINE void reset(Arena& arena, u32 nodes, size_t /*links*/, u32 groups) {
    nodes_ = nodes;
    rows_ = arena.take<Row>(ceil_div(nodes, 16) * 16);
    groups_ = arena.take<Set>(ceil_div(groups, 8) * 8);
    if (arena.ran_out()) return;
    clear_blocks<16>(rows_, nodes);
    clear_blocks<8>(groups_, groups);
  }

  /// Adds the steps from `a` to `b` and from `b` to `a`, as asked. Node 0 is the wall: links to it are moot.
  SOFTLOCK_INLINE void link(u32 a, u32 b, bool there, bool back) {
    rows_[a].next[0] |= u64{there} << b;
    rows_[a].next[1] |= u64{back} << b;
    rows_[b].next[0] |= u64{back} << a;
    rows_[b].next[1] |= u64{there} << a;
  }

  SOFTLOCK_INLINE void add_to_group(u32 group, u32 node) { groups_[group].add(node); }
  [[nodiscard]] SOFTLOCK_INLINE Set group(u32 group) const { return groups_[group]; }
  [[nodiscard]] SOFTLOCK_INLINE static Set none() { return {0}; }
  [[nodiscard]] SOFTLOCK_INLINE Set every() const { return {low_bits(nodes_) & ~u64{1}}; }

  /// Moves nodes of `rim` that are `within` to `inside`, and adds their neighbours to `rim`, until no more
  /// do.
  template <bool Backward>
  SOFTLOCK_INLINE void spread(Set& rim, Set& inside, Set within) const {
    u64 touched = rim.bits;
    u64 unseen = within.bits & ~inside.bits;
    for (u64 todo = touched & unseen; todo != 0; todo = touched & unseen) {
      touched |= rows_[lowest_bit(todo)].next[Backward ? 1 : 0];
      unseen ^= todo & (0 - todo);
    }
    rim.bits = touched;
    inside.bits |= touched & within.bits;
  }

 private:
  struct Row {
    u64 next[2];  // Forward, backward.
  };

  // Whole blocks take a few vector stores each, where an exact count would call memset.
  template <u32 Block, class T>
  SOFTLOCK_INLINE static void clear_blocks(T* values, u32 count) {
    for (u32 done = 0; done < count; done += Block) {
      for (u32 i = 0; i < Block; ++i) values[done + i] = T{};
      keep_loop();
    }
  }

  Row* rows_ = nullptr;
  Set* groups_ = nullptr;
  u32 nodes_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
