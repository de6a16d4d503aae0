// JSON and JSON Lines of nested lists. Each level is cut out and parsed alone, so that memory does not grow
// with their number, and a bad one spoils no other.

#include <nlohmann/json.hpp>

#include "host/formats/format_names.hpp"
#include "host/formats/json_errors.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/scanner.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

/// Takes the parser's events for one level: a list of rows, each a list of tiles or a string of them.
class LevelEvents {
 public:
  explicit LevelEvents(CellParser& cells) : cells_(cells) {}

  bool start_array(std::size_t) {
    if (++depth_ > 2) throw Fault("a tile is a number or a character, not a list");
    return true;
  }

  bool end_array() {
    if (--depth_ == 1) cells_.end_row();
    return true;
  }

  bool number_integer(std::int64_t number) {
    require_row();
    cells_.add_number(number);
    return true;
  }

  bool number_unsigned(std::uint64_t number) {
    if (!std::in_range<std::int64_t>(number)) throw Fault(std::to_string(number) + " is too large for an id");
    return number_integer(static_cast<std::int64_t>(number));
  }

  bool number_float(double, const std::string& text) {
    const auto number = whole_number(text);
    if (!number) throw Fault(excerpt(text) + " is not a whole number");
    return number_integer(*number);
  }

  bool boolean(bool value) { return number_integer(value ? 1 : 0); }

  bool string(const std::string& text) {
    if (depth_ == 1) {
      for (const char32_t character : code_points(text.substr(0, cut(text)))) cells_.add_character(character);
      cells_.end_row();
    } else {
      require_row();
      cells_.add_text(text);
    }
    return true;
  }

  static bool null() { throw Fault("null is no tile"); }
  static bool start_object(std::size_t) {
    throw Fault("a level is a list of rows, not an object; take the list out first, as with jq -c .level");
  }
  static bool key(const std::string&) { return false; }
  static bool end_object() { return false; }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const std::exception& error) {
    throw Fault(json_cause(error));
  }

 private:
  /// The length of a row, or of enough whole characters to show that it is too long.
  static std::size_t cut(const std::string& row) {
    std::size_t size = std::min(row.size(), 4 * (max_side + 1));
    while (size < row.size() && (row[size] & 0xC0) == 0x80) ++size;
    return size;
  }

  void require_row() const {
    if (depth_ != 2) throw Fault("a level is a list of rows, and a row is a list of tiles or a string");
  }

  CellParser& cells_;
  int depth_ = 0;
};

/// The axes of the first value, going by its first tile. A string of several characters is a row.
std::size_t axes_of(std::string_view head) {
  const std::size_t first = std::min(head.find_first_not_of("[ \t\r\n"), head.size());
  const auto depth = static_cast<std::size_t>(std::ranges::count(head.substr(0, first), '['));
  if (!head.substr(first).starts_with('"')) return depth;
  std::size_t end = first + 1;
  while (end < head.size() && head[end] != '"') end += head[end] == '\\' ? 2 : 1;
  const auto text = nlohmann::json::parse(head.substr(first, end + 1 - first), nullptr, false);
  const bool is_tile = text.is_string() && only_character(text.get_ref<const std::string&>());
  return is_tile ? depth : depth + 1;
}

class ListReader final : public ScanningReader {
 public:
  ListReader(Input input, const Legend& legend, FileFormat format, bool listed)
      : ScanningReader(std::move(input), format), cells_(legend), listed_(listed) {}

