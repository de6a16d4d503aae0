#include "host/io/maps/links.hpp"

#include <algorithm>
#include <set>

#include "host/graph/places/grid.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/joining.hpp"

namespace softlock::maps {
namespace {

constexpr std::size_t nobody = SIZE_MAX;

class Linker {
 public:
  Linker(std::span<const LinkEnd> ends, std::span<io::Sheet> sheets, const Legend& legend)
      : ends_(ends), sheets_(sheets), legend_(legend), states_(ends.size()) {
    for (const Tile& tile : detail::written_links(legend.spec())) {
      written_.insert(tile.kind);
      if (tile.role == Role::teleport) teleport_names_.insert(tile.kind);
    }
    for (std::size_t i = 0; i < ends.size(); ++i) {
      states_[i].leader = i;
      if (!ends[i].id.empty()) by_id_.emplace(key_of(ends[i], ends[i].id), i);
      if (!ends[i].refers && ends[i].ink.role == Role::teleport)
        teleport_names_.insert(ends[i].values.begin(), ends[i].values.end());
    }
  }

  LinkNames run() {
    for (std::size_t i = 0; i < ends_.size(); ++i) find_targets(i);
    for (std::size_t i = 0; i < ends_.size(); ++i) follow(i);
    for (std::size_t i = 0; i < ends_.size(); ++i) paint(i);
    return std::move(names_);
  }

 private:
  using Key = std::pair<std::size_t, std::string>;

  struct State {
    std::set<std::size_t> targets{};
    std::optional<Role> role{};   ///< What references make of it.
    std::size_t sender = nobody;  ///< The first end that refers to it.
    std::size_t leader = 0;       ///< Towards the end that stands for all that references join it to.
  };

  static Key key_of(const LinkEnd& end, const std::string& id) {
    return {end.local ? end.sheet : nobody, id};
  }

  [[nodiscard]] std::string name_of(std::size_t index) const {
    const LinkEnd& end = ends_[index];
    return end.cells.empty() ? end.what : end.what + " at " + sheets_[end.sheet].describe(end.cells.front());
  }

  [[noreturn]] void refuse(std::size_t index, const std::string& cause) const {
    const LinkEnd& end = ends_[index];
    throw Fault((end.cells.empty() ? "" : sheets_[end.sheet].describe(end.cells.front()) + ": ") + end.what +
                " " + cause);
  }

  [[nodiscard]] std::string field_of(std::size_t index) const {
    return std::string(detail::link_field(legend_.tiles()[ends_[index].ink.code]));
  }

  [[nodiscard]] bool is_floor(const io::Grid& grid, std::size_t cell) const {
    return legend_.code(grid.values[cell]) == detail::code::floor;
  }

  std::size_t leader_of(std::size_t index) {
    while (states_[index].leader != index)
      index = states_[index].leader = states_[states_[index].leader].leader;
    return index;
  }

  void find_targets(std::size_t index) {
    const LinkEnd& end = ends_[index];
    if (!end.refers && end.values.size() > 1)
      refuse(index, "has several values in " + io::excerpt(field_of(index)) + ", but a link has one name");
    if (!end.refers) return;
    for (const std::string& id : end.values) {
      if (end.ink.role == Role::arrival)
        refuse(index, "is an arrival, so it cannot lead to what it refers to; make it stairs or a teleport");
      const auto [first, last] = by_id_.equal_range(key_of(end, id));
      if (first == last) {
        refuse(index, "refers in " + io::excerpt(field_of(index)) +
                          " to something that is not in this level" +
                          (end.local ? "" : "; if it is in another of its world, --join reads them as one"));
      }
      if (std::next(first) != last) refuse(index, "refers to an id that several objects have");
      states_[index].targets.insert(first->second);
    }
  }

  /// Whether a player can stay on a cell. From the side, that takes ground beneath it.
  [[nodiscard]] bool can_stay(const io::Grid& grid, std::size_t cell) const {
    const Movement& movement = legend_.spec().movement;
    if (movement.view == Movement::View::top) return true;
    if (cell + grid.width >= grid.values.size()) return movement.solid_bottom;
    const TileCode below = legend_.code(grid.values[cell + grid.width]);
    return below == detail::code::wall ||
           (below != unknown_tile && legend_.tiles()[below].role == Role::platform);
  }

