#include "host/io/formats/text_marks.hpp"

#include "host/io/formats/text_rows.hpp"

#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

using Row = std::u32string_view;

constexpr Row blanks = U" \t";

bool is_unusual_blank(char32_t character) {
  return character == 0xA0 || (character >= 0x2000 && character <= 0x200D) || character == 0x202F ||
         character == 0x205F || character == 0x3000;
}

bool is_blank(char32_t character) {
  return character == ' ' || character == '\t' || is_unusual_blank(character);
}

Row stripped(Row row) {
  row.remove_prefix(std::min(row.find_first_not_of(blanks), row.size()));
  return row.substr(0, row.find_last_not_of(blanks) + 1);
}

/// Where a row's characters other than blanks lie.
struct Spacing {
  explicit Spacing(Row row) {
    for (std::size_t x = 0, last = 0; x < row.size(); ++x) {
      if (is_blank(row[x])) continue;
      if (count == 0) first = x;
      if (count == 1) step = x - last;
      even = even && (count == 0 || x - last == step);
      last = x;
      ++count;
    }
  }

  std::size_t count = 0;
  std::size_t first = 0;
  std::size_t step = 0;
  bool even = true;
};

[[noreturn]] void refuse(std::size_t row, const std::string& what) {
  throw RowFault(
      row, what + ", which 'other' would make tiles; take them out, or list them in the legend's [tiles]");
}

}  // namespace

TextMarks::TextMarks(const Legend& legend)
    : legend_(legend),
      has_other_(legend.spec().other.has_value()),
      other_is_open_(legend.spec().other.value_or(Tile{}).role != Role::wall) {
  for (char32_t character = 0; character < ascii_.size(); ++character)
    ascii_[character] = find_kind(character);
}

TextMarks::Kind TextMarks::find_kind(char32_t character) const {
  if (character == ' ' || character == '\t') return Kind::blank;
  if (legend_.spec().tiles.contains(character)) return Kind::listed;
  if (character >= '0' && character <= '9') return Kind::digit;
  if (character == '.' || character == '#' || (character < 0x80 && is_letter(static_cast<char>(character))))
    return Kind::plain;
  return is_unusual_blank(character) || Row(U"|;,'\"`[](){}¦│┃║｜，、‘’“”").find(character) != npos
             ? Kind::separator
             : Kind::symbol;
}

bool TextMarks::has_touching_tiles(std::string_view row) const {
  const Kind first = kind_of(row.front());
  if (other_is_open_ && first != Kind::listed && (first == Kind::digit || row.find(' ') != npos))
    return false;
  // A row of nothing but symbols may be a line across a table.
  bool only_symbols = other_is_open_;
  bool touching = false;
  Kind last = first;
  for (std::size_t x = 0; x < row.size() && (!touching || only_symbols); ++x) {
    const Kind kind = kind_of(row[x]);
    if (kind == Kind::separator) return false;
    only_symbols = only_symbols && kind == Kind::symbol;
    touching = touching || (x > 0 && kind != Kind::blank && last != Kind::blank &&
                            (row[x] == row[x - 1] || (kind != Kind::symbol && last != Kind::symbol)));
    last = kind;
  }
  return touching && !only_symbols;
}

/// A line across a table, such as `|---|---|`.
bool TextMarks::is_rule(Row row) const {
  return other_is_open_ && std::ranges::all_of(row, [&](char32_t character) {
           const Kind kind = kind_of(character);
           return kind == Kind::blank || kind == Kind::symbol || kind == Kind::separator;
         });
}

/// A row that numbers the columns, by their last digits.
bool TextMarks::is_ruler(Row row) const {
  std::size_t count = 0;
  char32_t last = 0;
  for (const char32_t character : row) {
    if (is_blank(character)) continue;
    if (kind_of(character) != Kind::digit || (count > 0 && character != (last == '9' ? U'0' : last + 1)))
      return false;
    last = character;
    ++count;
  }
  return count >= 3;
}

/// Whether the rows, perhaps below a header, begin or end with numbers that count up or down.
bool TextMarks::are_numbered(Rows rows, bool at_end) const {
  const auto is_digit = [&](char32_t character) { return kind_of(character) == Kind::digit; };
  std::vector<std::int64_t> numbers;
  bool set_apart = true;
  for (const Row row : rows.subspan(rows.size() > 3 ? 1 : 0)) {
    const auto size =
        static_cast<std::size_t>(at_end ? std::find_if_not(row.rbegin(), row.rend(), is_digit) - row.rbegin()
                                        : std::ranges::find_if_not(row, is_digit) - row.begin());
    if (size == 0 || size > 4 || size == row.size()) return false;
    std::int64_t number = 0;
    for (const char32_t digit : row.substr(at_end ? row.size() - size : 0, size))
      number = 10 * number + (digit - '0');
    numbers.push_back(number);
    set_apart = set_apart && kind_of(row[at_end ? row.size() - size - 1 : size]) != Kind::listed;
  }
  const std::int64_t step = numbers[1] > numbers[0] ? 1 : -1;
  return (set_apart || numbers.size() > 2) &&
         std::ranges::adjacent_find(numbers, [&](auto a, auto b) { return b - a != step; }) == numbers.end();
}

