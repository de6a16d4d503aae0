#include "host/io/formats/csv_cells.hpp"

#include <array>

namespace softlock::io {

char separator_of(std::string_view line) {
  constexpr std::string_view separators = ",;\t";
  std::array<std::size_t, separators.size()> counts{};
  bool quoted = false;
  for (const char byte : line) {
    quoted = quoted != (byte == '"');
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += !quoted && byte == separators[i] ? 1 : 0;
  }
  const auto* most = std::ranges::max_element(counts);
  return *most == 0 ? ' ' : separators[static_cast<std::size_t>(most - counts.begin())];
}

std::string_view take_long_cell(std::string_view& line, char separator) {
  if (separator == ' ') line = trimmed(line);
  std::size_t end = 0;
  for (bool quoted = false; end < line.size() && (quoted || line[end] != separator); ++end) {
    quoted = quoted != (line[end] == '"');
  }
  const std::string_view raw = line.substr(0, end);
  line.remove_prefix(std::min(end + 1, line.size()));
  const std::string_view cell = raw == " " ? raw : trimmed(raw);
  if (cell == R"("""")") return "\"";
  return cell.size() > 1 && cell.front() == '"' && cell.back() == '"' ? cell.substr(1, cell.size() - 2)
                                                                      : cell;
}

bool has_a_word(std::string_view text) {
  const auto may_be_letter = [](char byte) {
    return static_cast<unsigned char>(byte) > '~' || is_letter(byte);
  };
  const auto are_letters = [&](char a, char b) { return may_be_letter(a) && may_be_letter(b); };
  while (!text.empty()) {
    const std::string_view part = take_until(text, ' ');
    if (!only_character(part) && std::ranges::adjacent_find(part, are_letters) != part.end()) return true;
  }
  return false;
}

bool is_comment(std::string_view line, const Legend& legend) {
  if ((line.starts_with("; ") || line.starts_with("# ")) && has_a_word(line)) return true;
  if (line != "#" && !line.starts_with("# ")) return false;
  if (legend.spec().tiles.empty()) return true;
  // Among characters, a row may well begin with a wall.
  return !legend.spec().tiles.contains('#') && line.size() > 1 &&
         line.find_first_not_of("0123456789.,;x \t", 1) == std::string_view::npos;
}

}  // namespace softlock::io
