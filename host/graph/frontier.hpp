// A search's memory: the moves that it has yet to try, and the states that it has seen.
#pragma once

#include "host/graph/arena.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
class Frontier {
  using Set = typename Graph::Set;
  using Node = typename Graph::Node;

 public:
  struct Move {
    u32 state;
    Node bridge;  ///< The collapsing tile that it crosses, or 0.
    Node to;
  };

  /// It keeps at least the latest `depth` moves, and as many states.
  SOFTLOCK_INLINE Frontier(Arena arena, u32 depth) : arena_(arena), depth_(depth) {}

  /// Whether storage ran out, which voids the search.
  [[nodiscard]] SOFTLOCK_INLINE bool full() const { return full_; }
  [[nodiscard]] SOFTLOCK_INLINE bool empty() const { return top_ == 0; }
  [[nodiscard]] SOFTLOCK_INLINE u64 size() const { return top_; }
  [[nodiscard]] SOFTLOCK_INLINE u32 count() const { return count_; }

  /// Adds a move from the latest state. The stack is a ring, in which moves past its depth are overwritten.
  SOFTLOCK_INLINE void push(u32 bridge, u32 to) {
    moves_[top_++ & (room_ - 1)] = {count_ - 1, static_cast<Node>(bridge), static_cast<Node>(to)};
    if (top_ > room_ && room_ < depth_) full_ = true;
  }

  SOFTLOCK_INLINE Move pop() { return moves_[--top_ & (room_ - 1)]; }

  /// Forgets every move but one.
  SOFTLOCK_INLINE void keep_only(u32 index) {
    moves_[0] = moves_[index & (room_ - 1)];
    top_ = 1;
  }

  /// Brings to the top a move that keeps to `way`, if there is one from the `first` on.
  SOFTLOCK_INLINE bool prefer(u64 first, const Set& way) {
    Move& top = moves_[(top_ - 1) & (room_ - 1)];
    for (u64 at = top_; at != first;) {
      Move& place = moves_[--at & (room_ - 1)];
      const Move move = place;
      if (!way.has(move.to) || (move.bridge != 0 && !way.has(move.bridge))) continue;
      place = top;
      top = move;
      return true;
    }
    return false;
  }

  /// Turns the set of the state `from` into that of `to`.
  SOFTLOCK_INLINE void shift(u32 from, u32 to, Set& used) const { ledger_.shift(from, to, used); }

  /// Whether the next state will be compared with earlier ones. Most searches end before that could pay.
  [[nodiscard]] SOFTLOCK_INLINE bool comparing() const { return count_ >= unchecked_states; }

  /// True only if enter() would refuse the player at `node`. It spares the floods that find their home.
  [[nodiscard]] SOFTLOCK_INLINE bool has_seen(u32 node, const Set& used) const {
    if constexpr (keeps_homes) {
      if (mask_ == 0) return false;
      const u32 hash = hash_of(node, used);
      for (u32 slot = hash & mask_; slots_[slot] != 0; slot = (slot + 1) & mask_) {
        const u32 state = slots_[slot];
        Set seen = used;
        shift(state, state, seen);
        if ((seen.bits == used.bits) & homes_[state].has(node)) return true;
      }
    }
    return false;
  }

  /// Notes the nodes that the latest state's player can walk to and back from, if comparing().
  SOFTLOCK_INLINE void set_home(const Set& home) {
    if constexpr (keeps_homes) homes_[count_ - 1] = home;
  }

  /// Makes the player at `node`, with `used`, the latest state. Returns false if it has been seen before.
  /// `inherited` is the parent state's set.
  SOFTLOCK_INLINE bool enter(u32 node, const Set& used, u32 parent, const Set& inherited) {
    if (count_ == 0) open();
    if (count_ == room_ || !ledger_.record(count_, parent, inherited, used)) {
      full_ = true;
      return false;
    }
    if (comparing() && !insert(node, used, parent, inherited)) return false;
    if constexpr (keeps_homes) homes_[count_] = {};
    ++count_;
    return true;
  }

 private:
  static constexpr u32 unchecked_states = 4;

  static constexpr bool keeps_homes = Graph::caches;

  SOFTLOCK_INLINE static u32 hash_of(u32 node, const Set& used) {
    return static_cast<u32>(scramble(keeps_homes ? used.hash() : used.hash() ^ scramble(node)));
  }

  /// Takes as much of the arena as its depth could use. A level with no choices never gets here.
  SOFTLOCK_INLINE void open() {
    constexpr size_t bytes = sizeof(Move) + sizeof(Node) + 3 * sizeof(u32) + Graph::Ledger::bytes_per_state +
                             (keeps_homes ? sizeof(Set) : 0);
    const u64 fits = lesser<u64>(arena_.left() / (bytes + 1), lesser<u64>(u64{depth_} * 2 + 16, bit(30)));
    room_ = fits < 16 ? 0 : 1U << highest_bit(fits);
    const size_t eights = room_ / 8;  // Shows the compiler that no piece needs rounding up to 8 bytes.
    moves_ = arena_.template take<Move>(eights * 8);
    nodes_ = arena_.template take<Node>(eights * 8);
    hashes_ = arena_.template take<u32>(eights * 8);
    slots_ = arena_.template take<u32>(eights * 16);
    if constexpr (keeps_homes) homes_ = arena_.template take<Set>(eights * 8);
    ledger_.reserve(arena_, room_);
  }

  SOFTLOCK_HD bool insert(u32 node, const Set& used, u32 parent, const Set& inherited) {
    if (count_ * 2 > mask_) grow();
    const u32 hash = hash_of(node, used);
    u32 slot = hash & mask_;
    for (; slots_[slot] != 0; slot = (slot + 1) & mask_) {
      const u32 state = slots_[slot];
      if (hashes_[state] != hash || nodes_[state] != node) continue;
      Set seen = inherited;
      shift(parent, state, seen);
      if (!((seen - used) | (used - seen))) return false;
    }
    slots_[slot] = count_;
    hashes_[count_] = hash;
    nodes_[count_] = static_cast<Node>(node);
    return true;
  }

  SOFTLOCK_HD void grow() {
    mask_ = static_cast<u32>(lesser(greater<u64>(64, (u64{mask_} + 1) * 4), u64{room_} * 2) - 1);
    for (u32 *slot = slots_, *end = slots_ + mask_ + 1; slot != end; ++slot) *slot = 0;
    for (u32 state = unchecked_states; state < count_; ++state) {
      u32 slot = hashes_[state] & mask_;
      while (slots_[slot] != 0) slot = (slot + 1) & mask_;
      slots_[slot] = state;
    }
  }

  Arena arena_;
  typename Graph::Ledger ledger_;
  Move* moves_ = nullptr;
  Node* nodes_ = nullptr;
  Set* homes_ = nullptr;
  u32* hashes_ = nullptr;
  u32* slots_ = nullptr;  // A hash table of states; 0 is a free slot.
  u64 top_ = 0;
  u32 depth_;
  u32 room_ = 0;
  u32 count_ = 0;
  u32 mask_ = 0;
  bool full_ = false;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
