// The start and goals that a game sets in code.

#include "host/io/formats/floors.hpp"
#include "host/io/formats/readers.hpp"
#include "host/runtime/rules.hpp"
#include "kernels/model/traits.hpp"

namespace softlock::io {
namespace {

bool has_position(const Floor& floor, Position position) {
  return static_cast<std::uint64_t>(position.x) - static_cast<std::uint64_t>(floor.origin.x) < floor.width &&
         static_cast<std::uint64_t>(position.y) - static_cast<std::uint64_t>(floor.origin.y) < floor.height;
}

/// "0 is 'a.txt', 1 is 'b.txt'".
std::string list_of(std::span<const Floor> floors) {
  constexpr std::size_t most_listed = 12;
  std::vector<std::string> items;
  for (const Floor& floor : floors.first(std::min(floors.size(), most_listed)))
    items.push_back(std::to_string(items.size()) + " is " + in_quotes(floor.title));
  return join(items, ", ") + (floors.size() > most_listed ? ", ..." : "");
}

/// The floor that was asked for, or else the only one that has the position.
const Floor& floor_of(std::span<const Floor> floors, Position position, std::optional<std::size_t> wanted,
                      const std::string& what) {
  const auto refuse = [&](const std::string& cause) {
    return Fault(describe(position) + ": the " + what + cause);
  };
  if (wanted && *wanted >= floors.size()) {
    throw refuse(" is on floor " + std::to_string(*wanted) + ", but the level has " +
                 counted(floors.size(), "floor") + ", numbered from 0");
  }
  if (wanted || floors.size() == 1) return floors[wanted.value_or(0)];
  const auto has_it = [&](const Floor& floor) { return has_position(floor, position); };
  const auto count = std::ranges::count_if(floors, has_it);
  if (count == 0) throw refuse(" is outside every floor");
  if (count > 1) throw refuse(" may be on several floors; give it as X,Y,FLOOR, where " + list_of(floors));
  return *std::ranges::find_if(floors, has_it);
}

/// Whether a start or goal may take the place of a tile. Losing a wall, link, switch or block, ice or a
/// ladder would change how the player moves. But a play ends at a goal, so a goal may replace ice or a
/// teleport.
bool may_replace(Role below, Role with) {
  using namespace detail;
  if (with == Role::goal && (below == Role::ice || below == Role::teleport)) return true;
  return !has_trait(below, trait::solid | trait::link | trait::stateful | trait::side_view);
}

class PlacingReader final : public LevelReader {
 public:
  PlacingReader(std::unique_ptr<LevelReader> reader, Legend legend, ReadOptions options)
      : reader_(std::move(reader)), legend_(std::move(legend)), options_(std::move(options)) {}

 private:
  [[nodiscard]] const Tile* tile_of(std::int64_t value) const {
    const TileCode code = legend_.code(value, grid_.alphabet);
    return code == unknown_tile ? nullptr : &legend_.tiles()[code];
  }

  [[nodiscard]] std::size_t cell_at(std::span<const Floor> floors, Position position,
                                    std::optional<std::size_t> wanted, Role role) const {
    const std::string what = detail::traits_of(role).noun;
    const Floor& floor = floor_of(floors, position, wanted, what);
    const std::string opening =
        describe(position) + (floor.title.empty() ? "" : " in " + in_quotes(floor.title)) + ": the " + what;
    if (!has_position(floor, position)) {
      throw Fault(opening + " is outside the " + (floors.size() > 1 ? "floor" : "level") +
                  ", which runs from " + describe(floor.origin) + " to " +
                  describe({floor.origin.x + floor.width - 1, floor.origin.y + floor.height - 1}));
    }
    const std::size_t cell =
        (floor.row + static_cast<std::size_t>(position.y - floor.origin.y)) * grid_.width + floor.column +
        static_cast<std::size_t>(position.x - floor.origin.x);
    const Role below = tile_of(grid_.values[cell])->role;
    if (below == Role::wall) throw Fault(opening + " is in a wall");
    if (!may_replace(below, role)) {
      throw Fault(opening + " would replace the " + detail::traits_of(below).noun +
                  " there, and so change the game; put it on a tile beside that");
    }
    return cell;
  }

  void place(std::span<const Floor> floors) {
    std::map<std::size_t, std::int64_t> placed;
    for (std::size_t i = 0; i < options_.goals.size(); ++i) {
      std::optional<std::size_t> floor;
      if (i < options_.goal_floors.size()) floor = options_.goal_floors[i];
      const std::size_t cell = cell_at(floors, options_.goals[i], floor, Role::goal);
      const std::int64_t value = grid_.values[cell];
      placed[cell] = tile_of(value)->role == Role::goal ? value : role_id(Role::goal);  // It keeps its lock.
    }
    if (options_.start && !placed
                               .emplace(cell_at(floors, *options_.start, options_.start_floor, Role::start),
                                        role_id(Role::start))
                               .second) {
      throw Fault(describe(*options_.start) + ": the start and a goal are on one tile");
    }
    for (std::int64_t& value : grid_.values) {
      const Tile& tile = *tile_of(value);
      if (tile.role == Role::start ? options_.start.has_value()
                                   : tile.role == Role::goal && !options_.goals.empty()) {
        value = role_id(tile.lock.empty() ? Role::floor : Role::wall);
      }
    }
    for (const auto& [cell, value] : placed) grid_.values[cell] = value;
  }

  void add_level(const Chunk& chunk, std::size_t index, const TileBatch& level) {
    try {
      if (const std::string cause = chunk.why_invalid(index, legend_); !cause.empty()) throw Fault(cause);
      copy_level(level, grid_);
      const Floor whole{.height = static_cast<std::uint32_t>(grid_.height),
                        .width = static_cast<std::uint32_t>(grid_.width),
                        .origin = chunk.origin(index)};
      const bool is_joined = !chunk.labels.empty() && !chunk.labels[index].floors.empty();
      place(is_joined ? std::span(chunk.labels[index].floors) : std::span<const Floor>(&whole, 1));
      levels_.add(grid_);
    } catch (const Fault& fault) {
      levels_.add_malformed(fault.what(), level.shape);
    }
  }

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    if (!reader_->read(chunk, limit)) return false;
    for (const Batch& batch : chunk.batches) {
      const auto& tiles = std::get<TileBatch>(batch);
      for (std::size_t i = 0; i < tiles.shape.count; ++i)
        add_level(chunk, levels_.count(), tiles.slice(i, 1));
    }
    levels_.finish(chunk);
    return true;
  }

  std::unique_ptr<LevelReader> reader_;
  Legend legend_;
  ReadOptions options_;
  Grid grid_;
  BatchBuilder levels_;
};

}  // namespace

std::unique_ptr<LevelReader> with_placements(std::unique_ptr<LevelReader> reader, const Legend& legend,
                                             const ReadOptions& options) {
  if (!options.start && options.goals.empty()) return reader;
  if (!options.goals.empty()) detail::require_goals_to_count(legend);
  return std::make_unique<PlacingReader>(std::move(reader), legend, options);
}

}  // namespace softlock::io
