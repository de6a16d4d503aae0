#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "softlock/batch.hpp"
#include "softlock/error.hpp"
#include "softlock/legend.hpp"
#include "softlock/metrics.hpp"
#include "softlock/stages.hpp"
#include "softlock/verdict.hpp"

namespace softlock {

/// Levels in any of the forms that the validator takes.
using Batch = std::variant<TileBatch, ScoreBatch, LayerBatch>;

inline Shape shape_of(const Batch& batch) {
  return std::visit([](const auto& view) { return view.shape; }, batch);
}

inline Batch slice(const Batch& batch, std::size_t first, std::size_t count) {
  return std::visit([&](const auto& view) { return Batch{view.slice(first, count)}; }, batch);
}

struct Repair;  // See repair.hpp.

struct Backend {
  std::string_view name;
  bool available = false;  ///< Whether this build can run it on this machine.
};

/// Every back end that the library knows. "auto" takes the first that is available, which is never "cuda".
/// That one needs softlock::cuda to be linked, and listing it loads the GPU's driver.
std::vector<Backend> backends();

/// Their names alone, which loads nothing.
std::vector<std::string_view> backend_names();

/// Reads a comma-separated list of rule names, in which "all" and "default" stand for those sets and
/// the legend's house rules. "-name" takes rules away again: from the defaults, if it comes first.
/// Throws bad_option for an unknown name, or if no rule is left.
Rules parse_rules(std::string_view names, const Legend& legend = {});

/// Adds `start` and `goal` where a rule cannot be judged without them, so that no level passes it unjudged.
/// A validator does this to the rules that it is given.
Rules with_prerequisites(Rules rules, const Legend& legend = {});

/// Where the back end "cuda" runs the DAG pass and the search. It always packs and labels on the device.
enum class Judge : std::uint8_t { device, host };

struct Options {
  Rules rules = rule::defaults | rule::house;
  std::uint32_t budget = default_budget;  ///< At least 1.
  unsigned threads = 0;                   ///< 0 for every core that the process may use.
  std::string backend = "auto";
  Judge judge = Judge::device;
};

/// Judges batches of levels, reusing its scratch memory from call to call.
///
/// Results depend on the level, the legend and the budget alone. One thread at a time may use a validator;
/// it starts and joins its own threads within each call, so it keeps working after fork(). The back end
/// "cuda" does not survive a fork, and uses the device that was current when the validator was made.
///
///     const char tiles[] = "GA.S>.a"
///                          "S.a>.AG";
///     softlock::Validator validator;
///     auto verdicts = validator.check(softlock::TileBatch::of(tiles, {2, 1, 7}));
///     // verdicts[0].broken == (rule::downstream | rule::unwinnable), and verdicts[1].passed()
///
/// Calls throw bad_batch for a side outside 1 to max_side, or an output of the wrong size.
class Validator {
 public:
  /// Throws bad_option or backend_unavailable.
  explicit Validator(Legend legend = {}, Options options = {});
  Validator(Validator&&) noexcept;
  Validator& operator=(Validator&&) noexcept;
  ~Validator();

  [[nodiscard]] const Legend& legend() const;

  /// The options in force, with the rules' prerequisites, the thread count and the back end's name filled in.
  [[nodiscard]] const Options& options() const;

  /// Writes one verdict a level.
  void check(const Batch& batch, std::span<Verdict> verdicts);
  [[nodiscard]] std::vector<Verdict> check(const Batch& batch);

  /// Writes each level's metrics, and works out only those that are asked for. They depend on the budget, but
  /// only `edits` on the rules.
  void measure(const Batch& batch, std::span<Metrics> metrics, MetricSet asked = metric::defaults);
  [[nodiscard]] std::vector<Metrics> measure(const Batch& batch, MetricSet asked = metric::defaults);

  /// Writes the steps to each tile from the nearest of `from`, in (N, H, W) order, or -1 if there is no way.
  /// Only walls and `walls` are in the way. Throws bad_option for a tile that the legend lacks.
  void distances(const Batch& batch, const TileNames& from, const TileNames& walls,
                 std::span<std::int32_t> steps);

  /// Writes 1 for each tile that some play enters, 0 if none does, and -1 if that is undecided.
  void entered(const Batch& batch, std::span<std::int8_t> tiles);

  /// Looks for the fewest edits that make each level pass. It is deterministic, and runs on the CPU. Include
  /// softlock/repair.hpp to call it.
  void repair(const Batch& batch, std::span<Repair> repairs);
  [[nodiscard]] std::vector<Repair> repair(const Batch& batch);

  /// Packs and labels only: writes each level's number of zones. Unknown tiles count as wall.
  void count_zones(const Batch& batch, std::span<std::uint32_t> counts);

  /// Writes each tile's code, or unknown_tile, in (N, H, W) order.
  void decode(const Batch& batch, std::span<TileCode> codes);

  /// The stages on their own. These throw bad_batch, naming the place, for an unknown tile.
  [[nodiscard]] Layers pack(const Batch& batch);
  [[nodiscard]] ZoneLabels label(const Batch& batch, std::size_t level = 0);
  [[nodiscard]] ZoneGraph graph(const Batch& batch, std::size_t level = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace softlock
