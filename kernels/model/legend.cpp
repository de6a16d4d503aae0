#include "softlock/legend.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/joining.hpp"
#include "kernels/model/legend_checks.hpp"
#include "kernels/model/own_metrics.hpp"
#include "kernels/model/sites.hpp"
#include "kernels/model/take_offs.hpp"
#include "softlock/error.hpp"

namespace softlock {
namespace {

using detail::CodeTable;
using detail::CompiledLegend;
using detail::FlatTile;
using detail::has_trait;
using detail::u32;
namespace trait = detail::trait;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_legend, message); }

LegendSpec builtin_spec() {
  LegendSpec spec;
  const std::u32string_view plain = U"#.SG^>v<~";
  for (std::size_t i = 0; i < plain.size(); ++i) spec.tiles[plain[i]] = {static_cast<Role>(i)};
  for (const char letter : std::string_view("abcdefk")) {
    const std::string kind(1, letter);
    spec.tiles[static_cast<char32_t>(letter)] = Tile::key(kind);
    spec.tiles[static_cast<char32_t>(letter - 'a' + 'A')] = Tile::door({{{kind, 1}}});
  }
  spec.spent = {"k"};
  return spec;
}

/// Locks that list the same alternatives are the same lock, whatever their order.
Tile normalised(Tile tile) {
  std::ranges::sort(tile.lock);
  tile.lock.erase(std::unique(tile.lock.begin(), tile.lock.end()), tile.lock.end());
  return tile;
}

/// The runs of codes, in the order that FlatLegend gives.
enum class Run : std::uint8_t { plain, key, extra, door, locked_goal };

Run run_of(const Tile& tile) {
  if (!tile.lock.empty()) return tile.role == Role::goal ? Run::locked_goal : Run::door;
  if (tile.role < Role::key) return Run::plain;
  return tile.role == Role::key && tile.count == 1 ? Run::key : Run::extra;
}

bool code_order(const Tile& a, const Tile& b) {
  return std::forward_as_tuple(run_of(a), a.role, a.kind, a.count, a.lock, a.each) <
         std::forward_as_tuple(run_of(b), b.role, b.kind, b.count, b.lock, b.each);
}

using TileSet = std::set<Tile, decltype(&code_order)>;

/// Four codes a door can colour a plane.
constexpr std::size_t spares_a_door = 3;

/// Calls `visit(id, tile)` for each role that a map's reader can look up by an id.
template <class Visit>
void for_each_map_entry(const LegendSpec& spec, Visit visit) {
  for (const auto& [id, tile] : spec.ids) visit(id, tile);
  for (std::size_t i = 0; i < spec.named.size(); ++i) {
    if (const auto& tile = spec.named[i].tile) visit(named_id(i), *tile);
  }
}

/// Where links take their names from a map, fills the codes that doors will not need with links of made-up
/// names. Teleports that lead to each other are read as stairs, so there are always some of those.
void add_spare_links(const LegendSpec& spec, TileSet& tiles) {
  std::set<Role> wanted;
  for_each_map_entry(spec, [&](std::int64_t, const Tile& tile) {
    if (!detail::link_field(tile).empty()) wanted.insert(tile.role);
  });
  if (wanted.empty()) return;
  const bool in_pairs = wanted != std::set{Role::stairs};
  const auto add_pair = [&](const std::string& name) {
    if (in_pairs) tiles.insert({{Role::teleport, name}, {Role::arrival, name}});
  };
  std::set<std::string> written;
  for (const Tile& link : detail::written_links(spec)) {
    written.insert(link.kind);
    if (link.role != Role::stairs && detail::link_field(link).empty()) add_pair(link.kind);
  }
  const std::size_t limit =
      unknown_tile - std::min<u32>(detail::count_take_offs(spec.movement), unknown_tile);
  const std::size_t room = limit - std::min(tiles.size(), limit);
  const auto doors = static_cast<std::size_t>(std::ranges::count(tiles, Role::door, &Tile::role));
  const std::size_t most = limit - std::min(spares_a_door * doors, room / 2);
  for (int number = 100; tiles.size() + (in_pairs ? 3 : 1) <= most; ++number) {
    const std::string name = "spare " + std::to_string(number);
    if (written.contains(name)) continue;
    tiles.insert({Role::stairs, name});
    add_pair(name);
  }
}

