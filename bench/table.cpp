#include "bench/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <vector>

namespace softlock::bench {
namespace {

using Cells = std::vector<std::string>;

const Cells headings = {"back end", "batch            ", "OpenCV ns", "label ns",
                        "x OpenCV", "downstream ns",     "x OpenCV",  "default ns",
                        "x OpenCV", "2 threads",         "undecided"};
constexpr std::size_t text_columns = 2;

void print_line(std::ostream& out, const Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out << "| " << (i < text_columns ? std::left : std::right)
        << std::setw(static_cast<int>(headings[i].size())) << cells[i] << ' ';
  }
  out << "|\n";
}

/// What was not measured stays empty.
std::string number(double value, int decimals, const char* unit = "") {
  std::ostringstream text;
  if (std::isnormal(value)) text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

std::string as_text(const std::string& name) {
  std::string text;
  for (const char letter : name) {
    if (std::string_view("\\|*_`<[").find(letter) != std::string_view::npos) text += '\\';
    text += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return text;
}

/// The three multiples of OpenCV's speed, and the gain from a second thread.
using Ratios = std::array<double, 4>;

Ratios ratios_of(const Row& row) {
  const double opencv = row.opencv->cpu;
  return {opencv / row.ours[0]->cpu, opencv / row.ours[1]->cpu, opencv / row.ours[2]->cpu,
          row.ours[2]->wall / row.two_threads->wall};
}

void print_row(std::ostream& out, const Row& row, const Ratios& ratios, const std::string& undecided) {
  const auto nanoseconds = [](const Time* time) { return time != nullptr ? number(time->cpu, 0) : ""; };
  Cells cells = {row.backend, as_text(row.batch), nanoseconds(row.opencv)};
  for (std::size_t i = 0; i < row.ours.size(); ++i) {
    cells.insert(cells.end(), {nanoseconds(row.ours[i]), number(ratios[i], 1, "x")});
  }
  cells.insert(cells.end(), {number(ratios[3], 2, "x"), undecided});
  print_line(out, cells);
}

}  // namespace

void print_heading(std::ostream& out) {
  print_line(out, headings);
  Cells rules;
  for (const std::string& heading : headings) {
    rules.emplace_back(heading.size(), '-');
    if (rules.size() > text_columns) rules.back().back() = ':';
  }
  print_line(out, rules);
}

void print_rows(std::ostream& out, std::span<const Row> rows) {
  Ratios mean = {1, 1, 1, 1};
  Ratios worst = ratios_of(rows.front());
  for (const Row& row : rows) {
    const Ratios ratios = ratios_of(row);
    print_row(out, row, ratios, std::to_string(row.undecided));
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      mean[i] *= std::pow(ratios[i], 1.0 / static_cast<double>(rows.size()));
      worst[i] = std::isnormal(mean[i]) ? std::min(worst[i], ratios[i]) : 0;
    }
  }
  if (rows.size() == 1) return;
  print_row(out, {rows.front().backend, "geometric mean"}, mean, "");
  print_row(out, {rows.front().backend, "worst"}, worst, "");
}

}  // namespace softlock::bench
