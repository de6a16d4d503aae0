// A level under repair, and the edits that may be made to it.
#pragma once

#include <bitset>
#include <functional>
#include <utility>

#include "host/analysis/repair/neighbours.hpp"
#include "host/analysis/repair/palette.hpp"
#include "host/graph/places/things.hpp"
#include "softlock/repair.hpp"

namespace softlock::detail {

/// The back end's first stages, for a batch of one level. See Pipeline.
struct Stages {
  std::function<void(const Batch&, TileCode*)> decode;
  std::function<void(const Batch&, u32*)> label;
};

/// An edit, in tile codes.
struct Change {
  EditKind kind;
  TileCode code;  ///< What `tile` becomes.
  u32 tile;
  u32 from = no_tile;  ///< The tile of a key that moves. The two change places.

  void make(TileCode* codes) const {
    if (from != no_tile) return std::swap(codes[from], codes[tile]);
    codes[tile] = code;
  }

  friend bool operator==(const Change&, const Change&) = default;
};

using Changes = std::vector<Change>;

/// Some doors, each with its tiles.
struct Doors {
  std::vector<u32> tiles;
  std::vector<u32> ends;

  [[nodiscard]] size_t size() const { return ends.size(); }
  std::span<const u32> operator[](size_t door) const {
    return std::span(tiles).first(ends[door]).subspan(door == 0 ? 0 : ends[door - 1]);
  }
  void clear() {
    tiles.clear();
    ends.clear();
  }
  void add(std::span<const u32> door) {
    tiles.insert(tiles.end(), door.begin(), door.end());
    ends.push_back(static_cast<u32>(tiles.size()));
  }
};

class Draft {
 public:
  /// Begins on a batch of one valid level. The other arguments must last until its repair is done.
  void reset(const CompiledLegend& compiled, const Palette& palette, const Neighbours& neighbours,
             const Stages& stages, const Batch& level);

  const CompiledLegend* legend = nullptr;
  Grid grid{};
  std::vector<TileCode> original;  ///< Without the start and goals that the legend places, as is `drawn`.
  std::vector<TileCode> drawn;     ///< With the changes so far.
  std::vector<TileCode> codes;     ///< As they are played.
  std::vector<u32> sites;          ///< The tiles that are neither plain wall nor plain floor.
  std::vector<u32> loose_keys;     ///< Those that may be moved.
  u32 start = no_tile;             ///< The last, if there are several.
  u32 starts = 0;
  std::vector<u32> goals;
  std::vector<TileCode> missing_keys;  ///< The kinds of which the level has too few for its locks.

  /// Whether a tile that an edit can take away may lie where the legend would then place the start or a goal.
  /// No edit can be ruled out by its surroundings then.
  bool covers_an_end = false;

  [[nodiscard]] const Changes& changes() const { return changes_; }
  void keep_first(size_t count);
  void add(std::span<const Change> more);

  [[nodiscard]] const FlatTile& meaning(u32 tile) const { return legend->flat.tiles[codes[tile]]; }
  [[nodiscard]] u32 weight(EditKind kind) const {
    return legend->spec.repair.weights[static_cast<size_t>(kind)];
  }
  [[nodiscard]] u32 weight(std::span<const Change> changes) const;

  /// Whether edits of a kind can be made at all, with the code that they write.
  [[nodiscard]] bool allows(EditKind kind, TileCode code) const {
    return weight(kind) != 0 && can_write(code);
  }

  /// A tile is edited once at most, but something may be put on floor that an edit made.
  [[nodiscard]] bool is_free(u32 tile) const { return original[tile] == codes[tile] && !is_frozen(tile); }
  [[nodiscard]] bool is_free_floor(u32 tile) const { return codes[tile] == code::floor && !is_frozen(tile); }
  [[nodiscard]] bool can_dig(u32 tile) const {
    return codes[tile] == code::wall && digs_ && is_free(tile) && !neighbours_->is_outer(tile);
  }
  [[nodiscard]] bool can_fill(u32 tile) const {
    return codes[tile] == code::floor && fills_ && is_free(tile);
  }

  /// Whether can_dig() holds for every wall that is not outer, and that no edit made.
  [[nodiscard]] bool digs_any_inner_wall() const {
    return digs_ && outside_.empty() && !palette_->freezes_walls();
  }

  /// Whether only plain wall and floor lie beside a tile, and that floor is joined round it. To dig or fill
  /// it then changes no play, and a key on it lies in nobody's way.
  [[nodiscard]] bool is_bypassed(u32 tile) const;

  /// How many of a tile's neighbours are not wall.
  [[nodiscard]] u32 open_sides(u32 tile) const;

  /// Whether a tile is free floor with two of plain floor beside it, and otherwise wall.
  [[nodiscard]] bool is_corridor(u32 tile) const;

  /// These list the edits that may be made next: those that change a site, those that add something on a tile
  /// of free floor, and those that move a key to such a tile.
  void list_site_edits(u32 tile, Changes& edits) const;
  void list_additions(u32 tile, Changes& edits) const;
  void list_moves(u32 tile, Changes& edits) const;

  /// Every edit that may be made at a tile, except moving a key to it.
  void list_edits_at(u32 tile, Changes& edits) const;

  /// Lists the tiles of the doors, but for those that stand in open floor.
  void list_doors(Doors& doors) const;

  /// The rows plus columns between two tiles.
  [[nodiscard]] u32 apart(u32 a, u32 b) const {
    const auto axis = [](u32 x, u32 y) { return std::max(x, y) - std::min(x, y); };
    return axis(a / grid.width, b / grid.width) + axis(a % grid.width, b % grid.width);
  }

  [[nodiscard]] const Neighbours& neighbours() const { return *neighbours_; }
  [[nodiscard]] bool is_side_view() const { return legend->spec.movement.view == Movement::View::side; }

  /// Some changes to the original, in the user's values. With `values`, also the level that they give.
  [[nodiscard]] std::vector<Edit> edits_of(std::span<const Change> changes,
                                           std::vector<std::int64_t>* values = nullptr) const;

 private:
  void freeze_what_no_file_has();
  void take_stock();
  void find_missing_keys();
  [[nodiscard]] bool may_cover_an_end() const;
  void find_sites();
  [[nodiscard]] bool is_frozen(u32 tile) const {
    return (!outside_.empty() && outside_[tile]) ||
           (palette_->freezes() && palette_->is_frozen(old_value(tile)));
  }
  [[nodiscard]] bool can_write(TileCode code) const { return palette_->lists(code) || value_for(code); }
  [[nodiscard]] std::optional<std::int64_t> value_for(TileCode code) const;
  [[nodiscard]] std::int64_t old_value(u32 tile) const;

  const Palette* palette_ = nullptr;
  const Neighbours* neighbours_ = nullptr;
  bool digs_ = false;
  bool fills_ = false;
  Changes changes_;
  std::vector<std::int64_t> values_;  ///< Of the original, if the palette needs them.
  std::vector<bool> outside_;         ///< What no file has, and the outer walls there. Empty if none is.
  mutable Things things_;
  mutable std::bitset<256> chosen_;  ///< The codes whose entry in `written_` is known.
  mutable std::array<std::optional<std::int64_t>, 256> written_{};
};

}  // namespace softlock::detail
