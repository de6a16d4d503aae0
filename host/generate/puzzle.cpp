// Doors, blocks, stairs and a teleport stand along the path of a tree of rooms, and some rooms are ice. What
// opens a gate lies before it, with no teleport between the two. Every other step can be taken back, so any
// player wins. Each fault breaks one of those conditions.

#include "host/generate/rooms.hpp"

namespace softlock::generators {
namespace {

// The characters are those of data/legends/puzzle.toml.
constexpr std::uint8_t ice = '_';
constexpr std::uint8_t deadly = 'x';

struct Gate {
  enum class Sort : std::uint8_t { none, door, block, stairs, teleport };

  Sort sort = Sort::none;
  std::uint8_t doorway = tile::floor;
  std::uint8_t opener = 0;   ///< A key, a switch or the near stairs, before the gate.
  std::uint8_t landing = 0;  ///< The far stairs or the arrival, in the room beyond.
  std::uint8_t lowered = 0;  ///< The block that a switch raises.

  std::size_t room = 0;  ///< Whose doorway it fills.
  std::optional<std::size_t> opener_at{};
  std::optional<std::size_t> landing_at{};
};

using Sort = Gate::Sort;

/// Levels under 48x48 get the first four.
constexpr std::array<Gate, 7> all_gates = {{{Sort::door, 'A', 'a'},
                                            {Sort::block, 'R', 'r', 0, '='},
                                            {Sort::stairs, tile::wall, '1', '1'},
                                            {Sort::teleport, 'T', 0, 't'},
                                            {Sort::door, 'B', 'b'},
                                            {Sort::block, 'U', 'u', 0, '-'},
                                            {Sort::stairs, tile::wall, '2', '2'}}};

enum class PuzzleFault : std::uint8_t {
  ice_trap,            ///< A room of ice with nowhere to stop beside a way out.
  switch_left_behind,  ///< Before a teleport that comes before its block.
  key_past_teleport,
  switch_behind_block,
  broken_link,  ///< Stairs or a teleport that lead nowhere.
};

constexpr std::size_t fault_count = static_cast<std::size_t>(PuzzleFault::broken_link) + 1;

class Puzzle final : public RoomGenerator {
 public:
  explicit Puzzle(const Recipe& recipe)
      : RoomGenerator(recipe), faults_per_million_(recipe.faults_per_million) {}

  void draw(Random& random, Tiles level) override {
    random_ = &random;
    level_ = level;
    const bool faulted = random.below(1'000'000) < faults_per_million_;
    dig_rooms();
    furnish(rooms_.front(), tile::start);
    const auto goal = furnish(rooms_[path_.empty() ? 0 : path_.front()], tile::goal);
    set_gates();

    trap_ = nullptr;
    const auto plant_one = [&](std::size_t fault) { return plant(static_cast<PuzzleFault>(fault)); };
    if (faulted && !search(fault_count, plant_one) && goal) level[*goal] = tile::floor;
    for (const Room& room : rooms_) {
      if (&room == trap_) continue;
      const std::size_t roll = random.below(3);
      if (roll == 0) freeze(room);
      if (roll == 1) add_deadly_tile(room);
    }
  }

 private:
  /// Gate `i` leads from stage `i` to the next. One whose parts find no room is left open.
  void set_gates() {
    gates_.assign(all_gates.begin(), level_.size() < 48 * 48 ? all_gates.begin() + 4 : all_gates.end());
    random_->shuffle(std::span(gates_));
    gates_.resize(std::min(gates_.size(), path_.size()));
    auto next = gates_.begin();
    cut_into_stages(gates_.size(), [&](std::size_t room) {
      next->room = room;
      level_[rooms_[room].doorway] = next++->doorway;
    });
    std::size_t after_teleport = 0;
    for (std::size_t i = 0; i < gates_.size(); ++i) {
      Gate& gate = gates_[i];
      if (!place_parts(gate, {gate.sort == Sort::stairs ? i : after_teleport, i + 1})) {
        level_[rooms_[gate.room].doorway] = tile::floor;
        gate.sort = Sort::none;
      }
      if (gate.sort == Sort::teleport) after_teleport = i + 1;
    }
  }

  bool place_parts(Gate& gate, Range stages) {
    if (gate.landing != 0) {
      gate.landing_at = furnish(rooms_[gate.room], gate.landing);
      if (!gate.landing_at) return false;
    }
    if (gate.opener == 0) return true;
    if (gate.sort == Sort::block && random_->coin() && shut_the_way_back(gate)) return true;
    gate.opener_at = furnish_stages(stages, gate.opener);
    if (!gate.opener_at) clear(gate.landing_at);
    return gate.opener_at.has_value();
  }

  /// Puts the switch in the room before its block, and a lowered block in the way into that room.
  bool shut_the_way_back(Gate& gate) {
    const std::size_t before = rooms_[gate.room].parent;
    if (before == 0 || level_[rooms_[before].doorway] != tile::floor) return false;
    gate.opener_at = furnish(rooms_[before], gate.opener);
    if (gate.opener_at) level_[rooms_[before].doorway] = gate.lowered;
    return gate.opener_at.has_value();
  }

