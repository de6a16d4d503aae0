#include "host/maps/flatten.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "host/maps/shapes.hpp"

namespace softlock::maps {
namespace {

/// Cells that nothing has been painted in: those outside every level, and those inside one.
constexpr std::int64_t outside = io::unlisted_id - 1;
constexpr std::int64_t unpainted = io::unlisted_id - 2;

constexpr std::size_t most_kinds_of_tile = 1'000'000;

bool is_plain(Role role) { return role == Role::wall || role == Role::floor; }

/// Two of these would be two starts or two keys, so they take one cell whatever their size.
bool is_single(Role role) { return role == Role::start || role == Role::key; }

/// An object that is floor, such as an enemy, leaves the role of what it stands on.
bool is_marker(const Ink& ink) { return ink.role == Role::floor && !ink.opening; }

/// Whether an object takes all the cells that it covers.
bool spreads(const Ink& ink) { return !is_single(ink.role) && !is_marker(ink); }

class Flattener {
 public:
  Flattener(const Scene& scene, const Roles& roles, Allowance& work, io::Grid& grid)
      : scene_(scene), roles_(roles), work_(work), grid_(grid) {}

  Position run() {
    choose_layers();
    choose_objects();
    measure();
    charge_for_objects();
    mark_areas();
    for (TileLayer& tiles : tile_layers_) paint_tiles(tiles);
    for (const Placed& placed : objects_) paint_object(placed);
    finish();
    check_niches();
    return {bounds_.left, bounds_.top};
  }

 private:
  struct Placed {
    const Object* object;
    const Layer* layer;
    Ink ink;
  };

  struct TileLayer {
    const Layer* layer;
    bool zero_is_a_tile;
    std::unordered_map<std::uint32_t, Ink> inks{};  ///< By value, as they are met.
  };

  /// The grid is as fine as the finest layer that has anything in it.
  void choose_layers() {
    for (const Layer& layer : scene_.layers) {
      if (layer.cell && !roles_.ignores(layer)) tile_layers_.push_back({&layer, roles_.names_zero(layer)});
    }
    if (tile_layers_.empty())
      throw Fault("it has no IntGrid or tile layer that the legend uses, so there is no grid to check");
    const auto is_blank = [](const TileLayer& tiles) {
      return !tiles.zero_is_a_tile && std::ranges::all_of(tiles.layer->patches, [](const Patch& patch) {
        return std::ranges::count(patch.values, 0U) == std::ssize(patch.values);
      });
    };
    if (!std::ranges::all_of(tile_layers_, is_blank)) std::erase_if(tile_layers_, is_blank);
    Position cell;
    for (const TileLayer& tiles : tile_layers_)
      cell = {std::gcd(cell.x, tiles.layer->cell->x), std::gcd(cell.y, tiles.layer->cell->y)};
    cell_ = {static_cast<double>(cell.x), static_cast<double>(cell.y)};
  }

  [[nodiscard]] Ink ink_at(Position cell, const Thing& thing, const Layer& layer, std::uint32_t flips,
                           double degrees) const {
    return within([&] { return io::describe(cell); },
                  [&] {
                    const Ink ink = roles_.ink_of(thing, layer);
                    if (ink.ignored || !is_arrow(ink.role) || (flips == 0 && degrees == 0)) return ink;
                    try {
                      if (scene_.isometric)
                        throw Fault("is a flipped or turned arrow, whose way is unclear on an isometric map");
                      return roles_.turned(ink, flips, degrees);
                    } catch (const Fault& fault) {
                      throw Fault(describe(thing, layer) + " " + fault.what());
                    }
                  });
  }

  [[nodiscard]] Footprint footprint_of(const Object& object, const Layer& layer) const {
    return {object.shape, layer.offset, cell_};
  }

