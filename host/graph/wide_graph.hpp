// The judge's primitives for graphs of any size, as word_graph.hpp describes them. Links are kept in lists.
#pragma once

#include "host/graph/wide_set.hpp"
#include "host/graph/word_graph.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Keeps only the bits in which a state differs from its parent, so a deep search of a huge level stays
/// small.
class WideLedger {
  struct Entry {
    u32 parent;
    u32 end;  // Its changes begin where those of the state before it end.
  };
  struct Change {
    u64 bits;
    u32 word;
  };

 public:
  static constexpr size_t bytes_per_state = sizeof(Entry) + 2 * sizeof(Change);

  SOFTLOCK_HD void reserve(Arena& arena, u32 states) {
    entries_ = arena.take<Entry>(states);
    room_ = static_cast<u32>(lesser<size_t>(arena.left() / sizeof(Change), ~u32{0}));
    changes_ = arena.take<Change>(room_);
  }

  /// Returns false if there is no room. States are recorded in order, and state 0 is its own parent.
  SOFTLOCK_HD bool record(u32 state, u32 parent, const WideSet& inherited, const WideSet& used) {
    u32 end = begin(state);
    SOFTLOCK_ROLLED
    for (u32 word = 0; word < used.size(); ++word) {
      if (used.word(word) == inherited.word(word)) continue;
      if (end == room_) return false;
      changes_[end++] = {used.word(word) ^ inherited.word(word), word};
    }
    entries_[state] = {parent, end};
    return true;
  }

  /// Climbs from both states to where their lines meet.
  SOFTLOCK_HD void shift(u32 from, u32 to, WideSet& used) const {
    while (from != to) {
      const u32 state = greater(from, to);
      for (u32 i = begin(state); i < entries_[state].end; ++i)
        used.word(changes_[i].word) ^= changes_[i].bits;
      from = lesser(from, to);
      to = entries_[state].parent;
    }
  }

 private:
  [[nodiscard]] SOFTLOCK_INLINE u32 begin(u32 state) const {
    return state == 0 ? 0 : entries_[state - 1].end;
  }

  Entry* entries_ = nullptr;
  Change* changes_ = nullptr;
  u32 room_ = 0;
};

class WideGraph {
 public:
  using Set = WideSet;
  using Passed = const WideSet&;
  using Node = u32;
  using Ledger = WideLedger;
  static constexpr bool caches = false;
  static constexpr bool any_size = true;

  [[nodiscard]] SOFTLOCK_INLINE u32 large_size() const { return nodes_ > WordGraph::max_nodes ? nodes_ : 0; }

  SOFTLOCK_HD void reset(Arena& arena, u32 nodes, size_t links, u32 groups) {
    nodes_ = nodes;
    pool_.reset(arena, static_cast<u32>(ceil_div(nodes, 64)));
    groups_ = arena.take<u64>(size_t{groups} * pool_.words());
    heads_ = arena.take<u32>(size_t{nodes} * 2);
    edges_ = arena.take<Edge>(links * 2 + 2);
    todo_ = arena.take<u32>(nodes + 1);
    ranks_ = arena.take<u32>(size_t{nodes} * 2);
    if (arena.ran_out()) return;
    SOFTLOCK_ROLLED
    for (size_t i = 0; i < size_t{groups} * pool_.words(); ++i) groups_[i] = 0;
    SOFTLOCK_ROLLED
    for (size_t i = 0; i < size_t{nodes} * 2; ++i) heads_[i] = 0;
    end_ = edges_ + 1;
  }

  SOFTLOCK_INLINE void link(u32 a, u32 b, bool there, bool back) {
    const bool real = (a != b) & (b != 0);
    add_edge(a, b, there & real);
    add_edge(b, a, back & real);
  }

