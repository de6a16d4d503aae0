#include "softlock/legend.hpp"

#include <algorithm>
#include <span>

#include "kernels/model/code_tables.hpp"
#include "kernels/model/legend_checks.hpp"
#include "kernels/model/own_metrics.hpp"
#include "kernels/model/sites.hpp"
#include "kernels/model/take_offs.hpp"
#include "kernels/model/tile_codes.hpp"

namespace softlock {
namespace {

using detail::CodeRun;
using detail::CodeTable;
using detail::CompiledLegend;
using detail::FlatTile;
using detail::has_trait;
using detail::normalised;
using detail::run_of;
using detail::u32;
namespace trait = detail::trait;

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
  if (run_of(tile) == CodeRun::extra && !has_trait(tile.role, trait::solid))
    census |= detail::census_no_lanes;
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
    all.first_extra += run_of(tile) < CodeRun::extra ? 1 : 0;
    all.first_door += run_of(tile) < CodeRun::door ? 1 : 0;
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
  legend->tiles = detail::distinct_tiles(legend->spec);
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
