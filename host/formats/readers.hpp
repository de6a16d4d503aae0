#pragma once

#include <memory>
#include <vector>

#include "host/formats/input.hpp"
#include "host/formats/npy_header.hpp"
#include "softlock/files.hpp"

namespace softlock::io {

std::unique_ptr<LevelReader> read_npy(Input input, const NpyHeader& header);
std::unique_ptr<LevelReader> read_npz(Input input, const std::string& array);
std::unique_ptr<LevelReader> read_text(Input input, const Legend& legend);
std::unique_ptr<LevelReader> read_csv(Input input, const Legend& legend);
std::unique_ptr<LevelReader> read_lists(Input input, const Legend& legend, bool one_a_line);
std::unique_ptr<LevelReader> read_movingai(Input input, const Legend& legend);
std::unique_ptr<LevelReader> read_map(Input input, const Legend& legend, bool join_worlds);

/// Gives every level the start and goals of the options.
std::unique_ptr<LevelReader> with_placements(std::unique_ptr<LevelReader> reader, const Legend& legend,
                                             const ReadOptions& options);

/// An input's format. Until it is parsed, any XML document or JSON object counts as `tiled`.
FileFormat detect_format(Input& input, const Legend& legend);

std::unique_ptr<LevelReader> read_levels(Input input, const Legend& legend, const ReadOptions& options);

/// Grows a chunk's storage, which never shrinks, so that reusing it costs nothing.
inline char* make_room(std::vector<char>& storage, std::size_t size) {
  if (storage.size() < size) storage.resize(size);
  return storage.data();
}

}  // namespace softlock::io
