#include "host/analysis/explorer.hpp"

#include "host/graph/places/regions.hpp"

namespace softlock::detail {

Explorer::Explorer(Validator& validator, Level level)
    : validator_(validator),
      level_(std::move(level)),
      wave_(level_),
      start_(level_.start()),
      has_gates_(std::ranges::any_of(wave_.features(), [&](u32 place) {
        return level_.is_locked(place) || (level_.steps && level_.code(place) == code::collapsing);
      })) {}

bool Explorer::entered_is_decided() {
  if (has_gates_ && !tour_) {
    chart_.emplace(level_, validator_, ChartStyle{.split_goals = true});
    tour_.emplace(chart_->tour(chart_->board().start, chart_->none(), chart_->gates(), chart_->budget()));
  }
  return !tour_ || tour_->decided;
}

const Wave& Explorer::flood(bool hopeful) {
  const bool decided = entered_is_decided();
  if (tour_) {
    chart_->flood(wave_, *start_, chart_->none(), hopeful && !decided ? tour_->possibly : tour_->surely);
  } else {
    wave_.spread(*start_, [&](u32 place, u32) {
      return level_.role(place) == Role::goal ? Onward::halt : Onward::pass;
    });
  }
  return wave_;
}

bool Explorer::enters_a_goal(const Wave& wave) const {
  return std::ranges::any_of(wave.features(), [&](u32 place) {
    return level_.role(place) == Role::goal && wave.entered(level_.spot_of(place));
  });
}

Shortest Explorer::shortest_win(u32 limit) {
  // The judge's search rules out a win much sooner than one that counts steps.
  if (!start_ || !enters_a_goal(possibly_entered())) return {};
  if (!entered_is_decided() && Chart(level_, validator_).can_win() == false) return {};
  return find_shortest_win(level_, wave_, *start_, validator_.options().budget, limit);
}

std::vector<u32> Explorer::measure(Metrics& metrics) {
  metrics = {.regions = metrics.regions, .zones = metrics.zones};
  if (level_.steps) {
    const Places& places = level_.steps->places;
    Regions regions;
    regions.find(places, *places.open, true);
    metrics.regions = regions.count();
    regions.find(places, places.zone_tiles(), false);
    metrics.zones = regions.count();
  }
  if (!start_) {
    metrics.progress = 0;
  } else if (entered_is_decided()) {
    metrics.progress = static_cast<double>(surely_entered().entered_count()) / wave_.walkable_count();
  } else {
    metrics.undecided |= metric::progress;
  }
  Shortest win = shortest_win();
  if (!win.decided) metrics.undecided |= metric::steps;
  if (!win.way.empty()) metrics.steps = static_cast<std::int32_t>(level_.steps_along(win.way));
  return std::move(win.way);
}

}  // namespace softlock::detail
