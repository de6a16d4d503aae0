// Finds the cheapest edits that open a way through a draft that is seen from above, by Dijkstra's algorithm.
#pragma once

#include "host/analysis/repair/claims.hpp"
#include "host/analysis/repair/sketch.hpp"

namespace softlock::detail {

class Tunneller {
 public:
  struct Errand {
    std::span<const u32> from{};
    std::span<const u32> to{};    ///< With none, it spreads as far as it can.
    std::span<const u32> shut{};  ///< Tiles to keep off.
    bool avoids_ice = false;      ///< Otherwise ice counts as floor.
    bool walls_only = false;      ///< Arrows, locks and goals count as floor.
    bool brings_keys = true;
  };

  /// Returns the end that it came to, or no_tile. With no sketch, every lock and block counts as floor.
  u32 spread(const Draft& draft, const Sketch* sketch, const Errand& errand);

  /// After a spread with no sketch: no edits that let a player from the errand's start to an end weigh less.
  [[nodiscard]] u32 least_weight() const { return least_weight_; }
  [[nodiscard]] bool came_to(u32 tile) const { return claims_.came_to(tile); }

  /// The steps to a tile that it came_to(), from the errand's start or from a way that was given before. They
  /// last until the next call.
  std::span<const Claims::Step> way_to(u32 end);

  /// Adds the edits that way_to() needs.
  void open_way_to(u32 end, Changes& changes);

 private:
  using Step = Claims::Step;

  static constexpr u32 never = ~u32{0};
  static constexpr u32 along_a_link = direction_count;

  /// A site that the player can leave, once this much is paid.
  struct Exit {
    u32 cost;
    u32 tile;
    bool cleared;  ///< Its arrow, if it has one, has been paid for.
    friend auto operator<=>(const Exit&, const Exit&) = default;
  };

  /// The key edits that open a lock.
  struct Price {
    u32 weight = never;
    std::span<const LockTerm> terms{};
  };

  void take(Step step);
  void wait(Exit exit);
  void leave(Exit exit);
  void keep_off_stray_teleports();
  [[nodiscard]] bool can_open(TileCode code) const;
  [[nodiscard]] std::optional<Change> clearing(u32 arrow, u32 direction) const;
  [[nodiscard]] std::optional<Change> fetching(TileCode kind) const;
  [[nodiscard]] Price price_of(TileCode lock) const;
  void bring_keys(TileCode lock, std::span<const Step> way, Changes& changes);
  [[nodiscard]] u32 place_for_key(std::span<const Step> way) const;

  const Draft* draft_ = nullptr;
  const Sketch* sketch_ = nullptr;
  Errand errand_;
  Claims claims_;
  u32 least_weight_ = 0;
  u32 now_ = 0;
  std::vector<Exit> exits_;  ///< A heap.
  std::vector<Step> steps_;
  Changes fetched_;
};

}  // namespace softlock::detail
