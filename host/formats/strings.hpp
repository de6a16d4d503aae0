#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace softlock::io {

/// Text that is safe on a terminal: control characters become `\x1B` or `\u202E`, and bytes that are not
/// UTF-8 become U+FFFD.
std::string printable(std::string_view text);

inline std::string in_quotes(std::string_view text) { return std::string("'").append(printable(text)) + "'"; }

/// The characters of valid UTF-8.
std::u32string code_points(std::string_view text);

/// "'x'", or "'é' (U+00E9)" where the look alone may not identify it.
std::string describe_character(char32_t character);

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
