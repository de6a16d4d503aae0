#include "host/io/formats/fences.hpp"

#include "host/io/formats/grid.hpp"

#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

struct Fence {
  char mark;
  std::size_t indent;
  std::size_t marks;      ///< Three or more.
  std::string_view text;  ///< What comes before them on their line.
  std::string_view info;  ///< What comes after, such as the name of a language.
};

/// A line's only run of backticks, or the tildes that it begins with.
std::optional<Fence> fence_of(std::string_view line) {
  const char mark = trimmed(line).starts_with("~~~") && line.find("```") == npos ? '~' : '`';
  const std::size_t begin = line.find(mark);
  if (begin == npos) return std::nullopt;
  const std::size_t end = std::min(line.find_first_not_of(mark, begin), line.size());
  if (end - begin < 3 || line.find(mark, end) != npos) return std::nullopt;
  const bool alone = trimmed(line.substr(0, begin)).empty();
  return Fence{mark, alone ? begin : 0, end - begin, line.substr(0, alone ? 0 : begin),
               trimmed(line.substr(end))};
}

/// Whether some text has a line that is this and nothing else.
bool has_line(std::string_view text, std::string_view line) {
  for (std::size_t at = 0; (at = text.find(line, at)) != npos;) {
    const std::size_t begin = text.find_last_of("\r\n", at) + 1;
    at = text.find_first_of("\r\n", at);
    if (trimmed(text.substr(begin, at - begin)) == line) return true;
  }
  return false;
}

/// Whether a line is two or more numbers, as CSV or JSON has them.
bool is_list_of_numbers(std::string_view line) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t gap = line.find_first_of(",;\t ", line.find_first_of(digits));
  return line.find_first_not_of("0123456789.-,;\t []\"`") == npos && line.find_first_of(digits, gap) != npos;
}

class ProseRemover {
 public:
  explicit ProseRemover(const Legend& legend)
      : tiles_(legend.spec().tiles),
        has_other_(legend.spec().other.has_value()),
        tilde_may_be_tile_(has_other_ || tiles_.contains('~')) {}

  [[nodiscard]] bool has_fence(std::string_view text) const {
    for (const std::string_view marks : {"```", "~~~"}) {
      for (std::size_t at = 0; (at = text.find(marks, at)) != npos;) {
        const std::size_t begin = text.find_last_of("\r\n", at) + 1;
        at = std::min(text.find_first_of("\r\n", at), text.size());
        if (opening(text.substr(0, begin), text.substr(begin, at - begin), text.substr(at))) return true;
      }
    }
    return false;
  }

  /// Whether a line has two letters in a row that are no tiles, or is a sentence.
  [[nodiscard]] bool is_prose(std::string_view line) const {
    const auto are_foreign = [&](char a, char b) { return is_foreign(a) && is_foreign(b); };
    return is_sentence(line) ||
           (!line.starts_with(';') && std::ranges::adjacent_find(line, are_foreign) != line.end());
  }

  std::string without_prose(std::string_view whole, std::string_view newline) {
    whole_ = whole;
    newline_ = newline;
    std::optional<Fence> open;
    for (std::string_view text = whole; !text.empty();) {
      const std::string_view above = whole.substr(0, whole.size() - text.size());
      std::string_view line = take_until(text, newline.back());
      line = line.substr(0, line.find_last_not_of('\r') + 1);
      if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
      if (open) {
        const std::optional<Fence> end = closing(*open, line, text);
        if (end) line = end->text;
        keep(line.substr(
            tiles_.contains(' ') ? std::min({open->indent, line.find_first_not_of(' '), line.size()}) : 0));
        if (end) open.reset();
        needs_gap_ = end && !line.empty();
        continue;
      }
      open = opening(above, line, text);
      if (open || trimmed(line).empty() || line.starts_with(';')) {
        end_paragraph();
        const bool has_row = open && is_first_row(open->info);
        needs_gap_ = needs_gap_ || (has_row && follows_row_);
        keep(has_row ? open->info : line.starts_with(';') ? line : "");
      } else {
        paragraph_.push_back(measured(line));
      }
    }
    end_paragraph();
    return std::move(kept_);
  }

  std::vector<std::size_t> origins;  ///< Of the kept lines. One that was emptied has that of the line before.

 private:
  struct Line {
    std::string_view text;
    std::size_t width = 0;
    std::size_t characters = 0;  ///< Other than blanks, and the punctuation of CSV, JSON and inline code.
    std::size_t listed = 0;
    bool has_start = false;
    bool has_goal = false;
    bool is_numbers = false;

    [[nodiscard]] bool is_mostly_tiles() const { return 4 * listed >= 3 * characters; }
  };

  [[nodiscard]] Line measured(std::string_view text) const {
    Line line{text};
    for (const char32_t character : code_points(valid_utf8(trimmed(text)))) {
      ++line.width;
      if (character <= ' ') continue;
      const auto tile = tiles_.find(character);
      if (tile == tiles_.end() && std::u32string_view(U",[]\"`").find(character) != npos) continue;
      ++line.characters;
      if (tile == tiles_.end()) continue;
      ++line.listed;
      line.has_start = line.has_start || tile->second.role == Role::start;
      line.has_goal = line.has_goal || tile->second.role == Role::goal;
    }
    line.is_numbers = is_list_of_numbers(text);
    if (line.is_numbers) line.listed = line.characters;
    return line;
  }

  /// Whether what follows an opening fence is tiles, rather than the name of a language.
  [[nodiscard]] bool is_first_row(std::string_view info) const {
    const Line line = measured(info);
    return line.listed > 1 && line.listed == line.characters;
  }

  [[nodiscard]] bool is_foreign(char byte) const {
    return is_letter(byte) && !tiles_.contains(static_cast<char32_t>(byte));
  }

