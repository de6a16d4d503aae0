// Tells formats apart. Almost any character may be a tile, so the legend has a say in what is text.

#include <filesystem>
#include <map>

#include "host/formats/format_names.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/strings.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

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

}  // namespace

std::optional<FileFormat> format_of_path(const std::string& path) {
  using enum FileFormat;
  static const std::map<std::string, FileFormat> formats = {
      {".npy", npy},   {".npz", npz},   {".txt", text},         {".csv", csv},
      {".tsv", csv},   {".json", json}, {".jsonl", json_lines}, {".ndjson", json_lines},
      {".tmx", tiled}, {".tmj", tiled}, {".ldtk", ldtk},        {".ldtkl", ldtk}};
  const auto found = formats.find(lowered(std::filesystem::path(path).extension()));
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

FileFormat detect_format(Input& input, const Legend& legend) {
  using enum FileFormat;
  if (input.head().empty()) input.refuse("it is empty");
  if (npy_magic.starts_with(input.head().substr(0, npy_magic.size()))) return npy;
  if (input.head().starts_with("PK\x03\x04") || input.head().starts_with("PK\x05\x06")) return npz;
  input.require_text();

  const std::string_view head = trimmed(input.peek(has_a_telling_line));
  const std::string marks = first_marks(head, 200);
  const FileFormat named = format_of_path(input.name()).value_or(text);
  if (named == tiled || named == ldtk || (named == json && marks.starts_with('{'))) return tiled;
  if (named == csv || named == json || named == json_lines) return named;

  const auto is_tile = [&](char32_t character) { return legend.spec().tiles.contains(character); };
  if (head.starts_with("type ") && marks.find("height") != npos) return movingai;
  if (head.starts_with("type octile")) return movingai;
  if (is_xml(head) || (marks.starts_with("{\"") && !is_tile('{'))) return tiled;
  if (is_nested_list(marks) && !is_tile('[')) return json;
  return is_row_of_numbers(trimmed(head.substr(0, head.find_first_of("\r\n"))), legend) ? csv : text;
}

}  // namespace softlock::io
