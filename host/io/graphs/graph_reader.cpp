// Cuts files into room graphs, and gathers those into chunks.
#include "host/io/formats/floors.hpp"
#include "host/io/formats/paths.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/formats/scanner.hpp"
#include "host/io/graphs/graphs.hpp"

namespace softlock {
namespace io {
namespace {

std::size_t bytes_of(const RoomGraph& graph) {
  std::size_t bytes = 0;
  for (const RoomGraph::Room& room : graph.rooms) bytes += sizeof(room) + room.label.size();
  for (const RoomGraph::Passage& passage : graph.passages) bytes += sizeof(passage) + passage.label.size();
  return bytes;
}

/// A source's format says how its levels are laid out, so that `filter` can copy them. DOT is text.
class GraphReader : public LevelReader {
 protected:
  GraphReader(const Input& input, FileFormat format)
      : source_{input.name(), format, {}, input.newline(), !input.size()} {}

  /// Appends the next graph's text, and returns its line, or 0 at the end.
  virtual std::uint64_t next(std::vector<char>& text, ParsedGraph& parsed) = 0;
  [[nodiscard]] virtual std::optional<double> progress() const = 0;
  [[nodiscard]] virtual bool stalled() const { return false; }

  Source source_;

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override {
    chunk.stored.clear();
    std::vector<RoomGraph> graphs;
    for (std::size_t bytes = 0;;) {
      const std::size_t begin = chunk.stored.size();
      ParsedGraph parsed;
      const std::uint64_t line = next(chunk.stored, parsed);
      if (line == 0) break;
      chunk.blocks.push_back({begin, begin, chunk.stored.size(), line});
      chunk.labels.push_back({std::move(parsed.title)});
      if (!parsed.fault.empty()) chunk.malformed.push_back({graphs.size(), std::move(parsed.fault)});
      bytes += bytes_of(graphs.emplace_back(std::move(parsed.graph)));
      if (std::max(bytes, chunk.stored.size()) >= limit.bytes || graphs.size() >= limit.levels || stalled())
        break;
    }
    if (graphs.empty() && first_ == 0)
      throw Error(ErrorCode::bad_file, input_name(source_.name) + ": it holds no graph");
    chunk.count = graphs.size();
    if (chunk.count != 0)
      chunk.batches = {TileBatch{&unknown_tile, TileType::uint8, {chunk.count, 1, 1}, {}, Alphabet::codes}};
    chunk.source = std::make_shared<Source>(source_);
    chunk.graphs = std::make_shared<const std::vector<RoomGraph>>(std::move(graphs));
    chunk.first = std::exchange(first_, first_ + chunk.count);
    chunk.progress = progress();
    return chunk.count != 0;
  }

  std::uint64_t first_ = 0;
};

class DotReader final : public GraphReader {
 public:
  explicit DotReader(Input input)
      : GraphReader(input, FileFormat::text), text_(whole(input)), parser_(text_) {}

 private:
  static std::string whole(Input& input) {
    std::optional<std::string> text = input.read_all(max_document_bytes);
    if (!text) input.refuse("it is over 128 MB, which is the limit for DOT");
    if (text->starts_with(byte_order_mark)) text->erase(0, byte_order_mark.size());
    return std::move(*text);
  }

  std::uint64_t next(std::vector<char>& text, ParsedGraph& parsed) override {
    const std::string_view taken = parser_.next(parsed);
    text.insert(text.end(), taken.begin(), taken.end());
    return taken.empty() ? 0 : parser_.line();
  }

  [[nodiscard]] std::optional<double> progress() const override {
    return 1 - static_cast<double>(parser_.bytes_left()) / static_cast<double>(text_.size());
  }

  std::string text_;
  DotParser parser_;
};

/// Finds where a JSON object ends.
class Nesting {
 public:
  /// How many of these bytes belong to the object.
  std::size_t take(std::string_view bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (std::exchange(escaped_, false)) continue;
      escaped_ = quoted_ && bytes[i] == '\\';
      quoted_ = quoted_ != (bytes[i] == '"');
      if (!quoted_ && bytes[i] == '{') ++depth_;
      closed_ = !quoted_ && bytes[i] == '}' && --depth_ == 0;
      if (closed_) return i + 1;
    }
    return bytes.size();
  }