  /// Objects lie above all tiles: first walls and openings, then the rest.
  void choose_objects() {
    for (const Layer& layer : scene_.layers) {
      if (roles_.ignores(layer)) continue;
      for (const Object& object : layer.objects) {
        const Ink ink = ink_at(footprint_of(object, layer).home(), object.thing, layer, object.flips,
                               object.shape.degrees);
        if (!ink.ignored) objects_.push_back({&object, &layer, ink});
      }
    }
    std::stable_partition(objects_.begin(), objects_.end(), [](const Placed& placed) {
      return placed.ink.role == Role::wall || placed.ink.opening;
    });
  }

  [[nodiscard]] Position shift_of(Point offset) const {
    return {cell_from(offset.x / cell_.x), cell_from(offset.y / cell_.y)};
  }

  /// A level goes along with an offset that all its tiles have.
  [[nodiscard]] Bounds bounds_of(const Area& area) const {
    const Position shift = shift_of(tile_layers_.front().layer->offset);
    const auto agrees = [&](const TileLayer& tiles) { return shift_of(tiles.layer->offset) == shift; };
    const Position corner =
        scene_.areas.size() == 1 && std::ranges::all_of(tile_layers_, agrees) ? shift : shift_of(area.corner);
    constexpr double up = 0.5;  // A part of a cell at the right or the bottom counts.
    return {corner.x, corner.y, corner.x + cell_from(area.size.x / cell_.x + up),
            corner.y + cell_from(area.size.y / cell_.y + up)};
  }

  const Ink& ink_of(TileLayer& tiles, std::uint32_t value, Position cell) {
    const auto [entry, fresh] = tiles.inks.try_emplace(value);
    if (!fresh) return entry->second;
    if (++kinds_of_tile_ > most_kinds_of_tile)
      throw Fault("its layers have over " + io::with_commas(most_kinds_of_tile) +
                  " different tiles, which is the limit");
    const Thing thing = tiles.layer->thing_of(value & ~flip::all);
    work_.spend(thing.bytes() / 8);
    return entry->second = ink_at(cell, thing, *tiles.layer,
                                  value & (flip::horizontal | flip::vertical | flip::diagonal), 0);
  }

  /// Calls `visit(block, value, ink)` for each tile that is not ignored, with the cells of the grid that it
  /// takes.
  template <class Visit>
  void for_each_tile(TileLayer& tiles, Visit visit) {
    const Layer& layer = *tiles.layer;
    const Position shift = shift_of(layer.offset);
    const Position scale{layer.cell->x / static_cast<std::int64_t>(cell_.x),
                         layer.cell->y / static_cast<std::int64_t>(cell_.y)};
    if (std::max(scale.x, scale.y) > static_cast<std::int64_t>(max_side))
      throw Fault("its layers' grids differ too much in size");
    for (const Patch& patch : layer.patches) {
      const std::uint32_t* value = patch.values.data();
      for (std::int64_t y = patch.corner.y; value != patch.values.data() + patch.values.size(); ++y) {
        for (std::int64_t x = patch.corner.x; x < patch.corner.x + static_cast<std::int64_t>(patch.width);
             ++x, ++value) {
          if ((*value & ~flip::all) == 0 && !tiles.zero_is_a_tile) continue;
          const Position corner{shift.x + x * scale.x, shift.y + y * scale.y};
          const Ink& ink = ink_of(tiles, *value, corner);
          if (!ink.ignored)
            visit(Bounds{corner.x, corner.y, corner.x + scale.x, corner.y + scale.y}, *value, ink);
        }
      }
    }
  }

  /// The grid holds the levels' areas or, on an infinite map, its tiles and objects.
  void measure() {
    for (const Area& area : scene_.areas) bounds_.include(bounds_of(area));
    for (TileLayer& tiles : tile_layers_) {
      if (!scene_.areas.empty()) break;
      for_each_tile(tiles, [&](const Bounds& block, std::uint32_t, const Ink&) { bounds_.include(block); });
    }
    for (const Placed& placed : objects_) {
      if (!scene_.areas.empty() || (is_marker(placed.ink) && !placed.ink.counted)) continue;
      const Footprint footprint = footprint_of(*placed.object, *placed.layer);
      const Position home = footprint.home();
      bounds_.include(!spreads(placed.ink) ? Bounds{home.x, home.y, home.x + 1, home.y + 1}
                                           : footprint.bounds());
    }
    if (bounds_.empty()) refuse_as_empty();
    Allowance unused = Allowance::memory();
    const std::size_t area = checked_area(bounds_.width(), bounds_.height(), unused);
    work_.spend(4 * area);
    grid_.height = static_cast<std::size_t>(bounds_.height());
    grid_.width = static_cast<std::size_t>(bounds_.width());
    grid_.values.assign(area, scene_.areas.empty() ? unpainted : outside);
    codes_.assign(area, scene_.areas.empty() ? roles_.empty().code : static_cast<TileCode>(Role::wall));
  }

