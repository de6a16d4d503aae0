// Why a level breaks a rule, as data. host/render/sentences.cpp puts it into words. Every tile here is a
// spot.
#pragma once

#include <variant>
#include <vector>

#include "host/analysis/house.hpp"

namespace softlock::detail {
namespace fault {

struct WrongStarts {
  std::vector<u32> starts;  ///< None, or several.
};

struct NoGoal {};

struct SeparateRegions {
  u32 count;
  bool beside_start;        ///< Whether the region that is not listed is the start's, or else the largest.
  std::vector<u32> others;  ///< The first tile of each.
  bool has_deadly = false;  ///< If so, it may not be walls that part them.
};

// Locks that no player opens, even one who loses nothing.

struct KeyMissing {
  struct Supply {
    TileCode kind;
    u64 count;
  };
  u32 lock;
  std::vector<Supply> too_few;
};

/// Each lock's key lies behind the next lock, and the last one's behind the first.
struct KeyCycle {
  struct Link {
    u32 lock;
    u32 key;
  };
  std::vector<Link> links;
};

struct NoRoute {
  u32 lock;  ///< The lock whose key is the target, or no_tile.
  u32 target;
  u32 obstacle;  ///< A goal, one-way tile, teleport, block or ice. If it is the start, walls are in the way.
  u32 deadly = no_tile;  ///< A deadly tile that is in the way where no wall is.
};

/// Each part of the way can be had, but not all in one play.
struct NoOrder {
  u32 target;
};

/// In place of NoRoute, when seen from the side.
struct Stopped {
  enum By : u8 { something, wall, gap, height, no_landing, ceiling, platform };
  u32 lock = no_tile;  ///< As in NoRoute.
  u32 target;
  u32 last;  ///< The nearest tile to the target on which the player can be held up, or else the start.
  By by = something;
  u32 size = 0;             ///< Of the wall, the gap or the height.
  u32 beyond = no_tile;     ///< The next place to land, past the gap, the height or the ceiling.
  u32 overhead = no_tile;   ///< The ceiling, unless that is the level's closed top.
  u32 underfoot = no_tile;  ///< The platform.
  u32 seal = no_tile;       ///< A wall or deadly tile on the way, if the target is in another region.
};

using Barrier = std::variant<KeyMissing, KeyCycle, NoRoute, NoOrder, Stopped>;

// What is lost to steps that cannot be taken back.

struct KeyDownstream {
  u32 lock;
  u32 key;
  u32 trap;  ///< The collapsing tile that lies on both ways, or else the tile from which no route leads back.
  bool collapses;
};

struct KeyNotCarried {
  u32 lock;
  u32 key;
  u32 drop;
  bool past_the_lock;  ///< If not, the key is on a sibling branch.
};

struct RivalKeys {
  u32 key;
  u32 rival;
  u32 drop;
};

struct CrossedTwice {
  u32 tile;
  bool alone;  ///< Whether the level could be won if only this one stood firm.
};

struct KeysShort {
  TileCode kind;
  u32 count;
  bool exact;
  std::vector<u32> locks;  ///< Those that a win would open with `count` more keys.
};

struct Unentered {
  u32 thing;
  size_t others;
  std::optional<Barrier> barrier;  ///< Without one, only a player who lost nothing would enter it.
  bool has_collapsing;
};

struct PointOfNoReturn {
  size_t step;
  bool step_is_exact;  ///< If not, it may be an earlier one.
  u32 from;
  u32 to;
  bool pays;
  size_t trapped;
  bool trapped_is_exact;
  bool thorough;
  u32 key_left;  ///< Or no_tile.

  // If the step pays.
  u32 left_shut = no_tile;  ///< A lock that wants such keys, and that the player can then never open.
  u64 locks = 0;            ///< How many of the level's locks want them.
  u64 keys = 0;             ///< How many there are to have.
};

struct HouseRuleBroken {
  const HouseRule* rule;
  Ruling ruling;
};

}  // namespace fault

using Fault =
    std::variant<fault::WrongStarts, fault::NoGoal, fault::SeparateRegions, fault::Barrier,
                 fault::KeyDownstream, fault::KeyNotCarried, fault::RivalKeys, fault::CrossedTwice,
                 fault::KeysShort, fault::Unentered, fault::PointOfNoReturn, fault::HouseRuleBroken>;

}  // namespace softlock::detail
