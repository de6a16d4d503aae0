// The candidates that one thread's searches are waiting to have judged.
#pragma once

#include <coroutine>

#include "host/analysis/house.hpp"
#include "host/analysis/repair/draft.hpp"

namespace softlock::detail {

class Trials {
 public:
  Trials(const Legend& legend, const Options& options)
      : rules_(options.rules),
        built_in_(legend,
                  for_one_level(options, (rules_ & rule::all) != 0 ? rules_ & rule::all : rule::start)) {
    if ((rules_ & rule::house) != 0) house_.emplace(legend, options);
  }

  [[nodiscard]] Rules rules() const { return rules_; }
  [[nodiscard]] const Validator& validator() const { return built_in_; }

  void reset(const Batch& batch) {
    shape_ = shape_of(batch);
    alphabet_ = alphabet_of(batch);
    shape_.count = 0;
    tiles_.clear();
    waiting_.clear();
  }

  /// The number of the next candidate.
  [[nodiscard]] size_t next() const { return shape_.count; }

  /// Adds a copy of a level with some changes, and returns its tiles.
  TileCode* add(const std::vector<TileCode>& level, std::span<const Change> changes) {
    tiles_.insert(tiles_.end(), level.begin(), level.end());
    TileCode* const tiles = &tiles_[shape_.count++ * level.size()];
    for (const Change& change : changes) change.make(tiles);
    return tiles;
  }

  struct Wait : std::suspend_always {
    Trials* trials;
    void await_suspend(std::coroutine_handle<> search) const { trials->waiting_.push_back(search); }
  };

  /// A search awaits this. Until it does so again, it may read the verdicts on what it added.
  [[nodiscard]] Wait judged() { return {{}, this}; }

  struct Judging : Wait {
    size_t candidate;
    const Draft* draft;
    std::span<const Change> changes;
    [[nodiscard]] Verdict await_resume() const {
      return trials->with_house_rules(trials->verdict(candidate), *draft, {}, changes);
    }
  };

  /// To await this gives the verdict, by all the rules, on a draft's original with some changes.
  [[nodiscard]] Judging judge(const Draft& draft, std::span<const Change> changes) {
    add(draft.original, changes);
    return {judged(), next() - 1, &draft, changes};
  }

  /// On the built-in rules alone.
  [[nodiscard]] Verdict verdict(size_t candidate) const {
    return (rules_ & rule::all) != 0 ? verdicts_[candidate] : Verdict{};
  }

  /// Judges the candidates, and lets each search go on.
  void run() {
    verdicts_.resize(shape_.count);
    built_in_.check(TileBatch::of(tiles_.data(), shape_, Alphabet::codes), verdicts_);
    shape_.count = 0;
    tiles_.clear();
    resumed_.swap(waiting_);
    waiting_.clear();
    for (const std::coroutine_handle<> search : resumed_) search.resume();
  }

  /// If a candidate keeps the built-in rules, gives its verdict on the house rules. They are judged on the
  /// user's own values, which tile codes do not tell apart. The candidate is the draft's original, with
  /// `some` changes and then `more`.
  Verdict with_house_rules(Verdict verdict, const Draft& draft, std::span<const Change> some,
                           std::span<const Change> more) {
    if (house_ && verdict.passed()) house_->validator.check(in_values(draft, some, more), {&verdict, 1});
    return verdict;
  }

  /// Why a draft breaks the first house rule of some.
  Ruling examine(const Draft& draft, Rules broken) {
    return house_->judge.examine(in_values(draft, draft.changes(), {}),
                                 lowest_bit(u64{broken & rule::house}));
  }

 private:
  struct House {
    Validator validator;
    Validator explorer;
    HouseJudge judge;

    House(const Legend& legend, const Options& options)
        : validator(legend, for_one_level(options, options.rules & rule::house)),
          explorer(legend, for_one_level(options, rule::all)),
          judge(explorer, options.rules & rule::house) {}
  };

  Batch in_values(const Draft& draft, std::span<const Change> some, std::span<const Change> more) {
    Changes changes(some.begin(), some.end());
    changes.insert(changes.end(), more.begin(), more.end());
    std::ignore = draft.edits_of(changes, &values_);
    return TileBatch::of(values_.data(), {1, shape_.height, shape_.width}, alphabet_);
  }

  Rules rules_;
  Validator built_in_;
  std::optional<House> house_;
  Shape shape_;
  Alphabet alphabet_ = Alphabet::ids;
  std::vector<TileCode> tiles_;
  std::vector<Verdict> verdicts_;
  std::vector<std::int64_t> values_;
  std::vector<std::coroutine_handle<>> waiting_;
  std::vector<std::coroutine_handle<>> resumed_;
};

}  // namespace softlock::detail
