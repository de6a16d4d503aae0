#include "host/analysis/place_wave.hpp"

namespace softlock::detail {

PlaceWave::PlaceWave(const Level& level)
    : level_(level), seen_(level.steps->places.count()), entered_(level.codes.size()) {
  const Places& places = level.steps->places;
  const auto note = [&](u32 place) {
    if (is_thing(level.meaning(place))) features_.push_back(place);
  };
  for (u32 plane = 0; plane < places.planes.size(); ++plane)
    (*places.special & places.planes[plane].places).for_each([&](u32 tile) {
      note(plane * places.area() + tile);
    });
  for (size_t word = 0; word < places.open->words(); ++word) walkable_ += count_bits((*places.open)[word]);
  for (u32 place = places.first_point(); place < places.count(); ++place) {
    note(place);
    walkable_ += level.is_passing(place) ? 0 : 1;
  }
}

void PlaceWave::begin(std::span<const u32> seeds) {
  for (const Visit& visit : visits_) seen_[visit.place] = entered_[level_.spot_of(visit.place)] = false;
  visits_.clear();
  queue_.clear();
  passing_.clear();
  entered_count_ = 0;
  for (const u32 seed : seeds) add({seed, no_place, 0}, Onward::pass);
}

void PlaceWave::add(Visit visit, Onward onward) {
  const bool passing = level_.is_passing(visit.place);
  if (onward == Onward::pass) (passing ? passing_ : queue_).push_back(static_cast<u32>(visits_.size()));
  visits_.push_back(visit);
  seen_[visit.place] = true;
  const u32 spot = level_.spot_of(visit.place);
  if (onward == Onward::refuse || entered_[spot]) return;
  entered_[spot] = true;
  entered_count_ += passing || level_.steps->places.is_sky(spot) ? 0 : 1;
}

std::vector<u32> PlaceWave::way_to(u32 place) const {
  std::vector<u32> way;
  auto visit = std::prev(std::ranges::find(visits_.rbegin(), visits_.rend(), place, &Visit::place).base());
  for (; visit->parent != no_place; visit = visits_.begin() + visit->parent) way.push_back(visit->place);
  std::ranges::reverse(way);
  return way;
}

}  // namespace softlock::detail
