#pragma once

#include "host/io/formats/wrap.hpp"
#include "host/render/causes.hpp"
#include "host/render/svg.hpp"

namespace softlock::draw {

/// Lays things out from the top down.
class Sheet {
 public:
  explicit Sheet(double width) : width_(width) {}

  void skip(double pixels) { y_ += pixels; }

  /// Goes on below all that has been put so far.
  void clear() { y_ = std::max(y_, bottom_) + 4; }

  void write(std::string_view text, std::string_view attributes = "", double scale = 1) {
    for (const std::string& line :
         io::wrap(text, static_cast<std::size_t>(std::min(width_, 1100.0) / letter_width / scale))) {
      y_ += 18;
      svg_ << "<text x=\"" << margin << "\" y=\"" << y_ - 4 << "\"" << attributes << ">" << Escaped{line}
           << "</text>\n";
    }
  }

  /// The title, the outcome and each fault.
  template <class AnyExplanation>
  void write_summary(std::string_view title, std::string_view outcome, const AnyExplanation& explanation) {
    write(title, R"( font-weight="bold" font-size="14")", 1.25);
    write(outcome);
    detail::for_each_fault(explanation.causes, explanation.legend,
                           [&](const auto& cause, const std::string& rules) {
                             skip(8);
                             write(rules, std::string(R"( font-weight="bold" fill=")") + paint::fault + "\"");
                             write(cause.sentence);
                           });
    skip(12);
  }

  void put(const Panel& panel, double x) {
    svg_ << "<g transform=\"translate(" << margin + x << " " << y_ << ")\">" << panel.svg << "</g>\n";
    bottom_ = std::max(bottom_, y_ + panel.height);
  }

  void append(const Panel& panel) {
    put(panel, 0);
    skip(panel.height + 4);
  }

  [[nodiscard]] Panel finish() const {
    return {svg_.text(), width_ + 2 * margin, std::max(y_, bottom_) + margin};
  }

 private:
  static constexpr double margin = 16;
  static constexpr double letter_width = 7.3;  // On average, at 13 pixels.

  Markup svg_;
  double width_;
  double y_ = margin;
  double bottom_ = 0;
};

}  // namespace softlock::draw
