// What the lane judge computes with. A lane type `V` holds a set or a number for each of some levels. It is
// made from a number, and has `& | ^ + - *` and
//
//     without(a, b)              the bits of a that b lacks
//     if_any(test, v)            v in the lanes where `test` is not 0, and 0 in the others
//     if_none(test, v)           the opposite
//     if_less(a, b, v)           for values under 2^15
//     count_bits(v), any(v)      the second is one truth value for all the lanes
//
// kernels/cpu/lanes.hpp has the one for vectors, with 16 bits a level. The one for a GPU thread is here.
#pragma once

#include <type_traits>

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class V>
SOFTLOCK_INLINE V lowest(V set) {
  return set & (V(0) - set);
}

/// A set without its lowest member.
template <class V>
SOFTLOCK_INLINE V but_lowest(V set) {
  return set & (set - V(1));
}

template <class V>
SOFTLOCK_INLINE V choose(V test, V yes, V no) {
  return no ^ if_any(test, yes ^ no);
}

/// Adds `more` to a set in the lanes where `test` is not 0.
template <class V>
SOFTLOCK_INLINE void add_if(V test, V& set, V more) {
  set = set | if_any(test, more);
}

/// A lane type with one lane, of 32 bits.
struct Lane {
  u32 bits;

  Lane() = default;
  SOFTLOCK_INLINE explicit Lane(u32 value) : bits(value) {}

  SOFTLOCK_INLINE Lane operator&(Lane other) const { return Lane(bits & other.bits); }
  SOFTLOCK_INLINE Lane operator|(Lane other) const { return Lane(bits | other.bits); }
  SOFTLOCK_INLINE Lane operator^(Lane other) const { return Lane(bits ^ other.bits); }
  SOFTLOCK_INLINE Lane operator+(Lane other) const { return Lane(bits + other.bits); }
  SOFTLOCK_INLINE Lane operator-(Lane other) const { return Lane(bits - other.bits); }
  SOFTLOCK_INLINE Lane operator*(Lane other) const { return Lane(bits * other.bits); }
};

SOFTLOCK_INLINE Lane without(Lane a, Lane b) { return Lane(a.bits & ~b.bits); }
SOFTLOCK_INLINE Lane if_any(Lane test, Lane value) { return Lane(test.bits != 0 ? value.bits : 0); }
SOFTLOCK_INLINE Lane if_none(Lane test, Lane value) { return Lane(test.bits == 0 ? value.bits : 0); }
SOFTLOCK_INLINE Lane if_less(Lane a, Lane b, Lane value) { return Lane(a.bits < b.bits ? value.bits : 0); }
SOFTLOCK_INLINE Lane choose(Lane test, Lane yes, Lane no) { return test.bits != 0 ? yes : no; }
SOFTLOCK_INLINE Lane count_bits(Lane set) { return Lane(count_bits(u64{set.bits})); }
SOFTLOCK_INLINE bool any(Lane set) { return set.bits != 0; }

/// Adds those of `more` that are `among` some others.
SOFTLOCK_INLINE void add_if(Lane test, Lane& set, Lane more, Lane among = Lane(~0U)) {
#ifdef __CUDA_ARCH__
  // ptxas makes this two instructions. With no branch, it would take a third to select the result.
  asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p bra SKIP; lop3.b32 %0, %0, %2, %3, 0xF8; SKIP: }"
      : "+r"(set.bits)
      : "r"(test.bits), "r"(more.bits), "r"(among.bits));
#else
  set = set | if_any(test, more & among);
#endif
}

template <class V>
inline constexpr bool is_single = std::is_same_v<V, Lane>;

/// Calls `visit(i)` for each `i` under `count`. On a GPU it is unrolled, so that arrays can be registers.
template <u32 Most, class Visit>
SOFTLOCK_INLINE void count_up(u32 count, Visit visit) {
#ifdef __CUDA_ARCH__
#pragma unroll
  for (u32 i = 0; i < Most; ++i) {
    if (i == count) break;
    visit(i);
  }
#else
  for (size_t i = 0; i < count; ++i) visit(i);
#endif
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
