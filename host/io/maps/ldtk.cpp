// LDtk's projects and level files.

#include <set>

#include "host/io/maps/scene.hpp"
#include "host/io/maps/tile_data.hpp"

namespace softlock::maps {
namespace {

using ValueNames = std::map<std::int64_t, std::string>;

Point pair_of(const Node& node, std::string_view member, std::optional<Point> absent = {}) {
  if (!node[member] && absent) return *absent;
  std::string_view text = node[member].text;
  const double x = real_of(io::take_until(text, ','), member);
  return {x, real_of(text, member)};
}

/// A reference to an entity is that entity's iid. Points and tiles are left out.
void add_field(const std::string& name, const Node& value, Thing& thing, Allowance& memory) {
  const auto add = [&](std::string_view text) {
    memory.spend(100 + name.size() + text.size());
    thing.fields.emplace(name, text);
  };
  if (value.kind == Node::Kind::list) {
    for (std::string_view numbers = value.text; !numbers.empty();) add(io::take_until(numbers, ','));
    for (const Node* item : value.children()) add_field(name, *item, thing, memory);
  } else if (value.kind != Node::Kind::object) {
    add(value.text);
  } else if (const Node& target = value["entityIid"]) {
    add(target.text);
    thing.references.insert(name);
  }
}

/// Whether anything within a node refers to an entity that is outside a world.
bool leads_out(const Node& node, const std::string& world_iid) {
  if (const Node& world = node["worldIid"]; world && node["entityIid"]) return world.text != world_iid;
  return std::ranges::any_of(node.children(),
                             [&](const Node* child) { return leads_out(*child, world_iid); });
}

class LdtkReader {
 public:
  LdtkReader(std::shared_ptr<const Document> document, Folder folder, Join join,
             std::shared_ptr<Allowance> work)
      : document_(std::move(document)), folder_(std::move(folder)), work_(std::move(work)) {
    const Node& root = document_->root();
    read_definitions(root["defs"]);
    if (root["layerInstances"]) {
      parts_.push_back({root["identifier"].text, {&root}});
    } else {
      list_levels(root, join);
      for (const Node* world : root.items("worlds")) list_levels(*world, join);
    }
    const auto is_open = [](const Node* world) { return leads_out(*world, (*world)["iid"].text); };
    if (worlds_.size() > 1 && std::ranges::any_of(root.items("worlds"), is_open))
      worlds_ = {{"All worlds", parts_.size()}};
    if (parts_.empty()) throw Fault("the LDtk project has no levels");
    if (join == Join::adjoining && parts_.size() > 1 && std::ranges::none_of(parts_, &Part::joined))
      throw Fault("its levels cannot be joined: only the layouts Free and GridVania give them places");
  }

  [[nodiscard]] std::vector<std::string> titles() const {
    std::vector<std::string> all(parts_.size());
    std::ranges::transform(parts_, all.begin(), &Part::title);
    return all;
  }

  [[nodiscard]] const std::vector<Project::World>& worlds() const { return worlds_; }

  Scene load(std::size_t index) {
    const Part& part = parts_[index];
    Scene scene{part.title};
    memory_ = Allowance::memory();
    for (const Node* level : part.levels) {
      if (part.joined) {
        within("level", (*level)["identifier"].text, [&] {
          add_level(*level, {level->real("worldX"), level->real("worldY")}, scene);
        });
      } else {
        add_level(*level, {}, scene);
      }
    }
    return scene;
  }

 private:
  /// What is read as one grid.
  struct Part {
    std::string title;
    std::vector<const Node*> levels;
    bool joined = false;
  };

  /// Of an entity, for files before LDtk 0.8, whose instances do not repeat it.
  struct Outline {
    Point size;
    Point pivot;
  };

