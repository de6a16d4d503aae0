// Repairs beside every single edit, which this lists in its own way from docs/repair.md.
#include "softlock/legend_file.hpp"
#include "softlock/repair.hpp"
#include "tests/explain/played.hpp"
#include "tests/support/cases.hpp"

namespace softlock::test {
namespace {

class BruteForce {
 public:
  BruteForce(const LegendSpec& legend, const Grid& level) : legend_(legend), level_(level) {
    for (int at = 0; at < level.area(); ++at) {
      starts_ += tile(at).role == Role::start ? 1 : 0;
      goals_ += tile(at).role == Role::goal ? 1 : 0;
      if (tile(at).role == Role::key) owned_[tile(at).kind] += tile(at).count;
    }
    find_missing_kinds();
  }

  /// Every level that is one edit away.
  [[nodiscard]] Grids neighbours() const {
    Grids found;
    for (int at = 0; at < level_.area(); ++at) {
      for (const auto& [character, to] : legend_.tiles) {
        if (to == tile(at) || !may_become(at, to)) continue;
        found.emplace_back(level_).values[at] = character;
      }
      for (int key = 0; tile(at).role == Role::floor && key < level_.area(); ++key) {
        if (tile(key).role != Role::key) continue;
        Grid& moved = found.emplace_back(level_);
        std::swap(moved.values[at], moved.values[key]);
      }
    }
    return found;
  }

  [[nodiscard]] bool is_outer(int at) const {
    const auto is_end = [](int place, int size) { return size > 1 && (place == 0 || place == size - 1); };
    return (!legend_.movement.wraps_y() && is_end(at / level_.width, level_.height)) ||
           (!legend_.movement.wraps_x() && is_end(at % level_.width, level_.width));
  }

 private:
  static bool is_arrow(Role role) { return role >= Role::one_way_north && role <= Role::one_way_west; }

  [[nodiscard]] const Tile& tile(int at) const {
    return legend_.tiles.at(static_cast<char32_t>(level_.values[at]));
  }

  /// A legend here that forbids digging allows only edits of floor.
  [[nodiscard]] bool may_become(int at, const Tile& to) const {
    const Role from = tile(at).role;
    if (from != Role::floor && legend_.repair.weights[std::size_t(EditKind::dig)] == 0) return false;
    if (to.role == Role::floor) {
      return (from == Role::wall && !is_outer(at)) || is_arrow(from) || from == Role::collapsing ||
             (from == Role::start && starts_ > 1) || (from == Role::goal && goals_ > 1);
    }
    if (is_arrow(to.role)) return is_arrow(from);
    return from == Role::floor &&
           (to.role == Role::wall || (to.role == Role::start && starts_ == 0) ||
            (to.role == Role::goal && goals_ == 0) || (to.role == Role::key && missing_.contains(to.kind)));
  }

  /// It leaves out the kinds that are short only for several doors together.
  void find_missing_kinds() {
    for (const auto& [kind, count] : legend_.holds) owned_[kind] += count;
    const auto is_short = [&](const auto& term) {
      return term.second != all_keys && owned_[term.first] < term.second;
    };
    for (int at = 0; at < level_.area(); ++at) {
      const Lock& lock = tile(at).lock;
      if (!std::ranges::all_of(
              lock, [&](const KeyCounts& counts) { return std::ranges::any_of(counts, is_short); }))
        continue;
      for (const KeyCounts& counts : lock) {
        for (const auto& term : counts) {
          if (is_short(term)) missing_.insert(term.first);
        }
      }
    }
  }

