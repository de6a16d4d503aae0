// Random room graphs against the reference: verdicts, metrics and witnesses.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "softlock/legend_file.hpp"
#include "softlock/rooms.hpp"
#include "tests/reference/judge.hpp"
#include "tests/reference/plays.hpp"
#include "tests/support/random.hpp"

namespace softlock::test {
namespace {

constexpr std::size_t most_positions = 20'000;

constexpr std::string_view legend_text = R"(
spent = ["small"]
rooms = { s = "start", t = "goal", e = "floor", k = { key = "small" }, kk = { key = "small", count = 2 }, a = { key = "a" }, b = { key = "b" }, m = { key = "master" }, ta = { goal = { a = "all" } }, tk = { goal = { small = 1 } } }
[passages]
l = "floor"
w = "wall"
c = "collapsing"
k = { door = { small = 1 } }
ke = { door = { small = 1 }, each = true }
kk = { door = { small = 2 } }
km = { door = [{ small = 1 }, { master = 1 }] }
a = { door = { a = 1 } }
aa = { door = { a = 2 } }
b = { door = { b = 1 } }
ab = { door = [{ a = 1 }, { b = 1 }] }
)";

/// Each graph draws its names from a few, so that they meet one another.
RoomGraph random_graph(Random& random, int most_rooms) {
  using Names = std::vector<std::string>;
  static const std::vector<std::pair<Names, Names>> themes = {
      {{"k"}, {"k"}},
      {{"k"}, {"k", "k", "c"}},
      {{"a", "b"}, {"a", "b", "c"}},
      {{"a"}, {"c", "l"}},
      {{"a"}, {"a", "aa", "l"}},
      {{"k", "kk", "m"}, {"k", "kk", "km", "ke"}},
      {{"k", "k", "a", "a", "b", "m", "e", "kk"},
       {"l", "w", "c", "c", "k", "ke", "kk", "km", "a", "aa", "b", "ab"}}};
  Names in_rooms;
  Names in_passages;
  std::tie(in_rooms, in_passages) = random.pick(themes);
  const auto label = [&](const Names& names, int chance) {
    std::string text;
    for (bool more = random.percent(chance); more; more = random.percent(25))
      text += random.pick(names) + ",";
    return text;
  };
  RoomGraph graph{.directed = random.percent(70)};
  const int rooms = random.between(1, most_rooms);
  const int keys = random.between(20, 70);
  for (int i = 0; i < rooms; ++i) graph.rooms.push_back({"r" + std::to_string(i), label(in_rooms, keys)});
  const auto any_room = [&] { return static_cast<std::uint32_t>(random.below(rooms)); };
  if (random.percent(98)) graph.rooms[random.percent(80) ? 0 : any_room()].label += "s,";
  if (random.percent(2)) graph.rooms[any_room()].label += "s,";
  for (bool more = random.percent(98); more; more = random.percent(20))
    graph.rooms[any_room()].label += random.pick(std::array{"t,", "t,", "t,", "ta,", "ta,", "tk,"});

  const int gates = random.between(10, 70);
  const int two_way = random.between(40, 100);
  const auto join = [&](std::uint32_t from, std::uint32_t to) {
    const std::string names = label(in_passages, gates);
    graph.passages.push_back({from, to, names});
    if (graph.directed && random.percent(two_way))
      graph.passages.push_back({to, from, random.percent(85) ? names : label(in_passages, gates)});
  };
  for (int room = 1; room < rooms; ++room) {
    if (random.percent(97)) join(random.between(std::max(0, room - 4), room - 1), room);
  }
  for (int extra = random.below(rooms / 2 + 2); extra > 0; --extra) {
    const std::uint32_t from = any_room();
    join(from, any_room());
  }
  random.shuffle(graph.passages);
  return graph;
}

std::vector<Tile> tiles_of(const std::string& label, const std::map<std::string, Tile>& roles) {
  std::vector<Tile> tiles;
  std::istringstream names(label);
  for (std::string name; std::getline(names, name, ',');) tiles.push_back(roles.at(name));
  return tiles;
}

reference::RoomGraph for_reference(const RoomGraph& graph, const LegendSpec& legend) {
  reference::RoomGraph plain{.directed = graph.directed};
  for (const RoomGraph::Room& room : graph.rooms) plain.rooms.push_back(tiles_of(room.label, legend.rooms));
  for (const auto& [from, to, label] : graph.passages)
    plain.edges.push_back({static_cast<int>(from), static_cast<int>(to), tiles_of(label, legend.passages)});
  return plain;
}

/// Follows a play in the reference. Where passages run side by side, it takes each with the edge's parts.
class Replay {
 public:
  Replay(reference::Game& game, const reference::RoomGraph& graph) : game_(game), graph_(graph) {}

