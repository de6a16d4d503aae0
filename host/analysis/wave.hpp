// Breadth-first search over a level's places: on bitboards if it is a plain walk, and else one by one.
#pragma once

#include <variant>

#include "host/analysis/block_wave.hpp"
#include "host/analysis/place_wave.hpp"

namespace softlock::detail {

class Wave {
  using Engine = std::variant<BlockWave, PlaceWave>;

 public:
  /// The level must outlive the wave.
  explicit Wave(const Level& level)
      : engine_(level.steps ? Engine(std::in_place_type<PlaceWave>, level)
                            : Engine(std::in_place_type<BlockWave>, level)) {}

  /// The places of all things, in rising order. One-way tiles may be among them.
  [[nodiscard]] const std::vector<u32>& features() const {
    return std::visit([](const auto& wave) -> const std::vector<u32>& { return wave.features(); }, engine_);
  }

  /// Spreads from the seeds by the level's steps, or against them if `Backward`. Asks `arrive(place, steps)`
  /// about each place, once, in order of distance. It may skip floor that can be walked over both ways.
  /// Returns the place at which it was told to finish, or no_place.
  template <bool Backward = false, class Arrive>
  u32 spread(std::span<const u32> seeds, Arrive arrive) {
    return std::visit([&](auto& wave) { return wave.template spread<Backward>(seeds, arrive); }, engine_);
  }

  template <class Arrive>
  u32 spread(u32 seed, Arrive arrive) {
    return spread(std::span(&seed, 1), arrive);
  }

  /// Bars a collapsing tile's side to forward waves that would enter by it, or opens it again. Only one tile
  /// may have barred sides.
  void toggle_entrance(u32 place, u32 side) {
    std::visit([&](auto& wave) { wave.toggle_entrance(place, side); }, engine_);
  }

  /// A shortest way to the place at which a forward wave finished: the places after the seed.
  [[nodiscard]] std::vector<u32> way_to(u32 place) const {
    return std::visit([&](const auto& wave) { return wave.way_to(place); }, engine_);
  }

  /// Whether the last wave entered any place at a spot. Its seeds count.
  [[nodiscard]] bool entered(u32 spot) const {
    return std::visit([&](const auto& wave) { return wave.entered(spot); }, engine_);
  }

  /// How many spots it entered, and how many are not solid. Passing points do not count.
  [[nodiscard]] u32 entered_count() const {
    return std::visit([](const auto& wave) { return wave.entered_count(); }, engine_);
  }
  [[nodiscard]] u32 walkable_count() const {
    return std::visit([](const auto& wave) { return wave.walkable_count(); }, engine_);
  }

  /// A measure of the last wave's work.
  [[nodiscard]] size_t effort() const {
    return std::visit([](const auto& wave) { return wave.effort(); }, engine_);
  }

 private:
  Engine engine_;
};

}  // namespace softlock::detail