  /// Words that are not all tiles, with a colon or spaces to tell them from a row with unknown tiles.
  [[nodiscard]] bool is_sentence(std::string_view line) const {
    const auto is_word = [&](char a, char b) {
      return is_letter(a) && is_letter(b) && (is_foreign(a) || is_foreign(b));
    };
    line = trimmed(line);
    return !line.starts_with(';') && std::ranges::adjacent_find(line, is_word) != line.end() &&
           (line.ends_with(':') || (line.find(' ') != npos && !measured(line).is_mostly_tiles()));
  }

  [[nodiscard]] std::optional<Fence> opening(std::string_view above, std::string_view line,
                                             std::string_view below) const {
    const std::optional<Fence> fence = fence_of(line);
    if (!fence) return fence;
    if (fence->mark == '`') {
      const bool ends_prose = is_prose(fence->text) && fence->info.find(' ') == npos;
      return !tiles_.contains('`') && (fence->text.empty() || ends_prose) ? fence : std::nullopt;
    }
    // A line of tildes may be a row of tiles, so it is a fence only if something else shows that.
    above = trimmed(above);
    const bool named = is_prose(fence->info) && std::ranges::all_of(fence->info, is_letter);
    const bool announced = fence->info.empty() && is_sentence(above.substr(above.find_last_of("\r\n") + 1));
    const bool first = !tilde_may_be_tile_ && fence->info.empty() && above.empty();
    const bool shown = (named || announced || first) && (fence->marks == 3 || !tilde_may_be_tile_);
    return shown && has_line(below, std::string(fence->marks, '~')) ? fence : std::nullopt;
  }

  [[nodiscard]] std::optional<Fence> closing(const Fence& open, std::string_view line,
                                             std::string_view below) const {
    const std::optional<Fence> fence = fence_of(line);
    if (!fence || fence->mark != open.mark || fence->marks < open.marks || !fence->info.empty())
      return std::nullopt;
    if (fence->mark == '`' || !tilde_may_be_tile_) return fence;
    const std::string_view next = trimmed(first_line(below));
    return fence->marks == open.marks && (next.empty() || is_prose(next)) ? fence : std::nullopt;
  }

  /// Words, or a line with no tile, unless it is as wide as a row beside it.
  [[nodiscard]] bool is_heading(std::size_t y) const {
    const Line& line = paragraph_[y];
    const auto is_like = [&](std::size_t other) {
      return other < paragraph_.size() && paragraph_[other].width == line.width &&
             (paragraph_[other].is_mostly_tiles() || (has_other_ && !is_sentence(line.text)));
    };
    return !line.is_mostly_tiles() && (line.listed == 0 || is_prose(line.text)) && !is_like(y - 1) &&
           !is_like(y + 1);
  }

  /// A level outside the fences is still a candidate.
  [[nodiscard]] bool is_level(std::span<const Line> lines) const {
    Line all;
    for (const Line& line : lines) {
      all.characters += line.characters;
      all.listed += line.listed;
      all.has_start = all.has_start || line.has_start;
      all.has_goal = all.has_goal || line.has_goal;
    }
    const bool has_ends = all.has_start && all.has_goal;
    if (lines.size() == 1 && lines[0].is_numbers) return true;
    if (lines.size() < 2) return has_ends && all.listed == all.characters;
    return all.is_mostly_tiles() || (has_other_ && has_ends) ||
           std::ranges::count_if(lines, &Line::is_mostly_tiles) > 1;
  }

  /// Keeps each run of lines between headings that is a level.
  void end_paragraph() {
    for (std::size_t begin = 0, end = 0; begin < paragraph_.size(); begin = ++end) {
      while (end < paragraph_.size() && !is_heading(end)) ++end;
      const auto run = std::span(paragraph_).subspan(begin, end - begin);
      const bool kept = is_level(run);
      for (const Line& line : run) keep(kept ? line.text : "");
      if (end < paragraph_.size()) keep({});
    }
    paragraph_.clear();
  }

  void keep(std::string_view line) {
    // A fence on the line of a row leaves no line of its own to keep two levels apart.
    if (std::exchange(needs_gap_, false) && !line.empty()) append({});
    append(line);
    follows_row_ = !line.empty();
  }

  void append(std::string_view line) {
    kept_.append(line).append(newline_);
    origins.push_back(!line.empty()     ? static_cast<std::size_t>(line.data() - whole_.data())
                      : origins.empty() ? 0
                                        : origins.back());
  }

  const std::map<char32_t, Tile>& tiles_;
  bool has_other_;
  bool tilde_may_be_tile_;
  bool follows_row_ = false;
  bool needs_gap_ = false;
  std::string_view whole_;
  std::string_view newline_;
  std::vector<Line> paragraph_;  ///< The lines outside a fence since the last blank one.
  std::string kept_;
};

}  // namespace

void remove_prose(Input& input, const Legend& legend) {
  ProseRemover remover(legend);
  // A pipe is waited for only if it opens with prose, so that levels that come slowly are judged as they
  // come.
  const std::string_view head = input.peek([&](std::string_view text) {
    return remover.has_fence(text) || (!input.size() && !remover.is_prose(first_line(trimmed(text))));
  });
  if (!remover.has_fence(head)) return;
  const std::string newline = input.newline();
  const std::optional<std::string> text = input.read_all(max_document_bytes);
  if (!text) input.refuse("it has code fences and is over 128 MB, which is the limit");
  input = Input(remover.without_prose(*text, newline), input.name());
}

std::vector<std::size_t> origins_of_lines(const std::string& text, const Legend& legend) {
  ProseRemover remover(legend);
  remover.without_prose(text, Input(text, {}).newline());
  return std::move(remover.origins);
}

}  // namespace softlock::io
