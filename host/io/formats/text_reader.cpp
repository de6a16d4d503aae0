#include <utf8.h>

#include <algorithm>
#include <cstring>

#include "host/io/formats/readers.hpp"
#include "host/io/formats/text_rows.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t read_bytes = std::size_t{1} << 16;

/// The largest level, in characters of four bytes, with room for titles and trailing blanks.
constexpr std::size_t max_block_bytes = std::size_t{72} << 20;

/// Rows are copied in pieces of this size, so both buffers have this much to spare.
constexpr std::size_t copy_bytes = 32;

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

class TextReader final : public LevelReader {
 public:
  TextReader(Input input, const Legend& legend)
      : input_(std::move(input)),
        source_(std::make_shared<Source>(
            Source{input_.name(), FileFormat::text, {}, input_.newline(), !input_.size()})),
        legend_(legend),
        layout_(legend),
        line_end_(source_->newline.back()),
        space_is_tile_(is_listed(' ')),
        tab_is_tile_(is_listed('\t')),
        semicolon_is_tile_(is_listed(';')) {
    if (legend.spec().tiles.empty() && !says_no_levels(input_)) {
      input_.refuse(
          "it is text, but the legend has only [ids], for arrays and maps; text needs [tiles], and a grid of "
          "numbers a name that ends in .csv");
    }
    for (const auto& [character, tile] : legend.spec().tiles) {
      if (tile.role == Role::start) starts_.push_back(utf8_of(character));
    }
  }

 private:
  /// A line in the chunk's stored bytes, without its end and its trailing blanks.
  struct Line {
    Line() = default;
    Line(std::size_t first, std::size_t length) : begin(first), size(length) {}
    std::size_t begin = 0;
    std::size_t size = 0;
  };

  /// Neighbouring levels of one size and type, in the chunk's decoded bytes.
  struct Run {
    std::size_t begin;
    Shape shape;
    TileType type;
    Alphabet alphabet;
  };

  [[nodiscard]] bool is_listed(char32_t character) const { return legend_.spec().tiles.contains(character); }

  [[nodiscard]] std::string_view text_of(Line line) const {
    return {chunk_->stored.data() + line.begin, line.size};
  }

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    chunk_ = &chunk;
    std::ranges::copy(unread_, make_room(chunk.stored, unread_.size() + copy_bytes));
    at_ = 0;
    end_ = unread_.size();
    decoded_ = 0;
    runs_.clear();
    while (read_level()) {
      // Padding can make a level far larger than its text.
      const std::size_t bytes = std::max(at_, decoded_ / sizeof(pad_id));
      if (bytes >= limit.bytes || chunk.count >= limit.levels || (at_ == end_ && input_.stalled())) break;
    }
    unread_.assign(chunk.stored.data() + at_, end_ - at_);
    if (chunk.count == 0 && levels_ == 0 && !says_no_levels(input_))
      input_.refuse("it holds no levels, only blank lines and titles");