  [[nodiscard]] bool closed() const { return closed_; }

 private:
  std::int64_t depth_ = 0;
  bool quoted_ = false;
  bool escaped_ = false;
  bool closed_ = false;
};

/// One graph a line, or else objects one after another or in a list.
class NodeLinkReader final : public GraphReader {
 public:
  NodeLinkReader(Input input, FileFormat format) : GraphReader(input, format), scanner_(std::move(input)) {}

 private:
  std::uint64_t next(std::vector<char>& text, ParsedGraph& parsed) override {
    const bool one_a_line = source_.format == FileFormat::json_lines;
    if (!(one_a_line ? scanner_.next_mark().has_value() : find_object())) return 0;
    const std::uint64_t line = scanner_.line();
    const std::size_t begin = text.size();
    if (one_a_line) scanner_.take_line(text, begin);
    for (Nesting nesting; !one_a_line && !nesting.closed();) {
      if (scanner_.ahead().empty()) refuse(line, "the graph is cut short");
      scanner_.take(nesting.take(scanner_.ahead()), text, begin);
    }
    parsed = parse_node_link(trimmed({&text[begin], text.size() - begin}), line);
    return line;
  }

  bool take(char mark) {
    if (scanner_.next_mark() != mark) return false;
    scanner_.skip(1);
    return true;
  }

  bool find_object() {
    if (in_list_ && !take(',')) {
      if (!take(']')) refuse(scanner_.line(), "not valid JSON: expected ',' or ']' after a graph");
      in_list_ = false;
    }
    in_list_ = in_list_ || take('[');
    if (!scanner_.next_mark() && !in_list_) return false;
    if (scanner_.next_mark() != '{') refuse(scanner_.line(), "expected a graph, which is an object");
    return true;
  }

  [[noreturn]] void refuse(std::uint64_t line, const char* cause) const {
    scanner_.input().refuse("line " + std::to_string(line) + ": " + cause);
  }

  [[nodiscard]] std::optional<double> progress() const override { return scanner_.progress(); }
  [[nodiscard]] bool stalled() const override { return scanner_.stalled(); }

  Scanner scanner_;
  bool in_list_ = false;
};

bool is_dot(Input& input) {
  const std::string extension = extension_of(input.name());
  if (extension == ".dot" || extension == ".gv") return !says_no_levels(input);
  // A pipe is waited for only while it has given nothing but comments that no level could be.
  return opens_dot(input.peek([&](std::string_view head) {
    return opens_dot(head) || !(trimmed(head).starts_with("//") || trimmed(head).starts_with("/*") ||
                                (input.size() && head.size() < 4096));
  }));
}

std::optional<FileFormat> node_link_format(Input& input) {
  const auto is_known = [](std::string_view head) { return opens_node_link(head).has_value(); };
  const std::string_view head = trimmed(input.peek(is_known));
  if (opens_node_link(head) != true) return std::nullopt;
  if (const auto named = format_of_path(input.name()); named == FileFormat::json_lines) return named;
  if (format_of_path(input.name()) == FileFormat::json || head.starts_with('[')) return FileFormat::json;
  const auto has_line = [](std::string_view text) { return trimmed(text).size() < text.size(); };
  Nesting nesting;
  nesting.take(first_line(trimmed(input.peek(has_line))));
  return nesting.closed() ? FileFormat::json_lines : FileFormat::json;
}

}  // namespace

std::unique_ptr<LevelReader> read_room_graphs(Input& input, FileFormat detected, const Legend& legend,
                                              const ReadOptions& options) {
  if (detected == FileFormat::npy || detected == FileFormat::npz) return nullptr;
  const std::optional<FileFormat> json = node_link_format(input);
  if (!json && !is_dot(input)) return nullptr;
  if (options.start || !options.goals.empty())
    input.refuse("it holds room graphs, whose starts and goals are names in their labels, not cells");
  if (joins_floors(legend, options)) input.refuse("it holds room graphs, which cannot be joined as floors");
  if (json) return std::make_unique<NodeLinkReader>(std::move(input), *json);
  return std::make_unique<DotReader>(std::move(input));
}

}  // namespace io

std::span<const RoomGraph> room_graphs(const Chunk& chunk) {
  return chunk.graphs ? *chunk.graphs : std::span<const RoomGraph>();
}

}  // namespace softlock
