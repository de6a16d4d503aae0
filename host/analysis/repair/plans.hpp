// The steps of a repair that takes several edits. Each plan removes one sort of fault, perhaps with more
// edits than it needs: the search takes back those that it can. A plan that does not apply is empty.
#pragma once

#include "host/analysis/house.hpp"
#include "host/analysis/repair/singles.hpp"
#include "host/analysis/repair/tunnel.hpp"

namespace softlock::detail::plan {

/// Leaves one start, or adds a goal.
Changes set_ends(const Case& of);

/// Opens a way to a goal.
Changes connect(const Case& of, Tunneller& tunneller);

/// After connect() has found no way, moves the start or the goal, whichever is more shut in.
Changes move_an_end(const Case& of, const Tunneller& tunneller);

/// Opens a way to each of some tiles.
Changes reach(const Case& of, Tunneller& tunneller, std::span<const u32> tiles);

/// Joins every region to one, or fills it.
Changes join_regions(const Case& of, Tunneller& tunneller);

/// Adds the edits that make every one-way and collapsing tile floor.
void make_reversible(const Draft& draft, Changes& changes);

/// Brings every key to the start, with those that are missing.
Changes gather_keys(const Draft& draft);

/// Digs a way from where a player is lost, or else walls that place off.
Changes escape(const Case& of, Tunneller& tunneller, const Outlook& outlook);

/// In a side view, the one block to add or remove that brings a lost player nearest to a win. It leaves the
/// draft as it was, but not the outlook.
Changes advance(Draft& draft, Outlook& outlook);

/// Removes tiles that a house rule finds too many or too close.
Changes thin_out(const Draft& draft, const HouseRule& rule, const Ruling& ruling);

/// Walls off every way to a goal that does not pass some tiles, which are in rising order. See barrier.cpp.
Changes bar_ways_round(const Draft& draft, std::span<const u32> tiles);

/// Not one plan, but a choice of single fills that would bar a way that wins, the narrowest place first.
Changes bars(const Case& of, Tunneller& tunneller, const Ruling& ruling);

}  // namespace softlock::detail::plan
