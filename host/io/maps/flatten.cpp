#include "host/io/maps/flatten.hpp"

#include <cmath>
#include <set>
#include <unordered_map>

#include "host/io/maps/doors.hpp"
#include "host/io/maps/fences.hpp"
#include "host/io/maps/hexes.hpp"
#include "kernels/model/joining.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::maps {
namespace {

/// Cells that nothing has been painted in: those outside every level, and those inside one.
constexpr std::int64_t outside = io::unlisted_id - 1;
constexpr std::int64_t unpainted = io::unlisted_id - 2;

constexpr std::size_t most_kinds_of_tile = 1'000'000;
constexpr std::size_t most_link_cells = 1'000'000;

bool is_plain(Role role) { return role == Role::wall || role == Role::floor; }

/// What an object may be laid on, and what is laid first.
bool is_terrain(Role role) { return is_solid(role) || role == Role::floor; }

/// Two of these would be two starts or two keys, so they take one cell whatever their size.
bool is_single(Role role) { return role == Role::start || role == Role::key; }

/// Floor, such as an enemy or a rug, which does not replace what it lies on.
bool is_marker(const Ink& ink) { return ink.role == Role::floor && !ink.opening; }

/// Whether an object takes all the cells that it covers.
bool spreads(const Ink& ink) { return !is_single(ink.role) && !is_marker(ink) && ink.role != Role::arrival; }

/// Whether it may sit in a wall, like a button, as long as that opens no way through it.
bool needs_a_niche(const Ink& ink) { return is_single(ink.role) || (is_fitting(ink.role) && !ink.opening); }

std::string lies_on(const std::string& below) {
  return "lies on " + below + ", so one of them would be lost; move or ignore it";
}

/// Doors and goals are set into walls on purpose, and keys and starts are checked as niches.
bool breaches(const Ink& ink, Role below) {
  return !ink.opening && is_solid(below) &&
         (is_special_floor(ink.role) || (is_fitting(ink.role) && below != Role::wall));
}

/// The legend's grid must be the map's. Only the legend knows whether steps on squares may be diagonal.
void require_grid(Movement::Grid map, const Movement& movement) {
  if (map == movement.grid || (map == Movement::Grid::square && !movement.is_hex())) return;
  const auto name = [](Movement::Grid grid) {
    return std::string(grid_names[static_cast<std::size_t>(grid)]);
  };
  throw Fault("the map's grid is " + name(map) + ", but the legend's is " + name(movement.grid) +
              "; write grid = \"" + name(map) + "\" under [movement] in the legend");
}

class Flattener {
 public:
  Flattener(const Scene& scene, const Roles& roles, Allowance& work, std::vector<LinkEnd>& ends)
      : scene_(scene), roles_(roles), work_(work), ends_(ends) {}

  io::Sheet run() {
    require_grid(scene_.grid, roles_.legend().spec().movement);
    choose_layers();
    try {
      paint_all();
    } catch (const CellFault& fault) {
      refuse_in_its_map(fault);
    }
    io::Sheet sheet{{cells_.grid.height, cells_.grid.width, std::move(cells_.ids)},
                    {bounds_.left, bounds_.top}};
    for (const Area& area : scene_.areas) {
      if (area.origin)
        sheet.floors.push_back(floor_of(area.name, bounds_of(area), lattice_.shift_of(*area.origin)));
    }
    if (sheet.floors.empty()) sheet.floors.push_back(floor_of("", bounds_, {}));
    return sheet;
  }

 private:
  struct TileLayer {
    const Layer* layer;
    bool zero_is_a_tile;
    std::unordered_map<std::uint32_t, Ink> inks{};          ///< By value, as they are met.
    std::unordered_map<std::uint32_t, std::size_t> ends{};  ///< Likewise, their places in `ends_`.
  };

  struct Rug {
    std::uint32_t layer = 0;  ///< Counted from 1, with 0 for no rug.
    std::uint32_t value = 0;
    TileCode beneath = 0;
    Role role = Role::floor;
  };

  void paint_all() {
    choose_objects();
    measure();
    charge_for_objects();
    mark_areas();
    for (TileLayer& tiles : tile_layers_) paint_tiles(tiles);
    for (const Placed& placed : objects_) paint_object(placed);
    for (std::size_t at = 0; at < rugs_.size(); ++at) check_rug(at);
    finish();
    fences_.check();
    check_niches();
    doors_.separate();
    if (roles_.has_link_fields()) list_ignored_objects();
  }

