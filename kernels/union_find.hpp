// A union-find forest in a plain array, in which a root is its own parent.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Finds a root, halving the path to it.
template <class Index>
SOFTLOCK_INLINE u32 find_root(Index* parent, u32 node) {
  while (parent[node] != node) node = parent[node] = parent[parent[node]];
  return node;
}

/// Joins the sets of two nodes. The lower root leads.
SOFTLOCK_INLINE void unite_roots(u32* parent, u32 a, u32 b) {
  a = find_root(parent, a);
  b = find_root(parent, b);
  parent[greater(a, b)] = lesser(a, b);
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
