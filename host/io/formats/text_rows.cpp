#include "host/io/formats/text_rows.hpp"

#include <utf8.h>

#include <numeric>

namespace softlock::io {
namespace {

/// The most columns from one tile to the next, where the characters between them could be tiles too.
constexpr std::size_t most_doubtful_step = 3;

}  // namespace

TextRows::TextRows(const Legend& legend)
    : legend_(legend),
      marks_(legend),
      space_is_tile_(are_tiles(U" ")),
      tab_is_tile_(are_tiles(U"\t")),
      comma_is_tile_(are_tiles(U",")) {}

bool TextRows::are_tiles(std::u32string_view characters) const {
  return std::ranges::all_of(characters,
                             [&](char32_t character) { return legend_.spec().tiles.contains(character); });
}

void TextRows::read(std::span<const std::string_view> rows) {
  decode(rows);
  find_indent();
  find_step();
  if (legend_.spec().other || space_is_tile_) require_no_marks();
  if (indent_ > 0 || step_ > 1) keep_tiles();
  require_rectangle(rows);
}

void TextRows::decode(std::span<const std::string_view> rows) {
  std::size_t bytes = 0;
  for (const std::string_view text : rows) bytes += text.size();
  tiles_.resize(bytes);
  ends_.clear();
  char32_t* to = tiles_.data();
  for (const std::string_view text : rows) {
    if (!utf8::is_valid(text.begin(), text.end()))
      throw RowFault(ends_.size(), "the row is not valid UTF-8; save the file as UTF-8");
    to = utf8::unchecked::utf8to32(text.begin(), text.end(), to);
    ends_.push_back(static_cast<std::size_t>(to - tiles_.data()));
  }
  tiles_.resize(ends_.back());
}

std::size_t TextRows::indent_of(std::size_t y) const {
  const std::u32string_view text = row(y);
  return static_cast<std::size_t>(
      std::ranges::find_if_not(text, [&](char32_t character) { return is_indent(character); }) -
      text.begin());
}

void TextRows::find_indent() {
  indent_ = SIZE_MAX;
  for (std::size_t y = 1; y < ends_.size(); ++y) indent_ = std::min(indent_, indent_of(y));
  // A string in source code, or one that has been stripped, has no indent on its first line.
  const bool first_lost_it = indent_of(0) == 0 && ends_.size() > 1 && indent_ > 0 && !legend_.spec().other &&
                             row(0).size() + indent_ == row(1).size();
  if (first_lost_it) {
    tiles_.insert(0, indent_, ' ');
    for (std::size_t& end : ends_) end += indent_;
  }
  indent_ = std::min(indent_, indent_of(0));
}

void TextRows::find_step() {
  // The step divides the distance between any two columns that hold something other than a gap.
  std::size_t step = 0;
  std::size_t first = SIZE_MAX;
  std::size_t rows_with_tiles = 0;
  std::size_t neighbours = 0;
  std::size_t closest = SIZE_MAX;
  for (std::size_t y = 0; y < ends_.size() && step != 1; ++y) {
    const std::u32string_view text = row(y);
    std::size_t last = SIZE_MAX;
    for (std::size_t x = indent_; x < text.size() && step != 1; ++x) {
      if (is_gap(text[x])) continue;
      if (first == SIZE_MAX) first = x;
      step = std::gcd(step, std::max(x, first) - std::min(x, first));
      rows_with_tiles += last == SIZE_MAX ? 1 : 0;
      if (last != SIZE_MAX && x - last <= closest)
        neighbours = std::exchange(closest, x - last) == x - last ? neighbours + 1 : 1;
      last = x;
    }
  }
  step_ = 1;
  if (step < 2 || closest != step) return;
  const bool gaps_have_a_role = space_is_tile_ || legend_.spec().other;
  if (gaps_have_a_role &&
      (step > most_doubtful_step || (rows_with_tiles < 2 && (space_is_tile_ || neighbours < 2))))
    return;
  if (space_is_tile_ && tiles_.find(' ') != std::u32string::npos) {
    throw RowFault(
        0,
        "there is a space after every tile, and the legend lists the space as a tile too; take the "
        "gaps out or, if they are tiles, write those with another character");
  }
  if ((first - indent_) % step == 0) step_ = step;
}

void TextRows::require_no_marks() {
  lines_.clear();
  for (std::size_t y = 0; y < ends_.size(); ++y) lines_.push_back(row(y));
  marks_.require_no_margins(lines_, step_ > 1);
  if (step_ == 1) marks_.require_no_gaps(lines_);
}

void TextRows::keep_tiles() {
  std::size_t kept = 0;
  std::size_t begin = 0;
  for (std::size_t& end : ends_) {
    for (std::size_t at = begin + indent_; at < end; at += step_) tiles_[kept++] = tiles_[at];
    begin = std::exchange(end, kept);
  }
  tiles_.resize(kept);
}

void TextRows::require_rectangle(std::span<const std::string_view> rows) {
  const std::size_t first_size = row(0).size();
  width_ = 0;
  for (std::size_t y = 0; y < ends_.size(); ++y) {
    const std::size_t size = row(y).size();
    if (size > max_side)
      throw RowFault(y, "the row has " + counted(size, "tile") + "; the most is " + with_commas(max_side));
    if (size == 0) throw RowFault(y, "the row is empty");
    width_ = std::max(width_, size);
    if (size == first_size) continue;
    if (y == 1 && !are_tiles(row(0)) && are_tiles(row(1)) && !(legend_.spec().pad && legend_.spec().other))
      throw RowFault(0, excerpt(rows[0]) + " is no row of tiles; a title begins with ';'");
    if (!legend_.spec().pad) throw RowFault(y, ragged_row(size, first_size));
  }
  for (std::size_t y = 1; y + 1 < ends_.size(); ++y) {
    if (row(y).size() < width_ && trimmed(rows[y]).empty()) {
      throw RowFault(y,
                     "the line has only blanks, so it may be a short row or the end of a level; fill it to "
                     "the level's width, or empty it");
    }
  }
}

}  // namespace softlock::io
