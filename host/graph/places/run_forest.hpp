// Union-find over runs: stretches of a row that are known to belong together.
#pragma once

#include <numeric>

#include "host/graph/places/shifts.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {

/// Runs are numbered in order, plane by plane. Some more members, which are on no plane, may follow.
class RunForest {
 public:
  void clear() {
    words_.clear();
    runs_ = 0;
  }

  /// `firsts` holds the first tile of each run.
  void add_plane(const TileSet& firsts) {
    plane_words_ = firsts.words();
    for (size_t i = 0; i < plane_words_; ++i) {
      words_.push_back({firsts[i], runs_});
      runs_ += count(firsts[i]);
    }
  }

  /// Call it after the last plane.
  void begin(size_t more) {
    parents_.resize(runs_ + more);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] u32 runs() const { return runs_; }
  [[nodiscard]] u32 size() const { return static_cast<u32>(parents_.size()); }

  /// The tile must be in a run.
  [[nodiscard]] u32 run_of(u32 plane, u32 tile) const {
    const Word& word = words_[plane * plane_words_ + tile / 64];
    return word.runs_before + count(word.firsts << (63 - tile % 64)) - 1;
  }

  /// The lowest member of a set.
  [[nodiscard]] u32 root(u32 member) const { return find_root(parents_.data(), member); }

  void unite(u32 a, u32 b) { unite_roots(parents_.data(), a, b); }

  /// Unites the runs of some tiles with those that lie `distance` on, in the plane `to`.
  void unite(u32 from, const TileSet& tiles, u32 to, std::int64_t distance) {
    tiles.for_each(
        [&](u32 tile) { unite(run_of(from, tile), run_of(to, static_cast<u32>(tile + distance))); });
  }

  /// As unite(), where tiles side by side are in one run at either end. Only the first of them is needed.
  void unite_contacts(const Shifts& shifts, u32 from, const TileSet& tiles, u32 to, std::int64_t distance) {
    unite(from, tiles - shifts.continuing(tiles), to, distance);
  }

 private:
  /// Counts bits. Without the POPCNT instruction, std::popcount would be a function call.
  static u32 count(u64 bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    bits -= bits >> 1 & each_byte(0x55);
    bits = (bits & each_byte(0x33)) + (bits >> 2 & each_byte(0x33));
    return static_cast<u32>(((bits + (bits >> 4)) & each_byte(0x0F)) * each_byte(1) >> 56);
#else
    return count_bits(bits);
#endif
  }

  struct Word {
    u64 firsts;
    u32 runs_before;
  };

  std::vector<Word> words_;
  mutable std::vector<u32> parents_;
  size_t plane_words_ = 0;
  u32 runs_ = 0;
};

/// One of each two directions that are each other's reverse, and `stay`.
inline constexpr u32 onward_directions = 1U << 1 | 1U << 2 | 1U << 5 | 1U << 6 | 1U << stay;

}  // namespace softlock::detail
