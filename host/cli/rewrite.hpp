// Makes a repair's edits in a level as its file stores it.
#pragma once

#include "softlock/files.hpp"
#include "softlock/repair.hpp"

namespace softlock::cli {

/// What Chunk::bytes() would be, had the file held the repaired level. Text is read back to make sure. There
/// is none if the file cannot hold an edit's tile, as a boolean array cannot hold id 2.
std::optional<std::string> rewritten(const Chunk& chunk, std::size_t index, const Repair& repair,
                                     const Legend& legend, const ReadOptions& reading);

}  // namespace softlock::cli