    for (const Run& run : runs_) {
      const bool malformed = run.alphabet == Alphabet::codes;
      chunk.batches.emplace_back(malformed
                                     ? TileBatch{&unknown_tile, run.type, run.shape, {}, run.alphabet}
                                     : TileBatch{&chunk.decoded[run.begin], run.type, run.shape,
                                                 Strides::dense(run.shape, size_of(run.type)), run.alphabet});
    }
    chunk.source = source_;
    chunk.first = std::exchange(levels_, levels_ + chunk.count);
    if (input_.size() > 0U) {
      chunk.progress =
          static_cast<double>(input_.position() - unread_.size()) / static_cast<double>(*input_.size());
    }
    return chunk.count > 0;
  }

  /// Reads on until the line at `at_` is whole, and returns where it ends.
  std::size_t read_to_line_end() {
    for (;;) {
      if (end_ - block_begin_ > max_block_bytes) {
        input_.refuse("line " + std::to_string(block_line_) +
                      ": a level goes on for over 72 MB, more than one of " +
                      "the largest size takes; levels need blank lines between them");
      }
      char* text = make_room(chunk_->stored, end_ + read_bytes + copy_bytes);
      const std::string_view added(text + end_, input_.read_some({text + end_, read_bytes}));
      end_ += added.size();
      if (added.empty()) return end_;
      const std::size_t found = added.find(line_end_);
      if (found != std::string_view::npos) return end_ - added.size() + found;
    }
  }

  /// Returns false at the end of the input.
  [[gnu::always_inline]] bool next_line(Line& line) {
    const char* text = chunk_->stored.data();
    const auto* found = static_cast<const char*>(std::memchr(text + at_, line_end_, end_ - at_));
    std::size_t stop = found != nullptr ? static_cast<std::size_t>(found - text) : read_to_line_end();
    if (at_ == end_) return false;
    text = chunk_->stored.data();
    line.begin = std::exchange(at_, std::min(stop + 1, end_));
    ++line_;
    while (stop > line.begin && is_blank(text[stop - 1])) --stop;
    line.size = stop - line.begin;
    // Files that have been joined have a mark wherever one of them begins.
    if (text_of(line).starts_with(byte_order_mark)) {
      line = {line.begin + byte_order_mark.size(), line.size - byte_order_mark.size()};
    }
    return true;
  }

  [[nodiscard]] bool is_blank(char byte) const {
    return byte <= ' ' &&
           (byte == '\r' || (byte == ' ' && !space_is_tile_) || (byte == '\t' && !tab_is_tile_));
  }

  [[nodiscard]] bool is_title(std::string_view line) const {
    return line.front() == ';' &&
           !(semicolon_is_tile_ && is_utf8(line) && layout_.are_tiles(code_points(line)));
  }

  [[nodiscard]] std::size_t characters_in(Line line) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(text_of(line), [](char byte) { return (byte & 0xC0) != 0x80; }));
  }

  /// How many blanks there are in a line that has just been read, and has nothing else.
  [[nodiscard]] std::size_t blanks_in(Line blank) const {
    if (at_ - blank.begin <= source_->newline.size()) return 0;
    return first_line(text_of({blank.begin, at_ - blank.begin})).size();
  }

  /// Whether they are as many as the row above has characters, with or without its indent. The indent alone
  /// is what editors leave between levels.
  [[nodiscard]] bool fill_a_row(std::size_t blanks) const {
    const std::string_view above = text_of(rows_.back());
    const auto indent = static_cast<std::size_t>(
        std::ranges::find_if_not(above, [&](char byte) { return is_blank(byte); }) - above.begin());
    const std::size_t width = characters_in(rows_.back());
    return blanks == width || (blanks == width - indent && blanks != indent);
  }

  [[nodiscard]] bool has_start(Line row) const {
    return std::ranges::any_of(starts_, [&](const std::string& start) {
      return text_of(row).find(start) != std::string_view::npos;
    });
  }

  /// Looks at the rows up to the next blank line or title, and leaves them unread.
  template <class Test>
  bool any_next_row(Test test) {
    const auto [at, number] = std::pair(at_, line_);
    bool found = false;
    for (Line line{}; !found && next_line(line) && line.size != 0 && !is_title(text_of(line));)
      found = test(line);
    at_ = at;
    line_ = number;
    return found;
  }

  /// After a line of blanks: reads up to the next row, and returns true if that may continue the level. It
  /// does not if the blanks fill no row and there is a start on each side of them.
  [[gnu::noinline]] bool level_goes_on(Line line) {
    bool whole_row = false;
    while (line.size == 0) {
      const std::size_t blanks = blanks_in(line);
      if (blanks == 0) return false;
      whole_row = whole_row || fill_a_row(blanks);
      if (!next_line(line)) return false;
    }
    put_back(line);
    if (is_title(text_of(line)) || has_only_walls(legend_)) return false;
    const auto as_wide_as = [&](Line other) {
      return [this, width = characters_in(other)](Line row) { return characters_in(row) == width; };
    };
    if (!legend_.spec().pad && std::ranges::none_of(rows_, as_wide_as(line)) &&
        !any_next_row(as_wide_as(rows_.back())))
      return false;
    const auto starts = [&](Line row) { return has_start(row); };
    return whole_row || std::ranges::none_of(rows_, starts) || !any_next_row(starts);
  }

  void put_back(Line line) {
    at_ = line.begin;
    --line_;
  }

  /// Adds the next level to the chunk, or returns false if there is none.
  bool read_level() {
    block_begin_ = at_;
    block_line_ = line_ + 1;
    rows_.clear();
    std::size_t height = 0;
    std::size_t blank_row = 0;
    Chunk::Block block{SIZE_MAX};
    for (Line line{}; next_line(line);) {
      if (line.size == 0) {
        if (height == 0) continue;
        if (blanks_in(line) == 0 || !level_goes_on(line)) break;
        if (blank_row == 0) blank_row = height;
        continue;
      }
      block.title = std::min(block.title, line.begin);
      if (is_title(text_of(line))) {
        if (height == 0) continue;
        put_back(line);  // It opens the next level.
        break;
      }
      if (++height == 1) block = {block.title, line.begin, 0, line_};
      if (height <= max_side) rows_.emplace_back(line.begin, line.size);
      block.end = at_;
    }
    if (height == 0) return false;
    chunk_->blocks.push_back(block);
    if (height > max_side) {
      add_malformed(0, "the level has " + counted(height, "row") + "; the most is " + with_commas(max_side));
    } else if (blank_row != 0) {
      add_malformed(
          blank_row,
          "the line has only blanks, and may be a row; list the blank in the legend's [tiles] if it is a "
          "tile, or empty the line to end a level");
    } else if (!is_plain() || !add_ascii()) {
      add_any_rows();
    }
    ++chunk_->count;
    return true;
  }

  [[nodiscard]] bool is_plain() const {
    if (layout_.may_end_in_mark(text_of(rows_.front())) || layout_.may_end_in_mark(text_of(rows_.back())))
      return false;
    return std::ranges::any_of(rows_, [&](Line row) { return layout_.shows_plain_layout(text_of(row)); });
  }

  /// Adds the rows if they are a rectangle of ASCII characters.
  bool add_ascii() {
    const std::size_t width = rows_.front().size;
    if (width > max_side) return false;
    const std::size_t area = rows_.size() * width;
    const char* text = chunk_->stored.data();
    char* const tiles = make_room(chunk_->decoded, decoded_ + area + copy_bytes) + decoded_;
    char* to = tiles;
    for (const Line row : rows_) {
      if (row.size != width) return false;
      for (std::size_t x = 0; x < width; x += copy_bytes)
        std::memcpy(to + x, text + row.begin + x, copy_bytes);
      to += width;
    }
    if (!is_ascii({tiles, area})) return false;
    add({decoded_, {1, rows_.size(), width}, TileType::uint8, Alphabet::characters});
    return true;
  }

  [[gnu::noinline]] void add_any_rows() {
    texts_.clear();
    for (const Line row : rows_) texts_.push_back(text_of(row));
    try {
      layout_.read(texts_);
    } catch (const RowFault& fault) {
      return add_malformed(fault.row, fault.what());
    }
    chunk_->blocks.back().indent = static_cast<std::uint32_t>(layout_.indent());
    chunk_->blocks.back().step = static_cast<std::uint32_t>(layout_.step());
    const std::u32string_view tiles = layout_.tiles();
    const Shape shape{1, rows_.size(), layout_.width()};
    if (tiles.size() == shape.area()) return add_copy(tiles.data(), shape, TileType::uint32);
    Grid padded{shape.height, shape.width, {tiles.begin(), tiles.end()}};
    pad_rows(layout_.row_ends(), padded);
    add_copy(padded.values.data(), shape, TileType::int64);
  }

  void add_copy(const void* tiles, Shape shape, TileType type) {
    const std::size_t size = shape.area() * size_of(type);
    std::memcpy(make_room(chunk_->decoded, decoded_ + size) + decoded_, tiles, size);
    add({decoded_, shape, type, Alphabet::characters});
  }

  void add_malformed(std::size_t row, const std::string& cause) {
    chunk_->malformed.push_back(
        {chunk_->count, "line " + std::to_string(chunk_->blocks.back().line + row) + ": " + cause});
    add({decoded_, {1, 1, 1}, TileType::uint8, Alphabet::codes});
  }

  void add(const Run& level) {
    if (level.alphabet != Alphabet::codes) decoded_ += level.shape.area() * size_of(level.type);
    if (!runs_.empty()) {
      Run& last = runs_.back();
      if (last.shape.height == level.shape.height && last.shape.width == level.shape.width &&
          last.type == level.type && last.alphabet == level.alphabet) {
        ++last.shape.count;
        return;
      }
    }
    runs_.push_back(level);
  }

  Input input_;
  std::shared_ptr<const Source> source_;
  Legend legend_;
  TextRows layout_;
  char line_end_;
  bool space_is_tile_;
  bool tab_is_tile_;
  bool semicolon_is_tile_;
  std::vector<std::string> starts_;  ///< In UTF-8.

  std::uint64_t line_ = 0;    ///< How many have been read.
  std::uint64_t levels_ = 0;  ///< In earlier chunks.
  std::string unread_;        ///< What the last chunk left over.

  // The chunk being filled, and offsets into its storage.
  Chunk* chunk_ = nullptr;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
  std::size_t decoded_ = 0;
  std::vector<Run> runs_;

  // The level being read.
  std::size_t block_begin_ = 0;
  std::uint64_t block_line_ = 0;
  std::vector<Line> rows_;
  std::vector<std::string_view> texts_;
};

}  // namespace

std::unique_ptr<LevelReader> read_text(Input input, const Legend& legend) {
  return std::make_unique<TextReader>(std::move(input), legend);
}

}  // namespace softlock::io