  /// Before any is painted, so that a refusal is quick.
  void charge_for_objects() {
    for (const Placed& placed : objects_) {
      if (spreads(placed.ink) && placed.object->shape.kind != Shape::Kind::polyline) {
        work_.spend(footprint_of(*placed.object, *placed.layer).bounds().clipped(bounds_).area());
      }
    }
  }

  [[noreturn]] static void refuse_as_empty() {
    throw Fault("it is empty: it has no tile or object that the legend uses");
  }

  template <class Visit>
  void for_each_cell(const Bounds& block, Visit visit) {
    const Bounds part = block.clipped(bounds_);
    if (part.empty()) return;
    work_.spend(part.area());
    for (std::int64_t y = part.top; y < part.bottom; ++y) {
      for (std::int64_t x = part.left; x < part.right; ++x) visit(Position{x, y});
    }
  }

  [[nodiscard]] std::size_t index_of(Position cell) const {
    return static_cast<std::size_t>((cell.y - bounds_.top) * bounds_.width() + cell.x - bounds_.left);
  }

  void mark_areas() {
    const TileCode empty = roles_.empty().code;
    for (const Area& area : scene_.areas) {
      for_each_cell(bounds_of(area), [&](Position cell) {
        if (std::exchange(grid_.values[index_of(cell)], unpainted) != outside) {
          const bool aligned =
              std::fmod(area.corner.x, cell_.x) == 0 && std::fmod(area.corner.y, cell_.y) == 0;
          throw Fault(io::describe(cell) + ": level " + io::excerpt(area.name) +
                      (aligned ? " overlaps another" : " lies off the grid and shares a cell with another") +
                      ", so they cannot be joined");
        }
      });
    }
    for (std::size_t i = 0; i < codes_.size(); ++i)
      codes_[i] = grid_.values[i] == unpainted ? empty : codes_[i];
  }

  /// Wall and floor can be painted over. Anything else could be lost only by changing the game.
  template <class Describe>
  void paint(Position cell, const Ink& ink, Describe describe_thing) {
    const std::size_t at = index_of(cell);
    const TileCode below = grid_.values[at] == unpainted ? static_cast<TileCode>(Role::floor) : codes_[at];
    if (!is_plain(ink.role) && below > static_cast<TileCode>(Role::floor) && below != ink.code) {
      throw Fault(io::describe(cell) + ": " + describe_thing() + " lies on " + roles_.name_of(below) +
                  ", but a cell has one role; ignore one of them");
    }
    grid_.values[at] = ink.id;
    codes_[at] = ink.code;
    painted_ = true;
  }

  void paint_tiles(TileLayer& tiles) {
    for_each_tile(tiles, [&](const Bounds& block, std::uint32_t value, const Ink& ink) {
      const auto describe_tile = [&] {
        return describe(tiles.layer->thing_of(value & ~flip::all), *tiles.layer);
      };
      const auto refuse = [&](const char* cause) {
        throw Fault(io::describe(Position{block.left, block.top}) + ": " + describe_tile() + cause);
      };
      if (ink.role == Role::collapsing && block.area() > 1)
        refuse(" collapses as one, but covers several cells of a finer layer; ignore that layer");
      bool inside = false;
      for_each_cell(block, [&](Position cell) {
        if (grid_.values[index_of(cell)] == outside || (inside && is_single(ink.role))) return;
        inside = true;
        paint(cell, ink, describe_tile);
      });
      if (!inside && ink.role != Role::wall)
        refuse(
            " is outside the level; if the layer's offset is only for show, remove it or ignore the layer");
    });
  }

