// One decoded level, for the code that works on a level at a time: metrics, house rules and explanations.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/sites.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail {

inline constexpr u32 no_tile = ~u32{0};

/// Finds a tile in a sorted list, or returns no_tile.
inline u32 index_in(const std::vector<u32>& tiles, u32 tile) {
  const auto found = std::ranges::lower_bound(tiles, tile);
  return found != tiles.end() && *found == tile ? static_cast<u32>(found - tiles.begin()) : no_tile;
}

/// Throws bad_batch if there is no such level.
inline Batch one_level(const Batch& batch, size_t level) {
  if (level < shape_of(batch).count) return slice(batch, level, 1);
  throw Error(ErrorCode::bad_batch, "there is no level " + std::to_string(level) + " in a batch of " +
                                        std::to_string(shape_of(batch).count));
}

/// Options for work on the calling thread, with the same budget and, if it is the CPU's, the same back end.
inline Options for_one_level(const Options& options, Rules rules) {
  return {rules, options.budget, 1, options.backend == "cuda" ? "auto" : options.backend};
}

/// How many keys there are of each tile code.
using KeyTally = std::array<u32, 256>;

/// Tiles are numbered in row-major order.
struct Level {
  FlatLegend legend{};
  u32 height = 0;
  u32 width = 0;
  std::vector<TileCode> codes{};

  /// Decodes a batch of one level.
  static Level read(Validator& validator, const Batch& batch) {
    const Shape shape = shape_of(batch);
    Level level{validator.legend().compiled().flat, static_cast<u32>(shape.height),
                static_cast<u32>(shape.width), std::vector<TileCode>(shape.area())};
    validator.decode(batch, level.codes);
    return level;
  }

  [[nodiscard]] u32 area() const { return height * width; }
  [[nodiscard]] TileBatch batch() const {
    return TileBatch::of(codes.data(), {1, height, width}, Alphabet::codes);
  }

  [[nodiscard]] const FlatTile& meaning(u32 tile) const { return legend.tiles[codes[tile]]; }
  [[nodiscard]] Role role(u32 tile) const { return meaning(tile).role; }
  [[nodiscard]] bool is_locked(u32 tile) const { return codes[tile] >= legend.first_door; }

  /// The tile to the north (0), east, south or west, or no_tile beyond the edge.
  [[nodiscard]] u32 neighbour(u32 tile, u32 direction) const {
    switch (direction) {
      case 0: return tile >= width ? tile - width : no_tile;
      case 1: return (tile + 1) % width != 0 ? tile + 1 : no_tile;
      case 2: return tile + width < area() ? tile + width : no_tile;
      default: return tile % width != 0 ? tile - 1 : no_tile;
    }
  }

  /// A tile as the kernels list a gate. `place_of(tile)` is asked about its neighbours but walls, in order.
  template <class PlaceOf>
  [[nodiscard]] Gate<int> gate(u32 tile, PlaceOf place_of) const {
    Gate<int> gate = {{}, codes[tile]};
    for (u32 side = 0; side < 4; ++side) {
      const u32 next = neighbour(tile, side);
      if (next != no_tile && codes[next] != code::wall) gate.side[side] = place_of(next);
    }
    return gate;
  }

  /// Spreads from some tiles over the rest of their doors or goals. `visit(tile)` says whether one is new.
  template <class Visit>
  void spread_over_like(std::vector<u32> todo, Visit visit) const {
    while (!todo.empty()) {
      const u32 tile = todo.back();
      todo.pop_back();
      for (u32 side = 0; side < 4 && !meaning(tile).each; ++side) {
        const u32 next = neighbour(tile, side);
        if (next != no_tile && codes[next] == codes[tile] && visit(next)) todo.push_back(next);
      }
    }
  }

  [[nodiscard]] std::vector<u32> find(Role wanted) const {
    std::vector<u32> found;
    for (u32 tile = 0; tile < area(); ++tile) {
      if (role(tile) == wanted) found.push_back(tile);
    }
    return found;
  }

  /// The start, if there is exactly one.
  [[nodiscard]] std::optional<u32> start() const {
    if (std::ranges::count(codes, code::start) != 1) return std::nullopt;
    return static_cast<u32>(std::ranges::find(codes, code::start) - codes.begin());
  }
};

/// How many keys a term of a lock asks for, in a level that has `supply`.
inline u32 keys_needed(const LockTerm& term, const KeyTally& supply) {
  return term.count == all_keys ? supply[term.key] : term.count;
}

/// Whether `enough(term)` holds for every term of one of a lock's alternatives. A tile with no lock is met.
template <class Enough>
bool any_alternative(const FlatLegend& legend, TileCode lock, Enough enough) {
  const FlatTile& tile = legend.tiles[lock];
  bool all = true;
  for (u32 i = tile.first_term; i < tile.end_term; ++i) {
    all = all && enough(legend.terms[i]);
    if (!legend.terms[i].last) continue;
    if (all) return true;
    all = true;
  }
  return tile.first_term == tile.end_term;
}

inline std::span<const LockTerm> terms_of(const FlatLegend& legend, TileCode lock) {
  return {legend.terms + legend.tiles[lock].first_term, legend.terms + legend.tiles[lock].end_term};
}

}  // namespace softlock::detail
