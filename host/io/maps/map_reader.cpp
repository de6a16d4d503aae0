#include "host/io/formats/readers.hpp"
#include "host/io/maps/flatten.hpp"

namespace softlock::maps {
namespace {

Project read_project(io::Input& input, bool join_worlds) {
  std::optional<std::string> text = input.read_all(io::max_document_bytes);
  if (!text) throw Fault("it is over 128 MB, which is the limit for an editor's file");
  auto work = std::make_shared<Allowance>(Allowance::work());
  work->earn(text->size());
  auto document = std::make_shared<const Document>(std::move(*text));
  const Folder folder =
      input.is_file() ? Folder(std::filesystem::path(input.name()).parent_path()) : std::nullopt;

  const Node& root = document->root();
  const std::string& kind = document->is_xml() ? root.name : root["type"].text;
  if (kind == "tileset" || kind == "template")
    throw Fault("it is a Tiled " + kind + ", not a map; name a map that uses it");
  if (kind == "map" || (!document->is_xml() && root["layers"] && root["tilewidth"])) {
    const auto scene = std::make_shared<Scene>(read_tiled(*document, folder, *work));
    return {FileFormat::tiled, {""}, [scene](std::size_t) { return std::move(*scene); }, work};
  }
  if (document->is_xml())
    throw Fault("it is XML, but its root is " + io::excerpt(kind) + " where a Tiled map has 'map'");
  if (root["jsonVersion"] || root["defs"] || root["layerInstances"])
    return read_ldtk(document, folder, join_worlds, work);
  throw Fault(
      "it is JSON, but neither a Tiled map nor an LDtk project; other levels are nested lists, so take those "
      "out first, as with jq .levels");
}

class MapReader final : public LevelReader {
 public:
  MapReader(io::Input input, const Legend& legend, bool join_worlds)
      : project_(open_project(input, join_worlds)),
        source_(std::make_shared<Source>(Source{input.name(), project_.format})),
        roles_(legend) {}

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override {
    chunk.first = next_;
    io::BatchBuilder levels;
    for (io::Grid grid; next_ < project_.titles.size();) {
      Chunk::Label& label = chunk.labels.emplace_back(Chunk::Label{project_.titles[next_]});
      try {
        label.origin = flatten(project_.load(next_++), roles_, *project_.work, grid);
        levels.add(grid);
      } catch (const Fault& fault) {
        levels.add_malformed(fault.what());
      }
      if (levels.bytes() >= limit.bytes || levels.count() >= limit.levels) break;
    }
    levels.finish(chunk);
    chunk.source = source_;
    chunk.progress = static_cast<double>(next_) / static_cast<double>(project_.titles.size());
    return chunk.count > 0;
  }

  Project project_;
  std::shared_ptr<const Source> source_;
  Roles roles_;
  std::size_t next_ = 0;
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

Project open_project(io::Input& input, bool join_worlds) {
  try {
    return read_project(input, join_worlds);
  } catch (const Fault& fault) {
    input.refuse(fault.what());
  }
}

}  // namespace softlock::maps

std::unique_ptr<softlock::LevelReader> softlock::io::read_map(Input input, const Legend& legend,
                                                              bool join_worlds) {
  return std::make_unique<maps::MapReader>(std::move(input), legend, join_worlds);
}
