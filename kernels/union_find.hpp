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

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
