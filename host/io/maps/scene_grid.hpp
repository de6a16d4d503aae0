// The grid of cells that a scene's tile layers share, and where its levels and objects lie on it.
#pragma once

#include <cmath>
#include <unordered_map>

#include "host/io/formats/floors.hpp"
#include "host/io/maps/cells.hpp"
#include "host/io/maps/hexes.hpp"
#include "host/io/maps/roles.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::maps {

/// A layer of tiles that the legend uses.
struct TileLayer {
  const Layer* layer;
  bool zero_is_a_tile;
  std::unordered_map<std::uint32_t, Ink> inks{};          ///< By value, as they are met.
  std::unordered_map<std::uint32_t, std::size_t> ends{};  ///< By value, the index of a link's LinkEnd.
};

class SceneGrid {
 public:
  /// Throws a Fault if the scene has no grid, or not the legend's.
  SceneGrid(const Scene& scene, const Roles& roles) : scene_(scene) {
    require_grid(scene.grid, roles.legend().spec().movement);
    choose_layers(roles);
  }

  std::span<TileLayer> tile_layers() { return tile_layers_; }
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }

  /// The size of a cell, in pixels.
  [[nodiscard]] Point cell() const { return cell_; }

  [[nodiscard]] bool is_hex() const { return scene_.grid != Movement::Grid::square; }

  /// Of a position on a hex map, the number whose parity says whether a cell is shifted.
  [[nodiscard]] std::int64_t& staggered(std::int64_t& x, std::int64_t& y) const {
    return scene_.grid >= Movement::Grid::hex_odd_columns ? x : y;
  }

  [[nodiscard]] Position home_of(const Object& object, const Layer& layer) const {
    return with_footprint<Position>(object, layer, [](const auto& footprint) { return footprint.home(); });
  }

  [[nodiscard]] Bounds bounds_of(const Placed& placed) const {
    return with_footprint<Bounds>(*placed.object, *placed.layer,
                                  [](const auto& footprint) { return footprint.bounds(); });
  }

  /// If all of a single level's tile layers have one offset, the level moves with them.
  [[nodiscard]] Bounds bounds_of(const Area& area) const {
    const Position shift = lattice_.shift_of(tile_layers_.front().layer->offset);
    const auto agrees = [&](const TileLayer& tiles) {
      return lattice_.shift_of(tiles.layer->offset) == shift;
    };
    const Position corner =
        scene_.areas.size() == 1 && !area.origin && std::ranges::all_of(tile_layers_, agrees)
            ? shift
            : lattice_.shift_of(area.corner);
    constexpr double up = 0.5;  // A part of a cell at the right or the bottom counts.
    return {corner.x, corner.y, corner.x + cell_from(area.size.x / cell_.x + up),
            corner.y + cell_from(area.size.y / cell_.y + up)};
  }

  /// A floor for each map of a Tiled world, or else one for the `whole`.
  [[nodiscard]] std::vector<Floor> floors_in(const Bounds& whole) const {
    std::vector<Floor> floors;
    for (const Area& area : scene_.areas) {
      if (area.origin)
        floors.push_back(floor_of(area.name, whole, bounds_of(area), lattice_.shift_of(*area.origin)));
    }
    if (floors.empty()) floors.push_back(floor_of("", whole, whole, {}));
    return floors;
  }

  /// The maps of a Tiled world number their own cells.
  [[noreturn]] void refuse_in_its_map(const CellFault& fault) const {
    for (const Area& area : scene_.areas) {
      if (!area.origin || !bounds_of(area).contains(fault.cell)) continue;
      const Position origin = lattice_.shift_of(*area.origin);
      throw Fault(io::describe({.title = area.name, .as_editor = true},
                               {fault.cell.x - origin.x, fault.cell.y - origin.y}) +
                  ": " + fault.cause.what());
    }
    throw Fault(fault.what());
  }

 private:
  /// The legend's grid must be the map's. Only the legend knows whether steps on squares may be diagonal.
  static void require_grid(Movement::Grid map, const Movement& movement) {
    if (map == movement.grid || (map == Movement::Grid::square && !movement.is_hex())) return;
    const auto name = [](Movement::Grid grid) {
      return std::string(grid_names[static_cast<std::size_t>(grid)]);
    };
    throw Fault("the map's grid is " + name(map) + ", but the legend's is " + name(movement.grid) +
                "; write grid = \"" + name(map) + "\" under [movement] in the legend");
  }

  /// The grid is as fine as the finest layer that has anything in it.
  void choose_layers(const Roles& roles) {
    for (const Layer& layer : scene_.layers) {
      if (layer.cell && !roles.ignores(layer)) tile_layers_.push_back({&layer, roles.names_zero(layer)});
    }
    if (tile_layers_.empty())
      throw Fault("it has no IntGrid or tile layer that the legend uses, so there is no grid to check");
    const auto is_unused = [](const TileLayer& tiles) {
      return !tiles.zero_is_a_tile && is_blank(*tiles.layer);
    };
    if (!std::ranges::all_of(tile_layers_, is_unused)) std::erase_if(tile_layers_, is_unused);
    for (const TileLayer& tiles : tile_layers_) lattice_.refine_for(*tiles.layer);
    cell_ = lattice_.cell();
    for (const TileLayer& tiles : tile_layers_) {
      Position shift = lattice_.shift_of(tiles.layer->offset);
      if (!is_hex() || staggered(shift.x, shift.y) % 2 == 0) continue;
      throw Fault(
          "layer " + io::excerpt(tiles.layer->names.front()) +
          " is moved by an odd number of staggered rows or columns, by its offset or by its map's place "
          "in the world, so its hexes do not lie on the grid");
    }
  }

  /// Calls `use(footprint)` with one for the scene's grid.
  template <class Result, class Use>
  [[nodiscard]] Result with_footprint(const Object& object, const Layer& layer, Use use) const {
    const Footprint footprint(object.shape, layer.offset, cell_);
    return is_hex() ? use(HexFootprint(footprint, scene_.grid, cell_)) : use(footprint);
  }

  static Floor floor_of(const std::string& title, const Bounds& whole, const Bounds& part, Position origin) {
    const auto narrow = [](std::int64_t number) { return static_cast<std::uint32_t>(number); };
    return {title,
            narrow(part.top - whole.top),
            narrow(part.left - whole.left),
            narrow(part.height()),
            narrow(part.width()),
            {part.left - origin.x, part.top - origin.y},
            true};
  }

  const Scene& scene_;
  std::vector<TileLayer> tile_layers_;
  Lattice lattice_;
  Point cell_;
};

}  // namespace softlock::maps
