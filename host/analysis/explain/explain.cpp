#include "softlock/explain.hpp"

#include <bit>

#include "host/analysis/explain/blame.hpp"
#include "host/analysis/explain/dead_end.hpp"
#include "host/analysis/explain/walker.hpp"
#include "host/analysis/house.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock {
namespace detail {
namespace {

std::string tiles_named(const HouseRule& rule) {
  std::vector<std::string> names;
  for (const char32_t tile : rule.tiles) names.push_back(io::describe_character(tile));
  for (const std::int64_t id : rule.ids) names.push_back("id " + std::to_string(id));
  for (const std::string& name : rule.names) names.push_back(io::in_quotes(name));
  return io::join(names, " or ");
}

std::string count_wanted(const HouseRule& rule) {
  const std::string least = io::with_commas(rule.least_count);
  const std::string most = io::with_commas(rule.most_count);
  if (rule.least_count == rule.most_count) return "exactly " + least;
  if (rule.most_count == UINT32_MAX) return "at least " + least;
  return rule.least_count == 0 ? "at most " + most : least + " to " + most;
}

/// Fills in an explanation that has its verdict.
class Explainer {
 public:
  Explainer(Validator& validator, Rules rules, const Batch& batch, Explanation& result)
      : validator_(validator),
        rules_(rules),
        batch_(batch),
        result_(result),
        survey_(validator, Level::read(validator, batch)),
        level_(survey_.level()),
        chart_(level_, validator),
        say_(level_, validator.legend(), result.caption) {}

  void run() {
    result_.zones = validator_.label(batch_);
    result_.graph = validator_.graph(batch_);
    result_.metrics.zones = result_.zones.count;
    label_regions();
    if (survey_.start())
      result_.start = Place{*survey_.start() / level_.width, *survey_.start() % level_.width};
    find_win();
    for (Rules rest = result_.verdict.broken; rest != 0; rest &= rest - 1) {
      const Rules rule = rest & (0 - rest);
      say_cause(rule);
      result_.causes.push_back(say_.finish(rule));
    }
  }

 private:
  void label_regions() {
    Level ground = level_;
    std::ranges::replace_if(
        ground.codes, [](TileCode code) { return code != code::wall; }, code::floor);
    regions_ = validator_.label(ground.batch());
    result_.metrics.regions = regions_.count;
  }

  void find_win() {
    std::vector<u32> way = survey_.measure(result_.metrics);
    const Rules kept = rules_ & ~(result_.verdict.broken | result_.verdict.undecided);
    if ((result_.metrics.undecided & metric::steps) != 0) {
      const Journal journal = (kept & rule::unwinnable) != 0 ? Journal::until_found(chart_, Quest::win)
                                                             : Journal(chart_, Quest::win, chart_.budget());
      Walker walker(chart_, survey_.wave(), true);
      if (journal.to_win) walker.win(journal);
      way.assign(walker.way().begin() + 1, walker.way().end());
    }
    if (!way.empty()) result_.win = moves_along(level_, *survey_.start(), way);
  }

  void say_cause(Rules rule) {
    Blame blame(chart_, survey_.wave(), validator_, say_);
    switch (rule) {
      case rule::start: return say_starts();
      case rule::goal: say_.as("no-goal") << "the level has no goal."; return;
      case rule::downstream: return blame.downstream();
      case rule::unwinnable: return blame.unwinnable();
      case rule::dead_end: return say_dead_end(Quest::dead_end);
      case rule::missable: return say_dead_end(Quest::careless);
      case rule::unreachable: return blame.unreachable();
      case rule::disconnected: return say_regions();
      default: return say_house_rule(rule);
    }
  }

  void say_starts() {
    const std::vector<u32> starts = level_.find(Role::start);
    if (starts.empty()) {
      say_.as("no-start") << "the level has no start.";
    } else {
      say_.as("many-starts") << "the level has " << starts.size() << " starts: " << AtEach{starts} << ".";
    }
  }

