#pragma once

#include <memory>
#include <vector>

#include "host/io/formats/format_names.hpp"
#include "host/io/formats/input.hpp"
#include "host/io/formats/npy_header.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/files.hpp"

namespace softlock::io {

/// Whether a string in JSON may be a whole level. In JSON that is itself in a string, it may not.
enum class JsonStrings : std::uint8_t { may_be_levels, are_rows };

std::unique_ptr<LevelReader> read_npy(Input input, const NpyHeader& header, const Legend& legend,
                                      std::optional<std::ptrdiff_t> channel_axis);
std::unique_ptr<LevelReader> read_npz(Input input, const Legend& legend, const ReadOptions& options);
std::unique_ptr<LevelReader> read_text(Input input, const Legend& legend);
std::unique_ptr<LevelReader> read_csv(Input input, const Legend& legend, std::optional<CsvLabels> labels);
std::unique_ptr<LevelReader> read_lists(Input input, const Legend& legend, bool one_a_line,
                                        JsonStrings strings);
std::unique_ptr<LevelReader> read_movingai(Input input, const Legend& legend);
std::unique_ptr<LevelReader> read_map(Input input, const Legend& legend, const ReadOptions& options);

/// Calls one of those, for the format that detect_format gave.
std::unique_ptr<LevelReader> read_as(FileFormat format, Input input, const Legend& legend,
                                     const ReadOptions& options);

/// Opens the file with this index, and detects its format.
using OpenInput = std::function<std::pair<Input, FileFormat>(std::size_t)>;

/// Gives one level, whose floors are all that the files hold.
std::unique_ptr<LevelReader> read_joined(std::vector<std::string> names, OpenInput open, const Legend& legend,
                                         const ReadOptions& options);

/// Gives every level the start and goals of the options.
std::unique_ptr<LevelReader> with_placements(std::unique_ptr<LevelReader> reader, const Legend& legend,
                                             const ReadOptions& options);

/// An input's format. Until it is parsed, any XML document or JSON object counts as `tiled`. If it has code
/// fences, they and the prose around them are taken out of the input.
FileFormat detect_format(Input& input, const Legend& legend);

std::unique_ptr<LevelReader> read_levels(Input input, const Legend& legend, const ReadOptions& options);

/// Reads the text of one candidate, in any format. Throws a Fault unless it holds exactly one level.
void read_candidate(std::string text, const std::string& name, const Legend& legend, Chunk& chunk);

/// Whether text or CSV opens as an empty batch does.
inline bool says_no_levels(const Input& input) { return trimmed(input.head()) == no_levels_title; }

/// Whether a legend has nothing but walls, as the one with which `init` takes stock of a file. Where one
/// level ends and the next begins then matters to no verdict.
inline bool has_only_walls(const Legend& legend) {
  const auto is_wall = [](const auto& entry) { return entry.second.role == Role::wall; };
  const LegendSpec& spec = legend.spec();
  return !spec.other && std::ranges::all_of(spec.tiles, is_wall) && std::ranges::all_of(spec.ids, is_wall);
}

/// Grows a chunk's storage, which never shrinks, so that reusing it costs nothing.
inline char* make_room(std::vector<char>& storage, std::size_t size) {
  if (storage.size() < size) storage.resize(size);
  return storage.data();
}

}  // namespace softlock::io
