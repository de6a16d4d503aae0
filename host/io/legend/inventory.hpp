#pragma once

#include <map>
#include <set>
#include <string>

#include "host/io/maps/scene.hpp"

namespace softlock::io {

/// Everything in some files that a legend would have to name.
struct Inventory {
  /// Like things on one layer of the maps.
  struct Found {
    std::string layer{};
    maps::Thing thing{};
    mutable std::uint64_t count = 0;
    mutable bool on_barrier = false;  ///< A name or a property of its layer says that it is in the way.
    mutable std::set<const Found*> beneath{};     ///< Of a tile: the first few that it is painted over.
    mutable std::set<std::string> referred_to{};  ///< The ids of the first few that another object refers to.

    friend bool operator<(const Found& a, const Found& b) {
      return a.layer != b.layer ? a.layer < b.layer : a.thing < b.thing;
    }
  };

  std::map<std::int64_t, std::uint64_t> characters{};  ///< How often each occurs.
  std::map<std::int64_t, std::uint64_t> ids{};
  std::map<std::string, std::uint64_t> rooms{};  ///< The names in room graphs' labels.
  std::map<std::string, std::uint64_t> passages{};
  std::set<Found> found{};
  std::map<std::string, bool> layers{};  ///< With whether each is LDtk's art.
  std::set<Movement::Grid> grids{};      ///< Those of the maps.
  bool has_short_rows = false;
  std::vector<std::string> notes{};  ///< What could not be listed, each with its file.
  maps::Allowance memory = maps::Allowance::memory();

  /// Throws bad_file if nothing in it can be read.
  void add_file(const std::string& path, const ReadOptions& options);
};

}  // namespace softlock::io
