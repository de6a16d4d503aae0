#include "host/cli/rewrite.hpp"

#include <bit>
#include <cstring>

#include "host/cli/splicer.hpp"
#include "host/io/formats/array_view.hpp"
#include "host/io/formats/csv_cells.hpp"
#include "host/io/formats/grid.hpp"
#include "host/render/report/records.hpp"

namespace softlock::cli {
namespace {

/// The elements of one level of an .npy array.
class Elements {
 public:
  Elements(std::string& bytes, const std::string& dtype, std::size_t count)
      : bytes_(bytes),
        size_(bytes.size() / count),
        swapped_(dtype.starts_with('>')),
        kind_(dtype[dtype.find_first_not_of("<>|=")]) {}

  [[nodiscard]] double get(std::size_t index) const {
    std::array<char, 8> native{};
    bytes_.copy(native.data(), size_, index * size_);
    if (swapped_) std::reverse(native.begin(), native.begin() + static_cast<std::ptrdiff_t>(size_));
    const auto whole = static_cast<TileType>(2 * std::countr_zero(size_) + (kind_ == 'i' ? 1 : 0));
    const ScoreType real = size_ == 2   ? ScoreType::float16
                           : size_ == 4 ? ScoreType::float32
                                        : ScoreType::float64;
    double number = 0;
    io::load_numbers(kind_ == 'f' ? io::ElementType(real) : whole, native.data(), {}, &number);
    return number;
  }

  /// Returns whether the element can hold the value.
  bool set(std::size_t index, std::int64_t value) {
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    const std::uint32_t half =
        value == 0 ? 0 : (single >> 16 & 0x8000) | ((single >> 13 & 0x3FFFF) - (112 << 10));
    const std::uint64_t bits = kind_ != 'f' ? static_cast<std::uint64_t>(value)
                               : size_ == 8 ? std::bit_cast<std::uint64_t>(static_cast<double>(value))
                               : size_ == 4 ? single
                                            : half;
    for (std::size_t i = 0; i < size_; ++i)
      bytes_[index * size_ + (swapped_ ? size_ - 1 - i : i)] = static_cast<char>(bits >> 8 * i);
    return get(index) == static_cast<double>(value) && (kind_ != 'b' || value <= 1);
  }

  void swap(std::size_t a, std::size_t b) {
    std::swap_ranges(&bytes_[a * size_], &bytes_[a * size_] + size_, &bytes_[b * size_]);
  }

 private:
  std::string& bytes_;
  std::size_t size_;
  bool swapped_;
  char kind_;
};

/// Where a level's channels lie, in elements.
struct Channels {
  std::size_t count;
  std::size_t stride;

  [[nodiscard]] std::size_t at(std::size_t tile, std::size_t channel) const {
    return (tile / stride * count + channel) * stride + tile % stride;
  }

  [[nodiscard]] std::size_t best(const Elements& elements, std::size_t tile) const {
    std::size_t found = 0;
    for (std::size_t channel = 1; channel < count; ++channel)
      found = elements.get(at(tile, channel)) > elements.get(at(tile, found)) ? channel : found;
    return found;
  }

