// A level as its editor has it, before the legend gives it roles. Lengths are in pixels.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/io/maps/document.hpp"

namespace softlock::maps {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }

/// The top bits of a tile's value in Tiled. The diagonal flip comes first.
namespace flip {
inline constexpr std::uint32_t horizontal = 1U << 31;
inline constexpr std::uint32_t vertical = 1U << 30;
inline constexpr std::uint32_t diagonal = 1U << 29;
inline constexpr std::uint32_t all = 0xFU << 28;  // The fourth turns hexagons.
}  // namespace flip

/// Values as text, by name. A list has an entry for each item.
using Fields = std::multimap<std::string, std::string>;

/// The field of a Tiled tile that has collision shapes: "full" if one covers all of it, or else "part".
inline constexpr const char* collision_field = "collision-shape";

/// All that a legend can tell about a tile, an object or an entity.
struct Thing {
  enum class Kind : std::uint8_t { tile, value, object, entity };

  Kind kind = Kind::tile;
  std::string name{};  ///< Its class or identifier.
  Fields fields{};
  std::optional<std::int64_t> id{};  ///< Tiled's global id, or LDtk's value or tile.
  std::string tileset{};
  std::int64_t id_in_tileset = 0;
  std::set<std::string> references{};  ///< The fields whose values are the ids of other objects.

  friend auto operator<=>(const Thing&, const Thing&) = default;

  /// About what it takes in memory.
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = sizeof(Thing) + name.size() + tileset.size();
    for (const auto& [field, value] : fields) total += 100 + field.size() + value.size();
    for (const std::string& field : references) total += 100 + field.size();
    return total;
  }
};

struct Shape {
  enum class Kind : std::uint8_t { box, ellipse, polygon, polyline };

  Kind kind = Kind::box;
  Point at{};          ///< What it turns around. The other points are relative to this.
  double degrees = 0;  ///< Clockwise.
  Point corner{};      ///< The top left of a box or an ellipse.
  Point size{};
  std::vector<Point> points{};  ///< Of a polygon or a polyline.
  bool stands_at = false;       ///< Whether its own cell is at `at`, rather than at its middle.
};

struct Object {
  Thing thing{};
  Shape shape{};
  std::uint32_t flips = 0;
  std::string id{};  ///< What references call it.
};

/// A rectangle of a layer's values, of which 0 is no tile.
struct Patch {
  Position corner{};  ///< In the layer's cells.
  std::size_t width = 0;
  std::vector<std::uint32_t> values{};
};

struct Layer {
  std::vector<std::string> names{};  ///< Its own, and then those of its groups, outwards.
  Point offset{};
  Fields fields{};             ///< Its properties and those of its groups, which only a starter legend heeds.
  bool only_if_named = false;  ///< Whether it is art, unless the legend names it.

  std::optional<Position> cell{};  ///< The size of a cell, if it is a layer of tiles.
  std::vector<Patch> patches{};    ///< From the bottom up.
  std::function<Thing(std::uint32_t id)> thing_of{};

  std::vector<Object> objects{};
  std::size_t map = 0;  ///< Which of a Tiled world it is from. Each numbers its objects afresh.
};

/// Where a level lies.
struct Area {
  std::string name{};
  Point corner{};
  Point size{};
  std::optional<Point> origin{};  ///< Where its cells are counted from, if that is not the world's origin.
};

struct Scene {
  std::string title{};
  std::vector<Area> areas{};    ///< An infinite map has none, and a joined world has several.
  std::vector<Layer> layers{};  ///< From the bottom up.
  bool isometric = false;
  Movement::Grid grid = Movement::Grid::square;  ///< Or a hex grid.
};

/// What is read as one level.
enum class Join : std::uint8_t {
  none,
  adjoining,  ///< The levels or maps that lie side by side in a world.
  floors,     ///< All of a world.
};

/// The parts of one editor's file, each of which is one grid.
struct Project {
  /// Consecutive parts that are the floors of one level.
  struct World {
    std::string title{};
    std::size_t parts = 1;
  };

  FileFormat format = FileFormat::tiled;
  std::vector<std::string> titles{};
  std::function<Scene(std::size_t part)> load{};  ///< Once for each. Throws a Fault.
  std::shared_ptr<Allowance> work{};
  std::vector<World> worlds{};  ///< If there are none, each part is a level.
};

/// These throw a Fault.
Project read_world(const Document& world, const Folder& folder, Join join, std::shared_ptr<Allowance> work);
Project read_ldtk(std::shared_ptr<const Document> document, const Folder& folder, Join join,
                  std::shared_ptr<Allowance> work);

/// Reads a Tiled map or world, or an LDtk project. Throws bad_file.
Project open_project(io::Input& input, Join join);

/// The number of cells in a layer or a chunk, which it charges for. Throws a Fault if a side is out of range.
std::size_t checked_area(std::int64_t width, std::int64_t height, Allowance& memory);

}  // namespace softlock::maps
