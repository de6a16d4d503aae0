#include "host/analysis/level.hpp"

namespace softlock::detail {

Batch one_level(const Batch& batch, size_t level) {
  if (level < shape_of(batch).count) return slice(batch, level, 1);
  throw Error(ErrorCode::bad_batch, "there is no level " + std::to_string(level) + " in a batch of " +
                                        std::to_string(shape_of(batch).count));
}

Level Level::decode(Validator& validator, const Batch& batch) {
  const Shape shape = shape_of(batch);
  const CompiledLegend& compiled = validator.legend().compiled();
  Level level{&compiled, compiled.flat, Grid::of(shape.height, shape.width, compiled.spec.movement),
              std::vector<TileCode>(shape.area())};
  validator.decode(batch, level.codes);
  return level;
}

void Level::lay_out() {
  if (compiled->square_walk && legend.first_extra == legend.first_door) return;
  const u16* const census_of = compiled->table(Alphabet::codes).small.roles;
  u32 census = 0;
  for (const TileCode code : codes) census |= census_of[code];
  if ((census & census_unknown) != 0) return;
  if (compiled->square_walk && (census & (census_places | census_link)) == 0) {
    const auto is_solid = [&](TileCode code) { return has_trait(legend.tiles[code].role, trait::solid); };
    std::ranges::replace_if(codes, is_solid, code::wall);
    return;
  }
  auto laid = std::make_shared<Steps>();
  laid->places.reset(grid, legend, air_of(compiled->spec.movement));
  std::ranges::copy(codes, laid->places.codes.begin());
  laid->places.scan();
  is_side_view() ? lay_out_side_view(laid->places, *compiled) : lay_out_top_view(laid->places);
  laid->index();
  codes = laid->places.codes;
  steps = std::move(laid);
}

Level Level::routes() const {
  return rewritten([&](TileCode code) { return route_code(legend, code); });
}

u32 Level::step(u32 place, u32 direction) const {
  u32 found = no_place;
  for_each_step(place, [&](u32 next, u32 toward) { found = toward == direction ? next : found; });
  return found;
}

size_t Level::steps_along(std::span<const u32> way) const {
  if (way.empty()) return 0;
  return std::ranges::count_if(way.first(way.size() - 1), [&](u32 place) { return !is_passing(place); });
}

std::vector<u32> Level::find(Role wanted) const {
  std::vector<u32> found;
  for (u32 spot = 0; spot < codes.size(); ++spot) {
    if (legend.tiles[codes[spot]].role == wanted) found.push_back(spot);
  }
  return found;
}

std::optional<u32> Level::start() const {
  if (std::ranges::count(codes, code::start) != 1) return std::nullopt;
  const auto spot = static_cast<u32>(std::ranges::find(codes, code::start) - codes.begin());
  return steps ? steps->places.place_at(spot) : spot;
}

std::vector<u32> Level::things_at(std::span<const u32> places) const {
  Things things;
  for (const u32 tile : steps ? places.first(0) : places) things.add(grid, legend, codes, tile);
  std::vector<u32> found;
  found.reserve(places.size());
  for (const u32 place : places)
    found.push_back(steps ? steps->places.thing_at(spot_of(place)) : things.first_tile(place));
  return found;
}

}  // namespace softlock::detail
