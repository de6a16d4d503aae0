#include "softlock/explain.hpp"

#include <unordered_map>

#include "host/analysis/explain/dead_end.hpp"
#include "host/analysis/explain/diagnosis.hpp"
#include "host/io/formats/grid.hpp"
#include "host/render/causes.hpp"
#include "host/render/fix.hpp"
#include "host/render/sentences.hpp"
#include "kernels/model/joining.hpp"

namespace softlock {
namespace {

std::vector<Cause> tell_all(std::span<const detail::Diagnosed> faults, const detail::Level& level,
                            const Legend& legend, const Caption& caption) {
  const std::vector<Rules> repeats = detail::find_repeats(faults);
  std::vector<Cause> causes;
  for (std::size_t i = 0; i < faults.size(); ++i) {
    causes.push_back(detail::tell(faults[i].fault, faults[i].rule, level, legend, caption));
    causes.back().same_as = repeats[i];
  }
  return causes;
}

/// As Explanation::letters. A tile that was made the start or a goal has none.
std::u32string letters_of(const Batch& batch, const Legend& legend, std::span<const TileCode> codes) {
  const auto* level = std::get_if<TileBatch>(&batch);
  if (level == nullptr || level->alphabet == Alphabet::codes || legend.spec().tiles.empty()) return {};
  const bool are_characters = level->alphabet == Alphabet::characters || legend.spec().ids.empty();
  std::unordered_map<std::int64_t, std::pair<char32_t, TileCode>> listed;
  for (const auto& [letter, tile] : legend.spec().tiles) {
    const std::pair entry(letter, legend.code(letter, Alphabet::characters));
    if (are_characters) listed.emplace(letter, entry);
    listed.emplace(detail::character_id(letter), entry);  // Its id among joined floors.
  }
  std::u32string letters;
  const std::size_t width = level->shape.width;
  for (std::size_t tile = 0; tile < codes.size(); ++tile) {
    const auto found = listed.find(io::value_at(*level, tile / width, tile % width).bits);
    if (found == listed.end() || found->second.second != codes[tile]) continue;
    if (letters.empty()) letters.resize(codes.size());
    letters[tile] = found->second.first;
  }
  return letters;
}

}  // namespace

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
  Explanation result = detail::explain_verdict(validator, one, std::move(caption));
  if (!draw::is_worth_fixing(result)) return result;
  const Options& given = validator.options();
  std::vector<Repair> repairs =
      Validator(result.legend, detail::for_one_level(given, given.rules)).repair(one);
  if (repairs.front().passed) result.fix = std::move(repairs.front());
  return result;
}

Explanation detail::explain_verdict(const Validator& validator, const Batch& one, Caption caption) {
  const Legend& legend = validator.legend();
  const Options& given = validator.options();
  Validator judge(legend, detail::for_one_level(given, given.rules));
  Explanation result{legend, std::move(caption)};
  result.verdict = judge.check(one).front();
  result.height = static_cast<std::uint32_t>(shape_of(one).height);
  result.width = static_cast<std::uint32_t>(shape_of(one).width);
  result.tiles.resize(shape_of(one).area());
  judge.decode(one, result.tiles);
  result.letters = letters_of(one, legend, result.tiles);
  if (result.verdict.status != Status::judged) return result;

  Validator helper(legend, detail::for_one_level(given, rule::all));
  const detail::Level read = detail::Level::read(helper, one);
  const auto faults = detail::diagnose(helper, given.rules, one, read, result);
  result.causes = tell_all(faults, read, legend, result.caption);
  return result;
}

std::vector<Cause> detail::find_causes(Validator& validator, const Batch& level, Verdict verdict,
                                       const Caption& caption) {
  const Level read = Level::read(validator, level);
  return tell_all(find_faults(validator, verdict.broken, level, read), read, validator.legend(), caption);
}

}  // namespace softlock
