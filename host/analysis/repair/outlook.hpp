// Where a player of a draft can get and win from, by the true steps of slides and jumps but with every lock
// open. It guides a search where a Sketch cannot.
#pragma once

#include "host/analysis/repair/draft.hpp"
#include "host/graph/places/place_graph.hpp"
#include "host/graph/places/side_flood.hpp"

namespace softlock::detail {

class Outlook {
 public:
  /// What is known of a tile, as bits. With switches, one may be both `lost` and `winning`.
  enum Mark : u8 {
    reached = 1,
    held = 2,  ///< A player can stay on it.
    winning = 4,
    take_off = 8,  ///< A player could win from it, if it were `held`.
    lost = 16,     ///< A player can get to it and stay, and then cannot win.
  };

  /// The draft has one start. In a side view, the player may begin on the tile `from` instead.
  void build(const Draft& draft, u32 from = no_tile);

  std::vector<u8> marks;
  bool exact = false;  ///< No step had to be left out, and none goes over a wrap or above the level.

  /// The tiles that have all of some marks.
  [[nodiscard]] std::vector<u32> tiles(u32 wanted) const;

  /// Whether a dig or a fill here looks as if it leads a lost player to a win.
  [[nodiscard]] bool joins(const Draft& draft, u32 tile) const;

  /// False if a dig or a fill here cannot lead to a goal where none was in reach. It needs an exact outlook
  /// of a draft that is seen from above.
  [[nodiscard]] bool may_unbar(const Draft& draft, u32 tile) const;

 private:
  void flood_side_view(const Draft& draft, u32 from);
  void flood_places(const Draft& draft);

  std::optional<side::Flooder> flooder_;
  std::vector<side::Flooder::Part> parts_;
  std::vector<TileCode> codes_;
  Places places_;
  PlaceGraph graph_;
};

/// Each tile's rows plus columns from the nearest of some, through walls. They are in rising order.
void measure_from(const Grid& grid, std::span<const u32> tiles, std::vector<u16>& distances);

}  // namespace softlock::detail
