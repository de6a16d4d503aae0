// Tiled's maps, in XML and in JSON.

#include <cmath>

#include "host/io/maps/tile_data.hpp"
#include "host/io/maps/tiled_parts.hpp"

namespace softlock::maps {
namespace {

/// Where a tile object's position lies in its picture, as shares of its width and height.
Point alignment_of(const Tileset* tileset, bool isometric) {
  std::string_view name = tileset != nullptr ? std::string_view(tileset->alignment) : "";
  if (name.empty() || name == "unspecified") name = isometric ? "bottom" : "bottomleft";
  return {name.ends_with("left")    ? 0
          : name.ends_with("right") ? 1
                                    : 0.5,
          name.starts_with("top")      ? 0
          : name.starts_with("bottom") ? 1
                                       : 0.5};
}

class TiledReader {
 public:
  TiledReader(const Document& document, const Folder& folder, TiledParts& parts, Allowance& memory)
      : map_(document.root()), is_xml_(document.is_xml()), folder_(folder), memory_(memory), parts_(parts) {}

  Scene read() {
    const std::string& orientation = map_["orientation"].text;
    if (orientation == "staggered")
      throw Fault("it is a staggered map, whose diamonds lie on neither a square grid nor a hex grid");
    const bool hexagonal = orientation == "hexagonal";
    scene_.isometric = orientation == "isometric";
    if (!scene_.isometric && !hexagonal && !orientation.empty() && orientation != "orthogonal" &&
        orientation != "oblique") {
      throw Fault("unknown orientation " + io::excerpt(orientation));
    }
    tile_ = {static_cast<double>(map_.positive("tilewidth")),
             static_cast<double>(map_.positive("tileheight"))};
    // An isometric map measures objects along both axes in units of the tile's height.
    cell_ = {scene_.isometric ? tile_.y : tile_.x, tile_.y};
    if (hexagonal) read_stagger();
    infinite_ = map_.flag("infinite");
    if (!infinite_) {
      Allowance unused = Allowance::memory();
      size_ = {map_.integer("width"), map_.integer("height")};
      checked_area(size_.x, size_.y, unused);
      scene_.areas.push_back(
          {"", {}, {static_cast<double>(size_.x) * cell_.x, static_cast<double>(size_.y) * cell_.y}});
    }
    tilesets_ = parts_.read_tilesets(map_.items("tilesets", "tileset"), folder_);
    read_group(map_, {});
    if (std::ranges::none_of(scene_.layers, [](const Layer& layer) { return layer.cell.has_value(); })) {
      throw Fault("the map has no tile layer, so there is no grid to check");
    }
    return std::move(scene_);
  }

 private:
  /// The rows of a hex map, or its columns, overlap by the tips of their hexes.
  void read_stagger() {
    const auto is = [&](const char* member, const char* other, const char* usual) {
      const std::string& text = map_[member].text;
      if (!text.empty() && text != other && text != usual)
        throw Fault(io::in_quotes(member) + " is " + io::excerpt(text) + ", not '" + other + "' or '" +
                    usual + "'");
      return text == other;
    };
    const bool columns = is("staggeraxis", "x", "y");
    const bool even = is("staggerindex", "even", "odd");
    using enum Movement::Grid;
    scene_.grid =
        columns ? (even ? hex_even_columns : hex_odd_columns) : (even ? hex_even_rows : hex_odd_rows);
    // Tiled rounds the tips down, and half of the other side too.
    const auto side = static_cast<double>(map_.integer("hexsidelength", 0));
    double& pitch = columns ? cell_.x : cell_.y;
    double& across = columns ? cell_.y : cell_.x;
    const double tip = std::floor((pitch - side) / 2);
    across = 2 * std::floor(across / 2);
    if (side < 0 || tip < 0 || tip + side < 1 || across < 1)
      throw Fault("'hexsidelength' is " + map_["hexsidelength"].text +
                  ", which does not fit the size of its tiles");
    pitch = tip + side;
    (columns ? object_shift_.x : object_shift_.y) = -tip / 2;
  }

  /// An offset is in the screen's pixels, whatever the orientation.
  [[nodiscard]] Point offset_of(const Node& layer) const {
    const Point offset{layer.real("offsetx", 0), layer.real("offsety", 0)};
    if (!scene_.isometric) return offset;
    const double across = offset.x * tile_.y / tile_.x;
    return {offset.y + across, offset.y - across};
  }

