// The search for one level's repair.
#pragma once

#include "host/analysis/repair/plans.hpp"
#include "host/analysis/repair/task.hpp"
#include "host/analysis/repair/trials.hpp"

namespace softlock::detail {

/// It keeps its memory from level to level.
class RepairSearch {
 public:
  RepairSearch(Trials& trials, const Stages& stages) : trials_(trials), stages_(stages) {}

  Draft draft;

  /// Call it once the draft is reset to a level with this verdict.
  Task<Repair> run(Verdict before);

 private:
  /// The best single edit so far.
  struct Choice {
    std::optional<Change> change{};
    u32 weight = ~u32{0};
    size_t doors_needed = 0;
  };

  Task<bool> find_single(bool thorough);
  Task<bool> try_singles();
  Task<bool> find_several();
  Task<Changes> next_plan();
  Task<Changes> plan_for_house_rule();
  Task<bool> take_back_spare_edits();

  [[nodiscard]] bool is_worth_trying(EditKind kind) const;
  [[nodiscard]] size_t most_singles() const;
  [[nodiscard]] Case in_hand();
  [[nodiscard]] u32 census_weight() const;
  void make(const Changes& changes);

  Trials& trials_;
  const Stages& stages_;
  Sketch sketch_;
  Outlook outlook_;
  Singles singles_;
  Tunneller tunneller_;
  bool sketched_ = false;
  Verdict verdict_;  ///< Of the draft.

  Changes edits_;  ///< Singles that wait to be tried.
  Changes passers_;
  Changes missable_;  ///< Those that put a key somewhere, and then broke no rule but that.
  Choice choice_;
  bool weighs_doors_ = false;
  std::optional<std::vector<std::vector<u32>>> doors_;
  bool tried_every_single_ = false;

  u32 least_weight_ = 0;  ///< No repair weighs less.
  size_t settled_ = 0;    ///< How many of the draft's first changes are known not to be spare.
  bool gathered_keys_ = false;
};

}  // namespace softlock::detail
