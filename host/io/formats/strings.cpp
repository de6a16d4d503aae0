#include "host/io/formats/strings.hpp"

#include <utf8.h>

#include <array>
#include <iterator>

namespace softlock::io {
namespace {

std::string hex(char32_t value, std::size_t least_digits) {
  std::string digits;
  for (; value != 0 || digits.size() < least_digits; value >>= 4) digits += "0123456789ABCDEF"[value & 15];
  return {digits.rbegin(), digits.rend()};
}

bool reorders_text(char32_t c) { return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069); }

void append_printable(char32_t character, std::string& text) {
  if (character < ' ' || (character >= 0x7F && character < 0xA0)) {
    text.append("\\x").append(hex(character, 2));
  } else if (reorders_text(character)) {
    text.append("\\u").append(hex(character, 4));
  } else {
    utf8::append(character, std::back_inserter(text));
  }
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

std::string utf8_of(char32_t character) {
  std::string text;
  utf8::append(character, std::back_inserter(text));
  return text;
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char32_t character : code_points(valid_utf8(text))) append_printable(character, safe);
  return safe;
}

std::u32string code_points(std::string_view text) {
  std::u32string characters;
  utf8::utf8to32(text.begin(), text.end(), std::back_inserter(characters));
  return characters;
}

std::string lowered(std::string text) {
  for (char& byte : text) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
  return text;
}

std::optional<char32_t> only_character(std::string_view text) {
  if (text.empty() || text.size() > 4 || !utf8::is_valid(text.begin(), text.end())) return std::nullopt;
  const char* at = text.data();
  const char32_t character = utf8::unchecked::next(at);
  return at == text.data() + text.size() ? std::optional(character) : std::nullopt;
}

std::string describe_character(char32_t character) {
  std::string text = "'";
  append_printable(character, text);
  text += "'";
  if (character <= ' ' || character > '~') text.append(" (U+").append(hex(character, 4)).append(")");
  return text;
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string with_decimals(double number, int decimals) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       std::chars_format::fixed, decimals)
                             .ptr};
}

}  // namespace softlock::io
