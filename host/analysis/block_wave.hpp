// The wave kernel, on one level that is a plain walk, with a trail of its fronts. wave.hpp describes its
// calls.
#pragma once

#include <memory>
#include <vector>

#include "host/analysis/level.hpp"
#include "host/analysis/onward.hpp"

namespace softlock::detail {

class BlockWave {
 public:
  explicit BlockWave(const Level& level);
  BlockWave(BlockWave&&) noexcept;
  ~BlockWave();

  [[nodiscard]] const std::vector<u32>& features() const { return features_; }

  template <bool Backward, class Arrive>
  u32 spread(std::span<const u32> seeds, Arrive arrive) {
    return spread(seeds, Backward, &arrive, [](void* context, u32 tile, u32 steps) {
      return (*static_cast<Arrive*>(context))(tile, steps);
    });
  }

  void toggle_entrance(u32 tile, u32 side);

  [[nodiscard]] std::vector<u32> way_to(u32 tile) const;
  [[nodiscard]] bool entered(u32 tile) const;
  [[nodiscard]] u32 entered_count() const;
  [[nodiscard]] u32 walkable_count() const { return walkable_count_; }
  [[nodiscard]] size_t effort() const;

 private:
  struct Search;

  u32 spread(std::span<const u32> seeds, bool backward, void* context, Onward (*arrive)(void*, u32, u32));
  Search& search(bool backward);

  /// Whether a forward wave may step onto a tile by one of its sides.
  [[nodiscard]] bool may_enter(u32 tile, u32 side) const;

  const Level& level_;
  std::vector<u64> walkable_;
  u32 walkable_count_ = 0;
  std::vector<u32> features_;
  std::unique_ptr<Search> searches_[2];  ///< Forward and backward, each made when first needed.
  const Search* last_ = nullptr;
  u32 barred_tile_ = no_tile;
  u32 barred_sides_ = 0;
};

}  // namespace softlock::detail