  /// A player who can step off a pad and back on is free to use it or to pass it, as with stairs.
  void require_room_to_step_off(std::size_t index) const {
    const io::Grid& grid = sheets_[ends_[index].sheet].grid;
    const auto steps = detail::Grid::of(grid.height, grid.width, legend_.spec().movement);
    const auto refuse_pad = [&](const std::string& cause) {
      refuse(index, "and its destination lead to each other, but " + cause +
                        "; if the player chooses when to use it, make it stairs");
    };
    bool has_room = false;
    for (const std::size_t cell : ends_[index].cells) {
      if (!can_stay(grid, cell)) refuse_pad("not all of it is on the ground");
      detail::for_each_bit(steps.directions(), [&](std::uint32_t direction) {
        const std::uint32_t next = steps.neighbour(static_cast<std::uint32_t>(cell), direction);
        has_room = has_room || (next != detail::no_tile && is_floor(grid, next) && can_stay(grid, next));
      });
    }
    if (!has_room) refuse_pad("it has no plain floor beside it to stand on");
  }

  void follow(std::size_t index) {
    State& state = states_[index];
    if (state.targets.empty()) return;
    const std::size_t first = *state.targets.begin();
    state.role = ends_[index].ink.role;
    if (state.role == Role::teleport && state.targets.size() == 1 &&
        states_[first].targets == std::set{index}) {
      require_room_to_step_off(index);
      state.role = Role::stairs;
      states_[leader_of(first)].leader = leader_of(index);
      return;
    }
    for (const std::size_t target : state.targets) {
      claim(target, state.role == Role::stairs ? Role::stairs : Role::arrival, index);
      states_[leader_of(target)].leader = leader_of(index);
    }
  }

  /// Whether an end has no role of its own to lose, so that a reference may make it stairs or an arrival.
  [[nodiscard]] bool is_free(const LinkEnd& end) const {
    const Ink& ink = end.ink;
    if (ink.by_field) {
      return end.values.empty() ||
             (ink.role == Role::arrival && !teleport_names_.contains(end.values.front()));
    }
    if (ink.counted) return false;
    if (ink.ignored || ink.role == Role::floor) return is_floor(sheets_[end.sheet].grid, end.cells.front());
    return ink.role == Role::arrival && !teleport_names_.contains(legend_.tiles()[ink.code].kind);
  }

  void claim(std::size_t target, Role role, std::size_t sender) {
    const LinkEnd& end = ends_[target];
    State& state = states_[target];
    const auto refuse_target = [&](const std::string& cause) {
      refuse(sender, "leads to " + name_of(target) + ", which " + cause);
    };
    if (end.cells.empty()) refuse_target("is outside the level");
    if (!is_free(end) && !(role == Role::stairs && end.ink.role == Role::stairs && end.refers)) {
      refuse_target(
          "has another role or lies on one, but a cell has one role; refer to an object on plain floor");
    }
    if (state.sender == nobody) state.sender = sender;
    if (state.role.value_or(role) != role ||
        (role == Role::arrival && states_[state.sender].targets != states_[sender].targets)) {
      refuse_target("is where " + name_of(state.sender) + " leads too, but a cell is the end of one link");
    }
    state.role = role;
  }

  /// The next name that the legend has to spare.
  std::string spare_name(std::size_t index, Role family) {
    const std::vector<Tile>& tiles = legend_.tiles();
    const auto is_spare = [&](const Tile& tile) {
      return tile.role == family && !written_.contains(tile.kind);
    };
    std::size_t& next = next_spare_[family];
    while (next < tiles.size() && !is_spare(tiles[next])) ++next;
    if (next < tiles.size()) return tiles[next++].kind;
    refuse(index, "is one link too many: with this legend, a level may have " +
                      io::with_commas(static_cast<std::uint64_t>(std::ranges::count_if(tiles, is_spare))) +
                      (family == Role::stairs ? " sets of stairs" : " sets of teleports") +
                      " that a map names; join fewer maps");
  }

  /// The code that an end is to have.
  TileCode code_of(std::size_t index, Role role) {
    const bool by_reference = states_[index].role.has_value();
    const std::string value = by_reference ? "" : ends_[index].values.front();
    if (const Tile own{role, value}; written_.contains(value) && detail::link_field(own).empty()) {
      if (const TileCode code = legend_.find(own); code != unknown_tile) return code;
    }
    const Role family = role == Role::stairs ? Role::stairs : Role::teleport;
    const auto [entry, fresh] =
        groups_.try_emplace({family, {by_reference ? leader_of(index) : nobody, value}});
    auto& [spare, shown] = entry->second;
    if (fresh) {
      spare = spare_name(index, family);
      shown = by_reference ? field_of(leader_of(index)) + " " + std::to_string(++references_) : value;
    }
    const TileCode code = legend_.find({role, spare});
    names_[code] = shown;
    return code;
  }