std::vector<Tile> distinct_tiles(const LegendSpec& spec) {
  TileSet tiles(&code_order);
  for (TileCode code = 0; code < detail::code::first_key; ++code) tiles.insert({static_cast<Role>(code)});
  detail::for_each_tile(spec, [&](const std::string&, const Tile& tile) {
    tiles.insert(normalised(tile));
    if (tile.role == Role::key) tiles.insert(Tile::key(tile.kind));
  });
  for (const auto& [kind, count] : spec.holds) tiles.insert(Tile::key(kind));
  add_spare_links(spec, tiles);
  if (const std::size_t count = tiles.size() + detail::count_take_offs(spec.movement); count > unknown_tile) {
    refuse("the legend has " + std::to_string(count - detail::code::first_key) +
           " different keys, doors and other special tiles; the most is " +
           std::to_string(unknown_tile - detail::code::first_key));
  }
  return {tiles.begin(), tiles.end()};
}

TileCode code_of(const CompiledLegend& legend, const Tile& tile) {
  const auto sorted = std::span(legend.tiles).first(legend.first_spare);
  return static_cast<TileCode>(std::ranges::lower_bound(sorted, normalised(tile), code_order) -
                               sorted.begin());
}

/// Gives the doors of a legend for maps the codes that are left: first those that use up keys, since only
/// they cost more when they are kept apart.
void add_spare_codes(CompiledLegend& legend) {
  const LegendSpec& spec = legend.spec;
  if (spec.named.empty() && !spec.ignore_other) return;
  const std::size_t room = unknown_tile - detail::count_take_offs(spec.movement);
  std::multimap<TileCode, TileCode> spares;
  for (const bool spends : {true, false}) {
    for (std::size_t round = 0; round < spares_a_door; ++round) {
      for (std::size_t code = 0; code < legend.first_spare && legend.tiles.size() < room; ++code) {
        const Tile tile = legend.tiles[code];
        if (tile.role != Role::door || tile.each) continue;
        const auto pays = [&](const KeyCounts& counts) { return spec.spent.contains(counts.begin()->first); };
        if (std::ranges::any_of(tile.lock, pays) != spends) continue;
        spares.emplace(static_cast<TileCode>(code), static_cast<TileCode>(legend.tiles.size()));
        legend.tiles.push_back(tile);
      }
    }
  }
  for_each_map_entry(spec, [&](std::int64_t id, const Tile& tile) {
    const auto [begin, end] = spares.equal_range(code_of(legend, tile));
    for (auto spare = begin; spare != end; ++spare) legend.aliases.push_back({id, spare->second});
  });
}

/// An entry whose links take their names from a map may become any link, and so may the floor that one refers
/// to.
void add_link_aliases(CompiledLegend& legend) {
  std::vector<std::int64_t> ids;
  for_each_map_entry(legend.spec, [&](std::int64_t id, const Tile& tile) {
    if (!detail::link_field(tile).empty()) ids.push_back(id);
  });
  if (!ids.empty()) ids.push_back(role_id(Role::floor));
  for (const std::int64_t id : ids) {
    for (std::size_t code = 0; code < legend.first_spare; ++code) {
      if (has_trait(legend.tiles[code].role, trait::link))
        legend.aliases.push_back({id, static_cast<TileCode>(code)});
    }
  }
}

