// Finds the cheapest edits that open a way through a draft that is seen from above, by Dijkstra's algorithm.
#pragma once

#include "host/analysis/repair/sketch.hpp"

namespace softlock::detail {

class Tunneller {
 public:
  struct Errand {
    std::span<const u32> from{};
    std::span<const u32> shut{};  ///< Tiles to keep off.
    bool avoids_ice = false;      ///< Otherwise ice counts as floor.
    bool walls_only = false;      ///< Arrows, locks and goals count as floor.
    bool brings_keys = true;
  };

  /// Spreads until it comes to a tile that `is_end` marks, which it returns, or else returns no_tile. With no
  /// marks, it spreads as far as it can.
  u32 spread(const Draft& draft, const Sketch& sketch, const Errand& errand, std::span<const u8> is_end);

  /// No edits that let a player from the errand's start to that end weigh less.
  [[nodiscard]] u32 least_weight() const { return least_weight_; }
  [[nodiscard]] bool came_to(u32 tile) const { return costs_[tile] != unseen && ways_[tile].from != no_tile; }

  /// The tiles of the way to one that it came_to().
  [[nodiscard]] std::vector<u32> way_to(u32 end) const;

  /// Adds the edits that the way needs, but for those that an earlier call gave.
  void open_way_to(u32 end, Changes& changes);

 private:
  static constexpr u32 unseen = ~u32{0};
  static constexpr u32 along_a_link = direction_count;

  struct Way {
    u32 from;
    u16 direction;
    u16 opened;  ///< Whether its edit has been given. A store of bytes would make the hot loop reload all
                 ///< else.
  };

  /// The key edits that open a lock.
  struct Price {
    u32 weight = unseen;
    std::span<const LockTerm> terms{};
  };

  u32 flood(std::span<const u8> is_end);
  void relax(u32 from, u32 to, u32 direction, u32 cost);
  [[nodiscard]] bool is_beside_a_teleport(u32 tile) const;
  void leave_site(u32 tile);
  [[nodiscard]] u32 cost_of_site(u32 tile, u32 direction, u32 cost);
  [[nodiscard]] std::optional<Change> clearing(u32 arrow, u32 direction) const;
  [[nodiscard]] std::optional<Change> fetching(TileCode kind) const;
  [[nodiscard]] Price price_of(TileCode lock) const;
  void bring_keys(TileCode lock, std::vector<u32>& floor, Changes& changes);

  const Draft* draft_ = nullptr;
  const Sketch* sketch_ = nullptr;
  Errand errand_;
  bool has_teleports_ = false;
  u32 least_weight_ = 0;
  u32 now_ = 0;
  std::vector<u32> costs_;
  std::vector<Way> ways_;
  std::vector<u32> free_;                      ///< The tiles to go on from, that cost `now_`.
  std::vector<u32> digs_;                      ///< Those behind one more dig, which come in order.
  std::vector<std::pair<u32, u32>> costlier_;  ///< A heap of the rest, by cost.
  size_t free_count_ = 0;
  Changes fetched_;
};

}  // namespace softlock::detail