  template <class Side>
  SOFTLOCK_INLINE bool add_hub(u32 hub, const Side (&spokes)[4], bool both_ways) {
    const Edge* const first = end_;
    u32 last = hub;
    SOFTLOCK_UNROLL
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < 4; ++i) {
      const u32 spoke = spokes[i];
      add_edge(spoke, hub, (spoke != 0) & (spoke != hub) & (spoke != last));
      last = spoke;
    }
    const Edge* const end = end_;
    for (const Edge* edge = first; both_ways && edge != end; ++edge) add_edge(hub, edge->ends[1], true);
    return end != first;
  }

  /// Call it after the last link.
  SOFTLOCK_HD void finish(u32 /*nodes*/) {
    for (Edge* edge = edges_ + 1; edge != end_; ++edge) {
      for (u32 way = 0; way < 2; ++way) {
        u32& head = heads_[size_t{2} * edge->ends[1 - way] + way];
        edge->next[way] = head;
        head = static_cast<u32>(edge - edges_);
      }
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE static bool may_drop_from(const Set& /*nodes*/) { return true; }

  SOFTLOCK_INLINE void add_to_group(u32 group, u32 node) { words_of(group)[node / 64] |= bit(node % 64); }
  [[nodiscard]] SOFTLOCK_INLINE Set group(u32 group) const { return {pool_, words_of(group)}; }
  [[nodiscard]] SOFTLOCK_INLINE Set none() const { return Set(pool_); }

  [[nodiscard]] SOFTLOCK_HD Set every() const {
    Set set = none();
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < set.size(); ++i) set.word(i) = low_bits(nodes_ - i * 64);
    set.remove(0);
    return set;
  }

  template <bool Backward>
  SOFTLOCK_HD void spread(Set& rim, Set& inside, const Set& within) const {
    constexpr u32 way = Backward ? 1 : 0;
    u32* const todo = todo_;
    u64* const touched = &rim.word(0);
    const Set allowed = within - inside;
    u32 count = 0;
    u32 links = 0;
    (rim & allowed).for_each([&](u32 node) { todo[count++] = node; });
    for (u32 done = 0; done < count; ++done) {
      for_each_next(todo[done], way, [&](u32 node) {
        const u64 before = touched[node / 64];
        const u64 fresh = allowed.word(node / 64) & ~before;
        touched[node / 64] = before | bit(node % 64);
        todo[count] = node;
        count += fresh >> node % 64 & 1;
        ++links;
      });
    }
    inside |= rim & within;
    effort_ += links + 8 * pool_.words();
  }

  [[nodiscard]] SOFTLOCK_INLINE u64 effort() const { return large_size() != 0 ? effort_ : 0; }

  /// The nodes after `from` on a shortest way over `ground` to one of `targets` or, if there is none, to one
  /// of `fallbacks`.
  [[nodiscard]] SOFTLOCK_INLINE Set way(u32 from, const Set& targets, const Set& fallbacks,
                                        const Set& ground) const {
    u32* const came_from = ranks_;
    const bool has_targets = static_cast<bool>(targets);
    Set unseen = ground | targets;
    unseen.remove(from);
    u32 count = 1;
    u32 end = from;
    todo_[0] = from;
    for (u32 done = 0; done < count; ++done) {
      const u32 node = todo_[done];
      const bool arrived = done != 0 && targets.has(node);
      if (arrived || (end == from && fallbacks.has(node))) end = node;
      if (arrived || (end != from && !has_targets)) break;
      for_each_next(node, 0, [&](u32 next) {
        ++effort_;
        if (!unseen.has(next)) return;
        unseen.remove(next);
        came_from[todo_[count++] = next] = node;
      });
    }
    Set found = none();
    for (; end != from; end = came_from[end]) found.add(end);
    return found;
  }

  /// Exactly the dominators: a breadth-first tree is flattened until each node hangs from a common ancestor
  /// of all that lead to it. Nodes go by their rank in that order.
  template <bool Backward>
  [[nodiscard]] SOFTLOCK_OUTLINE Set dominators(u32 root, const Set& targets) const {
    constexpr u32 way = Backward ? 1 : 0;
    constexpr u32 unreached = ~u32{0};
    u32* const rank = ranks_;
    u32* const above = ranks_ + nodes_;
    for (u32 node = 0; node < nodes_; ++node) rank[node] = unreached;
    u32 count = 1;
    todo_[0] = root;
    rank[root] = above[0] = 0;
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < count; ++i) {
      for_each_next(todo_[i], way, [&](u32 node) {
        if (rank[node] != unreached) return;
        above[rank[node] = count] = i;
        todo_[count++] = node;
      });
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (u32 i = 1; i < count; ++i) {
        u32 common = above[i];
        for_each_next(todo_[i], 1 - way, [&](u32 node) {
          for (u32 other = rank[node]; other != unreached && other != common && common != 0;) {
            u32& later = other > common ? other : common;
            later = above[later];
          }
        });
        changed |= common != above[i];
        above[i] = common;
      }
    }
    Set found = none();
    targets.for_each([&](u32 node) {
      for (u32 i = rank[node]; i != unreached && !found.has(todo_[i]); i = above[i]) found.add(todo_[i]);
    });
    return found;
  }

  template <class Visit>
  SOFTLOCK_INLINE void for_each_next(u32 node, u32 way, Visit visit) const {
    for (u32 edge = heads_[size_t{2} * node + way]; edge != 0; edge = edges_[edge].next[way])
      visit(edges_[edge].ends[way]);
  }

  [[nodiscard]] SOFTLOCK_INLINE bool touches(u32 node, const Set& others) const {
    bool found = false;
    for (u32 way = 0; way < 2; ++way) for_each_next(node, way, [&](u32 next) { found |= others.has(next); });
    return found;
  }

 private:
  /// Each pair is indexed by the way it is followed: forward, backward.
  struct Edge {
    u32 ends[2];
    u32 next[2];  // 0 ends the list.
  };

  [[nodiscard]] SOFTLOCK_INLINE u64* words_of(u32 group) const {
    return groups_ + size_t{group} * pool_.words();
  }

  SOFTLOCK_INLINE void add_edge(u32 from, u32 to, bool wanted) {
    end_->ends[0] = to;
    end_->ends[1] = from;
    end_ += wanted ? 1 : 0;
  }

  mutable SetPool pool_;
  mutable u64 effort_ = 0;
  u64* groups_ = nullptr;
  u32* heads_ = nullptr;  // Two lists a node: forward, backward.
  Edge* edges_ = nullptr;
  Edge* end_ = nullptr;
  u32* todo_ = nullptr;
  u32* ranks_ = nullptr;  // Scratch for way() and dominators().
  u32 nodes_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
