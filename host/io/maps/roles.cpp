#include "host/io/maps/roles.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/joining.hpp"
#include "kernels/model/own_metrics.hpp"
#include "kernels/model/selector.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::maps {
namespace {

/// Whether `names_it` holds for the tiles of some house rule, or for some that a metric of the legend names.
template <class NamesIt>
bool is_counted(const LegendSpec& spec, NamesIt names_it) {
  return std::ranges::any_of(spec.house_rules, names_it) ||
         std::ranges::any_of(spec.metrics, [&](const OwnMetric& own) {
           return names_it(detail::as_rule(own.tiles)) || names_it(detail::as_rule(own.to)) ||
                  names_it(detail::as_rule(own.walls));
         });
}

bool has_field(const Thing& thing, const std::string& field, const std::string& value) {
  const auto [begin, end] = thing.fields.equal_range(field);
  return begin == end ? value == "null"
                      : std::any_of(begin, end, [&](const auto& entry) { return entry.second == value; });
}

std::string selector_of(const NamedTile& entry) {
  std::string text = entry.name;
  for (const auto& [field, value] : entry.fields)
    text.append("[").append(field).append("=").append(value).append("]");
  return io::excerpt(text);
}

}  // namespace

std::string describe(const Thing& thing, const Layer& layer) {
  constexpr std::array nouns = {"tile", "value", "object", "entity"};
  constexpr std::size_t fields_shown = 4;
  std::string text = nouns[static_cast<std::size_t>(thing.kind)];
  if (thing.id)
    text.append(thing.kind == Thing::Kind::object ? " with tile " : " ").append(std::to_string(*thing.id));
  if (!thing.name.empty()) text.append(" ").append(io::excerpt(thing.name));
  std::vector<std::string> fields;
  for (const auto& [field, value] : thing.fields) {
    if (fields.size() < fields_shown && field != "iid" && value != thing.name) {
      fields.push_back(
          io::printable(io::clipped(field, 40)).append("=").append(io::printable(io::clipped(value, 40))));
    }
  }
  if (!fields.empty()) text.append(" (").append(io::join(fields, ", ")).append(")");
  return text + " on layer " + io::excerpt(layer.names.front());
}

std::string opening_of(const Tile& tile) {
  const std::string role(role_names[static_cast<std::size_t>(tile.role)]);
  return "{ opening = " +
         (tile.kind.empty() ? '"' + role + '"' : "{ " + role + " = \"" + io::printable(tile.kind) + "\" }") +
         " }";
}

Roles::Roles(Legend legend)
    : legend_(std::move(legend)), has_link_fields_(std::ranges::any_of(legend_.tiles(), [](const Tile& tile) {
        return !detail::link_field(tile).empty();
      })) {
  const std::vector<NamedTile>& named = legend_.spec().named;
  for (std::size_t i = 0; i < named.size(); ++i)
    entries_.emplace(Key{named[i].scope, named[i].name, named[i].number}, i);
}

Ink Roles::plain(std::int64_t id) const {
  const TileCode code = legend_.code(id);
  if (code == unknown_tile) return {.id = id};
  const detail::FlatTile& meaning = legend_.compiled().flat_tiles[code];
  return {.id = id,
          .code = code,
          .role = meaning.role,
          .counted = is_counted(legend_.spec(), [&](const HouseRule& rule) { return rule.ids.contains(id); }),
          .each = meaning.each,
          .spends = meaning.spent,
          .by_field = !detail::link_field(legend_.tiles()[code]).empty()};
}

Ink Roles::named(std::size_t index) const {
  const NamedTile& entry = legend_.spec().named[index];
  Ink ink = entry.tile ? plain(named_id(index)) : Ink{.ignored = true};
  ink.opening = entry.opening;
  ink.counted =
      is_counted(legend_.spec(), [&](const HouseRule& rule) { return detail::selects(rule, entry); });
  return ink;
}

std::optional<Ink> Roles::find(Scope scope, const std::string& name,
                               std::optional<std::int64_t> number) const {
  const auto found = entries_.find({scope, name, number});
  return found == entries_.end() ? std::nullopt : std::optional(named(found->second));
}

bool Roles::ignores(const Layer& layer) const {
  for (const std::string& name : layer.names) {
    if (const auto whole = find(Scope::layer, name, std::nullopt)) return whole->ignored;
    const auto next = entries_.lower_bound({Scope::layer, name, std::nullopt});
    if (next != entries_.end() && std::get<0>(next->first) == Scope::layer &&
        std::get<1>(next->first) == name)
      return false;
  }
  return layer.only_if_named;
}

bool Roles::names_zero(const Layer& layer) const {
  // On a layer of art, 0 is the tileset's first tile.
  return !layer.only_if_named && find(Scope::layer, layer.names.front(), 0).has_value();
}

std::optional<Ink> Roles::by_layer(const Thing& thing, const Layer& layer) const {
  for (const std::string& name : layer.names) {
    if (const auto ink = find(Scope::layer, name, thing.id)) return ink;
    if (const auto ink = find(Scope::layer, name, std::nullopt)) return ink;
  }
  return std::nullopt;
}

std::optional<Ink> Roles::by_number(const Thing& thing) const {
  if (const auto ink = find(Scope::tileset, thing.tileset, thing.id_in_tileset);
      ink && !thing.tileset.empty())
    return ink;
  if (!thing.id) return std::nullopt;
  if (legend_.spec().ids.contains(*thing.id)) return plain(*thing.id);
  return find(Scope::id, "", thing.id);
}

