// The id of a tile whose plain layers have been stacked.
//
//   bit    7 6 5   4     3      2     1    0
//          trap    goal  start  door  key  base
//
// The trap field is 0 for none, 1 for collapsing, 2 to 5 for north to west, and 6 for a bad direction.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail::mask_id {

inline constexpr u8 base = 1;
inline constexpr u8 key = 2;
inline constexpr u8 door = 4;
inline constexpr u8 start = 8;
inline constexpr u8 goal = 16;
inline constexpr u8 trap = 32;
inline constexpr u8 bad_direction = 5;

template <class Value>
SOFTLOCK_INLINE u8 marked(u8 id, Value value, u8 layer) {
  return static_cast<u8>(id | (value != 0 ? layer : 0));
}

/// Turns a collapsing trap into a one-way. A negative direction arrives here as a large one.
template <class Unsigned>
SOFTLOCK_INLINE u8 directed(u8 id, Unsigned direction) {
  const auto known = static_cast<u8>(direction < bad_direction ? direction : bad_direction);
  return static_cast<u8>(id + ((id & trap) != 0 ? known * trap : 0));
}

}  // namespace softlock::detail::mask_id
