// Levels and explanations for a terminal. Colour only repeats what the characters say.
#include <functional>

#include "host/io/formats/floors.hpp"
#include "host/render/fix.hpp"
#include "host/render/terminal.hpp"
#include "kernels/model/joining.hpp"

namespace softlock {
namespace draw {
namespace {

constexpr u32 largest_map = 64;
constexpr u32 rows_around_an_edit = 9;
constexpr u32 columns_around_an_edit = 33;
constexpr std::size_t most_floors_shown = 8;
constexpr std::size_t most_moves_shown = 400;

std::string style_of(const Symbols& symbols, TileCode code) {
  if (symbols.colour[code] != nullptr) return "1;38;5;" + std::to_string(symbols.colour[code]->terminal);
  return code == unknown_tile ? "1;41" : code <= detail::code::floor ? "2" : "1";
}

/// Rows of cells that are `cell_width` characters each, with row numbers and every fifth column's. A shifted
/// row of hexes is indented by one character, and shifted columns go on a line of their own.
std::string ruled(const Layout& layout, Window window, Position origin, u32 cell_width,
                  const std::function<std::string(Place)>& cell) {
  const auto row_number = [&](u32 y) {
    return std::to_string(detail::coordinates({window.top + y, 0}, origin)[0]);
  };
  const std::size_t margin = std::max(row_number(0).size(), row_number(window.height - 1).size()) + 2;
  std::string text;
  for (u32 x = 0; x < window.width; ++x) {
    const std::int64_t column = detail::coordinates({0, window.left + x}, origin)[1];
    const std::size_t at = margin + 1 + std::size_t{x} * cell_width;
    if (column % 5 == 0 && text.size() < at) text = padded(text, at) + std::to_string(column);
  }
  const auto add_line = [&](u32 row, const std::string& number, bool lower) {
    text.append("\n").append(margin - number.size(), ' ').append(number);
    text.append(layout.has_hex_rows() && layout.is_shifted(row) ? "  " : " ");
    for (u32 column = window.left; column < window.left + window.width; ++column) {
      const bool elsewhere = layout.has_hex_columns() && layout.is_shifted(column) != lower;
      text += elsewhere ? std::string(cell_width, ' ') : cell({row, column});
    }
    text.erase(text.find_last_not_of(' ') + 1);
  };
  for (u32 y = 0; y < window.height; ++y) {
    add_line(window.top + y, row_number(y), false);
    if (layout.has_hex_columns()) add_line(window.top + y, "", true);
  }
  return text + "\n";
}

/// As ruled(), with each floor of a joined level on its own.
std::string ruled_floors(const Layout& layout, Window window, const Caption& caption, u32 cell_width,
                         const std::function<std::string(Place)>& cell) {
  if (caption.floors.empty()) return ruled(layout, window, caption.origin, cell_width, cell);
  std::string text;
  for (const Floor& floor : caption.floors) {
    const Window part = window.on(floor);
    if (part.width == 0) continue;
    text.append(text.empty() ? "" : "\n").append(io::printable(floor.title)).append("\n");
    text += ruled(layout, part, origin_for(floor), cell_width, cell);
  }
  return text;
}

/// What a map cannot show: a line for the wrap, for diagonal steps and for each key held.
std::string notes_on(const LegendSpec& legend) {
  std::string text;
  if (legend.movement.grid == Movement::Grid::diagonal) text += "  Steps may be diagonal.\n";
  if (legend.movement.open_top)
    text += "  There is air above the level. A route through it is drawn on row 0.\n";
  if (legend.movement.wraps_x()) text += "  The east and west edges meet.\n";
  if (legend.movement.wraps_y()) text += "  The north and south edges meet.\n";
  if (!legend.holds.empty())
    text += "  The player starts with " + detail::describe(Lock{legend.holds}) + ".\n";
  return text;
}

/// "E3 S NW2 flip link".
std::string runs_of(std::string_view moves) {
  constexpr std::array words = {"N", "E", "S", "W", "NE", "SE", "SW", "NW", "flip", "link"};
  static_assert(words.size() == move_letters.size());
  std::string text;
  while (!moves.empty() && text.size() < most_moves_shown) {
    const std::size_t length = std::min(moves.find_first_not_of(moves.front()), moves.size());
    text.append(text.empty() ? "" : " ")
        .append(words.at(move_letters.find(moves.front())))
        .append(length > 1 ? std::to_string(length) : "");
    moves.remove_prefix(length);
  }
  return moves.empty() ? text : text + " ... (" + io::with_commas(moves.size()) + " more in the JSON)";
}

/// An explanation's map, with a key to what it has drawn.
class MarkedMap {
 public:
  MarkedMap(const Scene& scene, Ink ink)
      : scene_(scene),
        level_(scene.level),
        symbols_(scene.symbols),
        ink_(ink),
        lost_(!scene.losing.empty()),
        ice_(level_.legend.find({Role::ice})) {
    const auto is_small = [](const Floor& floor) {
      return std::max(floor.height, floor.width) <= largest_map;
    };
    const std::vector<Floor>& floors = level_.caption.floors;
    const bool shows_all =
        !floors.empty() && floors.size() <= most_floors_shown && std::ranges::all_of(floors, is_small);
    window_ = scene.window(shows_all ? max_side : largest_map);
    const std::vector<Place>& way = lost_ ? scene.losing.path : scene.winning.path;
    route_.insert(way.begin(), way.end());
  }

