// A tree of rooms, with a path from the entrance to the deepest, along which a family lays its mission.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "host/generate/generator.hpp"
#include "host/generate/spanning_tree.hpp"

namespace softlock::generators {

/// Rows or columns from `begin` up to `end`.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  std::size_t pick(Random& random) const { return begin + random.below(size()); }

  /// A part of at least about half the size.
  Range part(Random& random) const {
    const std::size_t length = random.between(size() / 2 + (size() < 4 ? 1 : 0), size());
    const std::size_t first = random.between(begin, end - length);
    return {first, first + length};
  }
};

/// Cuts a side into cells with a line of wall between each two, and a wall at both ends if the side is long
/// enough.
inline std::vector<Range> divide(std::size_t side) {
  const std::size_t rim = side >= 5 ? 1 : 0;
  const std::size_t length = side - 2 * rim + 1;
  const std::size_t count =
      std::max({std::min<std::size_t>(3, length / 2), std::min<std::size_t>(side / 12, 10), side / 20});
  std::vector<Range> cells;
  cells.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    cells.push_back({rim + i * length / count, rim + (i + 1) * length / count - 1});
  return cells;
}

class RoomGenerator : public Generator {
 protected:
  explicit RoomGenerator(const Recipe& recipe)
      : width_(recipe.width),
        rows_(divide(recipe.height)),
        columns_(divide(recipe.width)),
        tree_(rows_.size(), columns_.size()),
        room_of_cell_(rows_.size() * columns_.size()) {}

  struct Room {
    Range rows;
    Range columns;
    std::size_t parent = 0;
    std::size_t depth = 0;
    std::size_t doorway = 0;    ///< The tile that joins it to its parent. Walls flank it.
    std::size_t direction = 0;  ///< Of the step through the doorway.
    std::size_t stage = 0;      ///< How many gates lie between the entrance and it.
    bool on_path = false;
  };

  /// Digs the tree of rooms, and finds the path to the deepest.
  void dig_rooms() {
    std::ranges::fill(level_, tile::wall);
    rooms_.clear();
    const SpanningTree::Cell entrance = tree_.random_cell(*random_);
    add_room(entrance).on_path = true;
    tree_.grow(
        *random_, entrance, [&](SpanningTree::Cell from, SpanningTree::Cell to, std::size_t direction) {
          const bool upright = from.column == to.column;
          const std::size_t y =
              upright ? rows_[std::min(from.row, to.row)].end : rows_[to.row].pick(*random_);
          const std::size_t x =
              upright ? columns_[to.column].pick(*random_) : columns_[std::min(from.column, to.column)].end;
          Room& room = add_room(to);
          room.parent = room_of_cell_[from.row * columns_.size() + from.column];
          room.depth = rooms_[room.parent].depth + 1;
          room.doorway = y * width_ + x;
          room.direction = direction;
          dig_corridor(room, y, x, upright);
          dig_corridor(rooms_[room.parent], y, x, upright);
        });
    path_.clear();
    auto index =
        static_cast<std::size_t>(std::ranges::max_element(rooms_, {}, &Room::depth) - rooms_.begin());
    for (; index != 0; index = rooms_[index].parent) {
      path_.push_back(index);
      rooms_[index].on_path = true;
    }
  }

  /// Chooses `count` rooms of the path, from the entrance on. `set_gate(room)` must fill each one's doorway.
  template <class SetGate>
  void cut_into_stages(std::size_t count, SetGate set_gate) {
    for (std::size_t left = path_.size(); count != 0; --left) {
      if (random_->below(left) >= count) continue;
      set_gate(path_[left - 1]);
      --count;
    }
    for (Room& room : std::span(rooms_).subspan(1)) {
      room.stage = rooms_[room.parent].stage + (level_[room.doorway] != tile::floor ? 1 : 0);
    }
  }

  /// The first of `count` things that `accept` takes, going round from a random one.
  template <class Accept>
  std::optional<std::size_t> search(std::size_t count, Accept accept) {
    if (count == 0) return std::nullopt;
    std::size_t index = random_->below(count);
    for (std::size_t tried = 0; tried < count; ++tried, index = index + 1 == count ? 0 : index + 1) {
      if (accept(index)) return index;
    }
    return std::nullopt;
  }

  /// Puts an item on free floor, and returns where.
  std::optional<std::size_t> furnish(const Room& room, std::uint8_t item) {
    const std::size_t width = room.columns.size();
    const auto place = [&](std::size_t i) {
      return (room.rows.begin + i / width) * width_ + room.columns.begin + i % width;
    };
    const auto found =
        search(room.rows.size() * width, [&](std::size_t i) { return level_[place(i)] == tile::floor; });
    if (!found) return std::nullopt;
    level_[place(*found)] = item;
    return place(*found);
  }

  std::optional<std::size_t> furnish_stages(Range stages, std::uint8_t item) {
    std::optional<std::size_t> place;
    search(rooms_.size(), [&](std::size_t i) {
      if (rooms_[i].stage >= stages.begin && rooms_[i].stage < stages.end) place = furnish(rooms_[i], item);
      return place.has_value();
    });
    return place;
  }

  std::size_t width_;

  // The level being drawn.
  Random* random_ = nullptr;
  Tiles level_;
  std::vector<Room> rooms_;        ///< Parents first.
  std::vector<std::size_t> path_;  ///< The rooms from the goal back to the entrance, without it.

 private:
  void dig(Range rows, Range columns) {
    std::uint8_t* const first = &level_[columns.begin];
    const std::size_t width = width_;
    for (std::size_t y = rows.begin; y < rows.end; ++y)
      std::fill_n(first + y * width, columns.size(), tile::floor);
  }

  /// Digs from a doorway straight on, and then sideways into the room.
  void dig_corridor(const Room& room, std::size_t y, std::size_t x, bool upright) {
    const std::size_t room_y = room.rows.pick(*random_);
    const std::size_t room_x = room.columns.pick(*random_);
    const auto spanning = [](std::size_t a, std::size_t b) {
      return Range{std::min(a, b), std::max(a, b) + 1};
    };
    dig(spanning(y, room_y), upright ? spanning(x, x) : spanning(room_x, room_x));
    dig(upright ? spanning(room_y, room_y) : spanning(y, y), spanning(x, room_x));
  }

  Room& add_room(SpanningTree::Cell cell) {
    room_of_cell_[cell.row * columns_.size() + cell.column] = rooms_.size();
    Room& room = rooms_.emplace_back();
    const bool alone = room_of_cell_.size() == 1;
    room.rows = alone ? rows_[cell.row] : rows_[cell.row].part(*random_);
    room.columns = alone ? columns_[cell.column] : columns_[cell.column].part(*random_);
    dig(room.rows, room.columns);
    return room;
  }

  std::vector<Range> rows_;
  std::vector<Range> columns_;
  SpanningTree tree_;
  std::vector<std::size_t> room_of_cell_;
};

}  // namespace softlock::generators
