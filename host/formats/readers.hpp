#pragma once

#include <memory>
#include <vector>

#include "host/formats/input.hpp"
#include "softlock/files.hpp"

namespace softlock::io {

std::unique_ptr<LevelReader> read_npy(Input input);
std::unique_ptr<LevelReader> read_text(Input input, const Legend& legend);

/// Grows a chunk's storage, which never shrinks, so that reusing it costs nothing.
inline char* make_room(std::vector<char>& storage, std::size_t size) {
  if (storage.size() < size) storage.resize(size);
  return storage.data();
}

}  // namespace softlock::io
