#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/validator.hpp"

// Part of softlock::io. docs/formats.md describes the formats.

namespace softlock {

struct RoomGraph;

enum class FileFormat : std::uint8_t { npy, text, npz, csv, json, json_lines, movingai, tiled, ldtk };

/// Where levels come from, and how they are stored there.
struct Source {
  std::string name{};  ///< As the caller gave it; "-" is standard input.
  FileFormat format = FileFormat::text;
  std::string dtype{};                       ///< Of an array, in NumPy's notation: "<i4".
  std::string newline{};                     ///< Of text.
  bool live = false;                         ///< A pipe or a terminal, whose levels may come slowly.
  std::string array{};                       ///< Its name in an .npz.
  std::vector<std::uint64_t> level_shape{};  ///< Of an array: the axes of one level, with any channels.
  bool batched = true;                       ///< False for an array that is one level, with no batch axis.
};

/// A cell as its editor numbers it: x grows to the east and y to the south. Either may be negative.
struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;
  friend bool operator==(const Position&, const Position&) = default;
};

/// One of the files, maps or depths that a joined level is made of.
struct Floor {
  std::string title{};
  std::uint32_t row = 0;  ///< Where its top left tile lies in the level.
  std::uint32_t column = 0;
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  Position origin{};       ///< What its own file calls that tile.
  bool as_editor = false;  ///< Whether it is an editor's map, whose tiles have an x and a y.

  [[nodiscard]] bool holds(std::uint32_t level_row, std::uint32_t level_column) const {
    return level_row - row < height && level_column - column < width;
  }
};

/// What a map calls the links that have a spare name in Legend::tiles(), by their codes.
using LinkNames = std::map<TileCode, std::string>;

/// Consecutive levels of one source. A chunk owns what its views point to, and reuses that memory when it is
/// read into again.
struct Chunk {
  /// Where a level of text, CSV or JSON lies in `stored`.
  struct Block {
    std::size_t title = 0;
    std::size_t rows = 0;
    std::size_t end = 0;
    std::uint64_t line = 0;    ///< Of its first row in the file, from 1.
    std::uint32_t indent = 0;  ///< The columns of a row before its first tile: blanks, or a label.
    std::uint32_t step = 1;    ///< The columns from one tile to the next.
  };

  /// A level that is no grid of tiles, such as one with a ragged row. Unknown tiles take its place in
  /// `batches`, so its verdict is Status::invalid.
  struct Malformed {
    std::size_t level = 0;
    std::string cause{};
  };

  /// What an editor knows a level by.
  struct Label {
    std::string title{};
    Position origin{};
    std::vector<Floor> floors{};  ///< Of a level that was joined from several. Its own origin is then 0, 0.
    LinkNames link_names{};
  };

  std::shared_ptr<const Source> source{};
  std::uint64_t first = 0;  ///< The index in the source of the first level. Other indices count from it.
  std::size_t count = 0;
  std::optional<double> progress{};  ///< The share of the source that has been read, if its size is known.

  std::vector<Batch> batches{};  ///< Every level in order, with neighbours of one size in one batch.
  std::vector<Block> blocks{};   ///< One a level for text, CSV and JSON, and otherwise empty.
  std::vector<Label> labels{};   ///< One a level for maps and joined files, and otherwise empty.
  std::vector<Malformed> malformed{};
  std::shared_ptr<const std::vector<RoomGraph>> graphs{};  ///< See room_graphs(), in rooms.hpp.

  std::size_t array_bytes = 0;  ///< What one level of an array takes in `stored`.
  std::vector<char> stored{};   ///< The levels in the source's own encoding. It may have spare room.
  std::vector<char> decoded{};  ///< Their tiles, where the validator cannot use `stored`.

  Chunk() = default;
  Chunk(Chunk&&) = default;
  Chunk& operator=(Chunk&&) = default;

  /// One level as a batch of its own.
  [[nodiscard]] Batch level(std::size_t index) const;

  /// A level's bytes: an array's elements in C order, or its titles and rows. A map has none.
  [[nodiscard]] std::string_view bytes(std::size_t index) const;

  /// The last title line before a text level, without its `;`, or its name in LDtk or an .npz. It is empty if
  /// there is none.
  [[nodiscard]] std::string_view title(std::size_t index) const;

  /// The editor's position of a level's top left tile, to be added to a column and a row. It is 0, 0 but for
  /// infinite Tiled maps and joined LDtk worlds.
  [[nodiscard]] Position origin(std::size_t index) const {
    return labels.empty() ? Position{} : labels[index].origin;
  }

