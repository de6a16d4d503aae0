#include <algorithm>

#include "host/formats/readers.hpp"
#include "host/formats/scanner.hpp"

namespace softlock::io {
namespace {

constexpr char no_separator = '\n';

/// The commonest of the separators outside quotes.
char separator_of(std::string_view line) {
  constexpr std::string_view separators = ",;\t";
  std::array<std::size_t, separators.size()> counts{};
  bool quoted = false;
  for (const char byte : line) {
    quoted = quoted != (byte == '"');
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += !quoted && byte == separators[i] ? 1 : 0;
  }
  const auto* most = std::ranges::max_element(counts);
  return *most == 0 ? no_separator : separators[static_cast<std::size_t>(most - counts.begin())];
}

/// Removes a line's first cell, and returns it without its quotes and the blanks around it.
std::string_view take_cell(std::string_view& line, char separator) {
  if (line.size() > 1 && line[1] == separator && line[0] != separator && line[0] > '"') {
    return std::exchange(line, line.substr(2)).substr(0, 1);
  }
  if (separator == ' ') line = trimmed(line);
  std::size_t end = 0;
  for (bool quoted = false; end < line.size() && (quoted || line[end] != separator); ++end) {
    quoted = quoted != (line[end] == '"');
  }
  const std::string_view raw = line.substr(0, end);
  line.remove_prefix(std::min(end + 1, line.size()));
  const std::string_view cell = raw == " " ? raw : trimmed(raw);
  if (cell == R"("""")") return "\"";
  return cell.size() > 1 && cell.front() == '"' && cell.back() == '"' ? cell.substr(1, cell.size() - 2)
                                                                      : cell;
}

bool has_a_word(std::string_view text) {
  const auto is_letter = [](char byte) {
    return static_cast<unsigned char>(byte) > '~' || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
  };
  return !only_character(text) && std::ranges::adjacent_find(text, [&](char a, char b) {
                                    return is_letter(a) && is_letter(b);
                                  }) != text.end();
}

/// What NumPy, pandas, R and spreadsheets write for a number that is none.
bool is_missing_value(std::string_view cell) {
  constexpr std::string_view spellings[] = {"nan", "-nan", "NaN",  "inf",  "-inf", "Inf",
                                            "NA",  "<NA>", "None", "null", "#N/A"};
  return std::ranges::find(spellings, cell) != std::end(spellings);
}

/// Whether the first row is what pandas writes above a table: 0, 1, 2 and so on.
bool has_column_numbers(const Grid& grid) {
  constexpr std::size_t least_width = 6;
  if (grid.width < least_width || grid.height < 2) return false;
  const std::int64_t zero = grid.alphabet == Alphabet::ids ? 0 : '0';
  const std::span<const std::int64_t> values = grid.values;
  std::int64_t next = zero;
  return std::ranges::all_of(values.first(grid.width), [&](std::int64_t value) { return value == next++; });
}

class CsvReader final : public ScanningReader {
 public:
  CsvReader(Input input, const Legend& legend)
      : ScanningReader(std::move(input), FileFormat::csv),
        cells_(legend),
        space_is_tile_(legend.spec().tiles.contains(' ')) {}

 private:
  enum class Kind : std::uint8_t { blank, title, row };

  [[nodiscard]] bool is_empty(std::string_view cell) const {
    return cell.empty() || (cell == " " && !space_is_tile_);
  }

  /// A title has words and no tile. Only a level's first line may be a title of several cells, like a header.
  /// Two such lines with as many cells are rows, of tiles that are not known.
  [[nodiscard]] Kind kind_of(std::string_view line, char separator, bool first) {
    const std::size_t words_above = std::exchange(title_words_, 0);
    if (line.starts_with("sep=") ||
        ((line.starts_with("; ") || line.starts_with("# ")) && has_a_word(line))) {
      return Kind::title;
    }
    std::size_t words = 0;
    for (std::string_view rest = trimmed(line).empty() ? "" : line; !rest.empty();) {
      const std::string_view cell = take_cell(rest, separator == ' ' ? no_separator : separator);
      if (is_empty(cell)) continue;
      if (!has_a_word(cell) || is_missing_value(cell)) return Kind::row;
      ++words;
    }
    title_words_ = words;
    return words == 0 ? Kind::blank : words == 1 || (first && words != words_above) ? Kind::title : Kind::row;
  }

  void read_row(std::string_view line, char separator, std::uint64_t number) {
    try {
      for (bool gap = false; !line.empty();) {
        const std::string_view cell = take_cell(line, separator);
        if (is_empty(cell)) {
          gap = true;  // Spreadsheets pad rows with empty cells.
          continue;
        }
        if (gap && cells_.row() + cells_.column() == 0) {
          throw Fault("the cell is empty; save a level without row and column labels");
        }
        cells_.add_text(gap ? "" : cell);
      }
    } catch (const Fault& fault) {
      throw Fault("line " + std::to_string(number) + ", column " + std::to_string(cells_.column() + 1) +
                  ": " + fault.what());
    }
    try {
      cells_.end_row();
    } catch (const Fault& fault) {
      throw Fault("line " + std::to_string(number) + ": " + fault.what());
    }
  }

  bool read_level(Chunk& chunk, BatchBuilder& levels) override {
    std::vector<char>& text = chunk.stored;
    Chunk::Block block{text.size()};
    text.insert(text.end(), next_title_.begin(), next_title_.end());
    next_title_.clear();
    cells_.begin();
    char separator = no_separator;
    std::string cause;
    for (;;) {
      const std::size_t begin = text.size();
      const std::uint64_t number = scanner_.line();
      const auto line = scanner_.take_line(text, block.title);
      if (!line) break;
      const bool first = block.line == 0;
      if (first) separator = separator_of(*line);
      if (first && separator == no_separator) separator = ' ';
      const Kind kind = kind_of(*line, separator, first);
      if (kind == Kind::row) {
        if (first) block = {block.title, begin, 0, number};
        block.end = text.size();
        try {
          if (cause.empty()) read_row(*line, separator, number);
        } catch (const Fault& fault) {
          cause = fault.what();
        }
      } else if (!first) {
        if (kind == Kind::title) next_title_.assign(&text[begin], text.size() - begin);
        break;
      } else if (kind == Kind::blank && begin == block.title) {
        text.resize(begin);
      }
    }
    if (block.line == 0) return false;
    chunk.blocks.push_back(block);
    if (!cause.empty()) {
      levels.add_malformed(cause);
    } else if (const Grid& grid = cells_.finish(); has_column_numbers(grid)) {
      levels.add_malformed("line " + std::to_string(block.line) +
                           ": the row numbers the columns; save a level without a header");
    } else {
      levels.add(grid);
    }
    return true;
  }

  CellParser cells_;
  bool space_is_tile_;
  std::size_t title_words_ = 0;  ///< The cells of the last line, if they were all words.
  std::string next_title_;       ///< The line that ended the last level.
};

}  // namespace

std::unique_ptr<LevelReader> read_csv(Input input, const Legend& legend) {
  return std::make_unique<CsvReader>(std::move(input), legend);
}

}  // namespace softlock::io
