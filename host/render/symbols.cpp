#include "host/render/symbols.hpp"

#include <algorithm>

#include "host/io/formats/strings.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/traits.hpp"

namespace softlock::draw {
namespace {

namespace code = detail::code;
namespace trait = detail::trait;
using detail::has_trait;

constexpr std::array<Colour, 9> colours = {{{"gold", "#b7791f", 178},
                                            {"blue", "#2563eb", 33},
                                            {"purple", "#9333ea", 135},
                                            {"teal", "#0d9488", 37},
                                            {"pink", "#db2777", 205},
                                            {"green", "#4d7c0f", 70},
                                            {"silver", "#64748b", 246},
                                            {"red", "#dc2626", 196},
                                            {"yellow", "#ca8a04", 220}}};

/// By Role: the characters that suit it, the best first.
constexpr std::string_view suitable[] = {"#",
                                         ".",
                                         "S@",
                                         "G",
                                         "^",
                                         ">",
                                         "v",
                                         "<",
                                         "~",
                                         "abcdefghijklmnopqrstuwxyz",
                                         "ABCDEFHIJKLMNOPQRTUWXYZ",
                                         "123456789",
                                         "T@",
                                         "t0",
                                         "_",
                                         "/\\",
                                         "%&",
                                         "=\"",
                                         "xX",
                                         "H|",
                                         "-",
                                         "="};
static_assert(std::size(suitable) == std::size(detail::role_traits));

/// Gives out each character once. An offer fills a glyph only if that is empty and the character is free.
class Glyphs {
 public:
  void offer(std::string& glyph, char32_t character) {
    if (glyph.empty() && taken_.insert(character).second) glyph = io::utf8_of(character);
  }

  void offer_any(std::string& glyph, std::string_view characters) {
    for (const char character : characters) offer(glyph, static_cast<char32_t>(character));
  }

  void reserve(char32_t character) { taken_.insert(character); }

 private:
  std::set<char32_t> taken_;
};

/// The first letter of a key's kind, and for a door the same as its key's in upper case.
char32_t initial_of(const Legend& legend, const Symbols& symbols, std::size_t code) {
  const Tile& tile = legend.tiles()[code];
  if (tile.role != Role::key && tile.role != Role::door) return 0;
  const bool is_key = tile.role == Role::key;
  const std::string& name = is_key ? tile.kind : symbols.glyph[legend.compiled().flat.tiles[code].key];
  const char lower = name.empty() ? ' ' : io::lowered(name).front();
  return lower < 'a' || lower > 'z' ? 0 : static_cast<char32_t>(is_key ? lower : lower - 'a' + 'A');
}

void deal_glyphs(const Legend& legend, Symbols& symbols) {
  const std::size_t count = legend.compiled().first_spare;
  const auto suits = [&](std::size_t code) {
    return suitable[static_cast<std::size_t>(legend.tiles()[code].role)];
  };
  auto& glyph = symbols.glyph;
  Glyphs glyphs;
  for (const TileCode plain : {code::wall, code::floor}) {
    const auto own = legend.spec().tiles.find(static_cast<char32_t>(suits(plain).front()));
    if (own == legend.spec().tiles.end() || legend.find(own->second) == plain)
      glyphs.offer_any(glyph[plain], suits(plain));
  }
  for (const auto& [character, tile] : legend.spec().tiles) {
    if (fills_one_column(character)) glyphs.offer(glyph[legend.find(tile)], character);
    glyphs.reserve(character);
  }
  glyphs.offer_any(glyph[unknown_tile], "?!`'");
  glyphs.offer_any(symbols.route, "+o,'");
  glyphs.offer_any(symbols.trapped, ":;,`");
  for (std::size_t code = 0; code < count; ++code) {
    const Role role = legend.tiles()[code].role;
    if (role != Role::key && role != Role::door) glyphs.offer_any(glyph[code], suits(code));
    if (role == Role::goal && glyph[code].empty()) glyph[code] = glyph[code::goal];
  }
  for (const Role role : {Role::key, Role::door}) {
    for (const bool by_initial : {true, false}) {
      for (std::size_t code = 0; code < count; ++code) {
        if (legend.tiles()[code].role != role) continue;
        if (!by_initial) glyphs.offer_any(glyph[code], suits(code));
        if (const char32_t initial = initial_of(legend, symbols, code)) glyphs.offer(glyph[code], initial);
      }
    }
  }
  const auto settle = [&](std::string& wanting) {
    for (char32_t character = '~'; character > '*' && wanting.empty(); --character)
      glyphs.offer(wanting, character);
    if (wanting.empty()) wanting = "$";
  };
  for (std::string* mark : {&glyph[unknown_tile], &symbols.route, &symbols.trapped}) settle(*mark);
  for (std::size_t code = 0; code < count; ++code) settle(glyph[code]);
}

/// Colours the tiles for which `belongs(role)`, by name. A name that is a colour gets it, and the others get
/// those that are left, in turn.
template <class Belongs>
void deal_colours(const Legend& legend, Symbols& symbols, std::size_t turn, Belongs belongs) {
  std::map<std::string, const Colour*> by_name;
  for (const Tile& tile : legend.tiles()) {
    if (belongs(tile.role)) by_name.emplace(tile.kind, nullptr);
  }
  std::vector<const Colour*> left;
  for (const Colour& colour : colours) {
    if (by_name.contains(colour.name)) {
      by_name[colour.name] = &colour;
    } else {
      left.push_back(&colour);
    }
  }
  for (auto& [name, colour] : by_name) {
    if (colour == nullptr)
      colour = left.empty() ? &colours[turn++ % colours.size()] : left[turn++ % left.size()];
  }
  for (std::size_t code = 0; code < legend.tiles().size(); ++code) {
    if (belongs(legend.tiles()[code].role)) symbols.colour[code] = by_name[legend.tiles()[code].kind];
  }
}

}  // namespace

bool fills_one_column(char32_t character) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {0x21, 0x7E}, {0xC0, 0x24F}, {0x391, 0x45F}, {0x2190, 0x21FF}, {0x2500, 0x25FC}};
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return character >= range.first && character <= range.second; });
}

Symbols::Symbols(const Legend& legend) {
  deal_glyphs(legend, *this);
  deal_colours(legend, *this, 0, [](Role role) { return role == Role::key; });
  deal_colours(legend, *this, 2, [](Role role) { return has_trait(role, trait::link); });
  deal_colours(legend, *this, 4, [](Role role) { return has_trait(role, trait::coloured); });
  const detail::FlatLegend& flat = legend.compiled().flat;
  for (std::size_t lock = flat.first_door; lock < flat.tile_count; ++lock) {
    colour[lock] = colour[flat.tiles[lock].key];
    glyph[lock] = glyph[legend.compiled().usual_code(static_cast<TileCode>(lock))];
  }
}

}  // namespace softlock::draw
