#include "host/legend/survey.hpp"

#include <unordered_map>

#include "host/formats/readers.hpp"
#include "host/maps/scene.hpp"

namespace softlock::io {
namespace {

using maps::Thing;

void require_few(std::size_t kinds) {
  constexpr std::size_t most = 100'000;
  if (kinds > most)
    throw Fault("it has over " + with_commas(most) + " different tiles, which are too many to list");
}

void count(Survey::Uses& uses, std::uint64_t times, const maps::Layer& layer) {
  constexpr std::size_t layers_shown = 4;
  uses.count += times;
  if (uses.layers.size() < layers_shown) uses.layers.insert(excerpt(layer.names.front()));
}

void add_tile(Survey& survey, const Thing& thing, std::uint64_t times, const maps::Layer& layer) {
  if (thing.tileset.empty() && thing.id) return count(survey.ids[*thing.id], times, layer);
  const auto [entry, fresh] = survey.tiles.try_emplace({thing.tileset, thing.id_in_tileset});
  Survey::Tile& tile = entry->second;
  if (fresh) {
    tile.global_id = thing.id.value_or(0);
    tile.uses.about = "tile " + std::to_string(thing.id_in_tileset) + " of " + excerpt(thing.tileset);
    for (const auto& [field, value] : thing.fields) {
      if (thing.kind == Thing::Kind::tile && tile.uses.about.size() < 200)
        tile.uses.about += " " + excerpt(std::string(field).append("=").append(value));
    }
  }
  survey.ids_differ = survey.ids_differ || tile.global_id != thing.id;
  count(tile.uses, times, layer);
}

void add_thing(Survey& survey, const Thing& thing, std::uint64_t times, const maps::Layer& layer) {
  Survey::Layer& listed = survey.layers[layer.names.front()];
  if (thing.kind == Thing::Kind::value) {
    Survey::Value& value = listed.values[*thing.id];
    value.name = thing.name.substr(0, 100);
    value.uses.about = thing.name.empty() ? "" : excerpt(thing.name);
    value.uses.count += times;
  } else if (!thing.name.empty()) {
    Survey::Class& found = survey.classes[thing.name];
    if (thing.kind == Thing::Kind::tile && found.uses.about.empty())
      found.uses.about = "id " + std::to_string(*thing.id);
    count(found.uses, times, layer);
    for (const auto& [field, value] : thing.fields) {
      constexpr std::size_t most_values = 100;
      if (field == "id" || field == "iid" || value == thing.name) continue;
      auto& values = found.fields[field];
      if (values.size() < most_values || values.contains(value)) values[value] += times;
    }
    survey.has_entities = survey.has_entities || thing.kind == Thing::Kind::entity;
  } else if (thing.id || !thing.tileset.empty()) {
    add_tile(survey, thing, times, layer);
  } else {
    listed.unnamed_objects += times;
  }
  require_few(survey.ids.size() + survey.tiles.size() + survey.classes.size() + listed.values.size());
}

void add_scene(Survey& survey, const maps::Scene& scene) {
  for (const maps::Layer& layer : scene.layers) {
    for (const std::string& name : layer.names) survey.layers[name].is_art = layer.only_if_named;
    if (layer.only_if_named) continue;
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const maps::Patch& patch : layer.patches) {
      for (const std::uint32_t value : patch.values) {
        if ((value & ~maps::flip::all) != 0 && ++counts[value & ~maps::flip::all] == 1)
          require_few(counts.size());
      }
    }
    for (const auto& [id, times] : counts) add_thing(survey, layer.thing_of(id), times, layer);
    for (const maps::Object& object : layer.objects) add_thing(survey, object.thing, 1, layer);
  }
}

void add_batch(Survey& survey, const TileBatch& batch) {
  std::unordered_map<std::int64_t, std::uint64_t> counts;
  for (std::size_t index = 0; index < batch.shape.count; ++index) {
    const TileBatch level = batch.slice(index, 1);
    for (std::size_t y = 0; y < level.shape.height; ++y) {
      for (std::size_t x = 0; x < level.shape.width; ++x) {
        if (++counts[value_at(level, y, x).bits] == 1) require_few(counts.size());
      }
    }
  }
  const bool characters = batch.alphabet == Alphabet::characters;
  for (const auto& [value, times] : counts) {
    if (characters && (value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))) continue;
    (characters ? survey.characters : survey.ids)[value].count += times;
  }
  require_few(survey.characters.size() + survey.ids.size());
}

void add_grids(Survey& survey, LevelReader& reader) {
  std::string first_cause;
  bool any = false;
  for (Chunk chunk; reader.read(chunk);) {
    if (first_cause.empty() && !chunk.malformed.empty()) first_cause = chunk.malformed.front().cause;
    any = any || chunk.malformed.size() < chunk.count;
    for (const Batch& batch : chunk.batches) {
      if (const auto& tiles = std::get<TileBatch>(batch); tiles.alphabet != Alphabet::codes)
        add_batch(survey, tiles);
    }
  }
  if (!any) throw Fault("no level is a grid of tiles; in the first, " + first_cause);
}

/// Lists next to nothing, so that every value is read as it stands.
Legend bare_legend(FileFormat format) {
  LegendSpec spec{.tiles = {{U'\0', {}}}, .ids = {{0, {}}}};
  if (format == FileFormat::movingai) {
    for (char32_t character = '!'; character <= '~'; ++character) spec.tiles[character] = {};
  }
  return Legend(std::move(spec));
}

}  // namespace

void Survey::add_file(const std::string& path, const ReadOptions& options) {
  Input input(path);
  const FileFormat format = detect_format(input, bare_legend(FileFormat::text));
  try {
    if (format != FileFormat::tiled) {
      return add_grids(*this, *read_levels(std::move(input), bare_legend(format), {.array = options.array}));
    }
    const maps::Project project = maps::open_project(input, false);
    for (std::size_t level = 0; level < project.titles.size(); ++level) {
      const maps::Scene scene =
          maps::within("level", project.titles[level], [&] { return project.load(level); });
      add_scene(*this, scene);
    }
    if (layers.empty()) throw Fault("it has no IntGrid, tile or entity layer");
  } catch (const Fault& fault) {
    throw Error(ErrorCode::bad_file, input_name(path) + ": " + fault.what());
  }
  std::set<std::int64_t> global_ids;
  for (const auto& [name, tile] : tiles) ids_differ = !global_ids.insert(tile.global_id).second || ids_differ;
}

}  // namespace softlock::io
