// What a Legend holds: its flat form, and the tables that turn a batch's values into tile codes.
#pragma once

#include <array>
#include <vector>

#include "kernels/flat_legend.hpp"

namespace softlock::detail {

/// Turns the values of one alphabet into tile codes.
struct CodeTable {
  std::array<TileCode, 256> small{};  ///< For the values 0 to 255.
  std::vector<std::int64_t> values;   ///< The other listed values, sorted.
  std::vector<TileCode> codes;        ///< Theirs.
  TileCode other = unknown_tile;      ///< For the rest.

  [[nodiscard]] TileCode find(std::int64_t value) const;
};

struct CompiledLegend {
  LegendSpec spec;
  std::vector<Tile> tiles;
  std::array<CodeTable, 3> tables;  ///< By Alphabet.
  std::vector<FlatTile> flat_tiles;
  std::vector<LockTerm> terms;
  FlatLegend flat{};

  [[nodiscard]] const CodeTable& table(Alphabet alphabet) const {
    return tables[static_cast<size_t>(alphabet)];
  }
};

}  // namespace softlock::detail