  /// The best score and that of `channel` change places. If a tie then gives another, the tile becomes
  /// one-hot.
  bool choose(Elements& elements, std::size_t tile, std::size_t channel) const {
    if (channel >= count) return false;
    if (const std::size_t old = best(elements, tile); old != channel)
      elements.swap(at(tile, old), at(tile, channel));
    for (std::size_t i = 0, tied = best(elements, tile) != channel ? count : 0; i < tied; ++i)
      elements.set(at(tile, i), i == channel ? 1 : 0);
    return true;
  }
};

std::optional<std::string> rewritten_array(const Chunk& chunk, std::size_t index, const Repair& repair,
                                           const io::Grid& old) {
  std::string bytes(chunk.bytes(index));
  const std::vector<std::uint64_t>& sides = chunk.source->level_shape;
  const std::size_t area = old.values.size();
  const std::size_t count = sides.size() == 2 ? area : sides[0] * sides[1] * sides[2];
  Elements elements(bytes, chunk.source->dtype, count);

  // The channels are on the axis that gives the ids that were read.
  std::optional<Channels> channels;
  for (std::size_t axis = 3, stride = 1; count != area && !channels && axis-- > 0; stride *= sides[axis]) {
    const Channels guess = {sides[axis], stride};
    bool fits = guess.count * area == count;
    for (std::size_t tile = 0; fits && tile < area; ++tile)
      fits = old.values[tile] >= pad_id || std::cmp_equal(guess.best(elements, tile), old.values[tile]);
    if (fits) channels = guess;
  }
  const auto put = [&](std::size_t tile, std::int64_t value) {
    if (value >= pad_id) return false;
    return count == area ? elements.set(tile, value)
                         : channels && channels->choose(elements, tile, static_cast<std::size_t>(value));
  };
  for (const Edit& edit : repair.edits) {
    if (edit.kind == EditKind::move_key && !put(edit.from_row * old.width + edit.from_column, edit.old_value))
      return std::nullopt;
    if (!put(edit.row * old.width + edit.column, edit.new_value)) return std::nullopt;
  }
  return bytes;
}

using Views = std::vector<std::string_view>;

/// The items of a valid JSON list.
Views items_of(std::string_view list) {
  Views items;
  list = io::trimmed(list);
  bool quoted = false;
  for (std::size_t at = 1, begin = 1, depth = 0; at < list.size(); ++at) {
    const char byte = list[at];
    if (quoted && byte == '\\') ++at;
    quoted = quoted != (byte == '"');
    if (quoted) continue;
    if (depth == 0 && (byte == ',' || byte == ']')) {
      const std::string_view item = io::trimmed(list.substr(begin, at - begin));
      if (!item.empty()) items.push_back(item);
      begin = at + 1;
    }
    depth = depth + (byte == '[' ? 1 : 0) - (byte == ']' ? 1 : 0);
  }
  return items;
}

/// Replaces a part of `whole` in its copy, in which nothing before that part has changed.
void replace(std::string& copy, std::string_view whole, std::string_view part, std::string_view with) {
  copy.replace(static_cast<std::size_t>(part.data() - whole.data()), part.size(), with);
}

/// A level of text, CSV or JSON.
class Document {
 public:
  Document(const Chunk& chunk, std::size_t index, const Legend& legend, const ReadOptions& reading)
      : bytes_(chunk.bytes(index)),
        block_(chunk.blocks[index]),
        source_(*chunk.source),
        legend_(legend),
        labels_(reading.labels) {}

  std::optional<std::string> rewritten(const Repair& repair) {
    if (!read(std::string(bytes_), old_)) return std::nullopt;
    new_ = old_;
    for (const Edit& edit : repair.edits) {
      if (edit.new_value >= pad_id || (edit.kind == EditKind::move_key && edit.old_value >= pad_id))
        return std::nullopt;
    }
    apply(repair, std::span(new_.values), new_.width);
    const bool is_string = is_json(source_.format) && io::trimmed(bytes_).starts_with('"');
    io::Grid again;
    for (const bool keeps_layout : {true, false}) {
      std::string text = is_string ? with_new_string(repair, keeps_layout) : with_new_rows(keeps_layout);
      if (read(text, again) && again.values == new_.values && again.width == new_.width) return text;
    }
    return std::nullopt;
  }

 private:
  /// With no placed start or goal.
  bool read(std::string text, io::Grid& grid) const {
    const bool in_json = is_json(source_.format);
    const auto ends_a_line = [](char byte) { return byte == '\r' || byte == '\n'; };
    if (in_json) std::ranges::replace_if(text, ends_a_line, ' ');
    const char* name = in_json                             ? "level.jsonl"
                       : source_.format == FileFormat::csv ? "level.csv"
                                                           : "level.txt";
    Chunk chunk;
    try {
      if (!parse_levels(std::move(text), legend_, name, {.labels = labels_})->read(chunk)) return false;
    } catch (const Error&) {
      return false;
    }
    if (chunk.count != 1 || !chunk.malformed.empty()) return false;
    io::copy_level(std::get<TileBatch>(chunk.level(0)), grid);
    return true;
  }

  [[nodiscard]] bool has_characters() const { return new_.alphabet == Alphabet::characters; }

  /// Without its padding.
  [[nodiscard]] std::vector<std::string> row_of(const io::Grid& grid, std::size_t y) const {
    std::vector<std::string> tiles;
    for (const std::int64_t value : std::span(grid.values).subspan(y * grid.width, grid.width)) {
      if (value == pad_id) break;
      tiles.push_back(has_characters() ? io::utf8_of(static_cast<char32_t>(value)) : std::to_string(value));
    }
    return tiles;
  }

