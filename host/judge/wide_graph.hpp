// The judge's primitives for graphs of any size, as word_graph.hpp describes them. Links are kept in lists.
#pragma once

#include "host/judge/wide_set.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Keeps only the words in which a state differs from its parent, so a deep search of a huge level stays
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
    for (u32 word = 0; word < used.size(); ++word) {
      if (used.word(word) == inherited.word(word)) continue;
      if (end == room_) return false;
      changes_[end++] = {used.word(word), word};
    }
    entries_[state] = {parent, end};
    return true;
  }

  SOFTLOCK_HD void recall(u32 state, WideSet& used) const {
    for (;; state = entries_[state].parent) {
      for (u32 i = begin(state); i < entries_[state].end; ++i)
        used.word(changes_[i].word) |= changes_[i].bits;
      if (state == 0) return;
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
  using Node = u32;
  using Ledger = WideLedger;

  SOFTLOCK_HD void reset(Arena& arena, u32 nodes, size_t links, u32 groups) {
    nodes_ = nodes;
    pool_.reset(arena, static_cast<u32>(ceil_div(nodes, 64)));
    groups_ = arena.take<u64>(size_t{groups} * pool_.words());
    heads_ = arena.take<u32>(size_t{nodes} * 2);
    steps_ = arena.take<Step>(links * 4 + 1);
    todo_ = arena.take<u32>(nodes + 1);
    if (arena.ran_out()) return;
    for (size_t i = 0; i < size_t{groups} * pool_.words(); ++i) groups_[i] = 0;
    for (size_t i = 0; i < size_t{nodes} * 2; ++i) heads_[i] = 0;
    steps_[0] = {0, 0};
    step_count_ = 1;
  }

  SOFTLOCK_HD void link(u32 a, u32 b, bool there, bool back) {
    if (a == b || a == 0 || b == 0) return;
    if (there) add_step(2 * a, b), add_step(2 * b + 1, a);
    if (back) add_step(2 * b, a), add_step(2 * a + 1, b);
  }

  SOFTLOCK_INLINE void add_leaf(u32 leaf, u32 stem) { link(leaf, stem, true, true); }

  template <class Place>
  SOFTLOCK_HD bool add_hub(u32 hub, const Place (&spokes)[4], bool both_ways) {
    bool linked = false;
    for (const Place spoke : spokes) {
      link(spoke, hub, true, both_ways);
      linked |= (spoke != 0) & (static_cast<u32>(spoke) != hub);
    }
    return linked;
  }

  SOFTLOCK_INLINE void add_to_group(u32 group, u32 node) { words_of(group)[node / 64] |= bit(node % 64); }
  [[nodiscard]] SOFTLOCK_INLINE Set group(u32 group) const { return {pool_, words_of(group)}; }
  [[nodiscard]] SOFTLOCK_INLINE Set none() const { return Set(pool_); }

  [[nodiscard]] SOFTLOCK_HD Set every() const {
    Set set = none();
    for (u32 i = 0; i < set.size(); ++i) set.word(i) = low_bits(nodes_ - i * 64);
    set.remove(0);
    return set;
  }

  template <bool Backward>
  SOFTLOCK_HD void spread(Set& rim, Set& inside, const Set& within) const {
    u32 count = 0;
    ((rim & within) - inside).for_each([&](u32 node) { todo_[count++] = node; });
    for (u32 done = 0; done < count; ++done) {
      for (u32 step = heads_[2 * todo_[done] + (Backward ? 1 : 0)]; step != 0; step = steps_[step].next) {
        const u32 node = steps_[step].node;
        const u32 word = node / 64;
        todo_[count] = node;
        count += (within.word(word) & ~rim.word(word)) >> node % 64 & 1;
        rim.add(node);
      }
    }
    inside |= rim & within;
  }

 private:
  struct Step {
    u32 node;
    u32 next;  // 0 ends the list.
  };

  [[nodiscard]] SOFTLOCK_INLINE u64* words_of(u32 group) const {
    return groups_ + size_t{group} * pool_.words();
  }

  SOFTLOCK_INLINE void add_step(u32 list, u32 node) {
    if (steps_[heads_[list]].node == node) return;  // A gate often has several sides in one zone.
    steps_[step_count_] = {node, heads_[list]};
    heads_[list] = step_count_++;
  }

  mutable SetPool pool_;
  u64* groups_ = nullptr;
  u32* heads_ = nullptr;  // Two lists a node: forward, backward.
  Step* steps_ = nullptr;
  u32* todo_ = nullptr;
  u32 nodes_ = 0;
  u32 step_count_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
