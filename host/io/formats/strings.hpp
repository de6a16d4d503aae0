#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace softlock::io {

inline constexpr std::size_t npos = std::string_view::npos;

/// Text that is safe on a terminal: control characters become `\x1B` or `\u202E`, and bytes that are not
/// UTF-8 become U+FFFD.
std::string printable(std::string_view text);

inline std::string in_quotes(std::string_view text) { return std::string("'").append(printable(text)) + "'"; }

/// With U+FFFD for the bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

std::string utf8_of(char32_t character);

/// The characters of valid UTF-8.
std::u32string code_points(std::string_view text);

/// "'x'", or "'é' (U+00E9)" where the look alone may not identify it.
std::string describe_character(char32_t character);

/// Text without the blanks and line ends around it.
inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, [](char byte) { return byte == '\r' || byte == '\n'; })};
}

/// Removes and returns what comes before the first separator, and removes that too.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

/// Of ASCII.
inline bool is_letter(char byte) { return (byte | 32) >= 'a' && (byte | 32) <= 'z'; }

/// With ASCII letters in lower case.
std::string lowered(std::string text);

/// The character that is the whole of some text, if there is one.
std::optional<char32_t> only_character(std::string_view text);

/// At most `most` bytes from the beginning of some text, without a part of a character.
inline std::string_view clipped(std::string_view text, std::size_t most) {
  const auto continues = [&](std::size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; };
  for (int back = 0; back < 3 && most > 0 && continues(most); ++back) --most;
  return text.substr(0, most);
}

/// As in_quotes(), but cut short if it is long.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 80;
  return text.size() <= longest ? in_quotes(text) : in_quotes(std::string(clipped(text, longest)) + "...");
}

/// What messages call an input.
inline std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

/// "1,234,567".
std::string with_commas(std::uint64_t number);

/// "1 level", "2,000 levels".
inline std::string counted(std::uint64_t number, std::string_view noun) {
  return with_commas(number).append(" ").append(noun).append(number == 1 ? "" : "s");
}

/// A number with a fixed count of decimals, whatever the locale.
std::string with_decimals(double number, int decimals);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

/// The decimal number that is the whole of `text`, if it is one and fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace softlock::io
