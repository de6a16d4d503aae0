// Judges a legend's house rules.
#pragma once

#include "host/analysis/explorer.hpp"

namespace softlock::detail {

/// How a level stands with one house rule.
struct Ruling {
  enum Fault : u8 { none, count, spacing, unreachable, steps, avoidable } fault = none;
  bool undecided = false;
  u32 apart = 0;  ///< The steps between two tiles that are too close.
  /// By the fault: the tiles that were counted, the two that are too close, those that are never entered or
  /// can be avoided, or the way of a win that is too short.
  std::vector<u32> tiles{};
};

Alphabet alphabet_of(const Batch& batch);

/// The values of an alphabet that a rule's tiles may have in a batch.
std::set<std::int64_t> values_named(const Legend& legend, const HouseRule& rule, Alphabet alphabet);

/// Throws bad_batch if a rule names tiles, but none in this alphabet. The message calls the rule `subject`.
void require_named_in(const Legend& legend, const HouseRule& rule, Alphabet alphabet,
                      const std::string& subject);

/// One thread's judge.
class HouseJudge {
 public:
  /// `validator` is for the CPU and one thread, and asks for no house rule.
  HouseJudge(Validator& validator, Rules rules);

  /// Throws bad_batch if tiles that a rule names cannot be told from others in this form of batch.
  void inspect(const Batch& batch) const;

  /// Adds to the verdicts of the valid levels. `known` is empty, or has each level's steps unless undecided.
  void judge(const Batch& batch, std::span<const Metrics> known, std::span<Verdict> verdicts);

  /// For a batch of one valid level, which is known to break the rule.
  Ruling examine(const Batch& level, u32 rule);

 private:
  /// The level in hand, which is explored only if a rule needs that.
  struct Subject {
    const Batch& batch;
    std::span<const TileCode> classes;
    const std::array<Rules, 256>& rules_of_class;
    const Metrics* known;
    bool known_broken = false;
    std::optional<Explorer> explorer{};
  };

  const std::array<Rules, 256>& classify(const Batch& batch);
  void examine(Subject& subject, u32 index, Ruling& ruling);
  Explorer& explorer(Subject& subject);

  Validator& validator_;
  Rules rules_;
  bool names_tiles_ = false;
  std::array<Rules, 256> rules_of_class_{};
  Validator sorter_;  ///< It decodes tiles to their classes.
  std::array<Rules, 256> rules_of_code_{};
  Rules blurred_by_codes_ = 0;  ///< Rules that name only some of the tiles with one meaning.
  std::vector<TileCode> classes_;
};

}  // namespace softlock::detail