/// Tabulates `code_at(byte)`.
template <class CodeAt>
detail::ByteCodes byte_codes(const CompiledLegend& legend, CodeAt code_at) {
  detail::ByteCodes bytes{};
  for (int i = 0; i < 16; ++i)
    bytes.floor_by_nibble[i] = bytes.wall_by_nibble[i] = static_cast<detail::u8>(i ^ 1);
  bytes.has_nibble_tables = true;
  for (int value = 0; value < 256; ++value) {
    const TileCode code = bytes.codes[value] = code_at(value);
    bytes.roles[value] = code == unknown_tile ? detail::census_unknown : legend.flat_tiles[code].census;
    if (code == unknown_tile) continue;
    const auto add = [&](detail::ByteSet& set) {
      auto& half = value < 128 ? set.low : set.high;
      half[value % 16] |= 1U << value / 16 % 8;
      bytes.uses_high = bytes.uses_high || value >= 128;
    };
    const Role role = legend.tiles[code].role;
    if (has_trait(role, trait::zone)) add(bytes.open);
    if (role != Role::floor && !has_trait(role, trait::solid)) continue;
    add(bytes.plain);
    // Named first, because GCC 12's bounds sanitizer would index a copy of a conditional array.
    auto& by_nibble = role == Role::floor ? bytes.floor_by_nibble : bytes.wall_by_nibble;
    detail::u8& entry = by_nibble[value % 16];
    if (entry % 16 == value % 16 || value >= 128) bytes.has_nibble_tables = false;
    entry = static_cast<detail::u8>(value);
  }
  return bytes;
}

CodeTable make_table(const CompiledLegend& legend, const std::map<std::int64_t, TileCode>& listed,
                     TileCode other) {
  CodeTable table;
  table.other = other;
  for (const auto& [value, code] : listed) {
    if (value >= 0 && value < 256) continue;
    table.values.push_back(value);
    table.codes.push_back(code);
  }
  table.small =
      byte_codes(legend, [&](int value) { return listed.contains(value) ? listed.at(value) : other; });
  table.small_signed =
      byte_codes(legend, [&](int value) { return table.find(value < 128 ? value : value - 256); });
  table.channels =
      byte_codes(legend, [&](int value) { return value < 255 ? table.find(value) : unknown_tile; });
  return table;
}

template <class Value>
CodeTable make_table(const CompiledLegend& legend, const std::map<Value, Tile>& tiles) {
  std::map<std::int64_t, TileCode> listed;
  for (const auto& [value, tile] : tiles) listed[value] = code_of(legend, tile);
  for (TileCode code = 0; code < detail::code::first_key; ++code)
    listed.emplace(first_reserved_id + code, code);
  for (std::size_t i = 0; i < legend.spec.named.size(); ++i) {
    if (const auto& tile = legend.spec.named[i].tile) listed.emplace(named_id(i), code_of(legend, *tile));
  }
  for (std::size_t i = 0; i < legend.aliases.size(); ++i)
    listed.emplace(legend.alias_id(i), legend.aliases[i].code);
  if constexpr (std::is_same_v<Value, std::int64_t>) {
    for (const auto& [character, tile] : legend.spec.tiles)
      listed.emplace(detail::character_id(character), code_of(legend, tile));
  }
  if (legend.spec.pad) listed.emplace(pad_id, code_of(legend, *legend.spec.pad));
  return make_table(legend, listed, legend.spec.other ? code_of(legend, *legend.spec.other) : unknown_tile);
}

CodeTable identity_table(const CompiledLegend& legend) {
  std::map<std::int64_t, TileCode> listed;
  for (std::size_t code = 0; code < detail::first_take_off(legend); ++code) {
    listed[static_cast<std::int64_t>(code)] = static_cast<TileCode>(code);
  }
  return make_table(legend, listed, unknown_tile);
}

u32 held_at_start(const LegendSpec& spec, const std::string& kind) {
  const auto found = spec.holds.find(kind);
  return found == spec.holds.end() ? 0 : found->second;
}

void flatten_lock(CompiledLegend& legend, const Lock& lock, FlatTile& flat) {
  bool lanes_know_it = true;
  for (const KeyCounts& counts : lock) {
    for (const auto& [kind, count] : counts) {
      const u32 held = held_at_start(legend.spec, kind);
      const detail::LockTerm term = {count == all_keys ? count : count - std::min(count, held),
                                     code_of(legend, Tile::key(kind)), false,
                                     legend.spec.spent.contains(kind)};
      if (term.spent || legend.terms.size() == flat.first_term) {
        flat.count = term.spent ? count : term.count;
        flat.key = term.key;
        flat.held = held;
        flat.spent = term.spent;
      }
      lanes_know_it = lanes_know_it && term.count != 0 && !(term.spent && held != 0);
      legend.terms.push_back(term);
    }
    legend.terms.back().last = true;
  }
  flat.end_term = legend.terms.size() & INT32_MAX;
  flat.master = flat.spent && lock.size() > 1;
  flat.simple = lanes_know_it && flat.end_term == flat.first_term + 1 && flat.count != all_keys;
  if (!lanes_know_it || flat.master) flat.census |= detail::census_no_lanes;
}

