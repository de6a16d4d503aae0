#include "host/io/maps/flatten.hpp"

#include <cmath>
#include <unordered_map>

#include "host/io/maps/doors.hpp"
#include "host/io/maps/fences.hpp"

namespace softlock::maps {
namespace {

/// Cells that nothing has been painted in: those outside every level, and those inside one.
constexpr std::int64_t outside = io::unlisted_id - 1;
constexpr std::int64_t unpainted = io::unlisted_id - 2;

constexpr std::size_t most_kinds_of_tile = 1'000'000;

bool is_plain(Role role) { return role == Role::wall || role == Role::floor; }

/// Two of these would be two starts or two keys, so they take one cell whatever their size.
bool is_single(Role role) { return role == Role::start || role == Role::key; }

/// Floor, such as an enemy or a rug, which does not replace what it lies on.
bool is_marker(const Ink& ink) { return ink.role == Role::floor && !ink.opening; }

/// Whether an object takes all the cells that it covers.
bool spreads(const Ink& ink) { return !is_single(ink.role) && !is_marker(ink); }

std::string lies_on(const std::string& below) {
  return "lies on " + below + ", so one of them would be lost; move or ignore it";
}

/// Doors and goals are set into walls on purpose, and keys and starts are checked as niches.
bool breaches(const Ink& ink, Role below) {
  return below == Role::wall && is_special_floor(ink.role) && !ink.opening;
}

class Flattener {
 public:
  Flattener(const Scene& scene, const Roles& roles, Allowance& work)
      : scene_(scene), roles_(roles), work_(work) {}

  Position run(io::Grid& grid) {
    choose_layers();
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
    grid.height = static_cast<std::size_t>(bounds_.height());
    grid.width = static_cast<std::size_t>(bounds_.width());
    grid.values = std::move(cells_.ids);
    return {bounds_.left, bounds_.top};
  }

 private:
  struct TileLayer {
    const Layer* layer;
    bool zero_is_a_tile;
    std::unordered_map<std::uint32_t, Ink> inks{};  ///< By value, as they are met.
  };