/// Whether each row begins with a word that is no tile, such as a bullet, as long as the others.
bool TextMarks::are_labelled(Rows rows) const {
  const std::size_t size = rows.front().find_first_of(blanks);
  return size != npos && !legend_.spec().tiles.contains(' ') && std::ranges::all_of(rows, [&](Row row) {
           return row.find_first_of(blanks) == size && kind_of(row.front()) != Kind::listed &&
                  row.front() != '.';
         });
}

void TextMarks::require_no_margins(Rows rows, bool has_gaps) const {
  if (!other_is_open_ || rows.size() < 2) return;
  for (const std::size_t y : {std::size_t{0}, rows.size() - 1}) {
    if (is_ruler(rows[y])) refuse(y, "the row has the numbers of the columns");
  }
  std::vector<Row> texts;
  for (const Row row : rows) {
    if (!is_rule(row)) texts.push_back(stripped(row));
  }
  if (texts.size() < 2) return;
  if (are_numbered(texts, false) || are_numbered(texts, true)) refuse(0, "the rows have numbers beside them");
  for (const bool at_end : {false, true}) {
    const auto has_mark = [&](Row row) {
      const char32_t edge = at_end ? row.back() : row.front();
      return kind_of(edge) == Kind::separator && !(has_gaps && edge == ',');
    };
    // The last of a list has no comma after it.
    const bool is_list = at_end && texts.size() > 2 && texts.front().back() == ',';
    if (std::all_of(texts.begin(), texts.end() - (is_list ? 1 : 0), has_mark)) {
      refuse(0, std::string("the rows ") + (at_end ? "end" : "begin") + " with marks such as " +
                    describe_character(at_end ? texts.front().back() : texts.front().front()));
    }
  }
  if (!has_gaps && are_labelled(texts) && !are_spaced(rows)) refuse(0, "the rows have labels before them");
}

/// Whether a mark divides every row into cells of one tile.
bool TextMarks::are_separated(Rows rows, char32_t mark) const {
  const bool is_symbol = kind_of(mark) == Kind::symbol;
  if (is_symbol && !other_is_open_) return false;
  std::size_t divided = 0;
  for (Row row : rows) {
    if (!is_symbol && is_rule(row)) continue;
    if (!is_symbol && row.starts_with(mark)) row.remove_prefix(1);
    std::size_t cells = 0;
    for (; !row.empty(); ++cells) {
      const Row cell = row.substr(0, row.find(mark));
      if (cell.empty() || (is_symbol ? cell : stripped(cell)).size() > 1) return false;
      row.remove_prefix(std::min(cell.size() + 1, row.size()));
    }
    divided += cells >= (is_symbol ? 3U : 2U) ? 1 : 0;
  }
  return divided >= (is_symbol ? 3U : 2U);
}

/// Whether blanks fill whole columns at regular steps, but for a few rows that a slip has made ragged.
bool TextMarks::are_spaced(Rows rows) const {
  const auto has_no_gap = [](Row row) {
    return std::ranges::adjacent_find(
               row, [](char32_t a, char32_t b) { return !is_blank(a) && !is_blank(b); }) != row.end();
  };
  // One of the first rows at least is free of slips.
  const std::size_t allowed = std::max<std::size_t>(1, rows.size() / 3);
  if (std::ranges::all_of(rows.first(allowed + 1), has_no_gap)) return false;

  const std::vector<Spacing> all(rows.begin(), rows.end());
  const std::size_t count = std::ranges::max(all, {}, &Spacing::count).count;
  const auto has_floor = [&](Row row) {
    return std::ranges::any_of(row, [&](char32_t character) {
      return kind_of(character) == Kind::listed && legend_.spec().tiles.at(character).role == Role::floor;
    });
  };
  // Two columns may be the walls of a room, unless its floor is written with something else.
  if (count < 2 || (count == 2 && std::ranges::none_of(rows, has_floor))) return false;
  const bool ragged = std::ranges::any_of(rows, [&](Row row) { return row.size() != rows.front().size(); });
  const std::size_t most_slips = ragged ? allowed : 0;

  const auto is_model = [&](const Spacing& model) {
    if (!model.even || model.step < 2) return false;
    std::size_t slips = 0;
    std::size_t full = 0;
    for (const Spacing& row : all) {
      const bool regular =
          row.count > 0 && row.even && row.first == model.first && (row.count == 1 || row.step == model.step);
      if (row.count != count && !(regular && ragged)) return false;
      if (!regular && ++slips > most_slips) return false;
      full += row.count == count ? 1 : 0;
    }
    return full > 1 && 2 * full > all.size();
  };
  return std::ranges::any_of(std::span(all).first(std::min(all.size(), most_slips + 2)), is_model);
}

void TextMarks::require_no_gaps(Rows rows) const {
  if (rows.size() < 2) return;
  const auto first = std::ranges::find_if_not(rows, [&](Row row) { return is_rule(row); });
  if (has_other_ && first != rows.end()) {
    // The first separator comes after at most a tile and the blanks around it.
    for (const char32_t mark : stripped(*first).substr(0, 8)) {
      if (kind_of(mark) >= Kind::symbol && are_separated(rows, mark))
        refuse(0, "the tiles have marks such as " + describe_character(mark) + " between them");
    }
  }
  if ((has_other_ || legend_.spec().tiles.contains(' ')) && are_spaced(rows)) {
    throw RowFault(
        0,
        "there are blanks after every tile, which may be gaps or tiles; take the gaps out or, if they "
        "are tiles, write those with another character");
  }
}

}  // namespace softlock::io
