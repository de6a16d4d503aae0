// One decoded level, for the code that works on a level at a time: metrics, house rules and explanations.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/analysis/steps.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/locks.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail {

/// Throws bad_batch if there is no such level.
Batch one_level(const Batch& batch, size_t level);

/// Options for work on the calling thread, with the same budget and, if it is the CPU's, the same back end.
inline Options for_one_level(const Options& options, Rules rules) {
  return {rules, options.budget, 1, options.backend == "cuda" ? "auto" : options.backend};
}

/// How many keys there are of each kind, by its tile code.
using KeyTally = std::array<u64, 256>;

/// Its functions take places, numbered as in places.hpp. A tile's number is also that of its first place.
struct Level {
  const CompiledLegend* compiled = nullptr;
  FlatLegend legend{};
  Grid grid{};
  std::vector<TileCode> codes{};  ///< By spot.

  /// Null for a plain walk over a square grid. The places are then the tiles, and deadly ones are wall.
  std::shared_ptr<const Steps> steps{};

  /// The tiles alone, of a batch of one level.
  static Level decode(Validator& validator, const Batch& batch);

  /// Finds the steps between them. If a tile is unknown, only `codes` may be used.
  void lay_out();

  static Level read(Validator& validator, const Batch& batch) {
    Level level = decode(validator, batch);
    level.lay_out();
    return level;
  }

  /// A copy with `replace(code)` in place of each tile.
  template <class Replace>
  [[nodiscard]] Level rewritten(Replace replace) const {
    Level other{compiled, legend, grid, {codes.begin(), codes.begin() + area()}};
    for (TileCode& code : other.codes) code = replace(code);
    other.lay_out();
    return other;
  }

  /// The level on which `downstream` is judged.
  [[nodiscard]] Level routes() const;

  [[nodiscard]] u32 area() const { return grid.area(); }
  [[nodiscard]] TileBatch batch() const {
    return TileBatch::of(codes.data(), {1, grid.height, grid.width}, Alphabet::codes);
  }

  [[nodiscard]] u32 spot_of(u32 place) const { return steps ? steps->places.spot_of(place) : place; }
  [[nodiscard]] TileCode code(u32 place) const { return codes[spot_of(place)]; }
  [[nodiscard]] const FlatTile& meaning(u32 place) const { return legend.tiles[code(place)]; }
  [[nodiscard]] Role role(u32 place) const { return meaning(place).role; }
  [[nodiscard]] bool is_locked(u32 place) const { return code(place) >= legend.first_door; }
  [[nodiscard]] bool is_point(u32 place) const { return steps && place >= steps->places.first_point(); }

  [[nodiscard]] bool is_side_view() const { return compiled->spec.movement.view == Movement::View::side; }
  [[nodiscard]] bool is_take_off(u32 place) const {
    return steps && steps->places.is_take_off(spot_of(place));
  }

  /// As Places::grounded().
  [[nodiscard]] u32 grounded(u32 spot) const { return steps ? steps->places.grounded(spot) : spot; }

  /// Whether a place is only passed through, so that leaving it counts as no step.
  [[nodiscard]] bool is_passing(u32 place) const {
    return is_point(place) && steps->places.points[place - steps->places.first_point()].passing;
  }

  /// Calls `visit(next, direction)` for each step from a place.
  template <class Visit>
  void for_each_step(u32 place, Visit visit) const {
    if (steps) return steps->for_each(place, visit);
    for (u32 direction = 0; direction < 4 && codes[place] != code::wall; ++direction) {
      const u32 next = grid.neighbour(place, direction);
      if (next != no_tile && codes[next] != code::wall && can_step(codes[place], codes[next], direction))
        visit(next, direction);
    }
  }

  /// Where a step in a direction leads, or no_place.
  [[nodiscard]] u32 step(u32 place, u32 direction) const;

  /// How many steps a way takes. It begins with the place that it starts from.
  [[nodiscard]] size_t steps_along(std::span<const u32> way) const;

  /// The spots with a role.
  [[nodiscard]] std::vector<u32> find(Role wanted) const;

  /// The start's place, if there is exactly one.
  [[nodiscard]] std::optional<u32> start() const;

  /// For each place, the first spot of its thing. The places must include every door and goal.
  [[nodiscard]] std::vector<u32> things_at(std::span<const u32> places) const;
};

inline std::span<const LockTerm> terms_of(const FlatLegend& legend, TileCode lock) {
  return {legend.terms + legend.tiles[lock].first_term, legend.terms + legend.tiles[lock].end_term};
}

}  // namespace softlock::detail
