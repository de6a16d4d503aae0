#include "host/io/formats/paths.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/maps/joiner.hpp"
#include "host/io/maps/tiled_parts.hpp"

namespace softlock::maps {
namespace {

Project read_project(io::Input& input, Join join) {
  std::optional<std::string> text = input.read_all(io::max_document_bytes);
  if (!text) throw Fault("it is over 128 MB, which is the limit for an editor's file");
  auto work = std::make_shared<Allowance>(Allowance::work());
  work->earn(text->size());
  auto document = std::make_shared<const Document>(std::move(*text));
  const Folder folder = input.is_file() ? Folder(io::path_of(input.name()).parent_path()) : std::nullopt;

  const Node& root = document->root();
  const std::string& kind = document->is_xml() ? root.name : root["type"].text;
  if (kind == "tileset" || kind == "template")
    throw Fault("it is a Tiled " + kind + ", not a map; name a map that uses it");
  if (is_tiled_map(*document)) {
    Allowance memory = Allowance::memory();
    TiledParts parts(memory, *work);
    const auto scene = std::make_shared<Scene>(read_tiled(*document, folder, parts, memory));
    return {FileFormat::tiled, {""}, [scene](std::size_t) { return std::move(*scene); }, work};
  }
  if (document->is_xml())
    throw Fault("it is XML, but its root is " + io::excerpt(kind) + " where a Tiled map has 'map'");
  if (root["jsonVersion"] || root["defs"] || root["layerInstances"])
    return read_ldtk(document, folder, join, work);
  if (kind == "world" || root["maps"] || root["patterns"]) return read_world(*document, folder, join, work);
  throw Fault(
      "it is JSON, but neither a Tiled map nor an LDtk project; other levels are nested lists, so take those "
      "out first, as with jq .levels");
}

class MapReader final : public LevelReader {
 public:
  MapReader(io::Input input, const Legend& legend, Join join)
      : project_(open_project(input, join)),
        source_(std::make_shared<Source>(Source{input.name(), project_.format})),
        roles_(legend) {
    if (!project_.worlds.empty()) return;
    for (const std::string& title : project_.titles) project_.worlds.push_back({title});
  }

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override {
    chunk.first = next_;
    io::BatchBuilder levels;
    while (next_ < project_.worlds.size()) {
      const Project::World& world = project_.worlds[next_++];
      const std::size_t first = std::exchange(next_part_, next_part_ + world.parts);
      Chunk::Label& label = chunk.labels.emplace_back(Chunk::Label{world.title});
      try {
        Joiner joiner(roles_);
        for (std::size_t part = first; part < next_part_; ++part)
          joiner.add(project_, part, world.parts > 1 ? project_.titles[part] : "");
        levels.add(joiner.finish(label));
      } catch (const Fault& fault) {
        levels.add_malformed(fault.what());
      }
      if (levels.bytes() >= limit.bytes || levels.count() >= limit.levels) break;
    }
    levels.finish(chunk);
    chunk.source = source_;
    chunk.progress = static_cast<double>(next_) / static_cast<double>(project_.worlds.size());
    return chunk.count > 0;
  }

  Project project_;
  std::shared_ptr<const Source> source_;
  Roles roles_;
  std::size_t next_ = 0;
  std::size_t next_part_ = 0;
};

}  // namespace

std::size_t checked_area(std::int64_t width, std::int64_t height, Allowance& memory) {
  if (std::min(width, height) < 1 || std::max(width, height) > static_cast<std::int64_t>(max_side)) {
    throw Fault("it is " + std::to_string(width) + " cells wide and " + std::to_string(height) +
                " high, but each side of a level is 1 to " + std::to_string(max_side));
  }
  const auto area = static_cast<std::size_t>(width * height);
  memory.spend(sizeof(Patch) + area * sizeof(std::uint32_t));
  return area;
}

Project open_project(io::Input& input, Join join) {
  try {
    return read_project(input, join);
  } catch (const Fault& fault) {
    input.refuse(fault.what());
  }
}

}  // namespace softlock::maps

std::unique_ptr<softlock::LevelReader> softlock::io::read_map(Input input, const Legend& legend,
                                                              const ReadOptions& options) {
  using enum maps::Join;
  const maps::Join join = joins_floors(legend, options) ? floors : options.join_worlds ? adjoining : none;
  return std::make_unique<maps::MapReader>(std::move(input), legend, join);
}
