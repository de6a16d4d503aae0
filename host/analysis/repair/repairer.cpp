#include "host/analysis/repair/repairer.hpp"

#include <deque>

#include "host/analysis/repair/search.hpp"

namespace softlock::detail {

Legend with_fixed_ends(const Legend& legend, bool start, bool goals) {
  if (!start && !goals) return legend;
  LegendSpec spec = legend.spec();
  const auto weight = [&](EditKind kind) -> u32& { return spec.repair.weights[static_cast<size_t>(kind)]; };
  if (start) weight(EditKind::add_start) = weight(EditKind::remove_start) = 0;
  if (goals) weight(EditKind::add_goal) = weight(EditKind::remove_goal) = 0;
  return Legend(std::move(spec));
}

struct Repairer::State {
  Tools tools;
  Neighbours neighbours;
  std::optional<Palette> palette;
  std::deque<RepairSearch> searches;

  State(const Legend& legend, const Options& options, Stages own)
      : tools{{legend, options}, std::move(own)} {}
};

Repairer::Repairer(const Legend& legend, const Options& options, Stages stages)
    : state_(std::make_unique<State>(legend, options, std::move(stages))) {}

Repairer::~Repairer() = default;

void Repairer::repair(const Batch& batch, std::span<Repair> repairs) {
  State& state = *state_;
  const Legend& legend = state.tools.trials.validator().legend();
  const Shape shape = shape_of(batch);
  if (!state.palette || !state.palette->suits(batch)) state.palette.emplace(legend, batch);
  state.neighbours.reset(Grid::of(shape.height, shape.width, legend.spec().movement));
  state.tools.trials.reset(batch);

  // Enough levels are searched at once to fill the judge's lanes, and few enough to stay in the cache.
  struct Slot {
    std::optional<Task<Repair>> task;
    size_t level = 0;
  };
  std::vector<Slot> slots(
      std::min(std::clamp<size_t>((size_t{1} << 17) / shape.area(), 1, 64), repairs.size()));
  size_t next = 0;
  const auto begin_next = [&](size_t index) {
    for (; next < repairs.size(); ++next) {
      Repair& repair = repairs[next];
      repair.passed = repair.fewest = repair.before.passed();
      if (repair.passed || repair.before.status != Status::judged) continue;
      while (state.searches.size() <= index) state.searches.emplace_back(state.tools);
      RepairSearch& search = state.searches[index];
      search.draft.reset(legend.compiled(), *state.palette, state.neighbours, state.tools.stages,
                         slice(batch, next, 1));
      slots[index].level = next++;
      slots[index].task.emplace(search.run(repair.before)).start();
      return true;
    }
    return false;
  };
  for (;; state.tools.trials.run()) {
    bool busy = false;
    for (size_t index = 0; index < slots.size(); ++index) {
      Slot& slot = slots[index];
      while ((slot.task || begin_next(index)) && slot.task->await_ready()) {
        repairs[slot.level] = slot.task->await_resume();
        slot.task.reset();
      }
      busy = busy || slot.task;
    }
    if (!busy) return;
  }
}

}  // namespace softlock::detail
