#pragma once

#include "host/analysis/explain/journal.hpp"
#include "host/analysis/explain/words.hpp"

namespace softlock::detail {

/// The letters for the steps between neighbouring tiles.
std::string moves_along(const Level& level, u32 start, std::span<const u32> way);

/// Walks a journal's play into its trap, finds the point of no return, and says the cause.
DeadEnd trace_dead_end(Chart& chart, Wave& wave, const Journal& journal, bool thorough, Sentence& say);

}  // namespace softlock::detail
