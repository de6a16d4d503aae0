// A mission is an order of gates between the entrance and the goal. It is laid along the longest path of a
// tree of rooms, which the gates cut into stages. With every key before its door, no drop or collapsing tile
// between the two, and no gate off that path, any player can only go forward and always wins. Each fault
// breaks one of those conditions.

#include <algorithm>
#include <optional>
#include <vector>

#include "host/generate/rooms.hpp"

namespace softlock::generators {
namespace {

enum class Fault : std::uint8_t {
  none,
  key_downstream,   ///< Past a drop that comes after its door.
  key_behind_door,  ///< Somewhere past its own door.
  key_missing,
  key_missable,   ///< Before a drop that comes before its door.
  pit,            ///< A drop into a side branch.
  spare_lock,     ///< A second door for the only small key.
  reversed_drop,  ///< An arrow against the way to the goal.
};

Fault choose_fault(Random& random, std::uint32_t per_million) {
  constexpr std::array faults = {Fault::key_downstream,
                                 Fault::key_downstream,
                                 Fault::key_downstream,
                                 Fault::key_behind_door,
                                 Fault::key_missing,
                                 Fault::key_missable,
                                 Fault::pit,
                                 Fault::spare_lock,
                                 Fault::reversed_drop};
  const bool faulted = random.below(1'000'000) < per_million;
  const Fault fault = faults[random.below(faults.size())];
  return faulted ? fault : Fault::none;
}

class Dungeon final : public RoomGenerator {
 public:
  explicit Dungeon(const Recipe& recipe)
      : RoomGenerator(recipe), faults_per_million_(recipe.faults_per_million) {}

  void draw(Random& random, Tiles level) override {
    random_ = &random;
    level_ = level;
    const Fault fault = choose_fault(random, faults_per_million_);
    Gates gates(level.size(), random);
    Tiles mission = gates.tiles();
    random.shuffle(mission);
    if (fault == Fault::key_downstream || fault == Fault::key_missable) put_a_door_before_a_drop(mission);
    if (fault == Fault::key_missable) std::ranges::reverse(mission);

    dig_rooms();
    mission = mission.first(std::min(mission.size(), path_.size()));
    set_gates(mission);
    furnish(rooms_.front(), tile::start);
    const auto goal = furnish(rooms_[path_.empty() ? 0 : path_.front()], tile::goal);
    set_keys(mission);

    if (fault == Fault::none || plant(fault, mission) || plant(Fault::reversed_drop, mission)) return;
    if (goal) level[*goal] = tile::floor;
  }

 private:
  /// Where a gate of the mission, and its key if it has one, were put.
  struct Placed {
    std::size_t room = 0;
    std::optional<std::size_t> key{};
  };

  static void put_a_door_before_a_drop(Tiles mission) {
    const auto door = std::ranges::find_if(mission, tile::is_door);
    if (std::all_of(door, mission.end(), tile::is_door)) std::swap(mission.front(), mission.back());
  }

  /// The earliest stage to which a player at the gate can walk back.
  static std::size_t stage_after_last_drop(Tiles mission, std::size_t gate) {
    while (gate != 0 && tile::is_door(mission[gate - 1])) --gate;
    return gate;
  }

  void set_gates(Tiles mission) {
    placed_.clear();
    cut_into_stages(mission.size(), [&](std::size_t index) {
      const Room& room = rooms_[index];
      const std::uint8_t gate = mission[placed_.size()];
      level_[room.doorway] = gate == Gates::one_way ? tile::arrow(room.direction) : gate;
      placed_.push_back({index});
    });
  }

  /// Gate `i` leads from stage `i` to the next. A door whose key finds no room becomes a drop.
  void set_keys(Tiles mission) {
    for (std::size_t i = 0; i < mission.size(); ++i) {
      if (!tile::is_door(mission[i])) continue;
      placed_[i].key = furnish_stages({stage_after_last_drop(mission, i), i + 1}, tile::key_of(mission[i]));
      if (placed_[i].key) continue;
      const Room& room = rooms_[placed_[i].room];
      mission[i] = Gates::one_way;
      level_[room.doorway] = tile::arrow(room.direction);
    }
  }

