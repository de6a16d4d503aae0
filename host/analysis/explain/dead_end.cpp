#include "host/analysis/explain/dead_end.hpp"

#include "host/analysis/explain/walker.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock::detail {
namespace {

/// The steps that can lose the game: onto an arrow, off a collapsing tile, or into a door that takes keys.
std::vector<size_t> risky_steps(const Level& level, const std::vector<u32>& way) {
  std::vector<size_t> steps;
  for (size_t i = 1; i < way.size(); ++i) {
    const bool pays = level.role(way[i]) == Role::door && level.meaning(way[i]).spent;
    if (pays || is_one_way(level.codes[way[i]]) || level.codes[way[i - 1]] == code::collapsing)
      steps.push_back(i);
  }
  return steps;
}

/// The key that matters, and that was free most lately before the fatal step, but was not taken.
u32 key_walked_past(const Chart& chart, const Walker& walker, std::span<const size_t> risks) {
  const Nodes wanted = access_with(chart.board(), walker.used_after(risks.back())).wanted;
  for (size_t i = risks.size(); i-- > 0;) {
    size_t before = risks[i] - 1;
    while (chart.level().codes[walker.way()[before]] == code::collapsing) --before;
    if (const Nodes free = walker.home(walker.way()[before], walker.used_after(before)) & wanted)
      return chart.tile_of(free.first());
  }
  return no_tile;
}

/// Says what the step does, and returns the kind of cause.
const char* say_step(const Level& level, u32 from, u32 to, Sentence& say) {
  if (level.role(to) == Role::door && level.meaning(to).spent) {
    say << "which spends " << LockOf{to} << " on " << The{to};
    if (level.codes[from] == code::collapsing) say << " as " << The{from} << " falls";
    return "wasted-key";
  }
  if (level.codes[from] == code::collapsing) {
    say << "to " << At{to} << ", as " << The{from} << " falls behind the player";
    return "collapse";
  }
  say << "onto " << The{to};
  return "drop";
}

}  // namespace

std::string moves_along(const Level& level, u32 start, std::span<const u32> way) {
  std::string moves;
  for (const u32 tile : way) {
    moves += tile + level.width == start ? 'N' : tile == start + level.width ? 'S' : tile > start ? 'E' : 'W';
    start = tile;
  }
  return moves;
}

DeadEnd trace_dead_end(Chart& chart, Wave& wave, const Journal& journal, bool thorough, Sentence& say) {
  const Level& level = chart.level();
  Walker walker(chart, wave, thorough);
  walker.get_stuck(journal);
  const std::vector<u32>& way = walker.way();

  // The start can win and the end cannot, and a lost game stays lost, so the turning point can be bisected.
  std::vector<size_t> risks = risky_steps(level, way);
  DeadEnd dead_end;
  const auto fatal = std::partition_point(risks.begin(), risks.end() - 1, [&](size_t steps) {
    const std::optional<bool> can_win = chart.can_win(chart.node_of(way[steps]), walker.used_after(steps));
    if (can_win != false) dead_end.exact = can_win.has_value();
    return can_win != false;
  });
  risks.erase(fatal + 1, risks.end());
  const size_t steps = risks.back();
  dead_end.moves = moves_along(level, way[0], std::span(way).subspan(1, steps));

  const Nodes used = walker.used_after(steps);
  const Tour tour = chart.tour(chart.node_of(way[steps]), used, chart.board().doors(), chart.budget());
  chart.flood(wave, way[steps], used, tour.possibly);
  for (u32 tile = 0; tile < level.area(); ++tile) {
    if (wave.entered(tile)) dead_end.trapped.push_back({tile / level.width, tile % level.width});
  }

  const u32 key = thorough ? no_tile : key_walked_past(chart, walker, risks);
  if (key != no_tile) say << "a player can walk past " << The{key} << ". ";
  say << "the point of no return is " << (key != no_tile ? "then " : "")
      << (dead_end.exact ? "step " : "no later than step ") << steps << ", ";
  const char* kind = say_step(level, way[steps - 1], way[steps], say);
  dead_end.exact = dead_end.exact && tour.decided;
  say.as(thorough ? kind : "key-left-behind")
      << ": it leaves " << (tour.decided ? "" : "at most ") << io::counted(dead_end.trapped.size(), "tile")
      << " to walk on and no way to win.";
  return dead_end;
}

}  // namespace softlock::detail
