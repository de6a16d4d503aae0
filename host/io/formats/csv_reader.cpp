#include <algorithm>

#include "host/io/formats/csv_cells.hpp"
#include "host/io/formats/csv_labels.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/formats/scanner.hpp"

namespace softlock::io {
namespace {

/// What NumPy, pandas, R and spreadsheets write for a missing or infinite number.
bool is_missing_value(std::string_view cell) {
  constexpr std::string_view spellings[] = {"nan", "-nan", "NaN",  "inf",  "-inf", "Inf",
                                            "NA",  "<NA>", "None", "null", "#N/A"};
  return std::ranges::find(spellings, cell) != std::end(spellings);
}

/// A block of rows, with the titles above it.
struct Table {
  std::vector<char> text;
  Chunk::Block block;  ///< In `text`. Its line is 0 if there was no table left to read.
  Grid grid;
  std::string cause;  ///< Why it is no grid, if it is not.

  /// If only rows of empty cells lie between it and the next table: the line of the first.
  std::uint64_t empty_row = 0;
};

class CsvReader final : public ScanningReader {
 public:
  CsvReader(Input input, const Legend& legend, std::optional<CsvLabels> labels)
      : ScanningReader(std::move(input), FileFormat::csv),
        legend_(legend),
        labels_(labels),
        cells_(legend),
        space_is_tile_(legend.spec().tiles.contains(' ')) {}

 private:
  enum class Kind : std::uint8_t { blank, title, row };

  [[nodiscard]] bool may_be_empty() const override { return says_no_levels(scanner_.input()); }

  [[nodiscard]] bool is_empty(std::string_view cell) const {
    return cell.empty() || (cell == " " && !space_is_tile_);
  }

  /// A title has words and no tile. Only a level's first line may be a title of several cells, like a header.
  /// Two such lines with as many cells are rows, of tiles that are not known.
  [[nodiscard]] Kind kind_of(std::string_view line, char separator, bool first) {
    const std::size_t words_above = std::exchange(title_words_, 0);
    if (line.starts_with("sep=") || is_comment(line, legend_)) return Kind::title;
    std::size_t words = 0;
    for (std::string_view rest = trimmed(line).empty() ? "" : line; !rest.empty();) {
      const std::string_view cell = take_cell(rest, separator == ' ' ? no_separator : separator);
      if (is_empty(cell)) continue;
      if (!has_a_word(cell) || is_missing_value(cell)) return Kind::row;
      ++words;
    }
    title_words_ = words;
    if (first && words > 1 && line.front() == separator)
      return Kind::row;  // A header, with row labels below.
    return words == 0 ? Kind::blank : words == 1 || (first && words != words_above) ? Kind::title : Kind::row;
  }

  void read_row(std::string_view line, char separator, std::uint64_t number, std::size_t labels) {
    try {
      if (labels > 0) take_cell(line, separator);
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
      throw Fault("line " + std::to_string(number) + ", column " +
                  std::to_string(labels + cells_.column() + 1) + ": " + fault.what());
    }
    try {
      cells_.end_row();
    } catch (const Fault& fault) {
      throw Fault("line " + std::to_string(number) + ": " + fault.what());
    }
  }

  void read_grid(Table& table, char separator) {
    rows_.clear();
    for (const auto& [begin, size] : places_) rows_.emplace_back(&table.text[begin], size);
    CsvLabels labels = CsvLabels::none;
    try {
      labels = labels_ ? *labels_ : find_labels(rows_, separator, words_above_ > 1);
    } catch (const Fault& fault) {
      throw Fault("line " + std::to_string(table.block.line) + ": " + fault.what());
    }
    // A header of words has been taken for a title.
    const bool has_header =
        (labels == CsvLabels::header || labels == CsvLabels::both) && !(labels_ && words_above_ > 1);
    if (has_header && rows_.size() == 1)
      throw Fault("line " + std::to_string(table.block.line) + ": the header has no rows below it");
    table.block.line += has_header ? 1 : 0;
    table.block.indent = labels == CsvLabels::index || labels == CsvLabels::both ? 1 : 0;
    cells_.begin();
    std::uint64_t number = table.block.line;
    for (const std::string_view row : std::span(rows_).subspan(has_header ? 1 : 0))
      read_row(row, separator, number++, table.block.indent);
    table.grid = cells_.finish();
  }

