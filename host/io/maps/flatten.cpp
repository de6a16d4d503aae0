#include "host/io/maps/flatten.hpp"

#include <cmath>
#include <set>
#include <unordered_map>

#include "host/io/maps/doors.hpp"
#include "host/io/maps/fences.hpp"
#include "host/io/maps/niches.hpp"
#include "host/io/maps/rugs.hpp"
#include "host/io/maps/scene_grid.hpp"

namespace softlock::maps {
namespace {

/// Cells that nothing has been painted in: those outside every level, and those inside one.
constexpr std::int64_t outside = io::unlisted_id - 1;
constexpr std::int64_t unpainted = io::unlisted_id - 2;

constexpr std::size_t most_kinds_of_tile = 1'000'000;

bool is_plain(Role role) { return role == Role::wall || role == Role::floor; }

std::string lies_on(const std::string& below) {
  return "lies on " + below + ", so one of them would be lost; move or ignore it";
}

class Flattener {
 public:
  Flattener(const Scene& scene, const Roles& roles, Allowance& work, std::vector<LinkEnd>& ends)
      : scene_(scene), roles_(roles), work_(work), ends_(ends, roles.legend()), grid_(scene, roles) {}

  io::Sheet run() {
    try {
      paint_all();
    } catch (const CellFault& fault) {
      grid_.refuse_in_its_map(fault);
    }
    return {{cells_.grid.height, cells_.grid.width, std::move(cells_.ids)},
            {bounds_.left, bounds_.top},
            grid_.floors_in(bounds_)};
  }

 private:
  void paint_all() {
    choose_objects();
    measure();
    charge_for_objects();
    mark_areas();
    for (TileLayer& tiles : grid_.tile_layers()) paint_tiles(tiles);
    for (const Placed& placed : objects_) paint_object(placed);
    rugs_.check();
    finish();
    fences_.check();
    niches_.check();
    doors_.separate();
    if (roles_.has_link_fields()) list_ignored_objects();
  }

  [[nodiscard]] Ink ink_at(Position cell, const Thing& thing, const Layer& layer, std::uint32_t flips,
                           double degrees) const {
    try {
      const Ink ink = roles_.ink_of(thing, layer);
      if (ink.ignored || !is_arrow(ink.role) || (flips == 0 && degrees == 0)) return ink;
      try {
        if (scene_.isometric)
          throw Fault("is a flipped or turned arrow, whose way is unclear on an isometric map");
        if (grid_.is_hex() &&
            ((flips & ~(flip::horizontal | flip::vertical)) != 0 || std::fmod(degrees, 180) != 0))
          throw Fault(
              "is an arrow that is turned to a slant, but those of a hex grid go along its rows or columns");
        return roles_.turned(ink, flips, degrees);
      } catch (const Fault& fault) {
        throw Fault(describe(thing, layer) + " " + fault.what());
      }
    } catch (const Fault& fault) {
      throw CellFault(cell, fault.what());
    }
  }

  /// Objects lie above all tiles: first walls and openings, then the rest.
  void choose_objects() {
    for (const Layer& layer : scene_.layers) {
      if (roles_.ignores(layer)) continue;
      for (const Object& object : layer.objects) {
        const Ink ink =
            ink_at(grid_.home_of(object, layer), object.thing, layer, object.flips, object.shape.degrees);
        if (!ink.ignored) objects_.push_back({&object, &layer, ink});
      }
    }
    std::stable_partition(objects_.begin(), objects_.end(), [](const Placed& placed) {
      return is_terrain(placed.ink.role) && !is_marker(placed.ink);
    });
  }

  const Ink& ink_of(TileLayer& tiles, std::uint32_t value, Position cell) {
    const auto [entry, fresh] = tiles.inks.try_emplace(value);
    if (!fresh) return entry->second;
    if (++kinds_of_tile_ > most_kinds_of_tile)
      throw Fault("its layers have over " + io::with_commas(most_kinds_of_tile) +
                  " different tiles, which is the limit");
    const Thing thing = tiles.layer->thing_of(value & ~flip::all);
    work_.spend(thing.bytes() / 8);
    return entry->second = ink_at(
               cell, thing, *tiles.layer,
               value & (grid_.is_hex() ? flip::all : flip::horizontal | flip::vertical | flip::diagonal), 0);
  }