  void read_definitions(const Node& definitions) {
    for (const Node* layer : definitions.items("layers")) {
      auto names = std::make_shared<ValueNames>();
      std::int64_t next = 1;
      for (const Node* value : layer->items("intGridValues")) {
        const std::int64_t number = value->integer("value", next++);
        if (const Node& name = (*value)["identifier"]) (*names)[number] = name.text;
      }
      value_names_[(*layer)["identifier"].text] = names;
    }
    for (const Node* entity : definitions.items("entities")) {
      outlines_[(*entity)["identifier"].text] = {{entity->real("width", 0), entity->real("height", 0)},
                                                 {entity->real("pivotX", 0), entity->real("pivotY", 0)}};
    }
  }

  /// Only these layouts give levels a place. Levels at different depths do not touch.
  void list_levels(const Node& world, Join join) {
    constexpr std::size_t longest_name = 100;
    const std::string& layout = world["worldLayout"].text;
    const std::string name(io::clipped(world["identifier"].text, longest_name));
    std::map<std::int64_t, std::vector<const Node*>> by_depth;
    const std::size_t known = parts_.size();
    for (const Node* level : world.items("levels")) {
      if (join != Join::none && (layout == "Free" || layout == "GridVania")) {
        by_depth[level->integer("worldDepth", 0)].push_back(level);
      } else {
        memory_.spend(2 * sizeof(Part) + name.size());
        parts_.push_back({(name.empty() ? "" : name + "/") + (*level)["identifier"].text, {level}});
      }
    }
    for (auto& [depth, levels] : by_depth) {
      const std::string suffix = by_depth.size() > 1 ? " at depth " + std::to_string(depth) : "";
      parts_.push_back({(name.empty() ? "World" : name) + suffix, std::move(levels), true});
    }
    if (join == Join::floors && parts_.size() > known) {
      const std::size_t count = parts_.size() - known;
      worlds_.push_back({count == 1 ? parts_.back().title : name.empty() ? "World" : name, count});
    }
  }

  void add_level(const Node& level, Point corner, Scene& scene) {
    scene.areas.push_back(
        {level["identifier"].text,
         corner,
         {static_cast<double>(level.positive("pxWid")), static_cast<double>(level.positive("pxHei"))}});
    const Node& file = level["externalRelPath"];
    if (level["layerInstances"] || !file) return add_layers(level, corner, scene);
    within("level file", file.text, [&] {
      const std::filesystem::path path = linked_path(folder_, file.text);
      add_layers(load_linked(path, *work_, seen_.insert(path).second).root(), corner, scene);
    });
  }

  void add_layers(const Node& level, Point corner, Scene& scene) {
    std::vector<const Node*> nodes = level.items("layerInstances");
    std::ranges::reverse(nodes);
    for (const Node* node : nodes) {
      const std::string& type = (*node)["__type"].text;
      if (type != "IntGrid" && type != "Entities" && type != "Tiles") continue;
      Layer& layer = scene.layers.emplace_back(Layer{{(*node)["__identifier"].text}});
      memory_.spend(2 * sizeof(Layer) + layer.names.front().size());
      within("layer", layer.names.front(), [&] {
        layer.offset = corner + Point{node->real("__pxTotalOffsetX", 0), node->real("__pxTotalOffsetY", 0)};
        if (type == "IntGrid") read_values(*node, layer);
        if (type == "Tiles") read_tiles(*node, layer);
        for (const Node* entity : node->items("entityInstances"))
          layer.objects.push_back(read_entity(*entity));
      });
    }
  }

  /// Gives a layer an empty grid, and returns how many cells it is to have.
  std::size_t begin_grid(const Node& node, Layer& layer) {
    const std::int64_t width = node.integer("__cWid");
    const std::size_t count = checked_area(width, node.integer("__cHei"), memory_);
    work_->spend(count);
    layer.cell = {node.positive("__gridSize"), node.positive("__gridSize")};
    layer.patches.push_back({{}, static_cast<std::size_t>(width)});
    return count;
  }

  /// These lists count from 0, where a patch keeps 0 for no tile.
  static void put(Patch& patch, std::int64_t cell, std::int64_t value, std::uint32_t flips = 0) {
    if (cell < 0 || cell >= std::ssize(patch.values)) throw Fault("a tile lies outside it");
    if (value < -1 || value >= ~flip::all) throw Fault(std::to_string(value) + " is not a tile's number");
    patch.values[static_cast<std::size_t>(cell)] = static_cast<std::uint32_t>(value + 1) | flips;
  }

