// Scratch memory that is kept from call to call.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {

/// A growing block, aligned for any vector. Its code is all in one portable source file, so that back ends
/// share no inline function.
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  /// Room for `count` values. Growing loses the contents, and leaves zeros.
  template <class T>
  SOFTLOCK_INLINE T* reserve(size_t count) {
    if (count * sizeof(T) > size_) grow(count * sizeof(T));
    return static_cast<T*>(data_);
  }

  [[nodiscard]] SOFTLOCK_INLINE size_t size() const { return size_; }

 private:
  void grow(size_t bytes);

  void* block_ = nullptr;
  void* data_ = nullptr;
  size_t size_ = 0;
};

struct BitListScratch {
  Buffer indices;
  u32 burst = 4;
};

/// One thread's buffers.
struct Scratch {
  Buffer staged, open, sites;                           // Packing.
  Buffer board, masks, carried, image, pairs, tallies;  // Labelling.
  Buffer spots, dropped_sides, group_sites, waiting;    // Extraction.
  Buffer gates, mentions, numbers, columns, judge;      // The general judge.
  Buffer marks, mark_zones, merged_zones, zone_merges;  // Links and other grids.
  Buffer ice, ice_board, site_board;                    // Ice.
  Buffer vertex_numbers, state_graph, waiting_routes;   // Ice and switches.
  BitListScratch merges, detours, site_list, dropped_list, mark_list;
};

}  // namespace softlock::detail
