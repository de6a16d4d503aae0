// An even sample of a run's failures, which is bounded in levels and in bytes.
#pragma once

#include <map>

#include "softlock/rooms.hpp"

namespace softlock::report {

/// A level that has been copied out of its chunk.
struct Failure {
  std::uint64_t order = 0;  ///< Among all the run's levels.
  Verdict verdict{};
  Caption caption{};
  TileBatch layout{};
  std::vector<char> bytes{};
  std::optional<RoomGraph> rooms{};  ///< In place of the last two.

  /// Its tiles or, for a room graph, as many tiles as would take about as long to explain.
  [[nodiscard]] std::size_t size() const {
    return rooms ? 16 * (rooms->rooms.size() + rooms->passages.size()) : layout.shape.area();
  }

  [[nodiscard]] TileBatch batch() const {
    TileBatch view = layout;
    view.data = bytes.data();
    return view;
  }
};

/// Keeps the levels whose positions hash lowest, so the sample depends on the input alone.
class FailureSample {
 public:
  void add(const Chunk& chunk, std::span<const Verdict> verdicts);

  /// In the run's order.
  [[nodiscard]] std::vector<const Failure*> sample() const;

  /// The first to break each rule, by its bit. They keep a rare rule from being missed.
  [[nodiscard]] const std::map<Rules, Failure>& firsts() const { return firsts_; }

 private:
  std::map<std::uint64_t, Failure> by_hash_;
  std::map<Rules, Failure> firsts_;
  Rules seen_ = 0;
  std::uint64_t levels_ = 0;
  std::uint64_t bar_ = UINT64_MAX;  ///< No level whose hash is this high is kept.
  std::size_t tiles_ = 0;
};

}  // namespace softlock::report
