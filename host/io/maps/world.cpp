// Tiled's .world files, which say where maps lie.

#include <regex>
#include <set>

#include "host/io/maps/cells.hpp"
#include "host/io/maps/tiled_parts.hpp"

namespace softlock::maps {
namespace {

constexpr std::size_t most_maps = 10'000;
constexpr std::size_t most_patterns = 16;
constexpr std::size_t longest_pattern = 200;

struct Entry {
  std::string file;
  Point corner;
};

std::regex regex_of(const std::string& text) {
  if (text.size() > longest_pattern)
    throw Fault("it is over " + std::to_string(longest_pattern) + " characters long, which is the limit");
  // These can make a short pattern take any amount of time or stack.
  for (const char* costly : {"(?=", "(?!", "){", "}{", "?{", "*{", "+{"}) {
    if (text.find(costly) != std::string::npos)
      throw Fault("it looks ahead, or gives a count to more than one character, which is beyond the limit");
  }
  // libstdc++ lets a count or a back-reference overflow as it reads it.
  if (std::regex_search(text, std::regex(R"((\\|\{(\d*,)?)\d{5})")))
    throw Fault("it has a count or a back-reference of over four digits, which is beyond the limit");
  auto flags = std::regex::ECMAScript;
#ifdef __GLIBCXX__
  flags |= std::regex_constants::__polynomial;  // It never backtracks. Other libraries give up if they must.
#endif
  std::regex regex(text, flags);
  if (regex.mark_count() != 2) throw Fault("it must have two groups in brackets, for a map's x and y");
  return regex;
}

/// Only the world's own folder is searched, as in Tiled.
std::set<std::string> files_in(const Folder& folder) {
  if (!folder) throw Fault("a world that is not itself a file has no folder to search");
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder->empty() ? "." : *folder)) {
    if (entry.is_regular_file()) names.insert(entry.path().filename().string());
  }
  return names;
}

void add_matches(const Node& pattern, const Folder& folder, std::vector<Entry>& entries) {
  const Point scale{pattern.real("multiplierX", 1), pattern.real("multiplierY", 1)};
  const Point offset{pattern.real("offsetX", 0), pattern.real("offsetY", 0)};
  try {
    const std::regex regex = regex_of(pattern["regexp"].text);
    std::set<std::string> names = files_in(folder);
    for (const Entry& entry : entries) names.erase(entry.file);
    for (const std::string& name : names) {
      if (std::smatch match; std::regex_search(name, match, regex)) {
        entries.push_back({name, offset + Point{real_of(match.str(1), "x") * scale.x,
                                                real_of(match.str(2), "y") * scale.y}});
      }
    }
  } catch (const std::regex_error&) {
    throw Fault("it is not a regular expression that can be used here");
  } catch (const std::filesystem::filesystem_error& error) {
    throw Fault("cannot list the world's folder: " + error.code().message());
  }
}

std::vector<Entry> list_maps(const Node& world, const Folder& folder) {
  std::vector<Entry> entries;
  for (const Node* map : world.items("maps")) {
    const std::string& file = (*map)["fileName"].text;
    if (file.empty()) throw Fault("a map of the world has no 'fileName'");
    within("map", file, [&] { entries.push_back({file, {map->real("x", 0), map->real("y", 0)}}); });
  }
  const std::vector<const Node*> patterns = world.items("patterns");
  if (patterns.size() > most_patterns)
    throw Fault("it has over " + std::to_string(most_patterns) + " patterns, which is the limit");
  for (const Node* pattern : patterns)
    within("pattern", (*pattern)["regexp"].text, [&] { add_matches(*pattern, folder, entries); });
  if (entries.empty()) throw Fault("the Tiled world has no maps");
  if (entries.size() > most_maps)
    throw Fault("it has over " + io::with_commas(most_maps) + " maps, which is the limit");
  return entries;
}

Position cell_of(const Scene& map) {
  return *std::ranges::find_if(map.layers, [](const Layer& layer) { return layer.cell.has_value(); })->cell;
}

/// An infinite map takes the rectangle that holds its tiles.
Area area_of(const Scene& map) {
  if (!map.areas.empty()) return map.areas.front();
  Lattice lattice;
  Bounds bounds;
  for (const Layer& layer : map.layers) {
    if (!layer.cell) continue;
    lattice.refine_for(layer);
    lattice.for_each_tile(layer, false, [&](const Bounds& block, std::uint32_t) { bounds.include(block); });
  }
  if (bounds.empty()) throw Fault("it is infinite and has no tile, so it has no place in the world");
  const auto pixels = [cell = lattice.cell()](std::int64_t x, std::int64_t y) {
    return Point{static_cast<double>(x) * cell.x, static_cast<double>(y) * cell.y};
  };
  return {"", pixels(bounds.left, bounds.top), pixels(bounds.width(), bounds.height())};
}

class WorldReader {
 public:
  WorldReader(std::vector<Entry> entries, Folder folder, std::shared_ptr<Allowance> work)
      : entries_(std::move(entries)), folder_(std::move(folder)), work_(std::move(work)) {}

  Scene load(std::size_t index) {
    Allowance memory = Allowance::memory();
    TiledParts parts(memory, *work_);
    return load(entries_[index], parts, memory);
  }

  Scene load_all() {
    Allowance memory = Allowance::memory();
    TiledParts parts(memory, *work_);
    Scene world;
    for (const Entry& entry : entries_)
      within("map", entry.file, [&] { add(entry, load(entry, parts, memory), world); });
    return world;
  }

 private:
  Scene load(const Entry& entry, TiledParts& parts, Allowance& memory) {
    const std::filesystem::path path = linked_path(folder_, entry.file);
    const Document document = load_linked(path, *work_, seen_.insert(path).second);
    if (!is_tiled_map(document)) throw Fault("it is not a Tiled map");
    return read_tiled(document, path.parent_path(), parts, memory);
  }

  static void add(const Entry& entry, Scene map, Scene& world) {
    if (map.isometric)
      throw Fault("it is isometric, and a world places such maps by their pictures, not by cells");
    if (!world.layers.empty() && (map.grid != world.grid || cell_of(map) != cell_of(world)))
      throw Fault("its grid or its tile size is not that of the first map, so they cannot be joined");
    world.grid = map.grid;
    const Area area = area_of(map);
    world.areas.push_back({entry.file, entry.corner + area.corner, area.size, entry.corner});
    for (Layer& layer : map.layers) {
      layer.offset = layer.offset + entry.corner;
      layer.map = world.areas.size();
      world.layers.push_back(std::move(layer));
    }
  }

  std::vector<Entry> entries_;
  Folder folder_;
  std::shared_ptr<Allowance> work_;
  std::set<std::filesystem::path> seen_;
};

}  // namespace

Project read_world(const Document& world, const Folder& folder, Join join, std::shared_ptr<Allowance> work) {
  std::vector<Entry> entries = list_maps(world.root(), folder);
  std::vector<std::string> titles(entries.size());
  std::ranges::transform(entries, titles.begin(), &Entry::file);
  const auto reader = std::make_shared<WorldReader>(std::move(entries), folder, work);
  if (join != Join::none)
    return {FileFormat::tiled, {""}, [reader](std::size_t) { return reader->load_all(); }, std::move(work)};
  return {FileFormat::tiled, std::move(titles), [reader](std::size_t map) { return reader->load(map); },
          std::move(work)};
}

}  // namespace softlock::maps
