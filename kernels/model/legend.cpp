#include "softlock/legend.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/house_rules.hpp"
#include "kernels/model/sites.hpp"
#include "softlock/error.hpp"

namespace softlock {
namespace {

using detail::CodeTable;
using detail::CompiledLegend;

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

/// Calls `visit(place, tile)` for every tile that the spec defines.
template <class Visit>
void for_each_tile(const LegendSpec& spec, Visit visit) {
  for (const auto& [character, tile] : spec.tiles) visit(detail::describe_tile(character), tile);
  for (const auto& [id, tile] : spec.ids) visit("id " + std::to_string(id), tile);
  for (const NamedTile& named : spec.named) {
    if (named.tile) visit("'" + named.name + "'", *named.tile);
  }
  if (spec.other) visit("'other'", *spec.other);
  if (spec.pad) visit("'pad'", *spec.pad);
}

void check_lock(const std::string& place, const Lock& lock, const std::set<std::string>& supplied,
                const std::set<std::string>& spent) {
  std::set<std::string> named;
  for (const KeyCounts& counts : lock) {
    if (counts.empty()) refuse(place + " has an empty lock");
    for (const auto& [kind, count] : counts) {
      const auto needs = std::string(place).append(" needs the key '").append(kind).append("'");
      if (!supplied.contains(kind)) refuse(needs + ", which no tile supplies");
      if (count == 0) refuse(needs + " 0 times; a count is at least 1");
      if (count == all_keys && spent.contains(kind)) refuse(needs + ", which is spent and so needs a number");
      named.insert(kind);
    }
  }
  const auto spends = std::ranges::find_if(named, [&](const auto& kind) { return spent.contains(kind); });
  if (spends == named.end()) return;
  if (named.size() > 1) refuse(place + " names the spent key '" + *spends + "' beside another kind");
  if (std::ranges::any_of(lock, [&](const KeyCounts& counts) { return counts != lock.front(); })) {
    refuse(place + " gives the spent key '" + *spends + "' two counts, so how many it uses up is ambiguous");
  }
}

void check_spec(const LegendSpec& spec) {
  if (spec.tiles.empty() && spec.ids.empty() && spec.named.empty()) refuse("the legend defines no tiles");
  if (spec.other && spec.ignore_other) refuse("'other' has a role, and is ignored too");
  std::set<std::string> supplied;
  for_each_tile(spec, [&](const std::string&, const Tile& tile) {
    if (tile.role == Role::key) supplied.insert(tile.kind);
  });
  for (const std::string& kind : spec.spent) {
    if (!supplied.contains(kind)) refuse("'spent' names the key '" + kind + "', which no tile supplies");
  }
  for_each_tile(spec, [&](const std::string& place, const Tile& tile) {
    if (tile.role > Role::door) refuse(place + " has no known role");
    if (tile.role == Role::key && tile.kind.empty()) refuse(place + " is a key with no kind");
    if (tile.role != Role::key && !tile.kind.empty()) refuse(place + " has a kind, but is not a key");
    if (tile.role == Role::door && tile.lock.empty()) refuse(place + " has an empty lock");
    if (tile.role != Role::door && tile.role != Role::goal && !tile.lock.empty()) {
      refuse(place + " has a lock, but is neither a door nor a goal");
    }
    if (tile.each && tile.role != Role::door) refuse(place + " has 'each', but is not a door");
    check_lock(place, tile.lock, supplied, spec.spent);
  });
}

/// Locks that list the same alternatives are the same lock, whatever their order.
Tile normalised(Tile tile) {
  std::ranges::sort(tile.lock);
  tile.lock.erase(std::unique(tile.lock.begin(), tile.lock.end()), tile.lock.end());
  return tile;
}

bool code_order(const Tile& a, const Tile& b) {
  const auto rank = [](const Tile& tile) {
    return tile.role == Role::goal && !tile.lock.empty() ? static_cast<int>(Role::door) + 1
                                                         : static_cast<int>(tile.role);
  };
  return std::forward_as_tuple(rank(a), a.kind, a.lock, a.each) <
         std::forward_as_tuple(rank(b), b.kind, b.lock, b.each);
}

std::vector<Tile> distinct_tiles(const LegendSpec& spec) {
  std::set<Tile, decltype(&code_order)> tiles(&code_order);
  for (TileCode code = 0; code < detail::code::first_key; ++code) tiles.insert({static_cast<Role>(code)});
  for_each_tile(spec, [&](const std::string&, const Tile& tile) { tiles.insert(normalised(tile)); });
  if (tiles.size() > unknown_tile) {
    refuse("the legend has " + std::to_string(tiles.size() - detail::code::first_key) +
           " different keys, doors and locked goals; the most is " +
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
/// they cost more when they are kept apart. Four codes a door can colour a plane.
void add_spare_codes(CompiledLegend& legend) {
  constexpr int spares_a_door = 3;
  const LegendSpec& spec = legend.spec;
  if (spec.named.empty() && !spec.ignore_other) return;
  std::multimap<TileCode, TileCode> spares;
  for (const bool spends : {true, false}) {
    for (int round = 0; round < spares_a_door; ++round) {
      for (std::size_t code = 0; code < legend.first_spare && legend.tiles.size() < unknown_tile; ++code) {
        const Tile tile = legend.tiles[code];
        if (tile.role != Role::door || tile.each) continue;
        if (spec.spent.contains(tile.lock.front().begin()->first) != spends) continue;
        spares.emplace(static_cast<TileCode>(code), static_cast<TileCode>(legend.tiles.size()));
        legend.tiles.push_back(tile);
      }
    }
  }
  const auto add_aliases = [&](std::int64_t id, const Tile& tile) {
    const auto [begin, end] = spares.equal_range(code_of(legend, tile));
    for (auto spare = begin; spare != end; ++spare) legend.aliases.push_back({id, spare->second});
  };
  for (const auto& [id, tile] : spec.ids) add_aliases(id, tile);
  for (std::size_t i = 0; i < spec.named.size(); ++i) {
    if (const auto& tile = spec.named[i].tile) add_aliases(named_id(i), *tile);
  }
  std::ranges::stable_sort(legend.aliases, {}, &detail::DoorAlias::id);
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
    bytes.roles[value] =
        code == unknown_tile ? detail::census_unknown : detail::role_bit(legend.tiles[code].role);
    if (code == unknown_tile) continue;
    const auto add = [&](detail::ByteSet& set) {
      auto& half = value < 128 ? set.low : set.high;
      half[value % 16] |= 1U << value / 16 % 8;
      bytes.uses_high = bytes.uses_high || value >= 128;
    };
    const Role role = legend.tiles[code].role;
    if (role == Role::floor || role == Role::start || role == Role::key) add(bytes.open);
    if (role != Role::floor && role != Role::wall) continue;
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
  if (legend.spec.pad) listed.emplace(pad_id, code_of(legend, *legend.spec.pad));
  return make_table(legend, listed, legend.spec.other ? code_of(legend, *legend.spec.other) : unknown_tile);
}

CodeTable identity_table(const CompiledLegend& legend) {
  std::map<std::int64_t, TileCode> listed;
  for (std::size_t code = 0; code < legend.tiles.size(); ++code) {
    listed[static_cast<std::int64_t>(code)] = static_cast<TileCode>(code);
  }
  return make_table(legend, listed, unknown_tile);
}

void flatten(CompiledLegend& legend) {
  using detail::u32;
  u32 keys = 0;
  for (const Tile& tile : legend.tiles) {
    const auto first_term = static_cast<u32>(legend.terms.size());
    bool spent = false;
    for (const KeyCounts& counts : tile.lock) {
      for (const auto& [kind, count] : counts) {
        legend.terms.push_back({count, code_of(legend, Tile::key(kind)), false});
        spent = spent || legend.spec.spent.contains(kind);
      }
      legend.terms.back().last = true;
    }
    const auto end_term = static_cast<u32>(legend.terms.size());
    const detail::LockTerm first = end_term > first_term ? legend.terms[first_term] : detail::LockTerm{};
    legend.flat_tiles.push_back({first_term, end_term & INT32_MAX, tile.each, first.count, first.key,
                                 tile.role, spent, end_term == first_term + 1 && first.count != all_keys});
    keys += tile.role == Role::key ? 1 : 0;
  }
  for (detail::FlatTile& tile : legend.flat_tiles) {
    if (tile.spent)
      tile.simple = std::ranges::count(legend.flat_tiles, tile.key, &detail::FlatTile::key) == 1;
  }
  legend.flat = {legend.flat_tiles.data(), legend.terms.data(), detail::code::first_key + keys,
                 static_cast<u32>(legend.tiles.size()), static_cast<u32>(legend.terms.size())};
}

std::shared_ptr<const CompiledLegend> compile(LegendSpec spec) {
  check_spec(spec);
  detail::check_house_rules(spec);
  auto legend = std::make_shared<CompiledLegend>();
  legend->spec = std::move(spec);
  legend->tiles = distinct_tiles(legend->spec);
  legend->first_spare = legend->tiles.size();
  add_spare_codes(*legend);
  const auto table = [&](Alphabet alphabet) -> CodeTable& {
    return legend->tables[static_cast<int>(alphabet)];
  };
  table(Alphabet::characters) = make_table(*legend, legend->spec.tiles);
  table(Alphabet::ids) =
      legend->spec.ids.empty() ? table(Alphabet::characters) : make_table(*legend, legend->spec.ids);
  table(Alphabet::codes) = identity_table(*legend);
  flatten(*legend);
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
  return code < first_spare || code >= tiles.size() ? code : code_of(*this, tiles[code]);
}

Legend::Legend() {
  static const auto builtin = compile(builtin_spec());
  compiled_ = builtin;
}

Legend::Legend(LegendSpec spec) : compiled_(compile(std::move(spec))) {}

const LegendSpec& Legend::spec() const { return compiled_->spec; }

const std::vector<Tile>& Legend::tiles() const { return compiled_->tiles; }

std::size_t Legend::layer_count() const { return compiled_->first_spare - 1; }

TileCode Legend::code(std::int64_t value, Alphabet alphabet) const {
  return compiled_->table(alphabet).find(value);
}

}  // namespace softlock