 private:
  /// The next byte that is not blank, or nothing at the end.
  std::optional<char> next_mark() {
    for (std::string_view text; !(text = scanner_.ahead()).empty();) {
      const std::size_t mark = text.find_first_not_of(blanks);
      scanner_.skip(std::min(mark, text.size()));
      if (mark != npos) return text[mark];
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    scanner_.input().refuse("line " + std::to_string(scanner_.line()) + ": not valid JSON: " + cause);
  }

  /// Passes the brackets and commas of the lists of levels. Returns false at the end.
  bool find_listed_level() {
    for (bool after_level = inside_;;) {
      const std::optional<char> mark = next_mark();
      if (!mark && inside_) refuse("it is truncated inside the list of levels");
      if (!mark) return false;
      const char byte = *mark;
      if (inside_ && !after_level && byte != ']') return true;
      if (inside_ && byte != ',' && byte != ']') refuse("expected ',' or ']'");
      if (!inside_ && byte != '[') refuse("expected '['");
      scanner_.skip(1);
      inside_ = byte != ']';
      after_level = false;
    }
  }

  /// Moves one value to `text`: up to its closing bracket or, if it has none, to the next level.
  void take_value(std::vector<char>& text) {
    const std::size_t level = text.size();
    std::size_t depth = 0;
    bool quoted = false;
    bool escaped = false;
    for (std::string_view piece; !(piece = scanner_.ahead()).empty();
         scanner_.take(piece.size(), text, level)) {
      for (std::size_t at = 0; at < piece.size(); ++at) {
        const char byte = piece[at];
        if (quoted) {
          quoted = escaped || byte != '"';
          escaped = !escaped && byte == '\\';
        } else if (byte == '"') {
          quoted = true;
        } else if (byte == '[' || byte == '{') {
          ++depth;
        } else if (depth == 0 && (byte == ',' || byte == ']' || byte == '\n')) {
          if (at == 0 && text.size() == level) refuse("expected a level before " + in_quotes({&byte, 1}));
          return scanner_.take(at, text, level);
        } else if (depth > 0 && (byte == ']' || byte == '}') && --depth == 0) {
          return scanner_.take(at + 1, text, level);
        }
      }
    }
    if (depth > 0 || quoted) refuse("it is truncated inside a level");
  }

  bool read_level(Chunk& chunk, BatchBuilder& levels) override {
    if (listed_ ? !find_listed_level() : !next_mark()) return false;
    std::vector<char>& text = chunk.stored;
    const std::size_t begin = text.size();
    const std::uint64_t line = scanner_.line();
    if (one_a_line_) {
      scanner_.take_line(text, begin);
    } else {
      take_value(text);
    }
    if (!listed_ && std::exchange(first_, false) && scanner_.line() == line && !named_json_) {
      one_a_line_ = true;
      source_->format = FileFormat::json_lines;
    }
    chunk.blocks.push_back({begin, begin, text.size(), line});
    try {
      cells_.begin();
      LevelEvents events(cells_);
      nlohmann::json::sax_parse(text.data() + begin, text.data() + text.size(), &events);
      levels.add(cells_.finish());
    } catch (const Fault& fault) {
      levels.add_malformed("line " + std::to_string(line) + ", row " + std::to_string(cells_.row()) + ": " +
                           fault.what());
    }
    return true;
  }

  CellParser cells_;
  bool listed_;  ///< Whether the levels are in a list, or in several, rather than one after another.
  bool inside_ = false;
  bool first_ = true;
  bool one_a_line_ = source_->format == FileFormat::json_lines;
  bool named_json_ = format_of_path(source_->name) == FileFormat::json;
};

}  // namespace

std::unique_ptr<LevelReader> read_lists(Input input, const Legend& legend, bool one_a_line) {
  const std::size_t axes = axes_of(input.peek([](std::string_view head) { return head.find(']') != npos; }));
  if (axes > 3 && !one_a_line) {
    input.refuse("its lists are nested " + std::string(axes > 100 ? "over 100" : std::to_string(axes)) +
                 " deep, but a level is a list of rows, and a file is a level or a list of them");
  }
  const bool listed = !one_a_line && axes != 2;
  if (listed && axes < 2 && !trimmed(input.peek([](std::string_view) { return true; })).starts_with("[]")) {
    input.refuse("it holds no list of rows, such as [[1, 0], [0, 1]]");
  }
  return std::make_unique<ListReader>(std::move(input), legend,
                                      one_a_line ? FileFormat::json_lines : FileFormat::json, listed);
}

}  // namespace softlock::io