  [[nodiscard]] Floor floor_of(const std::string& title, const Bounds& part, Position origin) const {
    const auto narrow = [](std::int64_t number) { return static_cast<std::uint32_t>(number); };
    return {title,
            narrow(part.top - bounds_.top),
            narrow(part.left - bounds_.left),
            narrow(part.height()),
            narrow(part.width()),
            {part.left - origin.x, part.top - origin.y},
            true};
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

  [[nodiscard]] bool is_hex() const { return scene_.grid != Movement::Grid::square; }

  /// Of a position on a hex map, the number whose parity says whether a cell is shifted.
  [[nodiscard]] std::int64_t& staggered(std::int64_t& x, std::int64_t& y) const {
    return scene_.grid >= Movement::Grid::hex_odd_columns ? x : y;
  }

  /// The grid is as fine as the finest layer that has anything in it.
  void choose_layers() {
    for (const Layer& layer : scene_.layers) {
      if (layer.cell && !roles_.ignores(layer)) tile_layers_.push_back({&layer, roles_.names_zero(layer)});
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

  [[nodiscard]] Ink ink_at(Position cell, const Thing& thing, const Layer& layer, std::uint32_t flips,
                           double degrees) const {
    try {
      const Ink ink = roles_.ink_of(thing, layer);
      if (ink.ignored || !is_arrow(ink.role) || (flips == 0 && degrees == 0)) return ink;
      try {
        if (scene_.isometric)
          throw Fault("is a flipped or turned arrow, whose way is unclear on an isometric map");
        if (is_hex() && ((flips & ~(flip::horizontal | flip::vertical)) != 0 || std::fmod(degrees, 180) != 0))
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

  /// Calls `use(footprint)` with one for the scene's grid.
  template <class Use>
  auto with_footprint(const Object& object, const Layer& layer, Use use) const {
    const Footprint footprint(object.shape, layer.offset, cell_);
    return is_hex() ? use(HexFootprint(footprint, scene_.grid, cell_)) : use(footprint);
  }

  [[nodiscard]] Position home_of(const Object& object, const Layer& layer) const {
    return with_footprint(object, layer, [](const auto& footprint) { return footprint.home(); });
  }

  [[nodiscard]] Bounds bounds_of(const Placed& placed) const {
    return with_footprint(*placed.object, *placed.layer,
                          [](const auto& footprint) { return footprint.bounds(); });
  }

  /// Objects lie above all tiles: first walls and openings, then the rest.
  void choose_objects() {
    for (const Layer& layer : scene_.layers) {
      if (roles_.ignores(layer)) continue;
      for (const Object& object : layer.objects) {
        const Ink ink =
            ink_at(home_of(object, layer), object.thing, layer, object.flips, object.shape.degrees);
        if (!ink.ignored) objects_.push_back({&object, &layer, ink});
      }
    }
    std::stable_partition(objects_.begin(), objects_.end(), [](const Placed& placed) {
      return is_terrain(placed.ink.role) && !is_marker(placed.ink);
    });
  }

  /// A level goes along with an offset that all its tiles have.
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

  const Ink& ink_of(TileLayer& tiles, std::uint32_t value, Position cell) {
    const auto [entry, fresh] = tiles.inks.try_emplace(value);
    if (!fresh) return entry->second;
    if (++kinds_of_tile_ > most_kinds_of_tile)
      throw Fault("its layers have over " + io::with_commas(most_kinds_of_tile) +
                  " different tiles, which is the limit");
    const Thing thing = tiles.layer->thing_of(value & ~flip::all);
    work_.spend(thing.bytes() / 8);
    return entry->second =
               ink_at(cell, thing, *tiles.layer,
                      value & (is_hex() ? flip::all : flip::horizontal | flip::vertical | flip::diagonal), 0);
  }

  /// Calls `visit(block, value, ink)` for each tile that is not ignored, with the cells of the grid that it
  /// takes.
  template <class Visit>
  void for_each_tile(TileLayer& tiles, Visit visit) {
    lattice_.for_each_tile(*tiles.layer, tiles.zero_is_a_tile, [&](const Bounds& block, std::uint32_t value) {
      const Ink& ink = ink_of(tiles, value, {block.left, block.top});
      if (!ink.ignored) visit(block, value, ink);
    });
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
      const Position home = home_of(*placed.object, *placed.layer);
      bounds_.include(!spreads(placed.ink) ? Bounds{home.x, home.y, home.x + 1, home.y + 1}
                                           : bounds_of(placed));
    }
    if (bounds_.empty()) refuse_as_empty();
    const Bounds used = bounds_;
    // The level's first row or column must be an even one of the map's.
    if (std::int64_t& first = staggered(bounds_.left, bounds_.top); is_hex() && first % 2 != 0) --first;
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

  /// Before any is painted, so that a refusal is quick.
  void charge_for_objects() {
    for (const Placed& placed : objects_) {
      if (spreads(placed.ink) && placed.object->shape.kind != Shape::Kind::polyline) {
        work_.spend(bounds_of(placed).clipped(bounds_).area());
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
      for_each_cell(bounds_of(area), [&](Position cell) {
        if (std::exchange(cells_.ids[bounds_.index_of(cell)], unpainted) != outside) {
          const bool aligned =
              std::fmod(area.corner.x, cell_.x) == 0 && std::fmod(area.corner.y, cell_.y) == 0;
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

  /// Floor on anything else, or special floor on a wall, is left unpainted. It is refused unless a later tile
  /// makes it irrelevant.
  void add_rug(std::size_t at, const TileLayer& tiles, std::uint32_t value, Role role) {
    rugs_.resize(cells_.codes.size());
    rugs_[at] = {static_cast<std::uint32_t>(&tiles - tile_layers_.data()) + 1, value, cells_.codes[at], role};
  }

  void cover_rug(std::size_t at, const Ink& ink) {
    if (rugs_.empty()) return;
    const bool on_wall = cells_.is(at, Role::wall);
    const bool matters = on_wall ? needs_a_niche(ink) : cells_.codes[at] != ink.code;
    if (!is_terrain(ink.role) && (matters || rugs_[at].role != Role::floor)) check_rug(at);
    rugs_[at] = {};
  }

  void check_rug(std::size_t at) const {
    if (rugs_.empty() || rugs_[at].layer == 0) return;
    const Rug& rug = rugs_[at];
    const Layer& layer = *tile_layers_[rug.layer - 1].layer;
    const Thing thing = layer.thing_of(rug.value & ~flip::all);
    throw CellFault(bounds_.position_of(at),
                    describe(thing, layer) + " " + roles_.why_undecided(thing, layer, rug.beneath));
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
          return add_rug(at, tiles, value, ink.role);
        if (ink.role == Role::wall && (is_single(below) || is_fitting(below)))
          refuse_tile(lies_on(roles_.name_of(code)));
        if (needs_a_niche(ink) && below == Role::wall) niches_.emplace(at, describe_tile);
        cover_rug(at, ink);
        paint(cell, ink, describe_tile);
        if (!ink.by_field) return;
        const auto [end, fresh] = tiles.ends.try_emplace(value, ends_.size());
        if (fresh) add_end(tiles.layer->thing_of(value & ~flip::all), *tiles.layer, ink, "");
        add_cell(ends_[end->second], at);
      });
      if (!inside && !is_solid(ink.role))
        refuse_tile(
            "is outside the level; if the layer's offset is only for show, remove it or ignore the layer");
    });
  }

  /// In Tiled, a reference to object 0 is none.
  void add_end(const Thing& thing, const Layer& layer, const Ink& ink, const std::string& id) {
    const bool local = thing.kind != Thing::Kind::entity;
    const std::string scope = local ? std::to_string(layer.map) + "/" : "";
    LinkEnd& end = ends_.emplace_back(LinkEnd{
        .what = describe(thing, layer), .ink = ink, .id = id.empty() ? id : scope + id, .local = local});
    if (!ink.by_field) return;
    const std::string field(detail::link_field(roles_.legend().tiles()[ink.code]));
    end.refers = thing.references.contains(field);
    for (auto [entry, last] = thing.fields.equal_range(field); entry != last; ++entry) {
      const std::string& value = entry->second;
      if (value.empty() || value == "null" || (end.refers && value == "0")) continue;
      end.values.push_back(end.refers ? scope + value : value);
    }
  }

  void add_cell(LinkEnd& end, std::size_t at) {
    if (++link_cells_ > most_link_cells)
      throw Fault("its links cover over " + io::with_commas(most_link_cells) + " cells, which is the limit");
    end.cells.push_back(at);
  }

  /// A link may lead to one, as it may to any other object.
  void list_ignored_objects() {
    std::set<const Object*> painted;
    for (const Placed& placed : objects_) painted.insert(placed.object);
    for (const Layer& layer : scene_.layers) {
      for (const Object& object : layer.objects) {
        if (painted.contains(&object)) continue;
        add_end(object.thing, layer, {.ignored = true}, object.id);
        if (const Position home = home_of(object, layer); bounds_.contains(home))
          add_cell(ends_.back(), bounds_.index_of(home));
      }
    }
  }

  void paint_object(const Placed& placed) {
    const Footprint footprint(placed.object->shape, placed.layer->offset, cell_);
    fences_.begin(placed, footprint, work_);
    if (!is_hex()) return paint_object(placed, footprint);
    const HexFootprint hexes(footprint, scene_.grid, cell_);
    if (const auto cell = is_barrier(placed.ink.role) ? hexes.fenced_cell(bounds_, work_) : std::nullopt)
      refuse(*cell, placed,
             "runs between hexes; move it over the middles of those that it should fill, or ignore it");
    paint_object(placed, hexes);
  }

  template <class AnyFootprint>
  void paint_object(const Placed& placed, const AnyFootprint& footprint) {
    const Ink& ink = placed.ink;
    if (roles_.has_link_fields()) add_end(placed.object->thing, *placed.layer, ink, placed.object->id);
    const auto describe_thing = [&placed] { return describe(placed); };
    const bool unique = is_single(ink.role) || (is_marker(ink) && ink.counted);
    bool inside = false;
    const auto visit = [&](Position cell) {
      const std::size_t at = bounds_.index_of(cell);
      if (roles_.has_link_fields() && (!inside || ink.by_field)) add_cell(ends_.back(), at);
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
      if (needs_a_niche(ink) && cells_.is(at, Role::wall)) niches_.emplace(at, describe_thing);
      if (ink.role == Role::door) doors_.add(placed, at);
      if (!is_solid(ink.role)) cover_rug(at, ink);  // A wall object may be a fence along a bridge.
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

  /// The cell above must be finished.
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

  /// Niches that touch are one. It opens no way if it has one way in, or if its ways in are plain floor, or
  /// more of the same link, and lead straight to each other.
  void check_niches() const {
    std::set<std::size_t> seen;
    for (const auto& [first, describe_thing] : niches_) {
      if (roles_.is_solid(cells_.codes[first]) || !seen.insert(first).second) continue;
      std::set<std::size_t> ways_in;
      cells_.flood_by_steps(first, [&](std::size_t to) {
        if (roles_.is_solid(cells_.codes[to])) return false;
        if (niches_.contains(to)) return seen.insert(to).second;
        ways_in.insert(to);
        return false;
      });
      if (ways_in.size() < 2) continue;
      const TileCode own = cells_.codes[first];
      const auto is_floor = [&](std::size_t at) {
        return cells_.is(at, Role::floor) || (cells_.codes[at] == own && is_fitting(roles_.role_of(own)));
      };
      if (std::ranges::all_of(ways_in, is_floor))
        cells_.flood_by_steps(*ways_in.begin(), [&](std::size_t to) { return ways_in.erase(to) != 0; });
      if (ways_in.empty()) continue;
      throw CellFault(
          bounds_.position_of(first),
          describe_thing() +
              " is in a wall, and would open a way through it; move it to the side that it is on");
    }
  }

  const Scene& scene_;
  const Roles& roles_;
  Allowance& work_;
  std::vector<LinkEnd>& ends_;
  std::vector<TileLayer> tile_layers_;
  std::vector<Placed> objects_;
  std::unordered_map<std::size_t, const Placed*> unique_;  ///< By cell: the objects whose number matters.
  std::map<std::size_t, std::function<std::string()>> niches_;  ///< Cells, and what is in them.
  std::vector<Rug> rugs_;                                       ///< By cell, once there is any.
  Lattice lattice_;
  Point cell_;
  Cells cells_;
  Bounds& bounds_ = cells_.bounds;
  Fences fences_{cells_, roles_};
  DoorObjects doors_{cells_, roles_};
  std::size_t kinds_of_tile_ = 0;
  std::size_t link_cells_ = 0;
  bool painted_ = false;
};

}  // namespace

io::Sheet flatten(const Scene& scene, const Roles& roles, Allowance& work, std::vector<LinkEnd>& ends) {
  return Flattener(scene, roles, work, ends).run();
}

}  // namespace softlock::maps
