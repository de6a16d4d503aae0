// The parts of text for a terminal.
#pragma once

#include "host/io/formats/wrap.hpp"
#include "host/render/causes.hpp"
#include "host/render/scene.hpp"

namespace softlock::draw {

inline constexpr std::size_t line_width = 100;

/// Wraps text in an SGR code, such as "1" for bold.
struct Ink {
  bool colour;

  std::string operator()(const std::string& code, const std::string& text) const {
    return colour && !code.empty() ? "\x1B[" + code + "m" + text + "\x1B[0m" : text;
  }
};

inline std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, text.size()), ' ');
}

inline std::string paragraph(const std::string& label, std::size_t indent, const std::string& text) {
  std::string lines;
  for (const std::string& line : io::wrap(text, line_width - indent)) {
    lines.append(lines.empty() ? label : std::string(indent, ' ')).append(line).append("\n");
  }
  return lines;
}

/// Each fault's sentence, under the rules that it breaks.
template <class AnyExplanation>
std::string causes_text(const AnyExplanation& explanation, Ink ink) {
  std::string text = explanation.causes.empty() ? "" : "\n";
  detail::for_each_fault(explanation.causes, explanation.legend,
                         [&](const auto& cause, const std::string& rules) {
                           text += ink("1;31", rules) + "\n" + paragraph("  ", 2, cause.sentence);
                         });
  return text;
}

}  // namespace softlock::draw
