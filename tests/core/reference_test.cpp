// The reference's other ways to move, against answers that were worked out elsewhere.
#include <gtest/gtest.h>

#include "softlock/error.hpp"
#include "softlock/metrics.hpp"
#include "tests/reference/judge.hpp"
#include "tests/reference/plays.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"

namespace softlock::test {
namespace {

using reference::Level;
using reference::RoomGraph;

constexpr std::size_t most_positions = 20'000'000;

/// As a line of a `.expected` file.
std::string answer_line(Rules broken, int steps) {
  return names_of(broken) + " | " + (steps == no_steps ? "-" : std::to_string(steps));
}

std::string answer_line(const Level& level) {
  return answer_line(judge(level, most_positions).broken,
                     measure(level, most_positions).value().steps.value_or(no_steps));
}

void expect_of_reference(const Legend& legend, const Case& known) {
  for (std::size_t i = 0; i < known.levels.size(); ++i) {
    ASSERT_EQ(answer_line(Level::read(legend.spec(), known.levels[i]).value()),
              answer_line(known.expected[i].broken, known.steps.at(i)))
        << to_text(known.levels[i]);
  }
}

TEST(Reference, AgreesWithTheWorkedMovementCases) {
  for_movement_cases(data_file("movement"), View::top, expect_of_reference);
}

TEST(Reference, AgreesWithTheSharedMovementCases) {
  for_movement_cases(shared_file("movement"), View::top, expect_of_reference);
}

/// Jumps go two up, or three along. With the key `b` one goes four up.
LegendSpec side_legend() {
  LegendSpec legend = usual_legend();
  legend.movement.view = Movement::View::side;
  legend.movement.jumps = {{{{{0, -1}, {0, -2}, {1, -2}}, {{1, -1}, {2, -1}, {3, 0}}}},
                           {{{{0, -1}, {0, -2}, {0, -3}, {0, -4}, {1, -4}}}, {{{"b", 1}}}}};
  legend.tiles['|'] = {Role::ladder};
  legend.tiles['='] = {Role::platform};
  legend.tiles['x'] = {Role::deadly};
  return legend;
}

TEST(Reference, AgreesWithTheSharedSideViewCases) {
  for_movement_cases(shared_file("movement"), View::side, expect_of_reference);
}

TEST(Reference, PlaysFromTheSide) {
  LegendSpec legend = side_legend();
  const auto answer = [&](std::initializer_list<std::string_view> rows) {
    return answer_line(Level::read(legend, from_rows(rows)).value());
  };
  EXPECT_EQ(answer({"....", "S..G", "#xx#"}), "- | 3");
  EXPECT_EQ(answer({".....", "S...G", "#xxx#"}), "unwinnable unreachable | -");
  EXPECT_EQ(answer({"GS.", "##a", "##x"}), "unreachable | 1");
  EXPECT_EQ(answer({"GS.", "##.", "##.", "##.", "###"}), "dead-end | 1");
  EXPECT_EQ(answer({"GS|", "##|", "##|", "##|", "###"}), "- | 1");
  EXPECT_EQ(answer({"G.", "#.", "#.", "#.", "bS", "##"}), "- | 7");
  EXPECT_EQ(answer({"G", "=", "S", "#"}), "- | 2");
  EXPECT_EQ(answer({"S", "=", "G", "#"}), "unwinnable unreachable | -");
  legend.movement.open_top = true;
  EXPECT_EQ(answer({"S#G", "###"}), "disconnected | 3");
}

/// Rooms and edges are written in the characters of usual_legend().
struct Rooms {
  struct Edge {
    int from;
    int to;
    std::string_view names;
  };

  Rooms(bool directed, std::initializer_list<std::string_view> rooms, std::initializer_list<Edge> edges) {
    const auto tiles_of = [](std::string_view names) {
      std::vector<Tile> tiles;
      for (const char name : names) tiles.push_back(usual_legend().tiles.at(name));
      return tiles;
    };
    graph.directed = directed;
    for (const std::string_view names : rooms) graph.rooms.push_back(tiles_of(names));
    for (const Edge& edge : edges) graph.edges.push_back({edge.from, edge.to, tiles_of(edge.names)});
  }

  [[nodiscard]] std::string answer() const { return answer_line(Level::of_rooms(usual_legend(), graph)); }

  RoomGraph graph;
};

TEST(Reference, PlaysRoomGraphs) {
  EXPECT_EQ(Rooms(false, {"SG"}, {}).answer(), "- | 1");
  EXPECT_EQ(Rooms(false, {"S", "H", "a"}, {{0, 1, ""}, {1, 2, "."}}).answer(), "- | 4");
  EXPECT_EQ(Rooms(false, {"Skk", "G"}, {{0, 1, "KK"}}).answer(), "- | 2");
  EXPECT_EQ(Rooms(false, {"Sk", "G"}, {{0, 1, "K#"}}).answer(), "unwinnable unreachable disconnected | -");
  EXPECT_EQ(Rooms(true, {"S", "G"}, {{1, 0, ""}}).answer(), "unwinnable unreachable | -");
  EXPECT_EQ(Rooms(true, {"SH", "a"}, {{0, 1, ""}}).answer(), "downstream unwinnable unreachable | -");
  EXPECT_EQ(Rooms(false, {"a", "S", "H"}, {{0, 1, ""}, {1, 2, "~"}}).answer(), "missable | 4");
  // All or not at all: the one key cannot be wasted on the first of two doors.
  EXPECT_EQ(Rooms(false, {"", "Sk", "G"}, {{0, 1, "KK"}, {1, 2, "K"}}).answer(), "unreachable | 2");
  // Edges with the same roles are opened once, and collapse together.
  EXPECT_EQ(Rooms(true, {"SkH", "a"}, {{0, 1, "K"}, {1, 0, "K"}}).answer(), "- | 3");
  EXPECT_EQ(Rooms(true, {"SH", "a"}, {{0, 1, "~"}, {1, 0, "~"}}).answer(),
            "downstream unwinnable unreachable | -");
  EXPECT_EQ(Rooms(true, {"SH", "a"}, {{0, 1, "~"}, {1, 0, "A~"}}).answer(), "- | 3");
}

TEST(Reference, ReplaysMoves) {
  LegendSpec legend = usual_legend();
  legend.tiles['1'] = {Role::stairs, "one"};
  const auto play = [&](std::string_view row, std::string_view moves, const std::vector<int>& path = {}) {
    const Level level = Level::read(legend, from_rows({row})).value();
    reference::Game game(level);
    const auto positions = replay(game, moves, path);
    return std::string(!positions ? "blocked" : game.won(positions->back().front()) ? "won" : "playing");
  };
  EXPECT_EQ(play("kS~KG", "EE"), "blocked");
  EXPECT_EQ(play("kS~KG", "EWWEEE"), "playing");
  EXPECT_EQ(play("kS~KG", "WEEEW"), "blocked");
  EXPECT_EQ(play("kS~KG", "WEEEE"), "won");
  EXPECT_EQ(play("S1#1.#1G", "E@E", {0, 1, 3, 4}), "playing");
  EXPECT_EQ(play("S1#1.#1G", "E@E", {0, 1, 6, 7}), "won");
  EXPECT_EQ(play("S1#1.#1G", "E@E", {0, 1, 3, 7}), "blocked");
}

}  // namespace
}  // namespace softlock::test
