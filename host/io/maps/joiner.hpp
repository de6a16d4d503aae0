// Makes one level of maps and grids, or of a single map.
#pragma once

#include "host/io/maps/links.hpp"

namespace softlock::maps {

/// Its functions throw a Fault that makes the level invalid. A floor's title is empty if it is the only one.
class Joiner {
 public:
  explicit Joiner(const Roles& roles) : roles_(roles), plan_(roles.legend()) {}

  void add(const Project& project, std::size_t part, const std::string& title);
  void add(const Chunk& chunk, std::size_t index, const std::string& title);

  /// Gives `label` all but its title.
  io::Grid finish(Chunk::Label& label);

 private:
  const Roles& roles_;
  io::FloorPlan plan_;
  std::vector<LinkEnd> ends_;
  Allowance memory_ = Allowance::memory();
};

}  // namespace softlock::maps
