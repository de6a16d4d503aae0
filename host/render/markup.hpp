// Writes SVG and HTML.
#pragma once

#include <concepts>
#include <string>

#include "host/io/formats/strings.hpp"

namespace softlock::draw {

/// Text that came from a user, or that has some in it.
struct Escaped {
  std::string_view text;
};

class Markup {
 public:
  Markup& operator<<(std::string_view markup) {
    text_ += markup;
    return *this;
  }
  Markup& operator<<(char character) { return *this << std::string_view(&character, 1); }
  Markup& operator<<(std::integral auto number) { return *this << std::to_string(number); }

  Markup& operator<<(double number) {
    const std::string digits = io::with_decimals(number, 2);
    const std::size_t last = digits.find_last_not_of('0');
    return *this << std::string_view(digits).substr(0, digits[last] == '.' ? last : last + 1);
  }

  Markup& operator<<(Escaped escaped) {
    const std::string text = io::printable(escaped.text);
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text.compare(i, 3, "\uFFFE") == 0 || text.compare(i, 3, "\uFFFF") == 0) {  // Which XML forbids.
        text_ += "\uFFFD";
        i += 2;
      } else if (std::string_view("&<>\"").find(text[i]) != std::string_view::npos) {
        *this << "&#" << int{text[i]} << ";";
      } else {
        text_ += text[i];
      }
    }
    return *this;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace softlock::draw
