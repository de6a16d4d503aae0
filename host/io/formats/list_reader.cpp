// JSON and JSON Lines of nested lists. Each level is cut out and parsed alone, so that memory does not grow
// with their number, and a bad one spoils no other.

#include <nlohmann/json.hpp>

#include "host/io/formats/format_names.hpp"
#include "host/io/formats/json_axes.hpp"
#include "host/io/formats/json_errors.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/formats/scanner.hpp"
#include "host/io/formats/text_rows.hpp"
#include "softlock/rooms.hpp"

#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

/// Takes the parser's events for one level: a list of rows, each a list of tiles or a string of them, or else
/// one string.
class LevelEvents {
 public:
  explicit LevelEvents(const Legend& legend) : cells_(legend), layout_(legend) {}

  void begin() {
    cells_.begin();
    rows_.clear();
    text_.reset();
    depth_ = 0;
  }

  [[nodiscard]] std::size_t row() const { return cells_.row() + rows_.size(); }

  /// The level, if it was one string.
  std::optional<std::string>& text() { return text_; }

  const Grid& finish() {
    add_string_rows();
    return cells_.finish();
  }

  bool start_array(std::size_t) {
    if (++depth_ > 2) throw Fault("a tile is a number or a character, not a list");
    add_string_rows();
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
    if (depth_ == 0) {
      text_ = text;
    } else if (depth_ == 2) {
      cells_.add_text(text);
    } else if (text.find_first_of("\r\n") != npos) {
      throw Fault(
          "the row has a line break; a level is one string of several lines, or a list of rows without any");
    } else if (rows_.size() <= max_side) {
      rows_.push_back(text);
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
  /// Rows that are strings wait for one another, since only together do they show an indent or gaps.
  void add_string_rows() {
    if (rows_.empty()) return;
    const std::vector<std::string_view> rows(rows_.begin(), rows_.end());
    try {
      layout_.read(rows);
    } catch (const RowFault& fault) {
      rows_.resize(fault.row);
      throw;
    }
    const std::size_t count = std::exchange(rows_, {}).size();
    for (std::size_t y = 0; y < count; ++y) {
      for (const char32_t character : layout_.row(y)) cells_.add_character(character);
      cells_.end_row();
    }
  }

  void require_row() const {
    if (depth_ != 2) throw Fault("a level is a list of rows, and a row is a list of tiles or a string");
  }

  CellParser cells_;
  TextRows layout_;
  std::vector<std::string> rows_;
  std::optional<std::string> text_;
  int depth_ = 0;
};

class ListReader final : public ScanningReader {
 public:
  ListReader(Input input, const Legend& legend, FileFormat format, bool listed, JsonStrings strings)
      : ScanningReader(std::move(input), format),
        legend_(legend),
        events_(legend),
        listed_(listed),
        strings_(strings) {}

 private:
  [[nodiscard]] bool may_be_empty() const override { return listed_ || scanner_.input().head().empty(); }

  [[noreturn]] void refuse(const std::string& cause) const {
    scanner_.input().refuse("line " + std::to_string(scanner_.line()) + ": not valid JSON: " + cause);
  }

  /// Passes the brackets and commas of the lists of levels. Returns false at the end.
  bool find_listed_level() {
    for (bool after_level = inside_;;) {
      const std::optional<char> mark = scanner_.next_mark();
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
    if (listed_ ? !find_listed_level() : !scanner_.next_mark()) return false;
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
      events_.begin();
      nlohmann::json::sax_parse(text.data() + begin, text.data() + text.size(), &events_);
      levels.add(events_.text() ? level_in(*events_.text()) : events_.finish());
    } catch (const Fault& fault) {
      const std::string row = events_.text() ? "" : ", row " + std::to_string(events_.row());
      levels.add_malformed("line " + std::to_string(line) + row + ": " + fault.what());
    }
    return true;
  }

  const Grid& level_in(std::string text) {
    if (strings_ == JsonStrings::are_rows) throw Fault("a string within a string is no level");
    read_candidate(std::move(text), "the string", legend_, inner_);
    if (!inner_.malformed.empty()) throw Fault("in the string, " + inner_.malformed.front().cause);
    if (!room_graphs(inner_).empty()) throw Fault("a room graph is not read from a string within JSON");
    copy_level(std::get<TileBatch>(inner_.level(0)), grid_);
    return grid_;
  }

  Legend legend_;
  LevelEvents events_;
  Chunk inner_;  ///< What a string holds.
  Grid grid_;
  bool listed_;  ///< Whether the levels are in a list, or in several, rather than one after another.
  JsonStrings strings_;
  bool inside_ = false;
  bool first_ = true;
  bool one_a_line_ = source_->format == FileFormat::json_lines;
  bool named_json_ = format_of_path(source_->name) == FileFormat::json;
};

}  // namespace

std::unique_ptr<LevelReader> read_lists(Input input, const Legend& legend, bool one_a_line,
                                        JsonStrings strings) {
  if (one_a_line)
    return std::make_unique<ListReader>(std::move(input), legend, FileFormat::json_lines, false, strings);
  // Strings may turn out to be levels or rows only later in their list.
  const std::string_view head = input.peek([&](std::string_view text) {
    const JsonAxes found = axes_of_json(text, legend);
    return found.closed || (text.find(']') != npos && found.unanimous && found.is_a_batch);
  });
  const JsonAxes found = axes_of_json(head, legend);
  const std::string_view opening = trimmed(head);
  const std::size_t axes = opening.starts_with('"') ? 2 : found.count;
  if (found.may_be_channels) {
    input.refuse(
        "it may be a list of levels, or one level with lists of channels; save such a level as "
        "rows of ids, or the levels one a line in a .jsonl file");
  }
  if (axes > 3) {
    input.refuse("its lists are nested " + std::string(axes > 100 ? "over 100" : std::to_string(axes)) +
                 " deep, but a level is a list of rows, and a file is a level or a list of them");
  }
  if (axes < 2 && !(opening.starts_with('[') && trimmed(opening.substr(1)).starts_with(']')))
    input.refuse("it holds no list of rows, such as [[1, 0], [0, 1]]");
  return std::make_unique<ListReader>(std::move(input), legend, FileFormat::json, axes != 2, strings);
}

}  // namespace softlock::io
