// The start and goals that a game sets in code.

#include "host/io/formats/grid.hpp"
#include "host/io/formats/readers.hpp"

namespace softlock::io {
namespace {

class PlacingReader final : public LevelReader {
 public:
  PlacingReader(std::unique_ptr<LevelReader> reader, Legend legend, ReadOptions options)
      : reader_(std::move(reader)), legend_(std::move(legend)), options_(std::move(options)) {}

 private:
  [[nodiscard]] const Tile* tile_of(std::int64_t value) const {
    const TileCode code = legend_.code(value, grid_.alphabet);
    return code == unknown_tile ? nullptr : &legend_.tiles()[code];
  }

  [[nodiscard]] std::size_t cell_at(Position position, Position origin, const std::string& what) const {
    const auto x = static_cast<std::uint64_t>(position.x) - static_cast<std::uint64_t>(origin.x);
    const auto y = static_cast<std::uint64_t>(position.y) - static_cast<std::uint64_t>(origin.y);
    if (x >= grid_.width || y >= grid_.height) {
      const Position last{origin.x + static_cast<std::int64_t>(grid_.width) - 1,
                          origin.y + static_cast<std::int64_t>(grid_.height) - 1};
      throw Fault(describe(position) + ": the " + what + " is outside the level, which runs from " +
                  describe(origin) + " to " + describe(last));
    }
    const std::size_t cell = y * grid_.width + x;
    if (tile_of(grid_.values[cell])->role == Role::wall)
      throw Fault(describe(position) + ": the " + what + " is in a wall");
    return cell;
  }

  void place(Position origin) {
    std::map<std::size_t, std::int64_t> placed;
    for (const Position goal : options_.goals) {
      const std::size_t cell = cell_at(goal, origin, "goal");
      const std::int64_t value = grid_.values[cell];
      placed[cell] = tile_of(value)->role == Role::goal ? value : role_id(Role::goal);  // It keeps its lock.
    }
    if (options_.start &&
        !placed.emplace(cell_at(*options_.start, origin, "start"), role_id(Role::start)).second) {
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
      place(chunk.origin(index));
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
  return std::make_unique<PlacingReader>(std::move(reader), legend, options);
}

}  // namespace softlock::io