  /// The positions that the player may be in after the first `steps`.
  std::vector<reference::Position> after(const RoomPlay& play, std::size_t steps) {
    std::vector<reference::Position> now = {game_.start()};
    EXPECT_EQ(game_.tile(now[0]), play.rooms.at(0));
    for (std::size_t i = 0; i < steps; ++i) {
      std::vector<reference::Position> next;
      for (const reference::Position& from : now) {
        for (const reference::Step& step : game_.steps(from)) {
          const auto to = is_like(*step.passage, play, i) ? game_.take(from, step) : std::nullopt;
          if (to && std::ranges::count(next, *to) == 0) next.push_back(*to);
        }
      }
      now = std::move(next);
    }
    return now;
  }

 private:
  [[nodiscard]] bool is_like(const reference::Passage& passage, const RoomPlay& play,
                             std::size_t step) const {
    const reference::RoomGraph::Edge& edge = graph_.edges.at(play.passages[step]);
    const std::pair<int, int> ends = {play.rooms[step], play.rooms.at(step + 1)};
    EXPECT_TRUE(ends == std::pair(edge.from, edge.to) ||
                (!graph_.directed && ends == std::pair(edge.to, edge.from)));
    std::vector<Tile> written = edge.tiles;
    std::erase(written, Tile{Role::floor});
    std::vector<Tile> parts;
    parts.reserve(passage.parts.size());
    for (const int part : passage.parts) parts.push_back(game_.level().tile(part));
    return passage.to == ends.second &&
           std::ranges::is_permutation(written, parts, reference::same_role_and_lock);
  }