  /// A part of it, with no key.
  std::string tiles(Window window) {
    window_ = window;
    return ruled_floors(scene_.layout, window_, level_.caption, 2, [&](Place place) { return cell(place); });
  }

  std::string write() {
    std::string text = tiles(window_);
    text += key() + notes_on(level_.legend.spec());
    if (window_.height != level_.height || window_.width != level_.width)
      text += "  This is a part of the level. The SVG has all of it.\n";
    return text;
  }

 private:
  struct Mark {
    std::string glyph{};
    const char* style = "";
  };

  [[nodiscard]] Mark mark_of(Place place) const {
    if (scene_.trapped[scene_.index(place)]) return {symbols_.trapped, "1;31"};
    if (route_.contains(place)) return {symbols_.route, lost_ ? "1;33" : "1;32"};
    return !lost_ && scene_.reached[scene_.index(place)] ? Mark{symbols_.trapped, "1;33"} : Mark{};
  }

  std::string draw(const Mark& mark) {
    marks_.insert(mark.glyph);
    return ink_(mark.style, mark.glyph);
  }

  /// Two characters: the tile or the mark that hides it, and then any mark beside it.
  std::string cell(Place place) {
    const TileCode code = scene_.code(place);
    const Mark mark = mark_of(place);
    const bool hidden = code == detail::code::floor && !mark.glyph.empty() && !scene_.is_dressed_floor(place);
    const std::string glyph = hidden ? mark.glyph : scene_.glyph(place);
    const std::string style = hidden ? mark.style : style_of(symbols_, code);
    if (hidden) {
      marks_.insert(glyph);
    } else if (code >= detail::code::first_key || glyph != std::string(1, "#.SG^>v<~"[code])) {
      keyed_[level_.legend.compiled().usual_code(code)].insert(glyph);
    }
    if (scene_.is_fatal(place)) return ink_("1;97;41", glyph + "!");
    if (std::ranges::count(scene_.named, place) != 0) return ink_(style + ";7", glyph + "*");
    if (!hidden && !mark.glyph.empty() && (code == ice_ || code == detail::code::floor))
      return ink_(style, glyph) + draw(mark);
    const Place next{place.row, place.column + 1};
    const bool solid = code == detail::code::wall && !scene_.layout.is_hex() && window_.holds(next) &&
                       scene_.code(next) == code && scene_.glyph(next) == glyph;
    return solid ? ink_(style, glyph + glyph) : ink_(style, glyph) + " ";
  }

  [[nodiscard]] std::string key() const {
    std::vector<std::string> notes;
    if (marks_.contains(symbols_.route))
      notes.push_back(symbols_.route + (lost_ ? " the losing route" : " the winning route"));
    if (lost_) notes.emplace_back("! the point of no return");
    if (marks_.contains(symbols_.trapped))
      notes.push_back(symbols_.trapped + (lost_ ? " trapped" : " where the player can get"));
    if (scene_.names_more()) notes.emplace_back("* named above");
    std::string text = notes.empty() ? "" : "\n  " + io::join(notes, "   ") + "\n";
    for (const auto& [code, glyphs] : keyed_) {
      text.append("  ")
          .append(ink_(style_of(symbols_, code), io::join(glyphs, " ")))
          .append(" ")
          .append(detail::describe(level_.legend, code, level_.caption.link_names))
          .append("\n");
    }
    return text;
  }

