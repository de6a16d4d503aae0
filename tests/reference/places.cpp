#include "tests/reference/places.hpp"

#include <algorithm>
#include <map>

namespace softlock::reference {
namespace {

/// What a place is besides its tile.
struct State {
  unsigned flipped = 0;  ///< A bit for each colour whose blocks are not as they were at the start.
  int slide = nowhere;   ///< The Direction that the player must take next.
  int arc = nowhere;     ///< The one that the player is part-way along.
  int steps_taken = 0;   ///< Along that arc.
  friend auto operator<=>(const State&, const State&) = default;
};

struct Place {
  int tile = nowhere;
  State state{};
};

/// A step whose place has no number yet.
struct Move {
  char letter = 0;
  Place to{};
  const Lock* needs = nullptr;
  const Passage* passage = nullptr;
};

using Moves = std::vector<Move>;

bool is_locked(const Tile& tile) { return !tile.lock.empty(); }

class TopView {
 public:
  explicit TopView(const Level& level) : level_(level) {
    for (const int at : level.find(Role::block_switch)) {
      colours_.try_emplace(level.tile(at).kind, 1U << colours_.size());
    }
  }

  void add_moves(const Place& from, Moves& moves) const {
    const unsigned flipped = from.state.flipped;
    for (const Direction direction : level_.ways()) {
      if (from.state.slide != nowhere && from.state.slide != direction) continue;
      const int to = step(from.tile, direction, flipped);
      if (to == nowhere || slide_kills(to, direction, flipped)) continue;
      const int slide = slides_on(to, direction, flipped) ? direction : nowhere;
      moves.push_back({direction_letters[direction], {to, {flipped, slide}}});
    }
    for (const int to : level_.links(from.tile)) moves.push_back({link_letter, {to, {flipped}}});
    if (level_.role(from.tile) == Role::block_switch) {
      moves.push_back({flip_letter, {from.tile, {flipped ^ colour_of(from.tile)}}});
    }
  }

 private:
  /// 0 if the colour has no switch.
  [[nodiscard]] unsigned colour_of(int at) const {
    const auto found = colours_.find(level_.tile(at).kind);
    return found == colours_.end() ? 0 : found->second;
  }

  /// Where a step leads if it is possible, or else nowhere.
  [[nodiscard]] int step(int from, Direction direction, unsigned flipped) const {
    const int to = level_.route_step(from, direction);
    if (to == nowhere || (level_.role(to) != Role::raised && level_.role(to) != Role::lowered)) return to;
    const bool raised = (level_.role(to) == Role::raised) != ((flipped & colour_of(to)) != 0);
    return raised ? nowhere : to;
  }

  /// Whether a player who has stepped onto a tile must take the same step again.
  [[nodiscard]] bool slides_on(int at, Direction direction, unsigned flipped) const {
    if (level_.role(at) != Role::ice) return false;
    const int to = step(at, direction, flipped);
    return to != nowhere && !is_locked(level_.tile(to)) && level_.role(to) != Role::collapsing;
  }

  [[nodiscard]] bool slide_kills(int first, Direction direction, unsigned flipped) const {
    int at = first;
    while (slides_on(at, direction, flipped)) {
      at = step(at, direction, flipped);
      if (at == first) return false;  // It goes round a wrap for ever.
    }
    if (level_.role(at) != Role::ice) return false;
    const int ahead = level_.neighbour(at, direction);
    return ahead != nowhere && level_.role(ahead) == Role::deadly;
  }

  const Level& level_;
  std::map<std::string, unsigned> colours_;
};

class SideView {
 public:
  explicit SideView(const Level& level) : level_(level), movement_(level.legend().movement) {
    for (const Movement::Jump& jump : movement_.jumps) {
      for (const std::vector<Movement::Offset>& points : jump.arcs) {
        for (const int mirror : {1, -1}) {
          Arc& arc = arcs_.emplace_back(Arc{.needs = &jump.needs});
          Movement::Offset last;
          for (const Movement::Offset point : points) {
            const Movement::Offset step = {mirror * (point.x - last.x), point.y - last.y};
            arc.steps.push_back(static_cast<Direction>(std::ranges::find(compass, step) - compass.begin()));
            last = point;
          }
        }
      }
    }
  }

  /// Whether or not they lead to a safe place.
  void add_moves(const Place& from, Moves& moves) const {
    const int at = from.tile;
    const bool held = is_held_up(at);
    if (at >= 0 && (held || level_.role(at) == Role::teleport)) {
      for (const int to : level_.links(at)) moves.push_back({link_letter, {to}});
    }
    if (level_.role(at) == Role::teleport) return;

    const auto walk = [&](Direction direction) {
      const int to = step(at, direction);
      if (to != nowhere) moves.push_back({direction_letters[direction], {to}});
    };
    const auto jump = [&](int arc, int steps_taken) {
      const std::vector<Direction>& steps = arcs_[arc].steps;
      const Direction direction = steps.at(steps_taken);
      const int to = step(at, direction);
      if (to == nowhere) return;
      const bool ends =
          steps_taken + 1 == std::ssize(steps) || is_held_up(to) || level_.role(to) == Role::teleport;
      const State state = ends ? State{} : State{.arc = arc, .steps_taken = steps_taken + 1};
      moves.push_back({direction_letters[direction], {to, state}, held ? arcs_[arc].needs : nullptr});
    };
    walk(south);
    if (held) {
      walk(east);
      walk(west);
      if (level_.role(at) == Role::ladder) walk(north);
      for (int arc = 0; arc < std::ssize(arcs_); ++arc) jump(arc, 0);
    } else if (movement_.drift) {
      walk(south_east);
      walk(south_west);
    }
    if (from.state.arc != nowhere) jump(from.state.arc, from.state.steps_taken);
  }

