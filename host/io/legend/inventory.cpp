#include "host/io/legend/inventory.hpp"

#include <unordered_map>

#include "host/analysis/rooms/room_plan.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/graphs/graphs.hpp"
#include "host/io/legend/names.hpp"
#include "host/io/maps/cells.hpp"

namespace softlock::io {
namespace {

using Found = Inventory::Found;

void require_few(std::size_t kinds) {
  constexpr std::size_t most = 100'000;
  if (kinds > most)
    throw Fault("it has over " + with_commas(most) + " different tiles, which are too many to list");
}

bool is_in_the_way(const maps::Layer& layer) {
  const auto blocks = [](const auto& field) { return says_blocked(field.first, field.second); };
  return std::ranges::any_of(layer.names, is_barrier) || std::ranges::any_of(layer.fields, blocks);
}

const Found& add_thing(Inventory& inventory, maps::Thing thing, const maps::Layer& layer, bool on_barrier) {
  if (thing.kind == maps::Thing::Kind::object) thing.fields.erase("id");
  if (thing.kind == maps::Thing::Kind::entity) thing.fields.erase("iid");
  const auto [found, fresh] = inventory.found.insert({layer.names.front(), std::move(thing)});
  if (fresh) inventory.memory.spend(sizeof(Found) + found->layer.size() + found->thing.bytes());
  found->on_barrier = found->on_barrier || on_barrier;
  return *found;
}

/// Counts the tiles of some layers, and notes which lie on which.
void add_tiles(Inventory& inventory, const std::vector<const maps::Layer*>& layers, maps::Allowance& work) {
  constexpr std::size_t most_beneath = 64;
  maps::Lattice lattice;
  for (const maps::Layer* layer : layers) lattice.refine_for(*layer);
  maps::Bounds bounds;
  for (const maps::Layer* layer : layers)
    lattice.for_each_tile(*layer, false,
                          [&](const maps::Bounds& block, std::uint32_t) { bounds.include(block); });
  // Tiles that lie too far apart for a level are still listed, since the legend may ignore their layer.
  if (std::max(bounds.width(), bounds.height()) > static_cast<std::int64_t>(max_side)) bounds = {};
  work.spend(bounds.area());
  std::vector<const Found*> topmost(bounds.area());
  for (const maps::Layer* layer : layers) {
    std::unordered_map<std::uint32_t, const Found*> by_id;
    const bool barrier = is_in_the_way(*layer);
    lattice.for_each_tile(*layer, false, [&](const maps::Bounds& block, std::uint32_t value) {
      const Found*& found = by_id[value & ~maps::flip::all];
      if (found == nullptr)
        found = &add_thing(inventory, layer->thing_of(value & ~maps::flip::all), *layer, barrier);
      require_few(by_id.size());
      ++found->count;
      work.spend(block.clipped(bounds).area());
      block.clipped(bounds).for_each_cell([&](Position cell) {
        const Found* below = std::exchange(topmost[bounds.index_of(cell)], found);
        if (below != nullptr && found->beneath.size() < most_beneath) found->beneath.insert(below);
      });
    });
  }
}

std::set<std::string> ids_referred_to(const maps::Scene& scene) {
  std::set<std::string> ids;
  for (const maps::Layer& layer : scene.layers) {
    for (const maps::Object& object : layer.objects) {
      for (const auto& [field, value] : object.thing.fields) {
        if (object.thing.references.contains(field) && !value.empty()) ids.insert(value);
      }
    }
  }
  return ids;
}

void add_scene(Inventory& inventory, const maps::Scene& scene, maps::Allowance& work) {
  constexpr std::size_t most_ids = 8;
  const std::set<std::string> targets = ids_referred_to(scene);
  inventory.grids.insert(scene.grid);
  std::vector<const maps::Layer*> tile_layers;
  for (const maps::Layer& layer : scene.layers) {
    for (const std::string& name : layer.names) inventory.layers[name] = layer.only_if_named;
    if (layer.only_if_named) continue;
    if (!maps::is_blank(layer)) tile_layers.push_back(&layer);
    const bool barrier = is_in_the_way(layer);
    for (const maps::Object& object : layer.objects) {
      const Found& found = add_thing(inventory, object.thing, layer, barrier);
      ++found.count;
      if (targets.contains(object.id) && found.referred_to.size() < most_ids)
        found.referred_to.insert(excerpt(object.id));
    }
  }
  add_tiles(inventory, tile_layers, work);
}

/// The levels of a file that could not be listed.
struct Unread {
  std::size_t count = 0;
  std::size_t of = 0;
  std::string first_cause{};

