#include "host/render/scene.hpp"

#include <cmath>

#include "host/io/formats/strings.hpp"

namespace softlock::draw {
namespace {

char32_t commonest_floor(const Explanation& level) {
  std::map<char32_t, std::size_t> counts;
  for (std::size_t tile = 0; tile < level.letters.size(); ++tile) {
    if (level.tiles[tile] == detail::code::floor) ++counts[level.letters[tile]];
  }
  // In a small level, enemies may outnumber plain floor, so the usual letters for floor come first.
  for (const char32_t usual : {'.', '-', ' '}) {
    if (counts.contains(usual)) return usual;
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? 0 : most->first;
}

Window window_around(const Explanation& level, Place middle, u32 rows, u32 columns) {
  const u32 height = std::min(rows, level.height);
  const u32 width = std::min(columns, level.width);
  return {std::min(middle.row - std::min(middle.row, height / 2), level.height - height),
          std::min(middle.column - std::min(middle.column, width / 2), level.width - width), height, width};
}

}  // namespace

Scene::Scene(const Explanation& subject)
    : level(subject),
      layout(subject.legend.spec().movement),
      symbols(subject.legend),
      trapped(subject.tiles.size()),
      reached(subject.tiles.size()),
      shades_reach(reach_is_shown(subject)),
      plain_floor(commonest_floor(subject)) {
  if (level.win) winning = {*level.win, level.follow(*level.win)};
  for (const Cause& cause : level.causes) {
    if (cause.same_as == 0) named.insert(named.end(), cause.places.begin(), cause.places.end());
  }
  focus = named.empty() ? level.start.value_or(Place{}) : named.front();
  for (const Place place : level.reached) {
    if (shades_reach && whole().holds(place)) reached[index(place)] = true;
  }
  if (!level.dead_end) return;
  losing = {level.dead_end->moves, level.follow(level.dead_end->moves)};
  if (!losing.empty() && whole().holds(losing.path.back())) focus = losing.path.back();
  for (const Place place : level.dead_end->trapped) {
    if (whole().holds(place)) trapped[index(place)] = true;
  }
}

std::string Scene::glyph(Place place) const {
  const char32_t letter = level.letters.empty() ? 0 : level.letters[index(place)];
  return fills_one_column(letter) ? io::utf8_of(letter) : symbols.glyph[code(place)];
}

bool Scene::is_dressed_floor(Place place) const {
  if (code(place) != detail::code::floor || level.letters.empty()) return false;
  return level.letters[index(place)] != plain_floor && fills_one_column(level.letters[index(place)]);
}

Window Scene::window(u32 rows, u32 columns) const { return window_around(level, focus, rows, columns); }

Window Scene::window_on_named(u32 least, u32 most) const {
  constexpr u32 margins = 6;
  Place first = focus;
  Place last = focus;
  for (const Place place : named) {
    first = {std::min(first.row, place.row), std::min(first.column, place.column)};
    last = {std::max(last.row, place.row), std::max(last.column, place.column)};
  }
  const u32 rows = last.row - first.row + 1;
  const u32 columns = last.column - first.column + 1;
  if (std::max(rows, columns) > most) return window(least);
  return window_around(level, {first.row + rows / 2, first.column + columns / 2},
                       std::clamp(rows + margins, least, most), std::clamp(columns + margins, least, most));
}

std::string size_of(const Caption& caption, std::size_t height, std::size_t width) {
  if (!caption.floors.empty()) return io::counted(caption.floors.size(), "floor");
  if (caption.as_editor) return io::counted(width, "tile") + " wide, " + io::with_commas(height) + " high";
  return std::to_string(height) + "x" + std::to_string(width) + " tiles";
}

std::string heading(const Caption& caption, u32 height, u32 width) {
  return (caption.title.empty() ? "" : io::printable(caption.title) + ", ") + size_of(caption, height, width);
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

}  // namespace softlock::draw
