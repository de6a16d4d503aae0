#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "softlock/explain.hpp"

// Levels that are graphs of rooms and passages. docs/room-graphs.md has their rules.

namespace softlock {

/// A label is a list of names with commas between them, which LegendSpec::rooms and LegendSpec::passages give
/// their roles.
struct RoomGraph {
  struct Room {
    std::string id{};  ///< What explanations call it.
    std::string label{};
  };

  struct Passage {
    std::uint32_t from = 0;  ///< An index into `rooms`, as is the next.
    std::uint32_t to = 0;
    std::string label{};
  };

  std::vector<Room> rooms{};
  std::vector<Passage> passages{};
  bool directed = false;  ///< If not, every passage leads both ways.
};

inline constexpr std::size_t max_rooms = 100'000;
inline constexpr std::size_t max_passages = 400'000;
inline constexpr std::size_t max_room_names = 1'000'000;  ///< In all the labels of one graph.

/// Gives each graph a verdict, on the CPU and the calling thread. Throws bad_option if the validator asks for
/// a house rule that names tiles.
///
///     const softlock::Validator validator(softlock::load_legend("vglc-zelda"));
///     const softlock::RoomGraph graph = {{{"hall", "s"}, {"vault", "k,t"}}, {{0, 1, "k"}}};
///     // softlock::check_rooms(validator, {&graph, 1})[0].broken == rule::unwinnable
[[nodiscard]] std::vector<Verdict> check_rooms(const Validator& validator, std::span<const RoomGraph> graphs);

/// Each graph's metrics. `progress` is the share of its rooms that some play enters.
/// Throws bad_batch for any but metric::defaults.
[[nodiscard]] std::vector<Metrics> measure_rooms(Validator& validator, std::span<const RoomGraph> graphs,
                                                 MetricSet asked = metric::defaults);

/// The first place that makes a graph invalid, and why: "room 'hall': the name 'x' has no role in [rooms]".
/// It is empty for a valid graph.
[[nodiscard]] std::string why_invalid(const RoomGraph& graph, const Legend& legend);

// The rest is part of softlock::io.

/// One for each level of a chunk that was read from DOT or node-link JSON, and otherwise none. Chunk::check,
/// measure and why_invalid answer for these, while Chunk::batches holds only an unknown tile for each.
[[nodiscard]] std::span<const RoomGraph> room_graphs(const Chunk& chunk);

/// Why a graph breaks a rule.
struct RoomCause {
  Rules rule = 0;
  std::string kind{};  ///< As in Cause.
  std::string sentence{};
  std::vector<std::uint32_t> rooms{};  ///< Those that the sentence names, in its order, by their indices.
  std::vector<std::uint32_t> passages{};
  Rules same_as = 0;  ///< As in Cause.
};

struct RoomPlay {
  std::vector<std::uint32_t> rooms{};     ///< The start's, and the one after each step.
  std::vector<std::uint32_t> passages{};  ///< The one that each step takes.
};

/// A play that ends with the step after which no play wins.
struct RoomDeadEnd {
  RoomPlay play{};
  std::vector<std::uint32_t> trapped{};  ///< The rooms that the player can still enter.
  bool exact = true;                     ///< As in DeadEnd.
};

/// All that is known of one graph. An invalid one has only its legend, its caption, itself and a status.
struct RoomExplanation {
  Legend legend{};
  Caption caption{};
  RoomGraph graph{};

  Verdict verdict{};
  Metrics metrics{};
  std::vector<RoomCause> causes{};  ///< One for each broken rule, in the order of their bits.

  std::optional<std::uint32_t> start{};  ///< Its room, if there is exactly one start.
  /// It ends in a goal's room, one step short of the goal. It is the shortest, unless `steps` is undecided.
  std::optional<RoomPlay> win{};
  std::optional<RoomDeadEnd> dead_end{};
  /// For a graph that breaks a rule and has one start: the rooms that the player can get to, in rising order.
  std::vector<std::uint32_t> reached{};
};

/// Judges a graph as check_rooms() does, and says why it breaks any rule.
RoomExplanation explain(const Validator& validator, RoomGraph graph, Caption caption = {});

std::string to_text(const RoomExplanation& explanation, bool colour = false);
std::string to_svg(const RoomExplanation& explanation);
std::string to_json(const RoomExplanation& explanation);

/// Each room with the ways out of it, and a key that says what each name means.
std::string show(const Legend& legend, const RoomGraph& graph, const Caption& caption = {},
                 bool colour = false);

}  // namespace softlock