  void add(const std::string& cause) {
    if (count++ == 0) first_cause = cause;
  }
};

Unread add_project(Inventory& inventory, const maps::Project& project) {
  Unread unread{.of = project.titles.size()};
  bool any_layer = false;
  for (std::size_t level = 0; level < project.titles.size(); ++level) {
    try {
      const maps::Scene scene = project.load(level);
      any_layer = any_layer || !scene.layers.empty();
      add_scene(inventory, scene, *project.work);
    } catch (const Fault& fault) {
      const std::string& title = project.titles[level];
      unread.add((title.empty() ? "" : "level " + excerpt(title) + ": ") + fault.what());
    }
  }
  if (unread.count == 0 && !any_layer) throw Fault("it has no IntGrid, tile or entity layer");
  return unread;
}

/// Returns whether any row was short.
bool add_batch(Inventory& inventory, const TileBatch& batch) {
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
  const bool padded = counts.erase(pad_id) != 0;
  for (const auto& [value, times] : counts) {
    if (characters && (value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))) continue;
    (characters ? inventory.characters : inventory.ids)[value] += times;
  }
  require_few(inventory.characters.size() + inventory.ids.size());
  return padded;
}

void add_graph(Inventory& inventory, const RoomGraph& graph) {
  const auto add = [](const auto& labelled, std::map<std::string, std::uint64_t>& counts) {
    for (const auto& item : labelled)
      detail::for_each_name(item.label, [&](std::string_view name) { ++counts[valid_utf8(name)]; });
    require_few(counts.size());
  };
  add(graph.rooms, inventory.rooms);
  add(graph.passages, inventory.passages);
}

Unread add_grids(Inventory& inventory, LevelReader& reader, const std::string& name) {
  Unread unread;
  bool padded = false;
  for (Chunk chunk; reader.read(chunk); unread.of += chunk.count) {
    for (const Chunk::Malformed& level : chunk.malformed) unread.add(level.cause);
    for (const RoomGraph& graph : room_graphs(chunk)) add_graph(inventory, graph);
    for (const Batch& batch : chunk.batches) {
      if (const auto& tiles = std::get<TileBatch>(batch); tiles.alphabet != Alphabet::codes)
        padded = add_batch(inventory, tiles) || padded;
    }
  }
  if (padded) inventory.notes.push_back(name + ": its rows are ragged; mend them, or give 'pad' a role");
  inventory.has_short_rows = inventory.has_short_rows || padded;
  return unread;
}

/// Lists next to nothing, so that every value is read as it stands.
Legend bare_legend(FileFormat format) {
  LegendSpec spec{.tiles = {{U'\0', {}}}, .ids = {{0, {}}}, .pad = Tile{}};
  if (format == FileFormat::movingai) {
    for (char32_t character = '!'; character <= '~'; ++character) spec.tiles[character] = {};
  }
  return Legend(std::move(spec));
}

}  // namespace

void Inventory::add_file(const std::string& path, const ReadOptions& options) {
  Input input(path);
  const FileFormat format = detect_format(input, bare_legend(FileFormat::text));
  const std::string name = input_name(path);
  try {
    const auto graphs = read_room_graphs(input, format, Legend(), {});
    const Unread unread = graphs ? add_grids(*this, *graphs, name)
                          : format == FileFormat::tiled
                              ? add_project(*this, maps::open_project(input, maps::Join::none))
                              : add_grids(*this,
                                          *read_levels(std::move(input), bare_legend(format),
                                                       {.array = options.array,
                                                        .channel_axis = options.channel_axis,
                                                        .labels = options.labels}),
                                          name);
    if (unread.count == 0) return;
    if (unread.count == unread.of) throw Fault("no level can be read; in the first, " + unread.first_cause);
    notes.push_back(name + ": " + counted(unread.count, "level") + " of " + with_commas(unread.of) +
                    " cannot be read; in the first, " + unread.first_cause);
  } catch (const Fault& fault) {
    throw Error(ErrorCode::bad_file, name + ": " + fault.what());
  }
}

}  // namespace softlock::io