  /// Calls `visit(block, value, ink)` for each tile that is not ignored, with the cells of the grid that it
  /// takes.
  template <class Visit>
  void for_each_tile(TileLayer& tiles, Visit visit) {
    grid_.lattice().for_each_tile(*tiles.layer, tiles.zero_is_a_tile,
                                  [&](const Bounds& block, std::uint32_t value) {
                                    const Ink& ink = ink_of(tiles, value, {block.left, block.top});
                                    if (!ink.ignored) visit(block, value, ink);
                                  });
  }

  /// The grid holds the levels' areas or, on an infinite map, its tiles and objects.
  void measure() {
    for (const Area& area : scene_.areas) bounds_.include(grid_.bounds_of(area));
    for (TileLayer& tiles : grid_.tile_layers()) {
      if (!scene_.areas.empty()) break;
      for_each_tile(tiles, [&](const Bounds& block, std::uint32_t, const Ink&) { bounds_.include(block); });
    }
    for (const Placed& placed : objects_) {
      if (!scene_.areas.empty() || (is_marker(placed.ink) && !placed.ink.counted)) continue;
      const Position home = grid_.home_of(*placed.object, *placed.layer);
      bounds_.include(!spreads(placed.ink) ? Bounds{home.x, home.y, home.x + 1, home.y + 1}
                                           : grid_.bounds_of(placed));
    }
    if (bounds_.empty()) refuse_as_empty();
    const Bounds used = bounds_;
    // The level's first row or column must be an even one of the map's.
    if (std::int64_t& first = grid_.staggered(bounds_.left, bounds_.top); grid_.is_hex() && first % 2 != 0)
      --first;
    Allowance unused = Allowance::memory();
    const std::size_t area = checked_area(bounds_.width(), bounds_.height(), unused);
    work_.spend(4 * area);
    cells_.grid =
        detail::Grid::of(static_cast<std::size_t>(bounds_.height()),
                         static_cast<std::size_t>(bounds_.width()), roles_.legend().spec().movement);
    cells_.ids.assign(area, outside);
    cells_.codes.assign(area, static_cast<TileCode>(Role::wall));
    if (scene_.areas.empty())
      used.for_each_cell([&](Position cell) { cells_.ids[bounds_.index_of(cell)] = unpainted; });
  }

  /// Charges for all objects before any is painted, so that a map over the limit is refused quickly.
  void charge_for_objects() {
    for (const Placed& placed : objects_) {
      if (spreads(placed.ink) && placed.object->shape.kind != Shape::Kind::polyline) {
        work_.spend(grid_.bounds_of(placed).clipped(bounds_).area());
      }
    }
  }

  [[noreturn]] static void refuse_as_empty() {
    throw Fault("it is empty: it has no tile or object that the legend uses");
  }

  template <class Visit>
  void for_each_cell(const Bounds& block, Visit visit) {
    const Bounds part = block.clipped(bounds_);
    work_.spend(part.area());
    part.for_each_cell(visit);
  }

  void mark_areas() {
    const TileCode empty = roles_.empty().code;
    for (const Area& area : scene_.areas) {
      for_each_cell(grid_.bounds_of(area), [&](Position cell) {
        if (std::exchange(cells_.ids[bounds_.index_of(cell)], unpainted) != outside) {
          const bool aligned =
              std::fmod(area.corner.x, grid_.cell().x) == 0 && std::fmod(area.corner.y, grid_.cell().y) == 0;
          throw CellFault(cell, (area.origin ? "map " : "level ") + io::excerpt(area.name) +
                                    (aligned ? " overlaps another"
                                             : " lies off the grid and shares a cell with another") +
                                    ", so they cannot be joined");
        }
      });
    }
    for (std::size_t i = 0; i < cells_.codes.size(); ++i)
      cells_.codes[i] = cells_.ids[i] == unpainted ? empty : cells_.codes[i];
  }

