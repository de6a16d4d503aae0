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

Shortest Explorer::shortest_win(u32 limit, bool certain) {
  // The judge's search rules out a win much sooner than one that counts steps.
  if (!start_ || !enters_a_goal(possibly_entered())) return {};
  if (!entered_is_decided() && Chart(level_, validator_).can_win() == false) return {};
  return find_shortest_win(level_, wave_, *start_, certain ? ~u32{0} : validator_.options().budget, limit);
}

void Explorer::count_regions(Metrics& metrics, MetricSet asked) const {
  const Places& places = level_.steps->places;
  Regions regions;
  if ((asked & metric::regions) != 0) {
    regions.find(places, *places.open, true);
    metrics.regions = regions.count();
  }
  if ((asked & metric::zones) != 0) {
    regions.find(places, places.zone_tiles(), false);
    metrics.zones = regions.count();
  }
}

std::vector<u32> Explorer::measure(Metrics& metrics, MetricSet asked) {
  metrics.undecided &= ~asked;
  if (level_.steps) count_regions(metrics, asked);
  if ((asked & metric::progress) != 0) {
    if (!start_) {
      metrics.progress = 0;
    } else if (entered_is_decided()) {
      metrics.progress = static_cast<double>(surely_entered().entered_count()) / wave_.walkable_count();
    } else {
      metrics.undecided |= metric::progress;
    }
  }
  if ((asked & metric::steps) == 0) return {};
  Shortest win = shortest_win();
  if (!win.decided) metrics.undecided |= metric::steps;
  if (!win.way.empty()) metrics.steps = static_cast<std::int32_t>(level_.steps_along(win.way));
  return std::move(win.way);
}

void Explorer::mark_entered(std::span<std::int8_t> tiles) {
  const auto mark = [&](const Wave& wave, std::int8_t value) {
    for (u32 tile = 0; tile < tiles.size(); ++tile) tiles[tile] = wave.entered(tile) ? value : tiles[tile];
  };
  if (!start_) return;
  if (!entered_is_decided()) mark(possibly_entered(), -1);
  mark(surely_entered(), 1);
}

}  // namespace softlock::detail