  void read_group(const Node& group, const Layer& outer) {
    for (const Node* node : is_xml_ ? group.children() : group.items("layers")) {
      const std::string& kind = is_xml_ ? node->name : (*node)["type"].text;
      const bool has_tiles = kind == "layer" || kind == "tilelayer";
      if (!has_tiles && kind != "objectgroup" && kind != "group") continue;
      Layer layer{.names = outer.names, .fields = outer.fields};
      if (!outer.fields.empty()) memory_.spend(Thing{.fields = outer.fields}.bytes());
      layer.names.insert(layer.names.begin(), (*node)["name"].text);
      for (const std::string& name : layer.names) memory_.spend(sizeof(Layer) + name.size());
      within("layer", layer.names.front(), [&] {
        layer.offset = outer.offset + offset_of(*node);
        add_properties((*node)["properties"], "", layer.fields, memory_);
        if (has_tiles) read_tiles(*node, layer);
        if (kind == "objectgroup") read_objects(*node, layer);
      });
      if (kind == "group") {
        read_group(*node, layer);
      } else {
        scene_.layers.push_back(std::move(layer));
      }
    }
  }

  void read_tiles(const Node& node, Layer& layer) {
    layer.cell = {static_cast<std::int64_t>(cell_.x), static_cast<std::int64_t>(cell_.y)};
    layer.thing_of = [tilesets = tilesets_](std::uint32_t id) { return tilesets->thing_of(id); };
    const Node& holder = is_xml_ ? node["data"] : node;
    const std::string& encoding = holder["encoding"].text;
    const std::string& compression = holder["compression"].text;
    const auto add_patch = [&](const Node& extent, const Node& data) {
      const std::int64_t width = extent.integer("width", size_.x);
      const std::size_t count = checked_area(width, extent.integer("height", size_.y), memory_);
      layer.patches.push_back({{extent.integer("x", 0), extent.integer("y", 0)},
                               static_cast<std::size_t>(width),
                               decode_tiles(data, count, encoding, compression)});
    };
    const std::vector<const Node*> chunks = holder.items("chunks", "chunk");
    for (const Node* chunk : chunks) add_patch(*chunk, is_xml_ ? *chunk : (*chunk)["data"]);
    const Node& data = node["data"];
    if (chunks.empty() && (!infinite_ || !io::trimmed(data.text).empty() || data["tile"]))
      add_patch(node, data);
  }

  void read_objects(const Node& node, Layer& layer) {
    layer.offset = layer.offset + object_shift_;
    for (const Node* object : node.items("objects", "object")) {
      const std::string& id = (*object)["id"].text;
      within("object", id, [&] {
        Draft draft = parts_.read_object(*object, tilesets_, folder_);
        if (!draft.is_text || !draft.own.name.empty()) layer.objects.push_back(finish(std::move(draft), id));
      });
    }
  }

  Object finish(Draft draft, const std::string& id) {
    Object object{{}, std::move(draft.shape), draft.tile & flip::all, id};
    Thing& thing = object.thing;
    if (const std::uint32_t tile = draft.tile & ~flip::all; tile != 0) {
      const Tileset* tileset = draft.tilesets->find(tile);
      thing = draft.tilesets->thing_of(tile);
      if (draft.tilesets != tilesets_) thing.id = tilesets_->id_of(tileset, thing.id_in_tileset);
      align(object.shape, tileset);
    }
    thing.kind = Thing::Kind::object;
    adopt_class_property(draft.own);
    if (!draft.own.name.empty()) thing.name = draft.own.name;
    if (thing.name.empty()) thing.name = draft.name;
    Fields fields;
    if (!id.empty()) fields.emplace("id", id);
    if (!draft.name.empty()) fields.emplace("name", draft.name);
    memory_.spend(thing.bytes() + 200);
    override_fields(fields, std::move(thing.fields));
    override_fields(fields, std::move(draft.own.fields));
    thing.fields = std::move(fields);
    thing.references.merge(draft.own.references);
    return object;
  }

  void align(Shape& shape, const Tileset* tileset) const {
    const Point share = alignment_of(tileset, scene_.isometric);
    if (scene_.isometric) {
      // The picture stands upright on one diamond, whose middle is half a cell from its top and bottom.
      const double back = (0.5 - share.y) * cell_.y;
      shape = {.at = shape.at + Point{back, back}, .degrees = shape.degrees};
      return;
    }
    if (shape.size.x == 0 && shape.size.y == 0) shape.size = tileset != nullptr ? tileset->tile_size : tile_;
    shape.corner = {-share.x * shape.size.x, -share.y * shape.size.y};
  }

  const Node& map_;
  bool is_xml_;
  const Folder& folder_;
  Allowance& memory_;
  TiledParts& parts_;
  std::shared_ptr<const Tilesets> tilesets_;
  Point tile_;
  Point cell_;
  Point object_shift_;  ///< It brings the middles of hexes to the middles of their rows or columns.
  Position size_;
  bool infinite_ = false;
  Scene scene_;
};

}  // namespace

bool is_tiled_map(const Document& document) {
  const Node& root = document.root();
  return document.is_xml() ? root.name == "map"
                           : root["type"].text == "map" || (root["layers"] && root["tilewidth"]);
}

Scene read_tiled(const Document& map, const Folder& folder, TiledParts& parts, Allowance& memory) {
  return TiledReader(map, folder, parts, memory).read();
}

}  // namespace softlock::maps