detail::u16 census_of(const Tile& tile) {
  u32 census = tile.role <= Role::door ? detail::role_bit(tile.role) : 0;
  if (tile.role == Role::teleport) census |= detail::census_teleport;
  if (has_trait(tile.role, trait::link)) census |= detail::census_link;
  if (has_trait(tile.role, trait::stateful)) census |= detail::census_places;
  if (run_of(tile) == Run::extra && !has_trait(tile.role, trait::solid)) census |= detail::census_no_lanes;
  return static_cast<detail::u16>(census);
}

void flatten(CompiledLegend& legend) {
  std::map<std::string, u32> colours;
  detail::FlatLegend& all = legend.flat;
  for (const Tile& tile : legend.tiles) {
    FlatTile flat{};
    flat.first_term = static_cast<u32>(legend.terms.size());
    flat.each = tile.each;
    flat.census = census_of(tile);
    flat.like = static_cast<TileCode>(legend.flat_tiles.size());
    flat.role = tile.role;
    flat.group = detail::traits_of(tile.role).group;
    flatten_lock(legend, tile.lock, flat);
    if (flat.like >= detail::first_take_off(legend)) flat.census = 0;
    if (tile.role == Role::key) {
      flat.count = tile.count;
      flat.key = flat.like = code_of(legend, Tile::key(tile.kind));
      flat.held = held_at_start(legend.spec, tile.kind);
    } else if (has_trait(tile.role, trait::coloured)) {
      flat.count = colours.try_emplace(tile.kind, 1U << colours.size()).first->second;
    } else if (const Tile arrival = {Role::arrival, tile.kind};
               tile.role == Role::teleport && std::ranges::count(legend.tiles, arrival) != 0) {
      flat.key = code_of(legend, arrival);
    }
    legend.flat_tiles.push_back(flat);
    all.first_extra += run_of(tile) < Run::extra ? 1 : 0;
    all.first_door += run_of(tile) < Run::door ? 1 : 0;
    all.census |= flat.census;
  }
  const auto locks = std::span(legend.flat_tiles).subspan(all.first_door);
  for (FlatTile& lock : locks) {
    if (lock.spent && std::ranges::count(locks, lock.key, &FlatTile::key) > 1) lock.simple = false;
  }
  all.tiles = legend.flat_tiles.data();
  all.terms = legend.terms.data();
  all.tile_count = static_cast<u32>(legend.tiles.size());
  all.term_count = static_cast<u32>(legend.terms.size());
}

std::shared_ptr<const CompiledLegend> compile(LegendSpec spec) {
  detail::check_spec(spec);
  detail::check_house_rules(spec);
  detail::check_own_metrics(spec);
  detail::check_repair_settings(spec);
  auto legend = std::make_shared<CompiledLegend>();
  legend->spec = std::move(spec);
  legend->tiles = distinct_tiles(legend->spec);
  legend->first_spare = legend->tiles.size();
  add_spare_codes(*legend);
  add_link_aliases(*legend);
  std::ranges::stable_sort(legend->aliases, {}, &detail::DoorAlias::id);
  const Movement& movement = legend->spec.movement;
  for (const Movement::Jump& jump : movement.jumps) {
    if (!jump.needs.empty()) legend->tiles.push_back(normalised(Tile::door(jump.needs, true)));
  }
  flatten(*legend);
  legend->square_walk = movement.grid == Movement::Grid::square && movement.wrap == Movement::Wrap::none &&
                        movement.view == Movement::View::top && !movement.start && !movement.goal;
  const auto table = [&](Alphabet alphabet) -> CodeTable& {
    return legend->tables[static_cast<int>(alphabet)];
  };
  table(Alphabet::characters) = make_table(*legend, legend->spec.tiles);
  table(Alphabet::ids) =
      legend->spec.ids.empty() ? table(Alphabet::characters) : make_table(*legend, legend->spec.ids);
  table(Alphabet::codes) = identity_table(*legend);
  return legend;
}

}  // namespace

