#include "tests/support/lanes.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "host/runtime/backends.hpp"
#include "softlock/generate.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"

namespace softlock::test {
namespace {

using Tiles = std::vector<std::uint8_t>;

/// Generated levels whose keys, doors and goals are recast among the legend's, with a few more strewn about.
Tiles generated(Random& random, const LegendSpec& legend, const Recipe& recipe, int count) {
  Tiles keys;
  Tiles doors;
  Tiles goals;
  for (const auto& [character, tile] : legend.tiles) {
    Tiles* const cast = tile.role == Role::key ? &keys : tile.role == Role::door ? &doors : &goals;
    if (cast != &goals || tile.role == Role::goal) cast->push_back(static_cast<std::uint8_t>(character));
  }
  if (doors.empty()) doors = goals;
  const std::size_t area = recipe.height * recipe.width;
  Tiles tiles(count * area);
  generate(recipe, 0, tiles, 1);
  for (std::uint8_t& tile : tiles) {
    if (tile < 'A' || tile == 'S' || tile == '^' || tile > 'k') continue;
    tile = random.pick(tile == 'G' ? goals : tile >= 'a' ? keys : doors);
  }
  for (int left = random.below(4) * count; left > 0; --left) {
    std::uint8_t& tile = tiles[random.below(std::ssize(tiles))];
    if (tile == '.') tile = random.percent(70) ? random.pick(keys) : random.pick(std::string_view("^>v<~~"));
  }
  return tiles;
}

Tiles made(Maker maker, Random& random, const LegendSpec& legend, Size size, int count) {
  Tiles tiles;
  while (count-- > 0) {
    const Grid level = maker(random, legend, size);
    tiles.insert(tiles.end(), level.values.begin(), level.values.end());
  }
  return tiles;
}

}  // namespace

LaneTrial try_lanes(Random& random, int count, const std::string& backend) {
  const LegendSpec spec = random.percent(30) ? usual_legend() : random_legend(random, random.between(1, 3));
  LaneTrial trial;
  Size size = {random.between(1, 6), random.between(3, 8)};
  Tiles tiles;
  if (random.percent(50)) {
    trial.family = random.pick(families());
    const int most = random.percent(90) ? 16 : 70;
    size = {random.between(5, most), random.between(5, most)};
    count = std::max(1, count * 256 / std::max(256, size.height * size.width));
    const Recipe recipe = {trial.family, static_cast<std::size_t>(size.height),
                           static_cast<std::size_t>(size.width), random.bits()};
    tiles = generated(random, spec, recipe, count);
  } else {
    trial.family = random.percent(70) ? "tangle" : "rooms";
    if (trial.family == "rooms") size = {random.between(3, 9), random.between(5, 12)};
    tiles = made(trial.family == "rooms" ? rooms : tangle, random, spec, size, count);
  }

  const Legend legend(spec);
  const Shape shape = {static_cast<std::size_t>(count), static_cast<std::size_t>(size.height),
                       static_cast<std::size_t>(size.width)};
  const TileBatch batch = TileBatch::of(tiles.data(), shape);
  const Rules rules =
      random.percent(80) ? rule::defaults : random.pick(std::array{rule::downstream, rule::unwinnable});
  detail::Scratch scratch;
  std::vector<Verdict> verdicts[2];
  for (const bool lanes : {false, true}) {
    verdicts[lanes].resize(count);
    const detail::Job job = {.source = {&batch, nullptr, nullptr, shape},
                             .legend = &legend.compiled(),
                             .rules = rules,
                             .budget = default_budget,
                             .lanes = lanes};
    detail::choose_backend(backend).pipeline->check(job, scratch, verdicts[lanes].data());
  }
  trial.levels = count;
  for (int i = 0; i < count && trial.difference.empty(); ++i) {
    if (verdicts[0][i].undecided != 0) ++trial.undecided;
    if (verdicts[0][i].undecided != 0 || verdicts[0][i] == verdicts[1][i]) continue;
    const auto first = tiles.begin() + static_cast<std::ptrdiff_t>(i * shape.area());
    const Grid level = {size.height, size.width, {first, first + static_cast<std::ptrdiff_t>(shape.area())}};
    std::ostringstream text;
    text << to_text(level) << describe(spec, level) << "general: " << verdicts[0][i]
         << "\nlanes: " << verdicts[1][i];
    trial.difference = text.str();
  }
  return trial;
}

}  // namespace softlock::test