  /// Puts a gate at the mouth of a side branch, in the given stage or in any.
  template <class GateFor>
  bool gate_a_branch(std::optional<std::size_t> stage, GateFor gate_for) {
    const auto found = search(rooms_.size(), [&](std::size_t i) {
      const Room& room = rooms_[i];
      return !room.on_path && rooms_[room.parent].on_path && room.stage == stage.value_or(room.stage);
    });
    if (found) level_[rooms_[*found].doorway] = gate_for(rooms_[*found]);
    return found.has_value();
  }

  bool misplace_a_key(Fault fault, Tiles mission) {
    const auto drop_after = [&](std::size_t door) {
      const Tiles rest = mission.subspan(door);
      return door + static_cast<std::size_t>(std::ranges::find_if_not(rest, tile::is_door) - rest.begin());
    };
    const bool downstream = fault == Fault::key_downstream;
    const auto door = search(mission.size(), [&](std::size_t i) {
      return tile::is_door(mission[i]) && (!downstream || drop_after(i) < mission.size());
    });
    if (!door) return false;
    level_[*placed_[*door].key] = tile::floor;
    if (fault == Fault::key_missing) return true;
    const std::size_t drop = drop_after(*door);
    furnish_stages(downstream ? Range{drop + 1, mission.size() + 1} : Range{*door + 1, drop + 1},
                   tile::key_of(mission[*door]));
    return true;
  }

  /// The key goes where it blocks no way, so that a player can pass it by.
  bool leave_a_key_behind(Tiles mission) {
    const auto door = search(mission.size(), [&](std::size_t i) {
      return tile::is_door(mission[i]) && stage_after_last_drop(mission, i) != 0;
    });
    if (!door) return false;
    const std::uint8_t key = tile::key_of(mission[*door]);
    const std::optional<std::size_t> place = furnish_stages({0, stage_after_last_drop(mission, *door)}, key);
    if (!place) return false;
    const bool missable = can_be_walked_round(*place);
    level_[missable ? *placed_[*door].key : *place] = tile::floor;
    return missable;
  }

  /// Whether a tile's open neighbours are joined by plain floor among the eight around it.
  [[nodiscard]] bool can_be_walked_round(std::size_t place) const {
    constexpr int ring[9][2] = {{-1, 0}, {-1, 1}, {0, 1},   {1, 1}, {1, 0},
                                {1, -1}, {0, -1}, {-1, -1}, {-1, 0}};
    const auto at = [&](int step) {
      const std::size_t y = place / width_ + ring[step][0];
      const std::size_t x = place % width_ + ring[step][1];
      return x < width_ && y < level_.size() / width_ ? level_[y * width_ + x] : tile::wall;
    };
    int ways = 0;
    for (int side = 0; side < 8; side += 2) {
      const bool joined =
          at(side) == tile::floor && at(side + 1) == tile::floor && at(side + 2) == tile::floor;
      ways += at(side) != tile::wall && !joined ? 1 : 0;
    }
    return ways <= 1;
  }

  /// Returns false if this dungeon has no place for the fault.
  bool plant(Fault fault, Tiles mission) {
    switch (fault) {
      case Fault::pit:
        return gate_a_branch(std::nullopt, [](const Room& room) { return tile::arrow(room.direction); });
      case Fault::spare_lock: {
        const auto door = std::ranges::find(mission, tile::small_door);
        return door != mission.end() && gate_a_branch(static_cast<std::size_t>(door - mission.begin()),
                                                      [](const Room&) { return tile::small_door; });
      }
      case Fault::reversed_drop: {
        if (mission.empty()) return false;
        const auto drop = search(mission.size(), [&](std::size_t i) { return mission[i] == Gates::one_way; });
        const Room& room = rooms_[placed_[drop.value_or(0)].room];
        level_[room.doorway] = tile::arrow(room.direction + 2);
        return true;
      }
      case Fault::key_missable: return leave_a_key_behind(mission);
      default: return misplace_a_key(fault, mission);
    }
  }

  std::uint32_t faults_per_million_;
  std::vector<Placed> placed_;
};

}  // namespace

std::unique_ptr<Generator> make_dungeon(const Recipe& recipe) { return std::make_unique<Dungeon>(recipe); }

}  // namespace softlock::generators
