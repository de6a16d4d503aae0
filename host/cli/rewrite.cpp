#include "host/cli/rewrite.hpp"

#include <bit>
#include <cstring>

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
    const bool is_json = source_.format != FileFormat::text && source_.format != FileFormat::csv;
    std::string own(bytes_);
    if (is_json)
      std::ranges::replace_if(
          own, [](char byte) { return byte == '\r' || byte == '\n'; }, ' ');
    if (!read(own, old_)) return std::nullopt;
    new_ = old_;
    for (const Edit& edit : repair.edits) {
      if (edit.new_value >= pad_id || (edit.kind == EditKind::move_key && edit.old_value >= pad_id))
        return std::nullopt;
    }
    apply(repair, std::span(new_.values), new_.width);
    io::Grid again;
    for (const bool keeps_layout : {true, false}) {
      std::string text = is_json ? as_json() : keeps_layout ? with_its_layout() : as_plain_rows();
      if (read(text, again) && again.values == new_.values && again.width == new_.width) return text;
    }
    return std::nullopt;
  }

 private:
  /// With no placed start or goal.
  bool read(const std::string& text, io::Grid& grid) const {
    const char* name = source_.format == FileFormat::text  ? "level.txt"
                       : source_.format == FileFormat::csv ? "level.csv"
                                                           : "level.jsonl";
    Chunk chunk;
    try {
      if (!parse_levels(text, legend_, name, {.labels = labels_})->read(chunk)) return false;
    } catch (const Error&) {
      return false;
    }
    if (chunk.count != 1 || !chunk.malformed.empty()) return false;
    io::copy_level(std::get<TileBatch>(chunk.level(0)), grid);
    return true;
  }

  [[nodiscard]] std::string spelled(std::int64_t value) const {
    return new_.alphabet == Alphabet::characters ? io::utf8_of(static_cast<char32_t>(value))
                                                 : std::to_string(value);
  }

  /// Without its padding.
  [[nodiscard]] std::vector<std::string> row(std::size_t y) const {
    std::vector<std::string> tiles;
    for (const std::int64_t value : std::span(new_.values).subspan(y * new_.width, new_.width)) {
      if (value != pad_id) tiles.push_back(spelled(value));
    }
    return tiles;
  }

  /// The bytes of a tile in its line, or none.
  [[nodiscard]] std::string_view find_tile(std::string_view line, std::size_t x) const {
    if (source_.format == FileFormat::csv) {
      const char separator = io::separator_of(line);
      for (std::size_t i = 0; i < block_.indent + x; ++i) io::take_cell(line, separator);
      if (line.empty()) return line;
      const std::string_view cell = io::take_cell(line, separator);
      return cell == "\"" ? line.substr(0, 0) : cell;
    }
    const auto end_of_character = [&](std::size_t at) {
      while (++at < line.size() && (line[at] & 0xC0) == 0x80) {
      }
      return std::min(at, line.size());
    };
    std::size_t at = 0;
    for (std::size_t i = 0; i < block_.indent + x * block_.step; ++i) at = end_of_character(at);
    return line.substr(at, end_of_character(at) - at);
  }

  /// Only the edited tiles change. The level's rows are its last lines.
  [[nodiscard]] std::string with_its_layout() const {
    std::vector<std::string_view> lines;
    for (std::string_view rest = bytes_.substr(block_.rows - block_.title); !rest.empty();) {
      lines.push_back(io::first_line(rest));
      rest.remove_prefix(lines.back().size());
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    }
    std::string text(bytes_);
    for (std::size_t tile = new_.values.size(); lines.size() >= new_.height && tile-- > 0;) {
      if (new_.values[tile] == old_.values[tile]) continue;
      const std::string_view old =
          find_tile(lines[lines.size() - new_.height + tile / new_.width], tile % new_.width);
      if (!old.empty())
        text.replace(static_cast<std::size_t>(old.data() - bytes_.data()), old.size(),
                     spelled(new_.values[tile]));
    }
    return text;
  }

  [[nodiscard]] std::string as_plain_rows() const {
    std::string text(bytes_.substr(0, block_.rows - block_.title));
    const bool is_csv = source_.format == FileFormat::csv;
    for (std::size_t y = 0; y < new_.height; ++y) {
      std::vector<std::string> tiles = row(y);
      for (std::string& tile : tiles) {
        if (is_csv && new_.alphabet == Alphabet::characters)
          tile = tile == "\"" ? R"("""")" : tile.insert(0, 1, '"').append(1, '"');
      }
      text.append(io::join(tiles, is_csv ? "," : "")).append(source_.newline);
    }
    return text;
  }

  /// On one line, as a string, a list of strings or a list of lists, whichever it was.
  [[nodiscard]] std::string as_json() const {
    const std::string_view text = io::trimmed(bytes_);
    const bool is_text = new_.alphabet == Alphabet::characters;
    const bool has_lists =
        text.starts_with('[') && (!is_text || io::trimmed(text.substr(1)).starts_with('['));
    const std::string_view comma = text.find(", ") != std::string_view::npos ? ", " : ",";
    std::vector<std::string> rows;
    for (std::size_t y = 0; y < new_.height; ++y) {
      std::vector<std::string> tiles = row(y);
      if (has_lists && is_text) std::ranges::transform(tiles, tiles.begin(), report::json_string);
      rows.push_back(io::join(tiles, has_lists ? comma : is_text ? "" : ","));
      if (text.starts_with('['))
        rows.back() = has_lists ? '[' + rows.back() + ']' : report::json_string(rows.back());
    }
    return text.starts_with('[') ? '[' + io::join(rows, comma) + ']'
                                 : report::json_string(io::join(rows, "\n"));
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
