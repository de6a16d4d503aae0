#include "host/analysis/survey.hpp"

namespace softlock::detail {

Survey::Survey(Validator& validator, Level level)
    : validator_(validator),
      level_(std::move(level)),
      wave_(level_),
      start_(level_.start()),
      has_locks_(std::ranges::any_of(wave_.features(), [&](u32 tile) { return level_.is_locked(tile); })) {}

bool Survey::entered_is_decided() {
  if (has_locks_ && !tour_) {
    chart_.emplace(level_, validator_, ChartStyle{.split_goals = true});
    tour_.emplace(
        chart_->tour(chart_->board().start, chart_->none(), chart_->board().locked(), chart_->budget()));
  }
  return !tour_ || tour_->decided;
}

const Wave& Survey::flood(bool hopeful) {
  const bool decided = entered_is_decided();
  if (tour_) {
    chart_->flood(wave_, *start_, chart_->none(), hopeful && !decided ? tour_->possibly : tour_->surely);
  } else {
    wave_.spread(*start_, [&](u32 tile, u32) {
      return level_.role(tile) == Role::goal ? Onward::halt : Onward::pass;
    });
  }
  return wave_;
}

bool Survey::enters_a_goal(const Wave& wave) const {
  return std::ranges::any_of(wave.features(),
                             [&](u32 tile) { return level_.role(tile) == Role::goal && wave.entered(tile); });
}

Shortest Survey::shortest_win(u32 limit) {
  // The judge's search rules out a win much sooner than one that counts steps.
  if (!start_ || !enters_a_goal(possibly_entered())) return {};
  if (!entered_is_decided() && Chart(level_, validator_).can_win() == false) return {};
  return find_shortest_win(level_, wave_, *start_, validator_.options().budget, limit);
}

std::vector<u32> Survey::measure(Metrics& metrics) {
  metrics = {.regions = metrics.regions, .zones = metrics.zones};
  if (!start_) {
    metrics.progress = 0;
  } else if (entered_is_decided()) {
    metrics.progress = static_cast<double>(surely_entered().entered_count()) / wave_.walkable_count();
  } else {
    metrics.undecided |= metric::progress;
  }
  Shortest win = shortest_win();
  if (!win.decided) metrics.undecided |= metric::steps;
  if (!win.way.empty()) metrics.steps = static_cast<std::int32_t>(win.way.size());
  return std::move(win.way);
}

}  // namespace softlock::detail