  void say_dead_end(Quest quest) {
    result_.dead_end = trace_dead_end(chart_, survey_.wave(), Journal::until_found(chart_, quest),
                                      quest == Quest::dead_end, say_);
  }

  void say_regions() {
    std::vector<u32> sizes(regions_.count);
    std::vector<u32> firsts(regions_.count);
    for (u32 tile = 0; tile < level_.area(); ++tile) {
      if (const u32 label = regions_.labels[tile]; label != 0 && sizes[label - 1]++ == 0)
        firsts[label - 1] = tile;
    }
    const auto start = survey_.start();
    firsts.erase(firsts.begin() +
                 (start ? regions_.labels[*start] - 1 : std::ranges::max_element(sizes) - sizes.begin()));
    say_.as("separate-regions") << "walls part the level into " << regions_.count << " regions. Apart from "
                                << (start ? "the start's" : "the largest")
                                << (firsts.size() == 1 ? ", there is one " : ", they are ") << AtEach{firsts}
                                << ".";
  }

  void say_house_rule(Rules bit) {
    const auto index = static_cast<u32>(std::countr_zero(bit));
    const HouseRule& rule = validator_.legend().spec().house_rules[index - rule_names.size()];
    const Ruling ruling = HouseJudge(validator_, bit).examine(batch_, index);
    const std::vector<u32>& tiles = ruling.tiles;
    if (ruling.fault == Ruling::count) {
      say_.as("wrong-count") << "the level needs " << count_wanted(rule) << " of " << tiles_named(rule)
                             << ", and has ";
      tiles.empty() ? say_ << "none." : say_ << tiles.size() << ": " << AtEach{tiles} << ".";
    } else if (ruling.fault == Ruling::spacing) {
      const auto gap = [](u32 a, u32 b) { return std::max(a, b) - std::min(a, b); };
      const u32 width = level_.width;
      say_.as("too-close") << "the tiles " << AtEach{tiles} << " are "
                           << gap(tiles[0] / width, tiles[1] / width) +
                                  gap(tiles[0] % width, tiles[1] % width)
                           << " apart, and those of " << tiles_named(rule) << " must be at least "
                           << rule.least_spacing << ".";
    } else if (ruling.fault == Ruling::unreachable) {
      say_.as("tile-unreachable") << "no play enters " << tiles_named(rule) << " " << AtEach{tiles} << ".";
    } else {
      say_.as("too-few-steps") << The{tiles.at(tiles.size() - 1)} << " can be entered in "
                               << io::counted(tiles.size(), "step") << ", and a win must take at least "
                               << rule.least_steps << ".";
    }
  }

  Validator& validator_;
  Rules rules_;
  const Batch& batch_;
  Explanation& result_;
  Survey survey_;
  const Level& level_;
  Chart chart_;
  Sentence say_;
  ZoneLabels regions_;
};

}  // namespace
}  // namespace detail

std::vector<Place> Explanation::follow(std::string_view moves) const {
  if (!start) return {};
  std::vector<Place> way = {*start};
  for (const char move : moves) {
    way.push_back(
        {way.back().row + (move == 'S') - (move == 'N'), way.back().column + (move == 'E') - (move == 'W')});
  }
  return way;
}

Explanation explain(const Validator& validator, const Batch& batch, std::size_t level, Caption caption) {
  const Batch one = detail::one_level(batch, level);
  const Legend& legend = validator.legend();
  const Options& given = validator.options();
  Validator judge(legend, detail::for_one_level(given, given.rules));
  Explanation result{legend, std::move(caption)};
  result.verdict = judge.check(one).front();
  detail::Level read = detail::Level::read(judge, one);
  result.height = read.height;
  result.width = read.width;
  result.tiles = std::move(read.codes);
  if (result.verdict.status != Status::judged) return result;
  Validator helper(legend, detail::for_one_level(given, rule::all));
  detail::Explainer(helper, given.rules, one, result).run();
  return result;
}

}  // namespace softlock