  void clear(std::optional<std::size_t> place) {
    if (place) level_[*place] = tile::floor;
  }

  /// Returns false if this level has no place for the fault.
  bool plant(PuzzleFault fault) {
    const std::size_t count = gates_.size();
    const auto teleport =
        static_cast<std::size_t>(std::ranges::find(gates_, Sort::teleport, &Gate::sort) - gates_.begin());
    switch (fault) {
      case PuzzleFault::ice_trap:
        return search(rooms_.size(), [&](std::size_t i) { return make_a_trap(rooms_[i]); }).has_value();
      case PuzzleFault::switch_left_behind:
        return move_opener(Sort::block, [&](std::size_t i) {
          return Range{0, i > teleport ? teleport + 1 : 0};
        });
      case PuzzleFault::key_past_teleport:
        return move_opener(Sort::door, [&](std::size_t i) {
          return i < teleport ? Range{teleport + 1, count + 1} : Range{};
        });
      case PuzzleFault::switch_behind_block:
        return move_opener(Sort::block, [&](std::size_t i) { return Range{i + 1, count + 1}; });
      default:
        const auto link = search(
            count, [&](std::size_t i) { return gates_[i].sort != Sort::none && gates_[i].landing != 0; });
        if (link) clear(gates_[*link].landing_at);
        return link.has_value();
    }
  }

  /// `stages_for(gate)` says where its key or switch goes, and is empty if that gate will not do.
  template <class StagesFor>
  bool move_opener(Sort sort, StagesFor stages_for) {
    const auto gate = search(
        gates_.size(), [&](std::size_t i) { return gates_[i].sort == sort && stages_for(i).size() != 0; });
    if (!gate) return false;
    clear(gates_[*gate].opener_at);
    furnish_stages(stages_for(*gate), gates_[*gate].opener);
    return true;
  }

  std::uint8_t& at(std::size_t y, std::size_t x) { return level_[y * width_ + x]; }

  /// A row or column of -1 has wrapped round to a huge one.
  bool is_open(std::size_t y, std::size_t x) {
    return x < width_ && y < level_.size() / width_ && at(y, x) != tile::wall;
  }

  template <class Visit>
  static void for_each_tile(const Room& room, Visit visit) {
    for (std::size_t y = room.rows.begin; y < room.rows.end; ++y) {
      for (std::size_t x = room.columns.begin; x < room.columns.end; ++x) visit(y, x);
    }
  }

  static bool is_end(Range range, std::size_t i) { return i == range.begin || i + 1 == range.end; }

  /// Wherever a slide ends, the player can get to the room's edge and slide round it. So floor is left on the
  /// edge beside each way out, and in the column of each item.
  void freeze(const Room& room) {
    for_each_tile(room, [&](std::size_t y, std::size_t x) {
      const bool way_out =
          (y == room.rows.begin && is_open(y - 1, x)) || (y + 1 == room.rows.end && is_open(y + 1, x)) ||
          (x == room.columns.begin && is_open(y, x - 1)) || (x + 1 == room.columns.end && is_open(y, x + 1));
      if (at(y, x) == tile::floor) {
        if (!way_out) at(y, x) = ice;
      } else if (!is_end(room.rows, y) && !is_end(room.columns, x) && at(room.rows.begin, x) == ice) {
        at(room.rows.begin, x) = tile::floor;
      }
    });
  }

  /// In an empty room with no way out at a corner or across from another, a player who slides to a corner can
  /// only get to the other corners.
  bool make_a_trap(const Room& room) {
    const Range rows = room.rows;
    const Range columns = room.columns;
    bool fits = true;
    for_each_tile(room, [&](std::size_t y, std::size_t x) {
      const int in_column = int{is_open(rows.begin - 1, x)} + int{is_open(rows.end, x)};
      const int in_row = int{is_open(y, columns.begin - 1)} + int{is_open(y, columns.end)};
      fits = fits && at(y, x) == tile::floor && in_column <= (is_end(columns, x) ? 0 : 1) &&
             in_row <= (is_end(rows, y) ? 0 : 1);
    });
    if (!fits) return false;
    for_each_tile(room, [&](std::size_t y, std::size_t x) { at(y, x) = ice; });
    trap_ = &room;
    return true;
  }

  /// Away from the room's edge, so that it can be walked round.
  void add_deadly_tile(const Room& room) {
    if (room.rows.size() < 3 || room.columns.size() < 3) return;
    furnish({{room.rows.begin + 1, room.rows.end - 1}, {room.columns.begin + 1, room.columns.end - 1}},
            deadly);
  }

  std::uint32_t faults_per_million_;
  std::vector<Gate> gates_;
  const Room* trap_ = nullptr;
};

}  // namespace

std::unique_ptr<Generator> make_puzzle(const Recipe& recipe) { return std::make_unique<Puzzle>(recipe); }

}  // namespace softlock::generators
