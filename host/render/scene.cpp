#include "host/render/scene.hpp"

#include <cmath>

#include "host/io/formats/strings.hpp"

namespace softlock::draw {
namespace {

namespace code = detail::code;

constexpr std::array<Colour, 9> colours = {{{"gold", "#b7791f", 178},
                                            {"blue", "#2563eb", 33},
                                            {"purple", "#9333ea", 135},
                                            {"teal", "#0d9488", 37},
                                            {"pink", "#db2777", 205},
                                            {"green", "#4d7c0f", 70},
                                            {"silver", "#64748b", 246},
                                            {"red", "#dc2626", 196},
                                            {"yellow", "#ca8a04", 220}}};

/// Gives each of a range of codes the letter that it wishes for, or else any that is left, or else
/// `last_resort`.
template <class Wish>
void deal_letters(std::span<char> glyphs, std::string letters, char last_resort, Wish wish) {
  const auto take = [&](char& glyph, std::size_t at) {
    if (glyph != 0 || at >= letters.size()) return;
    glyph = letters[at];
    letters.erase(at, 1);
  };
  for (u32 i = 0; i < glyphs.size(); ++i) take(glyphs[i], letters.find(wish(i)));
  for (char& glyph : glyphs) take(glyph, 0);
  std::ranges::replace(glyphs, '\0', last_resort);
}

}  // namespace

Symbols::Symbols(const Legend& legend) {
  constexpr char case_bit = 'a' - 'A';
  const detail::FlatLegend& flat = legend.compiled().flat;
  const auto codes = [&](u32 first, u32 end) { return std::span(glyph).subspan(first, end - first); };
  std::ranges::copy(std::string_view("#.SG^>v<~"), glyph.begin());
  deal_letters(codes(code::first_key, flat.first_door), "abcdefghijklmnopqrstuwxyz", '$', [&](u32 i) {
    return static_cast<char>(legend.tiles()[code::first_key + i].kind.front() | case_bit);
  });
  u32 first_goal = flat.first_door;
  const auto first_spare = static_cast<u32>(legend.compiled().first_spare);
  while (first_goal < first_spare && flat.tiles[first_goal].role == Role::door) ++first_goal;
  deal_letters(codes(flat.first_door, first_goal), "ABCDEFHIJKLMNOPQRTUWXYZ", '=', [&](u32 i) {
    return static_cast<char>(glyph[flat.tiles[flat.first_door + i].key] & ~case_bit);
  });
  std::ranges::fill(codes(first_goal, first_spare), 'G');
  for (u32 spare = first_spare; spare < flat.tile_count; ++spare)
    glyph[spare] = glyph[legend.compiled().usual_code(static_cast<TileCode>(spare))];
  glyph[unknown_tile] = '?';

  for (u32 key = code::first_key; key < flat.first_door; ++key) {
    const auto* named = std::ranges::find(colours, legend.tiles()[key].kind, &Colour::name);
    colour[key] = named != colours.end() ? named : &colours[(key - code::first_key) % colours.size()];
  }
  for (u32 lock = flat.first_door; lock < flat.tile_count; ++lock)
    colour[lock] = colour[flat.tiles[lock].key];
}

Scene::Scene(const Explanation& subject)
    : level(subject), symbols(subject.legend), trapped(subject.tiles.size()) {
  if (level.win) winning = level.follow(*level.win);
  for (const Cause& cause : level.causes) named.insert(named.end(), cause.places.begin(), cause.places.end());
  focus = named.empty() ? level.start.value_or(Place{}) : named.front();
  if (!level.dead_end) return;
  losing = level.follow(level.dead_end->moves);
  focus = losing.back();
  for (const Place place : level.dead_end->trapped) trapped[index(place)] = true;
}

Window Scene::window(u32 side) const {
  const u32 height = std::min(side, level.height);
  const u32 width = std::min(side, level.width);
  return {std::min(focus.row - std::min(focus.row, height / 2), level.height - height),
          std::min(focus.column - std::min(focus.column, width / 2), level.width - width), height, width};
}

std::string heading(const Caption& caption, u32 height, u32 width) {
  return (caption.title.empty() ? "" : io::printable(caption.title) + ", ") + std::to_string(height) + "x" +
         std::to_string(width) + " tiles";
}

std::string outcome(const Explanation& explanation) {
  const Verdict verdict = explanation.verdict;
  if (verdict.status != Status::judged) return "Invalid: it has a tile that the legend does not know.";
  const auto list = [&](Rules rules) { return io::join(explanation.legend.names_of(rules), ", "); };
  return (verdict.broken == 0 ? "Breaks no rule" : "Breaks " + list(verdict.broken)) +
         (verdict.undecided == 0 ? "." : "; undecided on " + list(verdict.undecided) + ".");
}

std::string scores(const Metrics& metrics) {
  const std::string steps = (metrics.undecided & metric::steps) != 0 ? "steps undecided"
                            : metrics.steps == no_steps              ? "no win"
                                                        : io::counted(metrics.steps, "step") + " to win";
  const std::string progress = (metrics.undecided & metric::progress) != 0
                                   ? "undecided"
                                   : io::with_decimals(std::floor(metrics.progress * 100 + 1e-9), 0) + "%";
  return io::counted(metrics.regions, "region") + ", " + io::counted(metrics.zones, "zone") + ", " + steps +
         ", progress " + progress + ".";
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (text.size() > width) {
    std::size_t end = text.rfind(' ', width);
    if (end == std::string_view::npos) {
      for (end = width; (text[end] & 0xC0) == 0x80;) --end;  // Not within a character.
    }
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(text[end] == ' ' ? end + 1 : end);
  }
  lines.emplace_back(text);
  return lines;
}

}  // namespace softlock::draw