  const Scene& scene_;
  const Explanation& level_;
  const Symbols& symbols_;
  Ink ink_;
  bool lost_;
  TileCode ice_;
  Window window_;
  std::set<Place> route_;
  std::set<std::string> marks_;                      ///< Those that were drawn.
  std::map<TileCode, std::set<std::string>> keyed_;  ///< The letters drawn, but for those that are built in.
};

/// The edits, and the tiles around them as they would then be.
std::string fix_text(const Explanation& explanation, Ink ink) {
  const std::string heading = fix_heading(explanation);
  if (edits_of(explanation).empty()) return heading.empty() ? "" : "\n" + heading + "\n";
  std::string text = "\n" + ink("1;34", heading) + "\n";
  for (const std::string& line : fix_lines(explanation)) text += paragraph("  ", 4, line);

  constexpr std::size_t most_windows = 4;
  const Explanation fixed = with_fix_made(explanation);
  Scene scene(fixed);
  std::vector<Window> windows;
  for (const Edit& edit : edits_of(explanation)) {
    for (const Place place : {source_of(edit), target_of(edit)}) scene.named.push_back(place);
    scene.focus = target_of(edit);
    if (windows.size() < most_windows &&
        std::ranges::none_of(windows, [&](Window window) { return window.holds(scene.focus); }))
      windows.push_back(scene.window(rows_around_an_edit, columns_around_an_edit));
  }
  for (const Window window : windows) text += "\n" + MarkedMap(scene, ink).tiles(window);
  return text + "\n  * changed\n";
}

/// " of 'x'", " of id 7", " of 'Door'", or nothing for a tile that a reader put there.
std::string value_words(io::Value value, Alphabet alphabet, const LegendSpec& legend) {
  std::int64_t id = value.bits;
  if (id >= detail::character_id(0) && id < pad_id) {
    id -= detail::character_id(0);
    alphabet = Alphabet::characters;
  }
  if (id == pad_id) return " of padding";
  if (id >= io::unlisted_id && id < named_id(0)) return {};
  if (id >= named_id(0) && id < named_id(legend.named.size())) {
    const NamedTile& named = legend.named[id - named_id(0)];
    return " of " +
           io::in_quotes(named.name).append(named.number ? ", number " + std::to_string(*named.number) : "");
  }
  if (alphabet == Alphabet::characters && id >= 0 && id <= 0x10FFFF && (id < 0xD800 || id > 0xDFFF)) {
    return " of " + io::describe_character(static_cast<char32_t>(id));
  }
  return " of id " + io::describe_id(value, legend.ids.empty());
}

/// A line for each value that the level has: its symbol, its meaning and its count.
std::string key_of(const Legend& legend, const Batch& batch, std::span<const TileCode> codes,
                   const Symbols& symbols, const Caption& caption, Ink ink) {
  constexpr std::size_t most_values = 64;
  const auto* tiles = std::get_if<TileBatch>(&batch);
  if (tiles != nullptr && tiles->alphabet == Alphabet::codes) tiles = nullptr;
  const std::size_t width = shape_of(batch).width;
  std::map<std::pair<TileCode, io::Value>, std::uint64_t> counts;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const Place place{static_cast<u32>(i / width), static_cast<u32>(i % width)};
    if (codes[i] == detail::code::wall && !caption.floors.empty() &&
        io::floor_at(caption.floors, place.row, place.column) == nullptr)
      continue;
    io::Value value;
    if (tiles != nullptr) value = io::value_at(*tiles, place.row, place.column);
    value.bits = legend.compiled().usual_id(value.bits);
    ++counts[{legend.compiled().usual_code(codes[i]), value}];
  }
  std::string text;
  std::size_t lines = 0;
  for (const auto& [sort, count] : counts) {
    const auto [code, value] = sort;
    if (++lines > most_values)
      return text + "  and " + io::counted(counts.size() - most_values, "more value") + "\n";
    text.append("  ").append(ink(style_of(symbols, code), symbols.glyph[code])).append("  ");
    std::string found = io::counted(count, "tile");
    if (tiles != nullptr) found += value_words(value, tiles->alphabet, legend.spec());
    text.append(padded(found, 22))
        .append(" ")
        .append(detail::describe(legend, code, caption.link_names))
        .append("\n");
  }
  return text;
}

}  // namespace
}  // namespace draw

std::string to_text(const Explanation& explanation, bool colour) {
  const draw::Ink ink{colour};
  std::string text = ink("1", draw::heading(explanation.caption, explanation.height, explanation.width)) +
                     "\n" + draw::outcome(explanation) + "\n";
  if (explanation.verdict.status == Status::judged) text += draw::scores(explanation.metrics) + "\n";
  text += draw::causes_text(explanation, ink);
  text += "\n" + draw::MarkedMap(draw::Scene(explanation), ink).write();
  const auto list = [&](const std::string& label, const std::string& moves) {
    text += draw::paragraph("", 2, label + io::counted(moves.size(), "step") + ": " + draw::runs_of(moves));
  };
  if (explanation.win || explanation.dead_end) text += "\n";
  if (explanation.dead_end) list("Lost in ", explanation.dead_end->moves);
  if (explanation.win) list("Won in ", *explanation.win);
  return text + draw::fix_text(explanation, ink);
}

std::string show(const Legend& legend, const Batch& batch, std::size_t level, const Caption& caption,
                 bool colour) {
  const Batch one = detail::one_level(batch, level);
  Validator validator(legend, {.rules = rule::defaults, .threads = 1});
  const Shape shape = shape_of(one);
  const draw::Window whole = {0, 0, static_cast<std::uint32_t>(shape.height),
                              static_cast<std::uint32_t>(shape.width)};
  std::vector<TileCode> codes(shape.area());
  validator.decode(one, codes);
  const draw::Symbols symbols(legend);
  const draw::Layout layout(legend.spec().movement);
  const draw::Ink ink{colour};
  const std::string map =
      draw::ruled_floors(layout, whole, caption, layout.is_hex() ? 2 : 1, [&](Place place) {
        const TileCode code = codes[place.row * shape.width + place.column];
        return ink(draw::style_of(symbols, code), symbols.glyph[code]) + (layout.is_hex() ? " " : "");
      });
  return ink("1", draw::heading(caption, whole.height, whole.width)) + "\n\n" + map + "\n" +
         draw::key_of(legend, one, codes, symbols, caption, ink) + draw::notes_on(legend.spec());
}

}  // namespace softlock
