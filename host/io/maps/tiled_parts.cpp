#include "host/io/maps/tiled_parts.hpp"

namespace softlock::maps {
namespace {

/// A property, or an item of a list. The members of a class are called "outer.inner".
void add_property(const Node& property, bool plain, const std::string& name, Fields& fields,
                  Allowance& memory) {
  const Node& value = plain || !property["value"] ? property : property["value"];
  memory.spend(name.size());
  if (property["properties"]) {
    add_properties(property["properties"], name + ".", fields, memory);
  } else if (value.kind == Node::Kind::list || (!plain && property["type"].text == "list")) {
    for (const Node* item : value.children()) {
      if (item->kind == Node::Kind::object) add_property(*item, false, name, fields, memory);
    }
  } else if (value.kind == Node::Kind::object && (plain || &value != &property)) {
    add_properties(value, name + ".", fields, memory);
  } else {
    fields.emplace(name, value.text);
  }
}

/// Notes the properties, and the members of classes, whose type is "object" or a list of those.
void add_references(const Node& properties, const std::string& prefix, std::set<std::string>& references) {
  const auto is_reference = [](const Node* node) { return (*node)["type"].text == "object"; };
  for (const Node* property : properties.children()) {
    const std::string name = prefix + (*property)["name"].text;
    if (is_reference(property) || std::ranges::any_of(property->items("value", "item"), is_reference))
      references.insert(name);
    add_references((*property)["properties"], name + ".", references);
  }
}

/// Takes a node's class, which Tiled 1.9 alone calls "class", and its properties.
void describe(const Node& node, Thing& thing, Allowance& memory) {
  for (const char* member : {"type", "class"}) {
    if (!node[member].text.empty()) thing.name = node[member].text;
  }
  Fields fields;
  add_properties(node["properties"], "", fields, memory);
  override_fields(thing.fields, std::move(fields));
  add_references(node["properties"], "", thing.references);
  memory.spend(thing.bytes());
}

std::vector<Point> points_of(const Node& line) {
  std::vector<Point> points;
  if (line.kind == Node::Kind::list) {
    for (const Node* point : line.children()) points.push_back({point->real("x"), point->real("y")});
  }
  for (std::string_view rest = io::trimmed(line["points"].text); !rest.empty(); rest = io::trimmed(rest)) {
    if (points.size() == max_nodes)
      throw Fault("it has over " + io::with_commas(max_nodes) + " points, which is the limit");
    std::string_view pair = io::take_until(rest, ' ');
    const double x = real_of(io::take_until(pair, ','), "points");
    points.push_back({x, real_of(pair, "points")});
  }
  if (points.empty()) throw Fault("its " + line.name + " has no points");
  return points;
}

/// Adds collision_field, if the tile has shapes from Tiled's collision editor. Points are anchors, and bar
/// nothing.
void add_collision(const Node& tile, Point tile_size, Fields& fields) {
  constexpr double slack = 0.5;  // Pixels. Shapes that are drawn by hand are seldom exact.
  const Node& picture = tile["image"].kind == Node::Kind::object ? tile["image"] : tile;
  const Point size{picture.real("width", tile.real("imagewidth", tile_size.x)),
                   picture.real("height", tile.real("imageheight", tile_size.y))};
  std::string cover;
  for (const Node* shape : tile["objectgroup"].items("objects", "object")) {
    if (shape->flag("point")) continue;
    const Point corner{shape->real("x", 0), shape->real("y", 0)};
    const Point end = corner + Point{shape->real("width", 0), shape->real("height", 0)};
    const bool is_box = !shape->flag("ellipse") && shape->real("rotation", 0) == 0 && end.x > corner.x;
    const bool full = is_box && std::max({corner.x, corner.y, size.x - end.x, size.y - end.y}) <= slack;
    if (full || cover.empty()) cover = full ? "full" : "part";
  }
  if (!cover.empty()) fields.emplace(collision_field, cover);
}

void overwrite(Draft& draft, const Node& object, const std::shared_ptr<const Tilesets>& tilesets,
               Allowance& memory) {
  if (!object["name"].text.empty()) draft.name = object["name"].text;
  describe(object, draft.own, memory);
  Shape& shape = draft.shape;
  shape.at = {object.real("x", 0), object.real("y", 0)};
  shape.size = {object.real("width", shape.size.x), object.real("height", shape.size.y)};
  shape.degrees = object.real("rotation", shape.degrees);
  if (object.flag("ellipse")) shape.kind = Shape::Kind::ellipse;
  for (const auto& [member, kind] :
       {std::pair("polygon", Shape::Kind::polygon), std::pair("polyline", Shape::Kind::polyline)}) {
    if (!object[member]) continue;
    shape.kind = kind;
    shape.points = points_of(object[member]);
  }
  draft.is_text = draft.is_text || object["text"];
  if (object["gid"]) {
    draft.tile = static_cast<std::uint32_t>(object.integer("gid"));
    draft.tilesets = tilesets;
  }
  memory.spend(sizeof(Object) + draft.name.size() + shape.points.size() * sizeof(Point));
}

}  // namespace

void override_fields(Fields& fields, Fields newer) {
  for (const auto& [name, value] : newer) fields.erase(name);
  fields.merge(newer);
}

void add_properties(const Node& properties, const std::string& prefix, Fields& fields, Allowance& memory) {
  for (const Node* property : properties.children()) {
    // JSON before Tiled 1.2, and the members of a class in JSON, are plain objects.
    const bool plain =
        properties.kind == Node::Kind::object && (property->name != "property" || !(*property)["name"]);
    add_property(*property, plain, prefix + (plain ? property->name : (*property)["name"].text), fields,
                 memory);
  }
}

void adopt_class_property(Thing& thing) {
  for (const char* property : {"class", "type"}) {
    const auto found = thing.fields.find(property);
    if (thing.name.empty() && found != thing.fields.end()) thing.name = found->second;
  }
}

const Tileset* Tilesets::find(std::uint32_t id) const {
  const auto after = by_first_id.upper_bound(id);
  return after == by_first_id.begin() ? nullptr : std::prev(after)->second.get();
}

Thing Tilesets::thing_of(std::uint32_t id) const {
  Thing thing;
  if (const Tileset* tileset = find(id)) {
    const std::int64_t local = id - std::prev(by_first_id.upper_bound(id))->first;
    if (const auto found = tileset->tiles.find(local); found != tileset->tiles.end()) thing = found->second;
    thing.tileset = tileset->name;
    thing.id_in_tileset = local;
  }
  thing.id = id;
  return thing;
}

std::optional<std::int64_t> Tilesets::id_of(const Tileset* tileset, std::int64_t id_in_tileset) const {
  for (const auto& [first_id, here] : by_first_id) {
    if (here.get() == tileset) return first_id + id_in_tileset;
  }
  return std::nullopt;
}

std::shared_ptr<const Tileset> TiledParts::read_tileset(const Node& tileset) {
  auto read = std::make_shared<Tileset>(Tileset{tileset["name"].text,
                                                {},
                                                {tileset.real("tilewidth", 0), tileset.real("tileheight", 0)},
                                                tileset["objectalignment"].text});
  memory_.spend(sizeof(Tileset) + read->name.size() + read->alignment.size());
  // JSON before Tiled 1.2 has objects whose keys are the ids.
  const auto tile_at = [&](const Node& tile) -> Thing& {
    const auto key = io::parse_number<std::uint32_t>(tile.name);
    return read->tiles[key ? *key : tile.integer("id")];
  };
  for (const Node* tile : tileset.items("tiles", "tile")) {
    add_collision(*tile, read->tile_size, tile_at(*tile).fields);
    describe(*tile, tile_at(*tile), memory_);
  }
  for (const Node* properties : tileset.items("tileproperties")) {
    add_properties(*properties, "", tile_at(*properties).fields, memory_);
    memory_.spend(tile_at(*properties).bytes());
  }
  for (auto& [id, thing] : read->tiles) adopt_class_property(thing);
  return read;
}

std::shared_ptr<const Tileset> TiledParts::load_tileset(const std::filesystem::path& path) {
  std::shared_ptr<const Tileset>& known = tilesets_[path];
  if (!known) {
    const Document document = load_linked(path, work_);
    const Node& root = document.root();
    if (document.is_xml() ? root.name != "tileset" : !root["tilewidth"] || root["layers"])
      throw Fault("it is not a tileset");
    known = read_tileset(root);
  }
  return known;
}

std::shared_ptr<const Tilesets> TiledParts::read_tilesets(const std::vector<const Node*>& entries,
                                                          const Folder& folder) {
  constexpr std::size_t most = 10'000;
  if (entries.size() > most)
    throw Fault("it has over " + io::with_commas(most) + " tilesets, which is the limit");
  auto tilesets = std::make_shared<Tilesets>();
  for (const Node* entry : entries) {
    const Node& source = (*entry)["source"];
    within("tileset", source ? source.text : (*entry)["name"].text, [&] {
      tilesets->by_first_id[entry->positive("firstgid")] =
          source ? load_tileset(linked_path(folder, source.text)) : read_tileset(*entry);
    });
  }
  return tilesets;
}

const Draft& TiledParts::load_template(const std::filesystem::path& path) {
  if (const auto found = templates_.find(path); found != templates_.end()) return found->second;
  Draft draft;
  const Document document = load_linked(path, work_);
  const Node& root = document.root();
  if (!root["object"]) throw Fault("it is not a template");
  std::vector<const Node*> entries;
  if (root["tileset"]) entries.push_back(&root["tileset"]);
  overwrite(draft, root["object"], read_tilesets(entries, path.parent_path()), memory_);
  return templates_[path] = std::move(draft);
}

Draft TiledParts::read_object(const Node& object, const std::shared_ptr<const Tilesets>& tilesets,
                              const Folder& folder) {
  Draft draft;
  if (const Node& source = object["template"]) {
    within("template", source.text, [&] { draft = load_template(linked_path(folder, source.text)); });
  }
  overwrite(draft, object, tilesets, memory_);
  return draft;
}

}  // namespace softlock::maps