  struct Rug {
    std::uint32_t layer = 0;  ///< Counted from 1, with 0 for no rug.
    std::uint32_t value = 0;
    TileCode beneath = 0;
    Role role = Role::floor;
  };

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
      return is_plain(placed.ink.role) && !is_marker(placed.ink);
    });
  }

  /// A level goes along with an offset that all its tiles have.
  [[nodiscard]] Bounds bounds_of(const Area& area) const {
    const Position shift = lattice_.shift_of(tile_layers_.front().layer->offset);
    const auto agrees = [&](const TileLayer& tiles) {
      return lattice_.shift_of(tiles.layer->offset) == shift;
    };
    const Position corner = scene_.areas.size() == 1 && std::ranges::all_of(tile_layers_, agrees)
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
    return entry->second = ink_at(cell, thing, *tiles.layer,
                                  value & (flip::horizontal | flip::vertical | flip::diagonal), 0);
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
      const Footprint footprint = footprint_of(*placed.object, *placed.layer);
      const Position home = footprint.home();
      bounds_.include(!spreads(placed.ink) ? Bounds{home.x, home.y, home.x + 1, home.y + 1}
                                           : footprint.bounds());
    }
    if (bounds_.empty()) refuse_as_empty();
    Allowance unused = Allowance::memory();
    const std::size_t area = checked_area(bounds_.width(), bounds_.height(), unused);
    work_.spend(4 * area);
    cells_.ids.assign(area, scene_.areas.empty() ? unpainted : outside);
    cells_.codes.assign(area, scene_.areas.empty() ? roles_.empty().code : static_cast<TileCode>(Role::wall));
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
          throw Fault(io::describe(cell) + ": level " + io::excerpt(area.name) +
                      (aligned ? " overlaps another" : " lies off the grid and shares a cell with another") +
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
    if (!is_plain(ink.role) && below > static_cast<TileCode>(Role::floor) && below != ink.code) {
      throw Fault(io::describe(cell) + ": " + describe_thing() + " lies on " + roles_.name_of(below) +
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
    const bool matters = on_wall ? is_single(ink.role) : cells_.codes[at] != ink.code;
    if (!is_plain(ink.role) && (matters || rugs_[at].role != Role::floor)) check_rug(at);
    rugs_[at] = {};
  }

  void check_rug(std::size_t at) const {
    if (rugs_.empty() || rugs_[at].layer == 0) return;
    const Rug& rug = rugs_[at];
    const Layer& layer = *tile_layers_[rug.layer - 1].layer;
    const Thing thing = layer.thing_of(rug.value & ~flip::all);
    throw Fault(io::describe(bounds_.position_of(at)) + ": " + describe(thing, layer) + " " +
                roles_.why_undecided(thing, layer, rug.beneath));
  }

  void paint_tiles(TileLayer& tiles) {
    for_each_tile(tiles, [&](const Bounds& block, std::uint32_t value, const Ink& ink) {
      const auto describe_tile = [layer = tiles.layer, value] {
        return describe(layer->thing_of(value & ~flip::all), *layer);
      };
      const auto refuse_tile = [&](const std::string& cause) {
        throw Fault(io::describe(Position{block.left, block.top}) + ": " + describe_tile() + " " + cause);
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
        if (ink.role == Role::wall && is_single(below)) refuse_tile(lies_on(roles_.name_of(code)));
        if (is_single(ink.role) && below == Role::wall) niches_.emplace_back(at, describe_tile);
        cover_rug(at, ink);
        paint(cell, ink, describe_tile);
      });
      if (!inside && ink.role != Role::wall)
        refuse_tile(
            "is outside the level; if the layer's offset is only for show, remove it or ignore the layer");
    });
  }

  void paint_object(const Placed& placed) {
    const Ink& ink = placed.ink;
    const Footprint footprint = footprint_of(*placed.object, *placed.layer);
    const auto describe_thing = [&placed] { return describe(placed); };
    const bool unique = is_single(ink.role) || (is_marker(ink) && ink.counted);
    bool inside = false;
    const auto visit = [&](Position cell) {
      inside = true;
      const std::size_t at = bounds_.index_of(cell);
      const TileCode below = cells_.codes[at];
      const auto other = unique_.find(at);
      if (is_marker(ink) && !ink.counted && (other != unique_.end() || below != ink.code)) return;
      if (other != unique_.end()) refuse(cell, placed, lies_on(describe(*other->second)));
      if ((is_marker(ink) && below != ink.code && below != unknown_tile) ||
          (ink.role == Role::wall && !is_plain(roles_.role_of(painted_at(at)))))
        refuse(cell, placed, lies_on(roles_.name_of(below)));
      if (breaches(ink, roles_.role_of(painted_at(at))))
        refuse(cell, placed, roles_.why_undecided(placed.object->thing, *placed.layer, below));
      if (is_single(ink.role) && cells_.is(at, Role::wall)) niches_.emplace_back(at, describe_thing);
      if (ink.role == Role::door) doors_.add(placed, at);
      if (ink.role != Role::wall) cover_rug(at, ink);  // A wall object may be a fence along a bridge.
      fences_.take(at);
      paint(cell, ink, describe_thing);
      if (unique) unique_.emplace(at, &placed);
    };
    fences_.begin(placed, footprint, work_);
    if (spreads(ink)) {
      footprint.for_each_cell(bounds_, work_, visit);
    } else if (bounds_.contains(footprint.home())) {
      visit(footprint.home());
    }
    if (!inside && (unique || !is_plain(ink.role))) refuse(footprint.home(), placed, "is outside the level");
  }

  void finish() {
    if (!painted_) refuse_as_empty();
    const Ink empty = roles_.empty();
    for_each_cell(bounds_, [&](Position cell) {
      std::int64_t& value = cells_.ids[bounds_.index_of(cell)];
      if (value == unpainted && empty.code == unknown_tile) {
        throw Fault(io::describe(cell) +
                    R"(: an empty cell has no role in the legend; add 0 = "floor" or 0 = "wall" to [ids])");
      }
      value = value == unpainted ? empty.id : value == outside ? role_id(Role::wall) : value;
    });
  }

  /// A key or start may sit in a wall, like a button, as long as that opens no way through it.
  void check_niches() const {
    for (const auto& [at, describe_thing] : niches_) {
      int open_sides = 0;
      cells_.for_each_side(at, [&](std::size_t side) { open_sides += cells_.is(side, Role::wall) ? 0 : 1; });
      if (open_sides < 2) continue;
      throw Fault(io::describe(bounds_.position_of(at)) + ": " + describe_thing() +
                  " is in a wall, and would open a way through it; move it to the side that it is on");
    }
  }

  const Scene& scene_;
  const Roles& roles_;
  Allowance& work_;
  std::vector<TileLayer> tile_layers_;
  std::vector<Placed> objects_;
  std::unordered_map<std::size_t, const Placed*> unique_;  ///< By cell: the objects whose number matters.
  std::vector<std::pair<std::size_t, std::function<std::string()>>> niches_;  ///< Cells, and what is in them.
  std::vector<Rug> rugs_;                                                     ///< By cell, once there is any.
  Lattice lattice_;
  Point cell_;
  Cells cells_;
  Bounds& bounds_ = cells_.bounds;
  Fences fences_{cells_, roles_};
  DoorObjects doors_{cells_, roles_};
  std::size_t kinds_of_tile_ = 0;
  bool painted_ = false;
};

}  // namespace

Position flatten(const Scene& scene, const Roles& roles, Allowance& work, io::Grid& grid) {
  return Flattener(scene, roles, work).run(grid);
}

}  // namespace softlock::maps
