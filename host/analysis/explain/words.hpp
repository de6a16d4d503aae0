// How explanations name places, tiles and locks.
#pragma once

#include <string>

#include "host/analysis/level.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

/// A place as people are told of it: its row and column, with the origin added.
inline std::array<std::int64_t, 2> coordinates(Place place, Position origin) {
  return {origin.y + place.row, origin.x + place.column};
}

/// "row 3, column 5", or an editor's "x 5, y 3".
std::string describe(Place place, const Caption& caption);

/// "the key 'red'", "2 'gem' keys and the key 'red', or the key 'master'".
std::string describe(const Lock& lock);

/// "door that needs the key 'red'".
std::string describe(const Legend& legend, TileCode code);

/// Builds a cause, noting each tile that it names.
class Sentence {
 public:
  /// "the door at row 3, column 5".
  struct The {
    u32 tile;
  };
  /// "row 3, column 5".
  struct At {
    u32 tile;
  };
  /// The first few, and how many more there are.
  struct AtEach {
    const std::vector<u32>& tiles;
  };
  /// What a tile's lock asks for.
  struct LockOf {
    u32 tile;
  };

  Sentence(const Level& level, const Legend& legend, const Caption& caption)
      : level_(level), legend_(legend), caption_(caption) {}

  Sentence& operator<<(std::string_view text);
  Sentence& operator<<(std::size_t number);
  Sentence& operator<<(The thing);
  Sentence& operator<<(At place);
  Sentence& operator<<(AtEach places);
  Sentence& operator<<(LockOf lock);

  /// Sets the kind of the cause.
  Sentence& as(std::string kind);

  [[nodiscard]] const Legend& legend() const { return legend_; }

  /// Hands over what has been said, and begins afresh.
  Cause finish(Rules rule);

 private:
  const Level& level_;
  const Legend& legend_;
  const Caption& caption_;
  Cause cause_;
};

using The = Sentence::The;
using At = Sentence::At;
using AtEach = Sentence::AtEach;
using LockOf = Sentence::LockOf;

}  // namespace softlock::detail
