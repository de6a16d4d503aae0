// Where the words of wide sets are kept.
#pragma once

#include <cassert>

#include "host/graph/arena.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Lends equal blocks of words. The judge has no recursion, so a fixed number of them is always enough.
class SetPool {
 public:
  static constexpr u32 blocks = 64;

  struct State {
    u64* storage = nullptr;
    u64 free = 0;
    u32 words = 0;
  };

  SOFTLOCK_INLINE void reset(Arena& arena, u32 words) {
    state() = {arena.take<u64>(size_t{words} * blocks), low_bits(blocks), words};
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 words() { return state().words; }
  [[nodiscard]] SOFTLOCK_INLINE u64* storage() { return state().storage; }

  /// Returns a block's bit.
  SOFTLOCK_INLINE u64 borrow() {
    u64& free = state().free;
    assert(free != 0);
    const u64 ticket = free & (0 - free);
    free ^= ticket;
    return ticket;
  }

  SOFTLOCK_INLINE void give_back(u64 ticket) { state().free |= ticket; }

 private:
#ifdef __CUDA_ARCH__
  /// A GPU's thread has one pool. The kernel must have a State of shared memory for each.
  __device__ static State& state() {
    extern __shared__ State pools[];
    return pools[threadIdx.x];
  }
#else
  SOFTLOCK_INLINE State& state() { return state_; }

  State state_;
#endif
};

#ifdef __CUDA_ARCH__
/// As below, in a sixth of the size. The driver reserves a kernel's stack for every thread that the card can
/// hold, and most of it would be these.
class SetWords {
 public:
  __device__ explicit SetWords(SetPool pool) {
    const u32 block = lowest_bit(pool.borrow());
    place_ = block * pool.words() << block_bits | block;
  }

  /// The words must come after the pool's, by less than 256 MiB.
  __device__ SetWords(SetPool pool, u64* words)
      : place_(static_cast<u32>(words - pool.storage()) << block_bits | SetPool::blocks) {}

  SetWords(const SetWords&) = delete;
  SetWords& operator=(const SetWords&) = delete;

  __device__ ~SetWords() {
    if ((place_ & SetPool::blocks) == 0) pool().give_back(bit(place_ % SetPool::blocks));
  }

  /// A pool has no members here, so any will do.
  [[nodiscard]] __device__ SetPool& pool() const { return pool_; }
  __device__ u64& operator[](u32 i) const { return pool().storage()[(place_ >> block_bits) + i]; }

 private:
  static constexpr u32 block_bits = 7;

  [[no_unique_address]] mutable SetPool pool_;
  u32 place_;  ///< Where they begin in the pool, and below that their block, or `blocks` if they have none.
};
#else
/// A block that is borrowed for as long as this lives, or words that someone else owns.
class SetWords {
 public:
  SOFTLOCK_INLINE explicit SetWords(SetPool& pool)
      : pool_(&pool),
        ticket_(pool.borrow()),
        words_(pool.storage() + size_t{lowest_bit(ticket_)} * pool.words()) {}
  SOFTLOCK_INLINE SetWords(SetPool& pool, u64* words) : pool_(&pool), words_(words) {}
  SetWords(const SetWords&) = delete;
  SetWords& operator=(const SetWords&) = delete;
  SOFTLOCK_INLINE ~SetWords() { pool_->give_back(ticket_); }

  [[nodiscard]] SOFTLOCK_INLINE SetPool& pool() const { return *pool_; }
  SOFTLOCK_INLINE u64& operator[](u32 i) const { return words_[i]; }

 private:
  SetPool* pool_;
  u64 ticket_ = 0;
  u64* words_;
};
#endif

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