  /// Leaves out the steps that do not lead to a safe place.
  void keep_safe_steps(const std::vector<int>& tiles, std::vector<std::pair<int, Step>>& steps) const {
    const int count = static_cast<int>(tiles.size());
    std::vector<int> landings;
    for (int place = 0; place < count; ++place) {
      if (level_.role(tiles[place]) == Role::goal || is_held_up(tiles[place])) landings.push_back(place);
    }
    Pairs back;
    for (const auto& [from, step] : steps) {
      if (!is_locked(level_.tile(tiles[step.to]))) back.emplace_back(step.to, from);
    }
    const std::vector<char> safe = reach(Lists(count, back), landings);
    std::erase_if(steps, [&](const auto& entry) { return safe[entry.second.to] == 0; });
  }

 private:
  struct Arc {
    std::vector<Direction> steps{};
    const Lock* needs = nullptr;
  };

  [[nodiscard]] bool is_held_up(int at) const {
    if (level_.role(at) == Role::teleport) return false;
    if (level_.role(at) == Role::ladder || level_.role(at) == Role::rope) return true;
    const int below = level_.beside(at, south);
    if (below == nowhere) return movement_.solid_bottom;
    const Tile& tile = level_.tile(below);
    return tile.role == Role::wall || tile.role == Role::platform || tile.role == Role::ladder ||
           is_locked(tile);
  }

  /// Where a step leads if it is allowed, or else nowhere.
  [[nodiscard]] int step(int from, Direction direction) const {
    const int to = level_.beside(from, direction);
    if (to == nowhere || to == from || !is_open(level_.role(to))) return nowhere;
    const auto [x, y] = compass[direction];
    if (y > 0 && level_.role(to) == Role::platform) return nowhere;
    const auto blocks = [&](Direction side) {
      const Tile& corner = level_.tile(level_.beside(from, side));
      return !is_open(corner.role) || is_locked(corner);
    };
    return x != 0 && y != 0 && blocks(x > 0 ? east : west) && blocks(y > 0 ? south : north) ? nowhere : to;
  }

  const Level& level_;
  const Movement& movement_;
  std::vector<Arc> arcs_;
};

class RoomView {
 public:
  explicit RoomView(const Level& level) : level_(level) {}

  void add_moves(const Place& from, Moves& moves) const {
    for (const Passage& passage : level_.passages()) {
      if (passage.from == from.tile) moves.push_back({link_letter, {passage.to}, nullptr, &passage});
    }
  }

 private:
  const Level& level_;
};

template <class View>
Places visit_places(const Level& level, int start) {
  const View view(level);
  std::vector<Place> places;
  std::vector<int> tiles;
  std::map<std::pair<State, bool>, std::vector<int>> numbers;  // By state, then in the air or not, then tile.
  const auto number_of = [&](const Place& place) {
    std::vector<int>& by_tile = numbers[{place.state, place.tile < 0}];
    const int index = std::abs(place.tile);
    if (index >= std::ssize(by_tile)) by_tile.resize(index + level.area(), nowhere);
    if (by_tile[index] == nowhere) {
      by_tile[index] = static_cast<int>(places.size());
      places.push_back(place);
      tiles.push_back(place.tile);
    }
    return by_tile[index];
  };
  number_of({start});

  std::vector<std::pair<int, Step>> steps;
  Moves moves;
  for (int from = 0; from < std::ssize(places); ++from) {
    if (level.role(tiles[from]) == Role::goal) continue;
    moves.clear();
    view.add_moves(places[from], moves);
    for (const Move& move : moves) {
      steps.emplace_back(from, Step{move.letter, number_of(move.to), move.needs, move.passage});
    }
  }
  if constexpr (std::is_same_v<View, SideView>) view.keep_safe_steps(tiles, steps);
  return {std::move(tiles), Lists(static_cast<int>(places.size()), steps)};
}

}  // namespace

Places find_places(const Level& level) {
  const std::vector<int> starts = level.find(Role::start);
  if (starts.size() != 1) return {};
  if (!level.is_grid()) return visit_places<RoomView>(level, level.links(starts[0]).front());
  return level.legend().movement.view == Movement::View::side ? visit_places<SideView>(level, starts[0])
                                                              : visit_places<TopView>(level, starts[0]);
}

}  // namespace softlock::reference