  /// What has been painted in a cell. One that is empty takes anything, as floor does.
  [[nodiscard]] TileCode painted_at(std::size_t at) const {
    return cells_.ids[at] == unpainted ? static_cast<TileCode>(Role::floor) : cells_.codes[at];
  }

  /// Wall and floor can be painted over. Anything else could be lost only by changing the game.
  template <class Describe>
  void paint(Position cell, const Ink& ink, Describe describe_thing) {
    const std::size_t at = bounds_.index_of(cell);
    const TileCode below = painted_at(at);
    const bool bridges = ink.opening && roles_.is_solid(below);
    if (!is_plain(ink.role) && !is_plain(roles_.role_of(below)) && below != ink.code && !bridges) {
      throw CellFault(cell, describe_thing() + " lies on " + roles_.name_of(below) +
                                ", but a cell has one role; ignore one of them");
    }
    cells_.ids[at] = ink.id;
    cells_.codes[at] = ink.code;
    painted_ = true;
  }

  void paint_tiles(TileLayer& tiles) {
    for_each_tile(tiles, [&](const Bounds& block, std::uint32_t value, const Ink& ink) {
      const auto describe_tile = [layer = tiles.layer, value] {
        return describe(layer->thing_of(value & ~flip::all), *layer);
      };
      const auto refuse_tile = [&](const std::string& cause) {
        throw CellFault({block.left, block.top}, describe_tile() + " " + cause);
      };
      if ((ink.role == Role::collapsing || ink.each) && block.area() > 1) {
        refuse_tile(std::string(ink.each ? "opens" : "collapses") +
                    " as one, but covers several cells of a finer layer; ignore that layer");
      }
      bool inside = false;
      for_each_cell(block, [&](Position cell) {
        const std::size_t at = bounds_.index_of(cell);
        if (cells_.ids[at] == outside || (inside && is_single(ink.role))) return;
        inside = true;
        const TileCode code = painted_at(at);
        const Role below = roles_.role_of(code);
        if ((is_marker(ink) && below != Role::floor) || breaches(ink, below))
          return rugs_.add(at, *tiles.layer, value, ink.role);
        if (ink.role == Role::wall && (is_single(below) || is_fitting(below)))
          refuse_tile(lies_on(roles_.name_of(code)));
        if (needs_a_niche(ink) && below == Role::wall) niches_.add(at, describe_tile);
        rugs_.cover(at, ink);
        paint(cell, ink, describe_tile);
        if (!ink.by_field) return;
        const auto [end, fresh] = tiles.ends.try_emplace(value);
        if (fresh) end->second = ends_.add(tiles.layer->thing_of(value & ~flip::all), *tiles.layer, ink, "");
        ends_.add_cell(end->second, at);
      });
      if (!inside && !is_solid(ink.role))
        refuse_tile(
            "is outside the level; if the layer's offset is only for show, remove it or ignore the layer");
    });
  }

  /// A link may lead to an ignored object, as it may to any other.
  void list_ignored_objects() {
    std::set<const Object*> painted;
    for (const Placed& placed : objects_) painted.insert(placed.object);
    for (const Layer& layer : scene_.layers) {
      for (const Object& object : layer.objects) {
        if (painted.contains(&object)) continue;
        const std::size_t end = ends_.add(object.thing, layer, {.ignored = true}, object.id);
        if (const Position home = grid_.home_of(object, layer); bounds_.contains(home))
          ends_.add_cell(end, bounds_.index_of(home));
      }
    }
  }

  void paint_object(const Placed& placed) {
    const Footprint footprint(placed.object->shape, placed.layer->offset, grid_.cell());
    fences_.begin(placed, footprint, work_);
    if (!grid_.is_hex()) return paint_object(placed, footprint);
    const HexFootprint hexes(footprint, scene_.grid, grid_.cell());
    if (const auto cell = is_barrier(placed.ink.role) ? hexes.fenced_cell(bounds_, work_) : std::nullopt)
      refuse(*cell, placed,
             "runs between hexes; move it over the middles of those that it should fill, or ignore it");
    paint_object(placed, hexes);
  }