  const LegendSpec& legend_;
  const Grid& level_;
  int starts_ = 0;
  int goals_ = 0;
  KeyCounts owned_;
  std::set<std::string> missing_;
};

/// With fewer ways to mend a level, each matters more.
LegendSpec editing_only_floor(LegendSpec legend) {
  legend.repair.weights = {};
  for (const EditKind kind :
       {EditKind::fill, EditKind::move_key, EditKind::add_key, EditKind::add_start, EditKind::add_goal})
    legend.repair.weights[std::size_t(kind)] = 1;
  return legend;
}

class Repairs : public testing::Test {
 protected:
  /// Checks the repair of each level, and counts what it saw.
  void compare(const LegendSpec& legend, const Grids& levels, Rules rules) {
    Validator validator(Legend(legend), {.rules = rules, .threads = 1});
    const std::vector<Repair> repairs = validator.repair(Stacked(levels).batch());
    const auto any_passes = [&](const Grids& some) {
      return !some.empty() && std::ranges::any_of(validator.check(Stacked(some).batch()), &Verdict::passed);
    };
    for (std::size_t i = 0; i < levels.size() && !HasFailure(); ++i) {
      const Repair& repair = repairs[i];
      const Grid& level = levels[i];
      SCOPED_TRACE("rules " + std::to_string(rules) + "\n" + to_text(level) + describe(legend, level));
      if (repair.before.passed()) {
        ASSERT_EQ(repair, (Repair{{}, {}, true, true}));
        continue;
      }
      ++failing_;
      const BruteForce brute(legend, level);
      const Grids singles = brute.neighbours();
      const bool has_single = any_passes(singles);
      ASSERT_TRUE(!has_single || repair.edits.size() == 1) << repair.edits.size() << " edits";
      ASSERT_EQ(repair.passed, !repair.edits.empty());
      if (!repair.passed) continue;
      ++(has_single ? singles_ : longer_);

      Grid edited = level;
      for (const Edit& edit : repair.edits) {
        const int at = static_cast<int>(edit.row * level.width + edit.column);
        ASSERT_EQ(edited.values[at], edit.old_value);
        ASSERT_EQ(validator.legend().code(edit.new_value), edit.new_tile);
        const Role old = legend.tiles.at(static_cast<char32_t>(edit.old_value)).role;
        ASSERT_TRUE(old != Role::key && old != Role::door && !(old == Role::wall && brute.is_outer(at)));
        apply({.edits = {edit}}, std::span(edited.values), level.width);
      }
      ASSERT_TRUE(any_passes({edited})) << to_text(edited);
      if (repair.edits.size() <= 2) {
        const auto is_undecided = [](const Verdict& verdict) { return verdict.undecided != 0; };
        ASSERT_TRUE(repair.fewest ||
                    std::ranges::any_of(validator.check(Stacked(singles).batch()), is_undecided));
      } else if (repair.fewest && singles.size() < 40) {
        for (const Grid& single : singles) ASSERT_FALSE(any_passes(BruteForce(legend, single).neighbours()));
      }
    }
  }

  Rules some_rules() {
    constexpr Rules usual = rule::defaults;
    return random_.pick(std::array{usual, usual, usual, usual, rule::all, usual | rule::unreachable,
                                   usual & ~rule::missable, rule::unwinnable, rule::downstream,
                                   rule::dead_end, rule::disconnected});
  }

  void TearDown() override {
    std::printf("%d failing: %d repaired with one edit, %d with more\n", failing_, singles_, longer_);
    EXPECT_GT(singles_, 10);
    EXPECT_GT(longer_, 3);
  }