  /// Reads up to a line that is no row. Returns whether that line is a row of empty cells.
  bool read_table(Table& table) {
    std::vector<char>& text = table.text;
    text.assign(next_title_.begin(), next_title_.end());
    next_title_.clear();
    table.block = {};
    table.cause.clear();
    places_.clear();
    char separator = no_separator;
    bool one_column = false;  // So far, and so no row has shown the separator.
    bool ends_in_empty_cells = false;
    for (;;) {
      const std::size_t begin = text.size();
      const std::uint64_t number = scanner_.line();
      const auto line = scanner_.take_line(text, 0);
      if (!line) break;
      const bool first = places_.empty();
      if (first) words_above_ = title_words_;
      if (first || one_column) separator = separator_of(*line);
      one_column =
          (first || one_column) && separator == ' ' && trimmed(*line).find(' ') == std::string_view::npos;
      const Kind kind = kind_of(*line, separator, first);
      const bool empty_cells = kind == Kind::blank && !line->empty();
      if (kind == Kind::row) {
        if (first) table.block = {table.block.title, begin, 0, number};
        table.block.end = text.size();
        // A table with too many rows is refused, and two over the limit show that even if one is a header.
        if (places_.size() < max_side + 2) places_.emplace_back(line->data() - text.data(), line->size());
      } else if (!first) {
        if (kind == Kind::title) next_title_.assign(&text[begin], text.size() - begin);
        ends_in_empty_cells = empty_cells;
        break;
      } else {
        follows_empty_cells_ = follows_empty_cells_ && empty_cells;
        if (kind == Kind::blank && begin == table.block.title) table.block.title = text.size();
      }
    }
    try {
      if (!places_.empty()) read_grid(table, separator);
    } catch (const Fault& fault) {
      table.cause = fault.what();
      salvage_start(table.grid, separator);
    }
    return ends_in_empty_cells;
  }

  /// For a table that cannot be read: makes the grid one of its cells, a start if it has any.
  void salvage_start(Grid& grid, char separator) {
    grid.clear();
    for (std::string_view rest : rows_) {
      while (!rest.empty() && !has_start(grid)) {
        const std::string_view cell = take_cell(rest, separator);
        if (cell.empty()) continue;
        try {
          cells_.begin();
          cells_.add_text(cell);
          cells_.end_row();
          grid = cells_.finish();
        } catch (const Fault&) {
          grid.clear();
        }
      }
    }
  }

  [[nodiscard]] bool has_start(const Grid& grid) const {
    return std::ranges::any_of(grid.values, [&](std::int64_t value) {
      return legend_.code(value, grid.alphabet) == static_cast<TileCode>(Role::start);
    });
  }

  /// A spreadsheet saves the same row of empty cells between two levels as within one. It is taken to lie
  /// between two only if they differ in width or each has a start.
  [[nodiscard]] bool may_be_one_level(const Table& upper, const Table& lower) const {
    const bool readable = upper.cause.empty() && lower.cause.empty();
    const bool unlike = upper.grid.alphabet != lower.grid.alphabet || lower.block.indent != 0 ||
                        (upper.grid.width != lower.grid.width && !legend_.spec().pad);
    return !(readable && unlike) && !(has_start(upper.grid) && has_start(lower.grid)) &&
           !has_only_walls(legend_);
  }

  bool read_level(Chunk& chunk, BatchBuilder& levels) override {
    if (!std::exchange(has_next_, false)) read_next(false);
    std::swap(table_, next_);
    if (table_.block.line == 0) return false;

    std::vector<char>& text = chunk.stored;
    const std::size_t begin = text.size();
    text.insert(text.end(), table_.text.begin(), table_.text.end());
    Chunk::Block block = table_.block;
    block.title += begin;
    block.rows += begin;
    block.end += begin;
    std::uint64_t doubtful_row = 0;
    for (std::uint64_t empty_row = table_.empty_row; empty_row != 0; empty_row = next_.empty_row) {
      read_next(true);
      has_next_ = next_.block.line == 0 || !follows_empty_cells_ || !may_be_one_level(table_, next_) ||
                  text.size() - begin > max_document_bytes;
      if (has_next_) break;
      if (doubtful_row == 0) doubtful_row = empty_row;
      if (has_start(next_.grid)) std::swap(table_.grid, next_.grid);
      if (!next_.cause.empty()) table_.cause = next_.cause;
      block.end = text.size() + next_.block.end;
      text.insert(text.end(), next_.text.begin(), next_.text.end());
    }
    chunk.blocks.push_back(block);
    if (doubtful_row != 0) {
      table_.cause =
          "line " + std::to_string(doubtful_row) +
          ": the row's cells are all empty; fill them if it is part of a level, or put a title or an "
          "empty line between two levels";
    }
    table_.cause.empty() ? levels.add(table_.grid) : levels.add_malformed(table_.cause);
    return true;
  }

  void read_next(bool after_empty_cells) {
    follows_empty_cells_ = after_empty_cells;
    next_.empty_row = read_table(next_) ? scanner_.line() - 1 : 0;
  }

  Legend legend_;
  std::optional<CsvLabels> labels_;
  CellParser cells_;
  bool space_is_tile_;

  Table table_;
  Table next_;
  bool has_next_ = false;             ///< Whether `next_` has been read ahead.
  bool follows_empty_cells_ = false;  ///< Whether nothing but rows of empty cells lies above `next_`.

  std::size_t title_words_ = 0;  ///< The cells of the last line, if they were all words.
  std::size_t words_above_ = 0;  ///< The same for the line above the table's first row.
  std::string next_title_;       ///< The line that ended the last table.
  std::vector<std::pair<std::size_t, std::size_t>> places_;  ///< Where each row begins, and its size.
  std::vector<std::string_view> rows_;
};

}  // namespace

std::unique_ptr<LevelReader> read_csv(Input input, const Legend& legend, std::optional<CsvLabels> labels) {
  return std::make_unique<CsvReader>(std::move(input), legend, labels);
}

}  // namespace softlock::io