  /// The bytes of each tile in a row, and what lies between two.
  [[nodiscard]] std::pair<Views, std::string> tiles_in(std::string_view row) const {
    if (is_json(source_.format))
      return {items_of(row), bytes_.find(", ") != std::string_view::npos ? ", " : ","};
    Views tiles;
    if (source_.format == FileFormat::csv) {
      const char separator = io::separator_of(bytes_.substr(block_.rows - block_.title));
      for (std::size_t x = 0; !row.empty(); ++x) {
        const std::string_view rest = row;
        const std::string_view cell = io::take_cell(row, separator);
        if (x >= block_.indent) tiles.push_back(cell == "\"" ? rest.substr(0, 0) : cell);
      }
      return {tiles, {separator}};
    }
    for (std::size_t x = 0, size = 1; !row.empty(); ++x, row.remove_prefix(std::exchange(size, 1))) {
      while (size < row.size() && (row[size] & 0xC0) == 0x80) ++size;
      if (x >= block_.indent && (x - block_.indent) % block_.step == 0) tiles.push_back(row.substr(0, size));
    }
    return {tiles, std::string(block_.step - 1, ' ')};
  }

  /// Only the edited tiles change. Padding that is no longer padding is added after the last tile.
  [[nodiscard]] std::string edited_row(std::string_view row, std::size_t y) const {
    const auto [places, separator] = tiles_in(row);
    const std::vector<std::string> old = row_of(old_, y);
    const std::vector<std::string> tiles = row_of(new_, y);
    std::string text(row);
    for (std::size_t x = tiles.size(); !old.empty() && places.size() >= old.size() && x-- > 0;) {
      const bool is_quoted = is_json(source_.format) && (has_characters() || row.find('"') != row.npos);
      const std::string tile = is_quoted ? report::json_string(tiles[x]) : tiles[x];
      if (x >= old.size()) {
        const std::string_view last = places[old.size() - 1];
        replace(text, row, last.substr(last.size()), separator + tile);
      } else if (tiles[x] != old[x]) {
        replace(text, row, places[x], tile);
      }
    }
    return text;
  }

  [[nodiscard]] std::string plain_row(std::size_t y) const {
    std::vector<std::string> tiles = row_of(new_, y);
    if (source_.format != FileFormat::csv) return io::join(tiles, has_characters() ? "" : ",");
    for (std::string& tile : tiles) {
      if (has_characters()) tile = tile == "\"" ? R"("""")" : tile.insert(0, 1, '"').append(1, '"');
    }
    return io::join(tiles, ",");
  }

  /// Unless it `keeps_layout`, every row is written anew.
  [[nodiscard]] std::string with_new_rows(bool keeps_layout) const {
    const bool in_json = is_json(source_.format);
    Views rows = in_json ? items_of(bytes_) : lines_of(bytes_, source_.newline.back());
    std::string text(bytes_);
    for (std::size_t y = new_.height; y-- > 0 && !rows.empty(); rows.pop_back()) {
      if (keeps_layout && row_of(old_, y) == row_of(new_, y)) continue;
      const std::string_view row = rows.back();
      replace(text, bytes_, row,
              in_json && row.starts_with('"') ? report::json_string(plain_row(y))
              : in_json || keeps_layout       ? edited_row(row, y)
                                              : plain_row(y));
    }
    return text;
  }

  /// A string of JSON holds a file of one level, perhaps with prose.
  [[nodiscard]] std::string with_new_string(const Repair& repair, bool keeps_layout) const {
    const std::string_view old = io::trimmed(bytes_);
    std::string inner;
    Splicer splicer;
    splicer.sink = [&](std::string_view bytes) { inner.append(bytes); };
    Chunk chunk;
    splicer.open({report::from_json_string(old), "the string"}, legend_, {})->read(chunk);
    if (keeps_layout && splicer.active) {
      splicer.write(chunk, 0, cli::rewritten(chunk, 0, repair, legend_, {}));
      splicer.finish();
    } else {
      for (std::size_t y = 0; y < new_.height; ++y) inner.append(y == 0 ? "" : "\n").append(plain_row(y));
    }
    std::string text(bytes_);
    replace(text, bytes_, old, report::json_string(inner));
    return text;
  }

  std::string_view bytes_;
  const Chunk::Block& block_;
  const Source& source_;
  const Legend& legend_;
  std::optional<CsvLabels> labels_;
  io::Grid old_;
  io::Grid new_;
};

}  // namespace

std::optional<std::string> rewritten(const Chunk& chunk, std::size_t index, const Repair& repair,
                                     const Legend& legend, const ReadOptions& reading) {
  if (!chunk.blocks.empty()) return Document(chunk, index, legend, reading).rewritten(repair);
  io::Grid old;
  io::copy_level(std::get<TileBatch>(chunk.level(index)), old);
  return rewritten_array(chunk, index, repair, old);
}

}  // namespace softlock::cli