  void paint_object(const Placed& placed) {
    const Ink& ink = placed.ink;
    const Footprint footprint = footprint_of(*placed.object, *placed.layer);
    const auto describe_thing = [&] { return describe(placed.object->thing, *placed.layer); };
    const bool unique = is_single(ink.role) || (is_marker(ink) && ink.counted);
    bool inside = false;
    const auto visit = [&](Position cell) {
      inside = true;
      const std::size_t at = index_of(cell);
      const auto refuse = [&](const std::string& below) {
        throw Fault(io::describe(cell) + ": " + describe_thing() + " lies on " + below +
                    ", so one of them would be lost; move or ignore it");
      };
      const auto other = unique_.find(at);
      if (is_marker(ink) && !ink.counted && (other != unique_.end() || codes_[at] != ink.code)) return;
      if (other != unique_.end()) refuse(describe(other->second->object->thing, *other->second->layer));
      if (is_marker(ink) && codes_[at] != ink.code && codes_[at] != unknown_tile)
        refuse(roles_.name_of(codes_[at]));
      if (ink.role == Role::wall && grid_.values[at] != unpainted &&
          codes_[at] > static_cast<TileCode>(Role::floor))
        refuse(roles_.name_of(codes_[at]));
      if (is_single(ink.role) && codes_[at] == static_cast<TileCode>(Role::wall))
        niches_.emplace_back(cell, &placed);
      paint(cell, ink, describe_thing);
      if (unique) unique_.emplace(at, &placed);
    };
    if (spreads(ink)) {
      footprint.for_each_cell(bounds_, work_, visit);
    } else if (bounds_.contains(footprint.home())) {
      visit(footprint.home());
    }
    if (!inside && (unique || !is_plain(ink.role)))
      throw Fault(io::describe(footprint.home()) + ": " + describe_thing() + " is outside the level");
  }

  void finish() {
    if (!painted_) refuse_as_empty();
    const Ink empty = roles_.empty();
    for_each_cell(bounds_, [&](Position cell) {
      std::int64_t& value = grid_.values[index_of(cell)];
      if (value == unpainted && empty.code == unknown_tile) {
        throw Fault(io::describe(cell) +
                    R"(: an empty cell has no role in the legend; add 0 = "floor" or 0 = "wall" to [ids])");
      }
      value = value == unpainted ? empty.id : value == outside ? role_id(Role::wall) : value;
    });
  }

  /// A key or start may sit in a wall, like a button, as long as that opens no way through it.
  void check_niches() const {
    for (const auto& [cell, placed] : niches_) {
      const Position sides[] = {
          {cell.x, cell.y - 1}, {cell.x + 1, cell.y}, {cell.x, cell.y + 1}, {cell.x - 1, cell.y}};
      const auto is_open = [&](Position side) {
        return bounds_.contains(side) && codes_[index_of(side)] != static_cast<TileCode>(Role::wall);
      };
      if (std::ranges::count_if(sides, is_open) < 2) continue;
      throw Fault(io::describe(cell) + ": " + describe(placed->object->thing, *placed->layer) +
                  " is in a wall, and would open a way through it; move it to the side that it is on");
    }
  }

  const Scene& scene_;
  const Roles& roles_;
  Allowance& work_;
  io::Grid& grid_;
  std::vector<TileLayer> tile_layers_;
  std::vector<Placed> objects_;
  std::unordered_map<std::size_t, const Placed*> unique_;  ///< By cell: the objects whose number matters.
  std::vector<std::pair<Position, const Placed*>> niches_;
  Point cell_;
  Bounds bounds_;
  std::vector<TileCode> codes_;  ///< Of the grid's values.
  std::size_t kinds_of_tile_ = 0;
  bool painted_ = false;
};

}  // namespace

Position flatten(const Scene& scene, const Roles& roles, Allowance& work, io::Grid& grid) {
  return Flattener(scene, roles, work, grid).run();
}

}  // namespace softlock::maps
