// The search for one level's repair.
#pragma once

#include "host/analysis/repair/plans.hpp"
#include "host/analysis/repair/task.hpp"
#include "host/analysis/repair/trials.hpp"

namespace softlock::detail {

/// What one thread's searches share. None of it holds anything of theirs while they wait.
struct Tools {
  Trials trials;
  Stages stages;
  Singles singles{};
  Tunneller tunneller{};
};

/// It keeps its memory from level to level.
class RepairSearch {
 public:
  explicit RepairSearch(Tools& tools) : tools_(tools), trials_(tools.trials) {}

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

  void begin(Verdict before);
  void find_route();
  void list_obvious_singles();
  Task<bool> find_spare_doors(const Doors& doors, std::span<const Change> change);
  Task<bool> excuse_idle_doors();
  Task<bool> find_single();
  Task<bool> try_tiles();
  Task<bool> try_moves_by_zone();
  Task<bool> try_listed_tiles(bool moves_keys);
  Task<bool> try_singles();
  Changes connect_or_find_route();
  Task<bool> find_several(Changes changes = {});
  Task<Changes> next_plan();
  Task<Changes> plan_for_house_rule();
  Task<bool> take_back_spare_edits();
  const Outlook& outlook();

  [[nodiscard]] bool is_worth_trying(EditKind kind) const;
  [[nodiscard]] size_t most_singles() const;
  [[nodiscard]] size_t most_a_round() const;
  [[nodiscard]] bool is_out_of_budget() const;
  [[nodiscard]] bool needs_outlook();
  [[nodiscard]] bool moves_wait();
  [[nodiscard]] u32 budget() const { return trials_.validator().options().budget; }
  [[nodiscard]] Case in_hand();
  [[nodiscard]] u32 census_weight() const;
  void make(const Changes& changes);

  Tools& tools_;
  Trials& trials_;
  Sketch sketch_;
  Outlook outlook_;
  bool sketched_ = false;
  bool has_outlook_ = false;
  Verdict verdict_;  ///< Of the draft.

  Changes edits_;  ///< Singles that wait to be tried.
  Changes obvious_;
  Changes passers_;
  Changes missable_;  ///< Those that put a key somewhere, and then broke no rule but that.
  Choice choice_;
  Doors doors_;  ///< They are listed once a single edit passes.
  Doors spare_doors_;
  Doors doubtful_doors_;
  size_t most_doors_needed_ = 0;  ///< No better edit is sought than one that leaves this many.
  std::vector<u32> tiles_;
  std::vector<u32> dry_labels_;
  size_t undecided_ = 0;  ///< How many singles have used up a budget.
  bool tried_every_single_ = false;

  Changes route_;  ///< The lightest edits that would lead to a goal if there were no locks.
  std::optional<Verdict> route_verdict_;
  Changes best_;
  u32 least_weight_ = 0;  ///< No repair weighs less.
  size_t settled_ = 0;    ///< How many of the draft's first changes are known not to be spare.
  bool gathered_keys_ = false;
};

}  // namespace softlock::detail
