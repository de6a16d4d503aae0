#include "host/analysis/repair/repairer.hpp"

#include "host/analysis/house.hpp"

namespace softlock::detail {

Repairer::Repairer(const Legend& legend, const Options& options, Stages stages)
    : validator_(legend, for_one_level(options, options.rules)), stages_(std::move(stages)) {}

void Repairer::repair(const Batch& batch, std::span<Repair> repairs) {
  const Palette palette(validator_.legend(), batch);
  Draft draft;
  std::vector<std::int64_t> values;
  for (size_t i = 0; i < repairs.size(); ++i) {
    Repair& repair = repairs[i];
    repair.passed = repair.fewest = repair.before.passed();
    if (repair.passed || repair.before.status != Status::judged) continue;
    const Batch level = slice(batch, i, 1);
    draft.reset(validator_.legend().compiled(), palette, level);
    stages_.decode(level, draft.original.data());
    draft.begin();
    Changes edits;
    draft.list_every_edit(edits);
    std::ranges::stable_sort(edits, {}, [&](const Change& change) { return draft.weight(change.kind); });
    for (const Change& change : edits) {
      std::vector<Edit> made = draft.edits_of({&change, 1}, &values);
      if (!validator_.check(TileBatch::of(values.data(), shape_of(level), alphabet_of(batch)))[0].passed())
        continue;
      repair = {repair.before, std::move(made), true, draft.weight(change.kind) <= 2};
      break;
    }
  }
}

}  // namespace softlock::detail