/// The entry with the most fields wins, and among those one that names the class.
std::optional<Ink> Roles::by_class(const Thing& thing) const {
  const std::vector<NamedTile>& all = legend_.spec().named;
  const auto rank = [&](std::size_t index) {
    return std::pair(all[index].fields.size(), !all[index].name.empty());
  };
  std::vector<std::size_t> matches;
  for (const std::string& name : std::set<std::string>{thing.name, ""}) {
    const auto [begin, end] = entries_.equal_range({Scope::class_name, name, std::nullopt});
    for (auto entry = begin; entry != end; ++entry) {
      const auto holds = [&](const auto& wanted) { return has_field(thing, wanted.first, wanted.second); };
      if (std::ranges::all_of(all[entry->second].fields, holds)) matches.push_back(entry->second);
    }
  }
  if (matches.empty()) return std::nullopt;
  const std::size_t best = std::ranges::max(matches, {}, rank);
  for (const std::size_t other : matches) {
    if (rank(other) == rank(best) &&
        (all[other].tile != all[best].tile || all[other].opening != all[best].opening)) {
      throw Fault("has two roles, from " + selector_of(all[best]) + " and " + selector_of(all[other]) +
                  "; add an entry with the fields of both");
    }
  }
  return named(best);
}

Ink Roles::ink_of(const Thing& thing, const Layer& layer) const {
  // An object's class is its own, while a tile shares its class with others.
  const bool class_first = thing.kind == Thing::Kind::object;
  const bool by_id = !layer.only_if_named;  // In LDtk, [ids] is for IntGrid values and not for art.
  std::optional<Ink> ink = by_layer(thing, layer);
  try {
    if (!ink && !class_first && by_id) ink = by_number(thing);
    if (!ink) ink = by_class(thing);
  } catch (const Fault& fault) {
    throw Fault(describe(thing, layer) + " " + fault.what());
  }
  if (!ink && by_id) ink = by_number(thing);
  if (!ink && !thing.tileset.empty()) ink = find(Scope::tileset, thing.tileset, std::nullopt);
  if (ink) return *ink;
  Ink other = plain(by_id ? thing.id.value_or(io::unlisted_id) : io::unlisted_id);
  other.ignored = other.code == unknown_tile;
  if (other.ignored && !legend_.spec().ignore_other)
    throw Fault(describe(thing, layer) + " has no role in the legend");
  return other;
}

Ink Roles::empty() const { return plain(0); }

std::vector<Ink> Roles::aliases_of(const Ink& door) const {
  const detail::CompiledLegend& compiled = legend_.compiled();
  std::vector<Ink> inks{door};
  const std::vector<detail::DoorAlias>& aliases = compiled.aliases;
  for (auto alias = std::ranges::lower_bound(aliases, door.id, {}, &detail::DoorAlias::id);
       alias != aliases.end() && alias->id == door.id; ++alias)
    inks.push_back(plain(compiled.alias_id(static_cast<std::size_t>(alias - aliases.begin()))));
  return inks;
}

std::string Roles::name_of(TileCode code) const {
  const Role role = role_of(code);
  if (role == Role::floor) return "a plain tile";
  const std::string noun = detail::traits_of(role).noun;
  return role == Role::ice || role == Role::stairs ? noun : (noun.front() == 'a' ? "an " : "a ") + noun;
}

std::string Roles::why_undecided(const Thing& thing, const Layer& layer, TileCode beneath) const {
  const Ink ink = ink_of(thing, layer);  // Before any flip, as the legend has it.
  const bool is_floor = ink.role == Role::floor;
  std::string text = "is ";
  return text.append(is_floor ? "floor" : name_of(ink.code))
      .append(", and lies on ")
      .append(name_of(beneath))
      .append(R"(; give it or its layer the role "ignore" if it is decoration, such as a rug, or )")
      .append(is_floor ? R"("opening")" : opening_of(legend_.tiles()[ink.code]))
      .append(" if it replaces what is beneath it, such as a bridge");
}

Ink Roles::turned(Ink ink, std::uint32_t flips, double degrees) const {
  const double quarters = std::fmod(degrees, 360) / 90 + 4;
  if (std::abs(quarters - std::round(quarters)) > 1e-3)
    throw Fault("is an arrow that is turned by no multiple of 90 degrees");
  // North, east, south and west are 0 to 3.
  int way = static_cast<int>(ink.role) - static_cast<int>(Role::one_way_north);
  if ((flips & flip::diagonal) != 0) way = 3 - way;
  if ((flips & flip::horizontal) != 0) way = (4 - way) % 4;
  if ((flips & flip::vertical) != 0) way = (6 - way) % 4;
  const auto role =
      static_cast<Role>(static_cast<int>(Role::one_way_north) + (way + std::lround(quarters)) % 4);
  if (role == ink.role) return ink;
  // The turned arrow gets its role's id, which no house rule or metric can name.
  if (ink.counted)
    throw Fault(
        "is a flipped or turned arrow, which the legend's house rules and metrics cannot count; use a tile "
        "that points that way");
  Ink arrow = plain(role_id(role));
  arrow.opening = ink.opening;
  return arrow;
}

}  // namespace softlock::maps