  reference::Game& game_;
  const reference::RoomGraph& graph_;
};

void expect_true_witnesses(const RoomExplanation& why, const reference::RoomGraph& graph,
                           const reference::Level& level) {
  reference::Game game(level);
  Replay replay(game, graph);
  const auto future = [&](const reference::Position& from) {
    return reference::explore(game, from, 10 * most_positions).value();
  };
  ASSERT_EQ(why.win.has_value(), why.metrics.steps != no_steps);
  if (why.win) {
    EXPECT_EQ(std::ssize(why.win->rooms), why.metrics.steps);
    EXPECT_TRUE(std::ranges::any_of(replay.after(*why.win, why.win->passages.size()),
                                    [&](const auto& last) { return future(last).steps == 1; }));
  }
  if (why.verdict.broken != 0) {
    EXPECT_DOUBLE_EQ(static_cast<double>(why.reached.size()) / static_cast<double>(graph.rooms.size()),
                     why.metrics.progress);
  }
  ASSERT_EQ(why.dead_end.has_value(), (why.verdict.broken & (rule::dead_end | rule::missable)) != 0);
  if (!why.dead_end) return;
  const RoomPlay& play = why.dead_end->play;
  ASSERT_FALSE(play.passages.empty());
  EXPECT_TRUE(std::ranges::any_of(replay.after(play, play.passages.size() - 1),
                                  [&](const auto& before) { return future(before).steps.has_value(); }));
  EXPECT_TRUE(std::ranges::any_of(replay.after(play, play.passages.size()), [&](const auto& last) {
    reference::Future lost = future(last);
    std::erase_if(lost.entered, [&](int at) { return at >= std::ssize(graph.rooms); });
    return !lost.steps && std::ranges::equal(lost.entered, why.dead_end->trapped,
                                             [](int a, std::uint32_t b) { return std::cmp_equal(a, b); });
  }));
}

/// Calls `visit(validator, graph, its form for the reference, its level there)`, until one fails.
template <class Visit>
void for_random_graphs(int count, Visit visit) {
  Random random = test_random();
  for (const char* holds : {"", "holds = { small = 1 }"}) {
    Validator validator(parse_legend(std::string(holds).append(legend_text)),
                        {.rules = rule::all, .threads = 1});
    for (int i = 0; i < trials(*holds == 0 ? count : count / 4) && !testing::Test::HasFailure(); ++i) {
      const RoomGraph graph = random_graph(random, i % 50 == 0 ? 24 : i % 2 == 0 ? 5 : 10);
      const reference::RoomGraph plain = for_reference(graph, validator.legend().spec());
      EXPECT_NO_THROW(
          visit(validator, graph, plain, reference::Level::of_rooms(validator.legend().spec(), plain)));
      if (testing::Test::HasFailure())
        ADD_FAILURE() << holds << "\n" << graph.directed << show(validator.legend(), graph);
    }
  }
}

TEST(RoomGraphs, GetTheVerdictsOfTheReference) {
  std::array<int, rule_names.size()> breaks{};
  for_random_graphs(6000,
                    [&](Validator& validator, const RoomGraph& graph, auto&, const reference::Level& level) {
                      const reference::Answer answer = reference::judge(level, most_positions);
                      const Verdict verdict = check_rooms(validator, {&graph, 1}).front();
                      EXPECT_EQ(verdict.status, Status::judged);
                      EXPECT_EQ(verdict.undecided & ~answer.too_big, 0U);
                      EXPECT_EQ(validator.legend().names_of(verdict.broken & ~answer.too_big),
                                validator.legend().names_of(answer.broken));
                      for (std::size_t bit = 0; bit < breaks.size(); ++bit)
                        breaks[bit] += static_cast<int>(answer.broken >> bit & 1);
                    });
  if (trials(10) >= 10) {
    EXPECT_GT(std::ranges::min(breaks), 0);
  }
}

TEST(RoomGraphs, KeepTheirVerdictsOnEveryBackEndAndRuleAndBudget) {
  Random random = test_random();
  const Legend legend = parse_legend(legend_text);
  std::vector<RoomGraph> graphs(trials(400));
  for (RoomGraph& graph : graphs) graph = random_graph(random, 16);
  const std::vector<Verdict> all = check_rooms(Validator(legend, {.rules = rule::all}), graphs);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    EXPECT_EQ(
        check_rooms(Validator(legend, {.rules = rule::all, .backend = std::string(backend.name)}), graphs),
        all);
  }
  for (Rules rule = 1; rule < rule::all; rule <<= 1) {
    const Validator hasty(legend,
                          {.rules = rule, .budget = static_cast<std::uint32_t>(random.between(2, 24))});
    const std::vector<Verdict> some = check_rooms(hasty, graphs);
    for (std::size_t i = 0; i < graphs.size(); ++i)
      EXPECT_EQ(some[i].broken & ~all[i].undecided,
                all[i].broken & hasty.options().rules & ~some[i].undecided)
          << show(legend, graphs[i]);
  }
}

TEST(RoomGraphs, GetTheMetricsOfTheReference) {
  for_random_graphs(
      3000, [](Validator& validator, const RoomGraph& graph, auto&, const reference::Level& level) {
        const std::optional<reference::Measures> truth = reference::measure(level, most_positions);
        if (!truth) return;
        const Metrics metrics = measure_rooms(validator, {&graph, 1}).front();
        EXPECT_EQ(metrics.regions, truth->regions);
        EXPECT_EQ(metrics.steps, truth->steps.value_or(no_steps));
        EXPECT_DOUBLE_EQ(metrics.progress, truth->progress);
      });
}

TEST(RoomGraphs, HaveCausesAndWitnessesThatPlayOut) {
  for_random_graphs(3000, [](Validator& validator, const RoomGraph& graph, const reference::RoomGraph& plain,
                             const reference::Level& level) {
    const RoomExplanation why = explain(validator, graph);
    EXPECT_EQ(std::ssize(why.causes), std::popcount(why.verdict.broken));
    for (const RoomCause& cause : why.causes) {
      EXPECT_EQ(cause.sentence.find("tile"), std::string::npos) << cause.sentence;
      for (const std::uint32_t room : cause.rooms)
        EXPECT_NE(cause.sentence.find("room '" + graph.rooms.at(room).id + "'"), std::string::npos);
    }
    if (why.start && reference::measure(level, most_positions)) expect_true_witnesses(why, plain, level);
    if (testing::Test::HasFailure()) ADD_FAILURE() << to_text(why);
  });
}

}  // namespace
}  // namespace softlock::test