  Random random_ = test_random();
  int failing_ = 0;
  int singles_ = 0;
  int longer_ = 0;
};

TEST_F(Repairs, FindOneEditWheneverThereIsOne) {
  for_random_levels(random_, 12, [&](const LegendSpec& legend, const Grids& levels) {
    if (!levels.empty() && levels.front().area() < 200) compare(legend, levels, some_rules());
  });
}

TEST_F(Repairs, DoSoWithEveryMechanicAndGrid) {
  for_moving_levels(random_, 1, [&](const LegendSpec& legend, const Grids& levels) {
    if (!levels.empty() && levels.front().area() <= 42) compare(legend, levels, some_rules());
  });
}

TEST_F(Repairs, DoSoOnWideIce) {
  for (int left = trials(200); left > 0; --left) {
    LegendSpec legend = load_legend("puzzle").spec();
    using Kind = Movement::Grid;
    legend.movement.grid =
        random_.pick(std::array{Kind::square, Kind::square, Kind::diagonal, Kind::hex_odd_rows});
    if (legend.movement.grid == Kind::hex_odd_rows)
      std::erase_if(legend.tiles, [](const auto& tile) { return tile.first == U'^' || tile.first == U'v'; });
    const std::string_view things = legend.movement.grid == Kind::square ? "aaAAxx>^~rR=11" : "aaAAxx~rR=";
    Grids levels(4, filled({random_.between(4, 8), random_.between(5, 10)}, '.'));
    for (Grid& level : levels) {
      const int ice = random_.pick(std::array{30, 60, 90});
      const int walls = random_.pick(std::array{15, 30, 45});
      for (auto& value : level.values) {
        if (random_.percent(ice)) value = '_';
        if (random_.percent(walls)) value = '#';
        if (random_.percent(6)) value = random_.pick(things);
      }
      level.at(random_.below(level.height), random_.below(2)) = 'S';
      level.at(random_.below(level.height), level.width - 1 - random_.below(2)) = 'G';
    }
    compare(legend, levels, some_rules());
    compare(editing_only_floor(legend), levels, rule::unwinnable);
  }
}

// Rooms with islands, in which traps and keys lie behind narrow gaps.
TEST_F(Repairs, DoSoInOpenRoomsWithFillsAndKeysAlone) {
  const LegendSpec legend = editing_only_floor(usual_legend());
  for (int left = trials(100); left > 0; --left) {
    Grids levels(4, filled({random_.between(10, 18), random_.between(12, 22)}, '.'));
    for (Grid& level : levels) {
      const auto somewhere = [&]() -> auto& { return level.values[random_.below(level.area())]; };
      const int row = random_.between(2, level.height - 3);
      const int column = random_.between(2, level.width - 3);
      for (int x = 0; x < level.width; ++x) level.at(row, x) = random_.percent(10) ? '.' : '#';
      for (int y = 0; y < level.height; ++y) level.at(y, column) = random_.percent(15) ? '.' : '#';
      for (int islands = random_.below(8); islands > 0; --islands) somewhere() = '#';
      for (int gates = random_.between(1, 4); gates > 0; --gates) {
        level.at(row, random_.below(level.width)) = random_.pick(std::string_view("^v^v~A"));
        level.at(random_.below(level.height), column) = random_.pick(std::string_view("<><>##"));
      }
      for (const char thing : {'a', 'G', 'S'}) somewhere() = thing;
    }
    compare(legend, levels, rule::defaults);
  }
}

TEST_F(Repairs, DoSoInPlatformers) {
  const LegendSpec tiles = load_legend(data_file("movement/side-jumps.toml").string()).spec();
  for (int left = trials(100); left > 0; --left) {
    LegendSpec legend = tiles;
    legend.movement.drift = random_.percent(60);
    legend.movement.solid_bottom = random_.percent(30);
    legend.movement.open_top = random_.percent(20);
    const bool is_plain = random_.percent(75);
    Grids levels(4, filled(is_plain ? Size{random_.between(3, 9), random_.between(6, 30)} : Size{4, 7}, '.'));
    for (Grid& level : levels) {
      const int walls = random_.pick(std::array{0, 10, 35});
      const int ground = random_.pick(std::array{15, 90});
      for (int at = 0; at < level.area(); ++at) {
        if (random_.percent(4))
          level.values[at] = random_.pick(std::string_view(is_plain ? "|-=x" : "|xaAb"));
        if (random_.percent(at / level.width == level.height - 1 ? ground : walls)) level.values[at] = '#';
      }
      level.at(random_.below(level.height), 0) = 'S';
      level.at(random_.below(level.height), level.width - 1) = 'G';
    }
    compare(legend, levels, rule::defaults);
  }
}

TEST_F(Repairs, DoSoUnderHouseRules) {
  for (int left = trials(20); left > 0; --left) {
    LegendSpec legend = usual_legend();
    const std::array<HouseRule, 5> rules = {{{.name = "few", .tiles = {U'~', U'>'}, .most_count = 0},
                                             {.name = "apart", .tiles = {U'a', U'G'}, .least_spacing = 4},
                                             {.name = "reach", .tiles = {U'a', U'A'}, .reachable = true},
                                             {.name = "long", .least_steps = 5},
                                             {.name = "boss", .tiles = {U'A'}, .required = true}}};
    legend.house_rules = {rules[left % rules.size()]};
    compare(legend, make(tangle, random_, legend, {4, 5}, 6), rule::defaults | rule::house);
  }
}

}  // namespace
}  // namespace softlock::test
