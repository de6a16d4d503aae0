#include "bench/compare/faults.hpp"

#include <algorithm>
#include <vector>

namespace softlock::bench {

LegendSpec fault_legend() {
  LegendSpec spec = Legend().spec();
  spec.tiles[U'X'] = Tile::door({{{"a", 1}, {"b", 1}}});
  spec.tiles[U'Y'] = Tile::door({{{"a", 1}}, {{"b", 1}}});
  return spec;
}

reference::Grid lay_out(std::string_view mission, int side, generators::Random& random) {
  constexpr std::string_view gates = "<>~ABKXY";
  std::vector<std::string_view> rooms;
  std::string doorways;
  for (std::size_t end = 0; end != std::string_view::npos;
       mission.remove_prefix(std::min(mission.size(), rooms.back().size() + 1))) {
    end = mission.find_first_of(gates);
    rooms.push_back(mission.substr(0, end));
    if (end != std::string_view::npos) doorways += mission[end];
  }
  const auto between = [&](int least, int most) { return static_cast<int>(random.between(least, most)); };
  const int count = static_cast<int>(rooms.size());
  std::vector<int> widths(rooms.size(), 3);
  for (int spare = side - 4 * count - 1; spare > 0; --spare) ++widths[random.below(rooms.size())];

  reference::Grid grid{side, side, std::vector<std::int64_t>(static_cast<std::size_t>(side) * side, '#')};
  for (int room = 0, left = 1; room < count; left += widths[room++] + 1) {
    const int right = left + widths[room] - 1;
    const int top = between(1, side / 3);
    const int bottom = between(2 * side / 3, side - 2);
    for (int y = top; y <= bottom; ++y) {
      // A room's outer columns stay clear, so that its doorways do.
      for (int x = left; x <= right; ++x)
        grid.at(y, x) = x != left && x != right && random.below(8) == 0 ? '#' : '.';
    }
    for (const char item : rooms[room]) {
      for (bool placed = false; !placed;) {
        const int y = between(top, bottom);
        std::int64_t& tile = grid.at(y, between(left, right));
        placed = tile == '.';
        if (placed) tile = static_cast<unsigned char>(item);
      }
    }
    if (room + 1 < count)
      grid.at(between(side / 3, 2 * side / 3), right + 1) = static_cast<unsigned char>(doorways[room]);
  }
  return grid;
}

}  // namespace softlock::bench
