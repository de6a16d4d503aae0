#pragma once

#include <map>
#include <set>
#include <string>

#include "softlock/files.hpp"

namespace softlock::io {

/// Everything in some files that a legend would have to name.
struct Survey {
  struct Uses {
    std::uint64_t count = 0;
    std::set<std::string> layers{};  ///< The first few, in quotes.
    std::string about{};
  };

  struct Tile {
    std::int64_t global_id = 0;
    Uses uses{};
  };

  struct Class {
    Uses uses{};
    std::map<std::string, std::map<std::string, std::uint64_t>> fields{};
  };

  struct Value {
    std::string name{};
    Uses uses{};
  };

  struct Layer {
    std::map<std::int64_t, Value> values{};  ///< Of an IntGrid.
    std::uint64_t unnamed_objects = 0;
    bool is_art = false;
  };

  std::map<std::int64_t, Uses> characters{};
  std::map<std::int64_t, Uses> ids{};
  std::map<std::pair<std::string, std::int64_t>, Tile> tiles{};  ///< Those with no class, by tileset.
  std::map<std::string, Class> classes{};
  std::map<std::string, Layer> layers{};
  bool has_entities = false;
  bool ids_differ = false;  ///< Whether some global id is different tiles in different maps, or the reverse.

  /// Throws bad_file.
  void add_file(const std::string& path, const ReadOptions& options);
};

}  // namespace softlock::io
