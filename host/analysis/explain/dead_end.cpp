#include "host/analysis/explain/dead_end.hpp"

#include "host/analysis/explain/walker.hpp"

namespace softlock::detail {
namespace {

/// Whether a step can be taken back. From a collapsing tile, the step back may begin a slide.
bool leads_back(const Level& level, u32 from, u32 to) {
  const bool collapsing = level.code(to) == code::collapsing;
  bool found = false;
  level.for_each_step(to, [&](u32 next, u32) {
    found |= next == from || (collapsing && level.spot_of(next) == level.spot_of(from));
  });
  return found;
}

/// The steps that can lose the game: with no step back, off a collapsing tile, or into a door that takes
/// keys.
std::vector<size_t> risky_steps(const Level& level, const std::vector<u32>& way) {
  std::vector<size_t> steps;
  for (size_t i = 1; i < way.size(); ++i) {
    const bool pays = level.role(way[i]) == Role::door && level.meaning(way[i]).spent;
    const bool drops = level.steps ? !leads_back(level, way[i - 1], way[i]) : is_one_way(level.code(way[i]));
    if (pays || drops || level.code(way[i - 1]) == code::collapsing) steps.push_back(i);
  }
  return steps;
}

/// A key that is still wanted after the fatal step, and that the player could have fetched for free. The
/// latest chance is taken. It is no_tile if there was none.
u32 key_walked_past(const Chart& chart, const Walker& walker, std::span<const size_t> risks) {
  const Nodes wanted = access_with(chart.board(), walker.used_after(risks.back())).wanted;
  for (size_t i = risks.size(); i-- > 0;) {
    size_t before = risks[i] - 1;
    while (chart.level().code(walker.way()[before]) == code::collapsing) --before;
    if (const Nodes free = walker.home(walker.way()[before], walker.used_after(before)) & wanted)
      return chart.spot_of(free.first());
  }
  return no_tile;
}

/// Counts the locks and keys of the kind that a step has spent. Of the locks that the player cannot `open`,
/// it finds the first on a shortest way to a goal, or else the nearest.
void find_lock_left_shut(const Chart& chart, Wave& wave, u32 place, TileCode kind, const Nodes& open,
                         fault::PointOfNoReturn& fault) {
  const Level& level = chart.level();
  const auto& board = chart.board();
  Nodes locks = chart.none();
  for (const u32 lock : std::span(board.locks, board.lock_count)) {
    if (board.meanings[lock].spent && board.meanings[lock].key == kind) locks |= board.tiles(lock);
  }
  fault.locks = board.amount(locks);
  fault.keys = board.meanings[kind].held + board.amount(board.tiles(kind));

  const Nodes shut = locks - board.with_twins(open);
  const auto is_shut = [&](u32 other) { return shut.has(chart.node_of(other)); };
  const auto nearest = [&](auto is_sought) {
    return wave.spread(place, [&](u32 next, u32) { return is_sought(next) ? Onward::finish : Onward::pass; });
  };
  const u32 goal = nearest([&](u32 next) { return level.role(next) == Role::goal; });
  const std::vector<u32> way = goal == no_place ? std::vector<u32>() : wave.way_to(goal);
  const auto first = std::ranges::find_if(way, is_shut);
  const u32 found = first != way.end() ? *first : nearest(is_shut);
  if (found != no_place) fault.left_shut = level.spot_of(found);
}

}  // namespace

std::vector<Place> list_entered(const Level& level, const Wave& wave) {
  std::vector<Place> places;
  for (u32 spot = 0; spot < level.codes.size(); ++spot) {
    if (wave.entered(spot) && (spot < level.area() || !level.is_passing(level.steps->places.place_at(spot))))
      places.push_back(position_of(level, spot));
  }
  return places;
}

Play play_along(const Level& level, std::span<const u32> way) {
  constexpr u32 along_link = stay + 1;
  Play play{{}, {position_of(level, level.spot_of(way.front()))}};
  u32 last = along_link;
  for (size_t i = 1; i < way.size(); ++i) {
    if (level.is_take_off(way[i]) || (level.is_take_off(way[i - 1]) && way[i] == way[i - 2])) continue;
    if (!level.is_passing(way[i - 1]) || level.is_take_off(way[i - 1])) {
      // With a wrap, two directions may lead to one tile. Prefer the one that does not turn straight back,
      // since no play here does that from a collapsing tile.
      u32 chosen = along_link;
      level.for_each_step(way[i - 1], [&](u32 next, u32 direction) {
        if (next == way[i] && !level.is_point(next) && (chosen == along_link || chosen == (last ^ 2)))
          chosen = direction;
      });
      play.moves += move_letters[last = chosen];
      play.path.emplace_back();
    } else if (level.area() == 0) {
      play.path.emplace_back();
    }
    play.path.back() = position_of(level, level.spot_of(way[i]));
  }
  return play;
}

fault::PointOfNoReturn trace_dead_end(Chart& chart, Wave& wave, const SearchTrace& trace, bool thorough,
                                      DeadEnd* witness) {
  const Level& level = chart.level();
  Walker walker(chart, wave, thorough);
  walker.get_stuck(trace);
  const std::vector<u32>& way = walker.way();

  // The start can win and the end cannot, and a lost game stays lost, so the turning point can be bisected.
  std::vector<size_t> risks = risky_steps(level, way);
  bool exact = true;
  const auto fatal = std::partition_point(risks.begin(), risks.end() - 1, [&](size_t steps) {
    const std::optional<bool> can_win = chart.can_win(chart.node_of(way[steps]), walker.used_after(steps));
    if (can_win != false) exact = can_win.has_value();
    return can_win != false;
  });
  risks.erase(fatal + 1, risks.end());
  const size_t steps = risks.back();

  const Nodes used = walker.used_after(steps);
  const Tour tour =
      chart.tour(chart.node_of(way[steps]), used, chart.gates() - chart.board().goals(), chart.budget());
  chart.flood(wave, way[steps], used, tour.possibly);

  // On a plain walk each step is one move, so only a witness needs the play.
  Play play = witness != nullptr || level.steps ? play_along(level, std::span(way).first(steps + 1)) : Play{};
  const size_t moves = level.steps ? play.moves.size() : steps;
  if (witness != nullptr) {
    witness->moves = std::move(play.moves);
    witness->path = std::move(play.path);
    witness->trapped = list_entered(level, wave);
    witness->exact = exact && tour.decided;
  }

  const Nodes paid = (used - walker.used_after(steps - 1)) & chart.board().doors();
  const bool pays = level.role(way[steps]) == Role::door && paid;
  fault::PointOfNoReturn fault = {.step = moves,
                                  .step_is_exact = exact,
                                  .from = level.spot_of(way[steps - 1]),
                                  .to = level.spot_of(way[steps]),
                                  .pays = pays,
                                  .trapped = wave.entered_count(),
                                  .trapped_is_exact = tour.decided,
                                  .thorough = thorough,
                                  .key_left = thorough ? no_tile : key_walked_past(chart, walker, risks)};
  std::optional<TileCode> kind;  // In a row of doors, the one that takes keys need not be the first.
  paid.for_each([&](u32 door) {
    if (const FlatTile& lock = level.meaning(chart.place_of(door)); lock.spent) kind = lock.key;
  });
  if (pays && kind) find_lock_left_shut(chart, wave, way[steps], *kind, used | tour.possibly, fault);
  return fault;
}

}  // namespace softlock::detail