  template <class AnyFootprint>
  void paint_object(const Placed& placed, const AnyFootprint& footprint) {
    const Ink& ink = placed.ink;
    const std::size_t end =
        roles_.has_link_fields() ? ends_.add(placed.object->thing, *placed.layer, ink, placed.object->id) : 0;
    const auto describe_thing = [&placed] { return describe(placed); };
    const bool unique = is_single(ink.role) || (is_marker(ink) && ink.counted);
    bool inside = false;
    const auto visit = [&](Position cell) {
      const std::size_t at = bounds_.index_of(cell);
      if (roles_.has_link_fields() && (!inside || ink.by_field)) ends_.add_cell(end, at);
      inside = true;
      const TileCode below = cells_.codes[at];
      const auto other = unique_.find(at);
      if (is_marker(ink) && !ink.counted && (other != unique_.end() || below != ink.code)) return;
      if (other != unique_.end()) refuse(cell, placed, lies_on(describe(*other->second)));
      if ((is_marker(ink) && below != ink.code && below != unknown_tile) ||
          (ink.role == Role::wall && !is_terrain(roles_.role_of(painted_at(at)))))
        refuse(cell, placed, lies_on(roles_.name_of(below)));
      if (breaches(ink, roles_.role_of(painted_at(at))))
        refuse(cell, placed, roles_.why_undecided(placed.object->thing, *placed.layer, below));
      if (needs_a_niche(ink) && cells_.is(at, Role::wall)) niches_.add(at, describe_thing);
      if (ink.role == Role::door) doors_.add(placed, at);
      if (!is_solid(ink.role)) rugs_.cover(at, ink);  // A wall object may be a fence along a bridge.
      fences_.take(at);
      paint(cell, ink, describe_thing);
      if (unique) unique_.emplace(at, &placed);
    };
    if (spreads(ink)) {
      footprint.for_each_cell(bounds_, work_, visit);
    } else if (bounds_.contains(footprint.home())) {
      visit(footprint.home());
    }
    if (!inside && (unique || !is_terrain(ink.role)))
      refuse(footprint.home(), placed, "is outside the level");
  }

  /// Whether, seen from the side, a player could fall into this cell. The cell above must be finished.
  [[nodiscard]] bool is_under_a_pit(Position cell) const {
    const Legend& legend = roles_.legend();
    const Movement& movement = legend.spec().movement;
    if (movement.view != Movement::View::side || movement.solid_bottom || cell.y == bounds_.top) return false;
    const TileCode above = legend.code(cells_.ids[bounds_.index_of({cell.x, cell.y - 1})]);
    return above != unknown_tile && !roles_.is_solid(above);
  }

  void finish() {
    if (!painted_) refuse_as_empty();
    const Ink empty = roles_.empty();
    for_each_cell(bounds_, [&](Position cell) {
      std::int64_t& value = cells_.ids[bounds_.index_of(cell)];
      if (value == unpainted && empty.code == unknown_tile) {
        throw CellFault(cell,
                        R"(an empty cell has no role in the legend; add 0 = "floor" or 0 = "wall" to [ids])");
      }
      if (value == outside && is_under_a_pit(cell)) {
        throw CellFault({cell.x, cell.y - 1},
                        "a pit leads into the space between levels, which is wall; make this cell deadly, or "
                        "judge the levels one by one");
      }
      value = value == unpainted ? empty.id : value == outside ? role_id(Role::wall) : value;
    });
  }

  const Scene& scene_;
  const Roles& roles_;
  Allowance& work_;
  LinkEndWriter ends_;
  SceneGrid grid_;
  std::vector<Placed> objects_;
  std::unordered_map<std::size_t, const Placed*> unique_;  ///< By cell: the objects whose number matters.
  Cells cells_;
  Bounds& bounds_ = cells_.bounds;
  Rugs rugs_{cells_, roles_};
  Niches niches_{cells_, roles_};
  Fences fences_{cells_, roles_};
  DoorObjects doors_{cells_, roles_};
  std::size_t kinds_of_tile_ = 0;
  bool painted_ = false;
};

}  // namespace

io::Sheet flatten(const Scene& scene, const Roles& roles, Allowance& work, std::vector<LinkEnd>& ends) {
  return Flattener(scene, roles, work, ends).run();
}

}  // namespace softlock::maps