  void read_values(const Node& node, Layer& layer) {
    const std::size_t count = begin_grid(node, layer);
    Patch& patch = layer.patches.front();
    if (node["intGridCsv"] || !node["intGrid"]) {
      patch.values = decode_tiles(node["intGridCsv"], count);
      if (std::ranges::max(patch.values) > ~flip::all) throw Fault("a value is out of range");
    } else {
      patch.values.resize(count);
      for (const Node* cell : node.items("intGrid")) put(patch, cell->integer("coordId"), cell->integer("v"));
    }
    layer.thing_of = [names = value_names_[layer.names.front()]](std::uint32_t value) {
      return Thing{.kind = Thing::Kind::value,
                   .name = names && names->contains(value) ? names->at(value) : "",
                   .id = value};
    };
  }

  void read_tiles(const Node& node, Layer& layer) {
    const std::size_t count = begin_grid(node, layer);
    layer.patches.front().values.resize(count);
    const auto width = static_cast<std::int64_t>(layer.patches.front().width);
    for (const Node* tile : node.items("gridTiles")) {
      const Point at = pair_of(*tile, "px");
      const std::int64_t x = static_cast<std::int64_t>(at.x) / layer.cell->x;
      const std::int64_t y = static_cast<std::int64_t>(at.y) / layer.cell->y;
      const std::int64_t flips = tile->integer("f", 0);
      if (x < 0 || y < 0 || x >= width || y * width >= static_cast<std::int64_t>(count)) continue;
      // Tiles may be stacked in a cell, the lowest first.
      const bool stacked = layer.patches.front().values[static_cast<std::size_t>(y * width + x)] != 0;
      if (stacked) layer.patches.push_back({{x, y}, checked_area(1, 1, memory_), {0}});
      put(stacked ? layer.patches.back() : layer.patches.front(), stacked ? 0 : y * width + x,
          tile->integer("t", -1),
          ((flips & 1) != 0 ? flip::horizontal : 0) | ((flips & 2) != 0 ? flip::vertical : 0));
    }
    layer.only_if_named = true;
    layer.thing_of = [](std::uint32_t value) { return Thing{.id = value - 1}; };
  }

  Object read_entity(const Node& node) {
    Object entity{{Thing::Kind::entity, node["__identifier"].text}};
    within("entity", entity.thing.name, [&] {
      const Outline& outline = outlines_[entity.thing.name];
      const Point size{node.real("width", outline.size.x), node.real("height", outline.size.y)};
      const Point pivot = pair_of(node, "__pivot", outline.pivot);
      entity.shape = {.at = pair_of(node, "px"),
                      .corner = {-pivot.x * size.x, -pivot.y * size.y},
                      .size = size,
                      .stands_at = true};
      memory_.spend(2 * sizeof(Object) + entity.thing.name.size());
      for (const Node* field : node.items("fieldInstances")) {
        add_field((*field)["__identifier"].text, (*field)["__value"], entity.thing, memory_);
      }
      if (node["iid"]) add_field("iid", node["iid"], entity.thing, memory_);
      entity.id = node["iid"].text;
    });
    return entity;
  }

  std::shared_ptr<const Document> document_;
  Folder folder_;
  std::shared_ptr<Allowance> work_;
  Allowance memory_ = Allowance::memory();
  std::map<std::string, std::shared_ptr<const ValueNames>> value_names_;
  std::map<std::string, Outline> outlines_;
  std::vector<Part> parts_;
  std::vector<Project::World> worlds_;
  std::set<std::filesystem::path> seen_;
};

}  // namespace

Project read_ldtk(std::shared_ptr<const Document> document, const Folder& folder, Join join,
                  std::shared_ptr<Allowance> work) {
  const auto reader = std::make_shared<LdtkReader>(std::move(document), folder, join, work);
  return {FileFormat::ldtk, reader->titles(), [reader](std::size_t level) { return reader->load(level); },
          std::move(work), reader->worlds()};
}

}  // namespace softlock::maps
