#include "host/io/maps/joiner.hpp"

#include "host/io/maps/flatten.hpp"

namespace softlock::maps {
namespace {

template <class Action>
auto on_floor(const std::string& title, Action action) {
  return title.empty() ? action() : within([&] { return "in " + io::in_quotes(title); }, action);
}

}  // namespace

void Joiner::add(const Project& project, std::size_t part, const std::string& title) {
  const std::size_t known = ends_.size();
  io::Sheet sheet =
      on_floor(title, [&] { return flatten(project.load(part), roles_, *project.work, ends_); });
  for (LinkEnd& end : std::span(ends_).subspan(known)) {
    end.sheet = plan_.sheets().size();
    memory_.spend(sizeof end + end.what.size() + end.id.size() + 64 * (end.cells.size() + end.values.size()));
  }
  for (Floor& floor : sheet.floors) {
    if (floor.title.empty()) floor.title = title;
  }
  plan_.add(std::move(sheet));
}

void Joiner::add(const Chunk& chunk, std::size_t index, const std::string& title) {
  const Batch level = chunk.level(index);
  on_floor(title, [&] {
    if (!std::holds_alternative<TileBatch>(level))
      throw Fault("it is no grid of tiles, so it cannot be a floor");
    if (const std::string cause = chunk.why_invalid(index, roles_.legend()); !cause.empty())
      throw Fault(cause);
  });
  io::Sheet sheet;
  io::copy_level(std::get<TileBatch>(level), sheet.grid);
  sheet.floors.push_back({.title = title,
                          .height = static_cast<std::uint32_t>(sheet.grid.height),
                          .width = static_cast<std::uint32_t>(sheet.grid.width),
                          .as_editor = chunk.source->format == FileFormat::movingai});
  plan_.add(std::move(sheet));
}

io::Grid Joiner::finish(Chunk::Label& label) {
  label.link_names = connect_links(ends_, plan_.sheets(), roles_.legend());
  return plan_.finish(label);
}

}  // namespace softlock::maps
