// Tells formats apart. Almost any character may be a tile, so the legend has a say in what is text.

#include <map>

#include "host/io/formats/csv_cells.hpp"
#include "host/io/formats/fences.hpp"
#include "host/io/formats/format_names.hpp"
#include "host/io/formats/paths.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

std::string first_marks(std::string_view text, std::size_t count) {
  std::string marks;
  for (const char byte : text) {
    if (marks.size() < count && static_cast<unsigned char>(byte) > ' ') marks += byte;
  }
  return marks;
}

bool has_a_telling_line(std::string_view head) {
  const std::size_t end = head.find_last_of("\r\n");
  return end != npos && first_marks(head.substr(0, end), 3).size() == 3;
}

bool is_xml(std::string_view text) {
  return std::ranges::any_of(std::array{"<?xml", "<!--", "<map ", "<tileset ", "<template>"},
                             [&](std::string_view opening) { return text.starts_with(opening); });
}

bool is_nested_list(std::string_view marks) {
  const std::size_t depth = marks.find_first_not_of('[');
  return depth != 0 && depth != npos && std::string_view("-0123456789\"]").find(marks[depth]) != npos;
}

/// Whether a line is numbers with something between them that text could not hold.
bool is_row_of_numbers(std::string_view line, const Legend& legend) {
  const std::size_t gap = line.find_first_of(",;\t ");
  return gap != npos && gap > 0 && line.find_first_not_of("0123456789.e+-\",;\t ") == npos &&
         line.find_first_of("0123456789") < gap &&
         (legend.spec().tiles.empty() || legend.code(line[gap], Alphabet::characters) == unknown_tile);
}

/// Some text, from its first line that is neither blank nor a comment.
std::string_view after_comments(std::string_view text, const Legend& legend) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
    const std::string_view line = first_line(text);
    if (text.empty() || !(trimmed(line).empty() || is_comment(line, legend))) return text;
    text.remove_prefix(line.size());
  }
}

/// Whether the first line after any comments is numbers. If the legend has no [tiles], the file cannot be
/// text, so any line of numbers will do.
bool is_table_of_numbers(std::string_view head, const Legend& legend) {
  for (head = after_comments(head, legend); !head.empty();) {
    const std::string_view line = first_line(head);
    // The header of a table with row labels begins with an empty cell.
    const bool corner = line.starts_with(',') && !legend.spec().tiles.contains(',');
    if (is_row_of_numbers(trimmed(line.substr(corner ? 1 : 0)), legend)) return true;
    head = legend.spec().tiles.empty() ? trimmed(head.substr(line.size())) : "";
  }
  return false;
}

bool is_movingai(std::string_view head, std::string_view marks) {
  if (head.starts_with("type ")) return head.starts_with("type octile") || marks.find("height") != npos;
  std::string_view line = first_line(head);
  const std::string_view word = take_until(line, ' ');
  return (word == "height" || word == "width") && parse_number<std::uint64_t>(trimmed(line));
}

}  // namespace

std::optional<FileFormat> format_of_path(const std::string& path) {
  using enum FileFormat;
  static const std::map<std::string, FileFormat> formats = {
      {".npy", npy},     {".npz", npz},          {".txt", text},          {".csv", csv},   {".tsv", csv},
      {".json", json},   {".jsonl", json_lines}, {".ndjson", json_lines}, {".tmx", tiled}, {".tmj", tiled},
      {".world", tiled}, {".ldtk", ldtk},        {".ldtkl", ldtk}};
  const auto found = formats.find(extension_of(path));
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

FileFormat detect_format(Input& input, const Legend& legend) {
  using enum FileFormat;
  const FileFormat named = format_of_path(input.name()).value_or(text);
  if (input.head().empty() && named == json_lines) return named;  // It has no other way to hold no levels.
  if (input.head().empty()) input.refuse("it is empty");
  if (npy_magic.starts_with(input.head().substr(0, npy_magic.size()))) return npy;
  if (input.head().starts_with("PK\x03\x04") || input.head().starts_with("PK\x05\x06")) return npz;
  input.require_text();

  const auto is_tile = [&](char32_t character) { return legend.spec().tiles.contains(character); };
  std::string_view head = trimmed(input.peek(has_a_telling_line));
  std::string marks = first_marks(head, 200);
  if (named == tiled || named == ldtk || (named == json && marks.starts_with('{'))) return tiled;
  const bool is_named = named == csv || named == json || named == json_lines;
  if (!is_named && (is_xml(head) || (marks.starts_with("{\"") && !is_tile('{')))) return tiled;

  remove_prose(input, legend);
  if (is_named) return named;
  head = trimmed(
      input.peek([&](std::string_view bytes) { return has_a_telling_line(after_comments(bytes, legend)); }));
  marks = first_marks(head, 200);
  if (is_movingai(head, marks)) return movingai;
  if (is_nested_list(marks) && !is_tile('[')) return json;
  if (head.starts_with('"') && !is_tile('"') && first_line(head).find("\\n") != npos) return json;
  return is_table_of_numbers(head, legend) ? csv : text;
}

}  // namespace softlock::io
