// Markdown's code fences, in which language models put a level among their prose.
#pragma once

#include "host/io/formats/input.hpp"
#include "softlock/legend.hpp"

namespace softlock::io {

/// If a fence opens in the first 64 kB, replaces the input with one whose fences and prose are empty lines.
/// Call it before reading.
void remove_prose(Input& input, const Legend& legend);

/// For a text that remove_prose() replaces: where each line of the new one comes from, as an offset into it.
std::vector<std::size_t> origins_of_lines(const std::string& text, const Legend& legend);

}  // namespace softlock::io
