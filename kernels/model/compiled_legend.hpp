// What a Legend holds: its flat form, and the tables that turn a batch's values into tile codes.
#pragma once

#include <vector>

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {

/// A set of bytes, for two shuffles to look up: value `v` is bit `v / 16 % 8` of entry `v % 16`.
struct ByteSet {
  u8 low[16];  ///< For values under 128.
  u8 high[16];
};

/// What each byte means.
struct ByteCodes {
  TileCode codes[256];
  u16 roles[256];  ///< As in Census::roles.
  ByteSet open;    ///< Plain floor, keys, starts and the rest with trait::zone.
  ByteSet plain;   ///< Plain floor, and all that is solid.
  bool uses_high;  ///< Whether either set has a value from 128 up.

  /// In most legends no two floors share their low four bits, nor two walls, and all are under 128. One
  /// shuffle then finds each. An entry that is not used holds a value with other low bits.
  u8 floor_by_nibble[16];
  u8 wall_by_nibble[16];
  bool has_nibble_tables;
};

/// Turns the values of one alphabet into tile codes.
struct CodeTable {
  ByteCodes small{};                 ///< For the values 0 to 255.
  ByteCodes small_signed{};          ///< For -128 to 127, by their low byte.
  ByteCodes channels{};              ///< For 0 to 254, with 255 for a NaN.
  std::vector<std::int64_t> values;  ///< The other listed values, sorted.
  std::vector<TileCode> codes;       ///< Theirs.
  TileCode other = unknown_tile;     ///< For the rest.

  [[nodiscard]] TileCode find(std::int64_t value) const;
};

/// Another id for a door or link, with a spare code. A map's reader gives it to a door object that touches
/// another, so that the two are not joined, and to a link whose name comes from the map.
struct DoorAlias {
  std::int64_t id;  ///< The door's usual id.
  TileCode code;
};

struct CompiledLegend {
  LegendSpec spec;
  std::vector<Tile> tiles;
  size_t first_spare = 0;          ///< From this code on, each meaning is a copy of an earlier door's.
  std::vector<DoorAlias> aliases;  ///< Sorted by DoorAlias::id. Their own ids follow those of `spec.named`.
  CodeTable tables[3];             ///< By Alphabet.
  std::vector<FlatTile> flat_tiles;
  std::vector<LockTerm> terms;
  FlatLegend flat{};
  bool square_walk = true;  ///< Whether the player is seen from above, on a square grid that does not wrap.

  [[nodiscard]] const CodeTable& table(Alphabet alphabet) const {
    return tables[static_cast<size_t>(alphabet)];
  }

  [[nodiscard]] std::int64_t alias_id(size_t index) const { return named_id(spec.named.size() + index); }

  /// The id that an alias stands for, or any other id as it is.
  [[nodiscard]] std::int64_t usual_id(std::int64_t id) const;

  /// The code that a spare code is a copy of, or any other code as it is.
  [[nodiscard]] TileCode usual_code(TileCode code) const;
};

}  // namespace softlock::detail
