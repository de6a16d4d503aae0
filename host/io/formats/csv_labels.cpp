#include "host/io/formats/csv_labels.hpp"

#include <set>
#include <utility>

#include "host/io/formats/csv_cells.hpp"
#include "host/io/formats/grid.hpp"

namespace softlock::io {
namespace {

/// Follows cells for as long as they count: 0, 1, 2, or A, B, C. They may begin again, as in joined tables.
class Counting {
 public:
  /// So many cells that count are labels wherever they begin, and whatever follows them.
  static constexpr std::size_t long_run = 5;

  /// Returns false once the cells have stopped counting.
  bool add(std::string_view cell) {
    const bool letter = cell.size() == 1 && is_letter(cell.front());
    const std::optional<std::int64_t> value = letter ? (cell.front() | 32) - 'a' : whole_number(cell);
    broken_ = broken_ || !value || *value < 0;
    if (broken_) return false;
    if (length_ == 0) first_ = *value, letters_ = letter;
    if (length_ == 1) rising_ = *value > last_;
    if (run_ > 1 && *value == first_ && is_usual()) run_ = 0;
    broken_ = letter != letters_ || (run_ > 0 && *value - last_ != (rising_ ? 1 : -1));
    if (broken_) return false;
    last_ = *value;
    ++length_;
    longest_ = std::max(longest_, ++run_);
    return true;
  }

  [[nodiscard]] bool has_long_run() const { return longest_ >= long_run; }

  /// As pandas labels two rows or columns. Other pairs, such as 1,2, are far more often tiles.
  [[nodiscard]] bool are_zero_and_one() const { return !broken_ && !letters_ && length_ == 2 && first_ == 0; }

  /// Whether `least` cells count up from 0, 1 or A, or `least_sliced` from anywhere, or a long run counts.
  [[nodiscard]] bool are_labels(std::size_t least, std::size_t least_sliced = long_run) const {
    if (has_long_run()) return true;
    if (broken_ || !rising_) return false;
    if (longest_ < length_) return longest_ >= 3 && length_ >= long_run;
    return length_ >= (is_usual() ? least : least_sliced);
  }

 private:
  [[nodiscard]] bool is_usual() const { return rising_ && first_ <= (letters_ ? 0 : 1); }

  std::size_t length_ = 0;
  std::size_t run_ = 0;  ///< Since they last began.
  std::size_t longest_ = 0;
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
  bool letters_ = false;
  bool rising_ = true;
  bool broken_ = false;
};

Counting along(std::string_view row, char separator) {
  Counting cells;
  while (!row.empty()) {
    const std::string_view cell = take_cell(row, separator);
    if (!trimmed(cell).empty() && !cells.add(cell)) break;
  }
  return cells;
}

Counting down(std::span<const std::string_view> rows, char separator) {
  Counting cells;
  for (std::string_view row : rows) {
    if (!cells.add(take_cell(row, separator))) break;
  }
  return cells;
}

/// Whether the first cells are an index out of order, as after `sample`, `sort_values` or a filter: no two
/// are equal, and they are all the numbers of three or more rows, or any five numbers.
bool is_shuffled_index(std::span<const std::string_view> rows, char separator) {
  std::set<std::int64_t> seen;
  for (std::string_view row : rows) {
    const std::optional<std::int64_t> number = whole_number(take_cell(row, separator));
    if (!number || *number < 0 || row.empty() || !seen.insert(*number).second) return false;
  }
  return seen.size() >= Counting::long_run ||
         (seen.size() >= 3 && std::cmp_less(*seen.rbegin(), seen.size()));
}

/// A cell that can be no tile, such as "V1" or "Unnamed: 0".
bool is_name(std::string_view cell) {
  return !cell.empty() && !only_character(cell) && !parse_number<double>(cell);
}

bool are_names(std::string_view row, char separator) {
  bool any = false;
  while (!row.empty()) {
    const std::string_view cell = take_cell(row, separator);
    if (!cell.empty() && !is_name(cell)) return false;
    any = any || !cell.empty();
  }
  return any;
}

bool has_three_cells(std::string_view row, char separator) {
  take_cell(row, separator);
  take_cell(row, separator);
  return !trimmed(take_cell(row, separator)).empty();
}

}  // namespace

CsvLabels find_labels(std::span<const std::string_view> rows, char separator, bool below_header) {
  constexpr std::size_t least_labels = 3;
  if (rows.size() < 2) {
    if (!along(rows.front(), separator).has_long_run()) return CsvLabels::none;
    throw Fault(
        "the row looks as if it numbers the columns, but has no rows below it; take out any empty line after "
        "a header, or give --labels none for tiles");
  }
  std::string_view header = rows.front();
  const std::string_view corner = take_cell(header, separator);

  // A corner that is no tile settles it.
  if (trimmed(corner).empty() || is_name(corner)) {
    const bool rows_count =
        down(rows.subspan(1), separator).are_labels(1) || is_shuffled_index(rows.subspan(1), separator);
    if (along(header, separator).are_labels(rows_count ? 1 : least_labels)) return CsvLabels::both;
    if (are_names(header, separator) && (rows_count || corner.empty())) return CsvLabels::both;
  }
  const bool both =
      along(header, separator).are_labels(least_labels) && down(rows.subspan(1), separator).are_labels(2);
  // In a level of one or two rows or columns, three such cells are more often a start, a key and a goal.
  const std::size_t least_sliced = rows.size() > 2 && has_three_cells(rows.front(), separator) ? 3 : 4;
  const Counting top = along(rows.front(), separator);
  const Counting left = down(rows, separator);
  const bool index = left.are_labels(below_header ? 2 : least_labels, least_sliced) ||
                     left.are_zero_and_one() || is_shuffled_index(rows, separator);
  const bool columns = top.are_labels(least_labels, least_sliced) || (!index && top.are_zero_and_one());
  if (!both && !columns && !index) return CsvLabels::none;
  throw Fault(
      std::string(both ? "the first row and column look like labels; give --labels both if they are"
                  : columns
                      ? "the row looks as if it numbers the columns; give --labels header if it does"
                      : "the first column looks as if it numbers the rows; give --labels index if it does") +
      ", or --labels none for tiles. From pandas, save with header=False, index=False");
}

}  // namespace softlock::io
