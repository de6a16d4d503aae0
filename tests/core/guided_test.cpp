// Each guided search on its own, against the plain one. Graphs of rooms are quick to make, so that a fault
// shows even if it takes a rare shape, or if another search would usually get there first.
#include <gtest/gtest.h>

#include <array>

#include "host/graph/judge.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/random.hpp"

namespace softlock::test {
namespace {

using namespace detail;

/// A tree of rooms with a few loops. Most ways are small doors, whose keys are close to enough.
class Rooms {
 public:
  Rooms(const Legend& legend, Random& random)
      : legend_(legend), random_(random), count_(random.between(3, 9)) {
    for (int room = 2; room <= count_; ++room) join(room, random.between(1, room - 1), drops_ / 2);
    for (int left = random.between(1, 3); left > 0; --left) join(any_room(), any_room(), 2 * drops_);
    put('S', 1);
    put(random.pick(std::string_view("GGGGHZJ")), any_room());
    if (random.percent(50)) put('k', 1);
    for (const char key : std::string_view("a**")) {
      if (random.percent(40)) put(key, any_room());
    }
  }

  [[nodiscard]] Sites<int> sites() const {
    return {gates_.data(), static_cast<u32>(gates_.size()), static_cast<u32>(count_), 100, false};
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  int any_room() { return random_.between(1, count_); }

  void put(char item, int room) {
    gates_.push_back({{room, 0, 0, 0}, legend_.code(item)});
    text_ += {item, '@', static_cast<char>('0' + room), ' '};
  }

  void join(int west, int east, int drops) {
    if (random_.percent(50)) std::swap(west, east);
    const char way = random_.percent(drops)      ? '>'
                     : random_.percent(bridges_) ? '~'
                     : random_.percent(15)       ? random_.pick(std::string_view("AATkka*"))
                     : random_.percent(dear_)    ? 'L'
                                                 : 'K';
    gates_.push_back({{0, east, 0, west}, legend_.code(way)});
    text_ += {static_cast<char>('0' + west), way, static_cast<char>('0' + east), ' '};
    if (way == 'A') put('a', any_room());
    for (int cost = way == 'K' ? 1 : way == 'L' ? 2 : 0; cost > 0; --cost) {
      if (random_.percent(keys_)) put('k', random_.percent(70) ? std::min(west, east) : std::max(west, east));
      if (random_.percent(keys_ - 100)) put('k', any_room());
    }
  }

  const Legend& legend_;
  Random& random_;
  int count_;
  // In percent.
  int drops_ = random_.between(5, 30);
  int bridges_ = random_.pick(std::array{0, 0, 10, 20});
  int dear_ = random_.pick(std::array{0, 0, 15});
  int keys_ = random_.between(70, 120);
  std::vector<Gate<int>> gates_;
  std::string text_;
};

class Guided : public testing::Test {
 protected:
  /// Returns the name of a search that differs from the plain one, or nothing.
  std::string compare(const Board<WordGraph>& board, const Arena& arena) {
    Closets<WordGraph> closets(board.graph);
    EXPECT_TRUE(closets.find(board, board.start, {0}, arena));
    const WordSet small_doors = board.tiles(legend.code('K')) | board.tiles(legend.code('L'));
    Guide<WordGraph> thrifty = {closets, Tactic::thrifty, {0}};
    Guide<WordGraph> spendthrift = {closets, Tactic::spendthrift, small_doors};
    const auto search = [&](Quest quest, Guide<WordGraph>* guide = nullptr) {
      return Search<WordGraph>(board, quest, default_budget, arena, {}, guide).run();
    };
    const auto differs = [&](const Outcome& guided, const Outcome& plain, int& proofs) {
      proofs += guided.complete && !guided.stuck ? 1 : 0;
      return guided.stuck ? !plain.stuck : guided.complete && plain.stuck;
    };

    const Outcome thorough = search(Quest::dead_end);
    if (!thorough.complete && !(thorough.won && thorough.stuck)) return "";
    if (search(Quest::win, &thrifty).won != thorough.won) return "thrifty";
    if (!thorough.won) return "";
    if (differs(search(Quest::trap, &spendthrift), thorough, proofs[0])) return "spendthrift";
    if (thorough.stuck) return "";
    const Outcome careless = search(Quest::careless);
    if (!careless.complete && !careless.stuck) return "";
    missable += careless.stuck ? 1 : 0;
    if (differs(search(Quest::careless, &spendthrift), careless, proofs[1]))
      return "careless, then spendthrift";
    const Outcome landings = Plays<WordGraph>(board, default_budget, arena).search_landings(spendthrift);
    return differs(landings, careless, proofs[2]) ? "from each landing" : "";
  }

  const Legend legend{usual_legend()};
  int proofs[3] = {};
  int missable = 0;
};

TEST_F(Guided, EachSearchAgreesWithThePlainOne) {
  Random random = test_random();
  std::vector<u64> storage(1 << 19);
  const int count = trials(3000);
  for (int i = 0; i < count; ++i) {
    const Rooms rooms(legend, random);
    if (rooms.sites().gate_count + rooms.sites().zone_count + 2 > WordGraph::max_nodes) continue;
    Arena arena(storage.data(), storage.size() * sizeof(u64));
    Board<WordGraph> board;
    Builder<WordGraph>::from_sites<false>(board, legend.compiled().flat, arena, rooms.sites(), nullptr,
                                          WordGraph::max_nodes);
    ASSERT_EQ(compare(board, arena), "") << rooms.text();
  }
  for (const int proved : proofs) EXPECT_GT(proved, count / 20);
  EXPECT_GT(missable, count / 200);
}

}  // namespace
}  // namespace softlock::test