std::string detail::describe_tile(char32_t character) {
  if (character >= ' ' && character <= '~') return std::string("tile '") + static_cast<char>(character) + "'";
  std::string hex;
  for (char32_t rest = character; rest != 0 || hex.size() < 4; rest >>= 4) {
    hex.insert(0, 1, "0123456789ABCDEF"[rest & 15]);
  }
  return "tile U+" + hex;
}

Legend detail::decoding_legend(const std::map<std::int64_t, TileCode>& characters,
                               const std::map<std::int64_t, TileCode>& ids) {
  auto legend = std::make_shared<CompiledLegend>();
  legend->tiles.resize(unknown_tile);
  flatten(*legend);
  legend->tables[static_cast<int>(Alphabet::characters)] = make_table(*legend, characters, 0);
  legend->tables[static_cast<int>(Alphabet::ids)] = make_table(*legend, ids, 0);
  legend->tables[static_cast<int>(Alphabet::codes)] = identity_table(*legend);
  return Legend(std::move(legend));
}

Legend detail::marking_legend(const Legend& legend, Alphabet alphabet, const std::set<std::int64_t>& sources,
                              const std::set<std::int64_t>& targets, const std::set<std::int64_t>& walls) {
  const CodeTable& table = legend.compiled().table(alphabet);
  const auto unmarked = [&](TileCode tile) {
    if (tile == unknown_tile) return tile;
    return has_trait(legend.tiles()[tile].role, trait::solid) ? code::wall : code::floor;
  };
  std::map<std::int64_t, TileCode> listed;
  for (int value = 0; value < 256; ++value) listed[value] = unmarked(table.find(value));
  for (const std::int64_t value : table.values) listed[value] = unmarked(table.find(value));
  for (const std::int64_t value : walls) listed[value] = code::wall;
  for (const std::int64_t value : sources) listed[value] = code::source;
  for (const std::int64_t value : targets)
    listed[value] = sources.contains(value) ? code::source_and_target : code::target;
  auto marking =
      std::make_shared<CompiledLegend>(Legend().compiled());  // Its flat form stays the built-in one's.
  marking->tables[static_cast<int>(alphabet)] = make_table(*marking, listed, unmarked(table.other));
  return Legend(std::move(marking));
}

TileCode CodeTable::find(std::int64_t value) const {
  if (value >= 0 && value < 256) return small.codes[value];
  const auto found = std::ranges::lower_bound(values, value);
  return found != values.end() && *found == value ? codes[static_cast<std::size_t>(found - values.begin())]
                                                  : other;
}

std::int64_t CompiledLegend::usual_id(std::int64_t id) const {
  if (id < alias_id(0) || id >= alias_id(aliases.size())) return id;
  return aliases[static_cast<std::size_t>(id - alias_id(0))].id;
}

TileCode CompiledLegend::usual_code(TileCode code) const {
  return code < first_spare || code >= detail::first_take_off(*this) ? code : code_of(*this, tiles[code]);
}

Legend::Legend() {
  static const auto builtin = compile(builtin_spec());
  compiled_ = builtin;
}

Legend::Legend(LegendSpec spec) : compiled_(compile(std::move(spec))) {}

const LegendSpec& Legend::spec() const { return compiled_->spec; }

const std::vector<Tile>& Legend::tiles() const { return compiled_->tiles; }

std::size_t Legend::layer_count() const { return compiled_->first_spare - 1; }

TileCode Legend::find(const Tile& tile) const {
  const TileCode code = code_of(*compiled_, tile);
  return code < compiled_->first_spare && tiles()[code] == normalised(tile) ? code : unknown_tile;
}

TileCode Legend::code(std::int64_t value, Alphabet alphabet) const {
  return compiled_->table(alphabet).find(value);
}

}  // namespace softlock