  /// An id for a code. It keeps the end's entry in the legend, which house rules may count.
  [[nodiscard]] std::int64_t id_of(std::size_t index, TileCode code) const {
    const detail::CompiledLegend& compiled = legend_.compiled();
    const Ink& ink = ends_[index].ink;
    const std::int64_t usual = ink.by_field ? ink.id : role_id(Role::floor);
    const std::vector<detail::DoorAlias>& aliases = compiled.aliases;
    for (auto alias = std::ranges::lower_bound(aliases, usual, {}, &detail::DoorAlias::id);
         alias != aliases.end() && alias->id == usual; ++alias) {
      if (alias->code == code) return compiled.alias_id(static_cast<std::size_t>(alias - aliases.begin()));
    }
    refuse(index, "is a link that takes its name from a field, so 'other' cannot give it its role");
  }

  void paint(std::size_t index) {
    const LinkEnd& end = ends_[index];
    if (!states_[index].role && !end.ink.by_field) return;
    if (!states_[index].role && end.values.empty()) {
      refuse(index, "has nothing in its field " + io::excerpt(field_of(index)) +
                        ", and no link refers to it; fill that in, or give those that lack it another role");
    }
    const std::int64_t id = id_of(index, code_of(index, states_[index].role.value_or(end.ink.role)));
    for (const std::size_t cell : end.cells) {
      if (const std::size_t owner = owners_.try_emplace({end.sheet, cell}, index).first->second;
          owner != index)
        refuse(index, "lies on " + name_of(owner) + ", but a cell is the end of one link; move one of them");
      // An opening may have covered it since.
      std::int64_t& value = sheets_[end.sheet].grid.values[cell];
      if (!end.ink.by_field || legend_.code(value) == end.ink.code) value = id;
    }
  }

  std::span<const LinkEnd> ends_;
  std::span<io::Sheet> sheets_;
  const Legend& legend_;
  std::vector<State> states_;
  std::multimap<Key, std::size_t> by_id_;
  std::set<std::string> written_;         ///< The names of the legend's own links.
  std::set<std::string> teleport_names_;  ///< Those that a teleport has, from the legend or from a field.
  /// A spare name and the name to show, for each leader and each name from a field.
  std::map<std::pair<Role, Key>, std::pair<std::string, std::string>> groups_;
  std::map<Role, std::size_t> next_spare_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> owners_;  ///< By sheet and cell.
  std::size_t references_ = 0;
  LinkNames names_;
};

}  // namespace

std::size_t LinkEndWriter::add(const Thing& thing, const Layer& layer, const Ink& ink,
                               const std::string& id) {
  const bool local = thing.kind != Thing::Kind::entity;
  const std::string scope = local ? std::to_string(layer.map) + "/" : "";
  LinkEnd& end = ends_.emplace_back(LinkEnd{
      .what = describe(thing, layer), .ink = ink, .id = id.empty() ? id : scope + id, .local = local});
  if (!ink.by_field) return ends_.size() - 1;
  const std::string field(detail::link_field(legend_.tiles()[ink.code]));
  end.refers = thing.references.contains(field);
  for (auto [entry, last] = thing.fields.equal_range(field); entry != last; ++entry) {
    const std::string& value = entry->second;
    // In Tiled, a reference to object 0 is none.
    if (value.empty() || value == "null" || (end.refers && value == "0")) continue;
    end.values.push_back(end.refers ? scope + value : value);
  }
  return ends_.size() - 1;
}

void LinkEndWriter::add_cell(std::size_t end, std::size_t at) {
  constexpr std::size_t most = 1'000'000;
  if (++cells_ > most)
    throw Fault("its links cover over " + io::with_commas(most) + " cells, which is the limit");
  ends_[end].cells.push_back(at);
}

LinkNames connect_links(std::span<const LinkEnd> ends, std::span<io::Sheet> sheets, const Legend& legend) {
  return ends.empty() ? LinkNames() : Linker(ends, sheets, legend).run();
}

}  // namespace softlock::maps
