#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace softlock {

/// Some of a legend's tiles, named as in a HouseRule: `{.tiles = {'e', 'E'}}`, or `{.ids = {5, 6}}`.
struct TileNames {
  std::set<char32_t> tiles{};
  std::set<std::int64_t> ids{};
  std::set<std::string> names{};

  [[nodiscard]] bool empty() const { return tiles.empty() && ids.empty() && names.empty(); }
  friend bool operator==(const TileNames&, const TileNames&) = default;
};

/// A number that a legend defines. It needs no start. docs/metrics.md describes each kind.
struct OwnMetric {
  enum class Kind : std::uint8_t { count, regions, distance, sum };

  /// An earlier metric, by its index in LegendSpec::metrics, must be in a range.
  struct Condition {
    std::size_t metric = 0;
    std::int32_t least = INT32_MIN;
    std::int32_t most = INT32_MAX;
    friend bool operator==(const Condition&, const Condition&) = default;
  };

  std::string name{};
  Kind kind = Kind::count;
  TileNames tiles{};  ///< Those that are counted, or that a distance is from.
  TileNames to{};
  TileNames walls{};   ///< They count as wall, for regions and distances.
  bool first = false;  ///< A distance is between the first tile of each set, in row-major order.
  /// A distance's value if there is no way. Without a value, it is the level's number of tiles.
  std::optional<std::int32_t> none = -1;
  std::vector<std::size_t> sum{};  ///< The indices of earlier metrics.
  std::vector<Condition> when{};   ///< The value is 0 unless all hold.

  friend bool operator==(const OwnMetric&, const OwnMetric&) = default;
};

}  // namespace softlock