  /// The first place that makes a level invalid, and why: "line 3, column 5: unknown tile '?'".
  /// It is empty for a valid level.
  [[nodiscard]] std::string why_invalid(std::size_t index, const Legend& legend) const;

  /// Writes the chunk's `count` verdicts.
  void check(Validator& validator, std::span<Verdict> verdicts) const;

  /// Likewise, its metrics.
  void measure(Validator& validator, std::span<Metrics> metrics, MetricSet asked = metric::defaults) const;
};

/// About how much a chunk may hold. It always holds at least one level.
struct ChunkLimit {
  std::size_t bytes = std::size_t{1} << 22;
  std::size_t levels = std::size_t{1} << 16;
};

/// Reads levels in order, in memory that does not grow with their number.
///
///     auto reader = softlock::open_levels("levels.npy", validator.legend());
///     for (softlock::Chunk chunk; reader->read(chunk);) {
///       for (const softlock::Batch& batch : chunk.batches) use(validator.check(batch));
///     }
class LevelReader {
 public:
  virtual ~LevelReader() = default;

  /// Replaces the chunk with the next levels, or returns false at the end. Throws bad_file, naming the file
  /// and the cause, for one that is truncated, unreadable or without a level. An empty batch, as `filter`
  /// writes it, is no error: the first call returns false, and sets only the chunk's `source`.
  bool read(Chunk& chunk, ChunkLimit limit = {});

 private:
  /// As read(), given a chunk that holds no levels.
  virtual bool fill(Chunk& chunk, ChunkLimit limit) = 0;
};

/// What a level in CSV has beside its tiles: a first row that names the columns, a first column that names
/// the rows, or both.
enum class CsvLabels : std::uint8_t { none, header, index, both };

struct ReadOptions {
  std::optional<Position> start{};  ///< Replaces each level's own starts.
  std::vector<Position> goals{};    ///< If there are any, they replace each level's own goals.
  /// Reads an LDtk or Tiled world as one level, laid out as in the editor. If the legend has links, then
  /// depths, several files, and the levels of a file that is no map are the floors of one level too.
  bool join_worlds = false;
  std::string array{};  ///< The only array to read from an .npz.
  /// The axis of an array that holds channels, as in NumPy. Without it, one is found only if the array is
  /// one-hot, or the axis has length 1.
  std::optional<std::ptrdiff_t> channel_axis{};
  /// Which labels CSV levels have. Without it, a level whose first row or column may be labels is invalid.
  std::optional<CsvLabels> labels{};
  /// Which of Label::floors the start and each goal are on. It may be left out if only one has that position.
  std::optional<std::size_t> start_floor{};
  std::vector<std::optional<std::size_t>> goal_floors{};
};

/// Opens a file, or standard input for "-", and tells its format from its name and its first bytes. The
/// levels are to be judged with the same legend. Throws bad_file.
std::unique_ptr<LevelReader> open_levels(const std::string& path, const Legend& legend,
                                         const ReadOptions& options = {});

/// Reads what a file of these bytes and this name would give, but opens no file that it refers to.
std::unique_ptr<LevelReader> parse_levels(std::string bytes, const Legend& legend,
                                          std::string name = "string", const ReadOptions& options = {});

/// Reads several files one after another. If there is an `on_error`, it is told of each file that cannot be
/// read to its end, and reading goes on with the next. Files that are joined give no level unless all are
/// read.
std::unique_ptr<LevelReader> open_levels(std::vector<std::string> paths, const Legend& legend,
                                         std::function<void(const Error&)> on_error,
                                         const ReadOptions& options = {});

using ChunkSink = std::function<void(const Chunk&, std::span<const Verdict>)>;

/// Judges all that a reader holds. Reading, judging and the sink overlap, on `options.threads` threads in
/// all.
///
/// The sink gets every chunk in order, one call at a time, on any of those threads. What the reader or the
/// sink throws ends the run and is thrown from here, after the chunks before it have been delivered.
void check_levels(LevelReader& reader, const Legend& legend, const Options& options, const ChunkSink& sink);

using MeasuredSink = std::function<void(const Chunk&, std::span<const Verdict>, std::span<const Metrics>)>;

/// As check_levels, and measures each level too.
void measure_levels(LevelReader& reader, const Legend& legend, const Options& options,
                    const MeasuredSink& sink, MetricSet asked = metric::defaults);

}  // namespace softlock
