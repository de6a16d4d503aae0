// What a Tiled map's layers refer to: tilesets and templates.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "host/io/maps/scene.hpp"

namespace softlock::maps {

struct Tileset {
  std::string name{};
  std::map<std::int64_t, Thing> tiles{};  ///< Those with a class, properties or collision shapes.
  Point tile_size{};
  std::string alignment{};  ///< Of its tile objects.
};

/// A map's or a template's tilesets, by their first global id.
struct Tilesets {
  std::map<std::int64_t, std::shared_ptr<const Tileset>> by_first_id{};

  [[nodiscard]] const Tileset* find(std::uint32_t id) const;
  [[nodiscard]] Thing thing_of(std::uint32_t id) const;

  /// The id that a tile of another map or template has here, if it has one.
  [[nodiscard]] std::optional<std::int64_t> id_of(const Tileset* tileset, std::int64_t id_in_tileset) const;
};

/// An object as it is written, which a template is too.
struct Draft {
  std::string name{};
  Thing own{};  ///< Its own class and properties, without its tile's.
  Shape shape{};
  std::uint32_t tile = 0;  ///< With its flips.
  std::shared_ptr<const Tilesets> tilesets{};
  bool is_text = false;
};

/// Reads each file that a map refers to once.
class TiledParts {
 public:
  TiledParts(Allowance& memory, Allowance& work) : memory_(memory), work_(work) {}

  std::shared_ptr<const Tilesets> read_tilesets(const std::vector<const Node*>& entries,
                                                const Folder& folder);

  /// An object, on top of its template.
  Draft read_object(const Node& object, const std::shared_ptr<const Tilesets>& tilesets,
                    const Folder& folder);

 private:
  std::shared_ptr<const Tileset> read_tileset(const Node& tileset);
  std::shared_ptr<const Tileset> load_tileset(const std::filesystem::path& path);
  const Draft& load_template(const std::filesystem::path& path);

  Allowance& memory_;
  Allowance& work_;
  std::map<std::filesystem::path, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::filesystem::path, Draft> templates_;
};

bool is_tiled_map(const Document& document);

/// `parts` charges the same `memory`. Throws a Fault.
Scene read_tiled(const Document& map, const Folder& folder, TiledParts& parts, Allowance& memory);

/// Puts fields over others of the same names.
void override_fields(Fields& fields, Fields newer);

/// The members of a class are called "outer.inner".
void add_properties(const Node& properties, const std::string& prefix, Fields& fields, Allowance& memory);

/// Where a thing has no class, takes one from a property called "class" or "type".
void adopt_class_property(Thing& thing);

}  // namespace softlock::maps
