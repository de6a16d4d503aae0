#include "softlock/explain.hpp"

#include "host/analysis/explain/dead_end.hpp"
#include "host/analysis/explain/diagnosis.hpp"
#include "host/render/sentences.hpp"

namespace softlock {

std::vector<Place> Explanation::follow(std::string_view moves) const {
  if (!start) return {};
  if (moves == win && !win_path.empty()) return win_path;
  if (dead_end && moves == dead_end->moves && !dead_end->path.empty()) return dead_end->path;
  const auto grid = detail::Grid::of(height, width, legend.spec().movement);
  std::vector<Place> way = {*start};
  for (const char move : moves) {
    const std::size_t direction = move_letters.find(move);
    if (direction > detail::stay) break;
    Place next = way.back();
    if (direction != detail::stay) {
      const std::uint32_t tile = grid.neighbour(next.row, next.column, static_cast<std::uint32_t>(direction));
      if (tile == detail::no_tile) break;
      next = {tile / width, tile % width};
    }
    way.push_back(next);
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
  result.height = static_cast<std::uint32_t>(shape_of(one).height);
  result.width = static_cast<std::uint32_t>(shape_of(one).width);
  result.tiles.resize(shape_of(one).area());
  judge.decode(one, result.tiles);
  if (result.verdict.status != Status::judged) return result;

  Validator helper(legend, detail::for_one_level(given, rule::all));
  const detail::Level read = detail::Level::read(helper, one);
  Rules rest = result.verdict.broken;
  for (const detail::Fault& fault : detail::diagnose(helper, given.rules, one, read, result)) {
    result.causes.push_back(detail::tell(fault, rest & (0 - rest), read, legend, result.caption));
    rest &= rest - 1;
  }
  return result;
}

}  // namespace softlock
