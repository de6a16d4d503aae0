#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "softlock/files.hpp"
#include "softlock/metrics.hpp"
#include "softlock/repair.hpp"

// Part of softlock::io. docs/explain.md describes causes, witnesses and pictures.

namespace softlock {

/// A tile, counted from 0 at the level's top left. The air above a platformer counts as its row 0.
struct Place {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  friend auto operator<=>(const Place&, const Place&) = default;
};

/// What people know a level by.
struct Caption {
  std::string title{};
  Position origin{};            ///< Added to every row and column that is written out.
  bool as_editor = false;       ///< Sentences say "x 5, y 3" rather than "row 3, column 5".
  std::vector<Floor> floors{};  ///< If there are any, a tile is told by its floor and its position there.
  LinkNames link_names{};

  static Caption of(const Chunk& chunk, std::size_t index, std::string title) {
    const FileFormat format = chunk.source ? chunk.source->format : FileFormat::npy;
    const bool from_editor =
        format == FileFormat::movingai || format == FileFormat::tiled || format == FileFormat::ldtk;
    if (chunk.labels.empty()) return {std::move(title), {}, from_editor};
    const Chunk::Label& label = chunk.labels[index];
    return {std::move(title), label.origin, from_editor, label.floors, label.link_names};
  }
};

/// Why a level breaks a rule.
struct Cause {
  Rules rule = 0;
  std::string kind{};  ///< A fixed name for the sort of fault, such as "key-behind-own-door".
  std::string sentence{};
  std::vector<Place> places{};  ///< The tiles that the sentence names, in its order.
  /// The rule whose cause tells the same fault, or 0. Text and pictures tell only that one.
  Rules same_as = 0;
};

/// How a step is written: north, east, south and west; north-east, south-east, south-west and north-west, as
/// on a number pad; the flip of a switch; and a step along a link or a passage.
inline constexpr std::string_view move_letters = "NESW9317*@";

/// A play that ends with the step after which no play wins.
struct DeadEnd {
  std::string moves{};           ///< A character a step, from the start: see move_letters.
  std::vector<Place> trapped{};  ///< The tiles that the player can still enter, with the one they are on.
  /// False if a search ran out of budget. The player is still lost, but may have been so sooner, and
  /// `trapped` may hold too many tiles.
  bool exact = true;
  std::vector<Place> path{};  ///< The start, and the tile after each move.
};

/// All that is known of one level. An invalid one has only its tiles, its caption and a status.
struct Explanation {
  Legend legend{};
  Caption caption{};
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::vector<TileCode> tiles{};  ///< Row-major.

  Verdict verdict{};  ///< On the validator's rules.
  Metrics metrics{};
  std::vector<Cause> causes{};  ///< One for each broken rule, in the order of their bits.

  std::optional<Place> start{};  ///< If there is exactly one.
  /// Moves that win: the fewest, unless `steps` is undecided.
  std::optional<std::string> win{};
  /// The losing play: a thorough player's for `dead-end`, and one that walks past a key for `missable`.
  std::optional<DeadEnd> dead_end{};

  ZoneLabels zones{};
  ZoneGraph graph{};

  std::vector<Place> win_path{};  ///< The start, and the tile after each move of `win`.
  /// For a level that breaks a rule and has one start: the tiles that the player can get to.
  std::vector<Place> reached{};
  /// Row-major: each tile's character in the legend, or 0 if it has none. It is empty for a level of ids.
  std::u32string letters{};

  std::optional<Repair> fix{};  ///< For a level that does not pass, if a repair was found.

  /// The start, and the tile after each move. It stops at a link, unless the moves are `win` or `dead_end`'s.
  [[nodiscard]] std::vector<Place> follow(std::string_view moves) const;
};

/// Judges one level of a batch as the validator does, and says why it breaks any rule. Throws bad_batch.
///
///     const auto why = softlock::explain(validator, softlock::TileBatch::of("S.A.a.G", {1, 1, 7}));
///     // why.causes[0].sentence: "The key 'a' at row 0, column 4 lies behind the door at row 0, column 2,
///     ..."
Explanation explain(const Validator& validator, const Batch& batch, std::size_t level = 0,
                    Caption caption = {});

/// For a terminal: the causes, the witnesses and a map, which is cut down to 64 rows and columns.
std::string to_text(const Explanation& explanation, bool colour = false);

/// A picture that needs no other file: the map, the zone graph and the causes.
std::string to_svg(const Explanation& explanation);

/// One line of JSON.
std::string to_json(const Explanation& explanation);

/// One level of a batch in the symbols of its roles, with a key that says which values became which.
std::string show(const Legend& legend, const Batch& batch, std::size_t level = 0, const Caption& caption = {},
                 bool colour = false);

}  // namespace softlock
