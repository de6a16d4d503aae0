#include "tests/support/levels.hpp"

#include <algorithm>
#include <stdexcept>

namespace softlock::test {
namespace {

template <class ValueAt>
Grid tabulate(Size size, ValueAt value_at) {
  Grid level = filled(size, 0);
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) level.at(row, column) = value_at(row, column);
  }
  return level;
}

/// Replaces `^ > v <` by the characters of `arrows`.
std::int64_t redirect(std::int64_t value, std::string_view arrows) {
  constexpr std::string_view usual = "^>v<";
  const auto* found = std::ranges::find(usual, value);
  return found == usual.end() ? value : arrows[found - usual.begin()];
}

}  // namespace

Grid filled(Size size, std::int64_t value) {
  return {size.height, size.width, std::vector<std::int64_t>(size.height * size.width, value)};
}

Grid from_rows(std::initializer_list<std::string_view> rows) {
  Grid level{static_cast<int>(rows.size()), static_cast<int>(rows.begin()->size())};
  for (const std::string_view row : rows) {
    if (std::ssize(row) != level.width) throw std::invalid_argument("ragged rows");
    level.values.insert(level.values.end(), row.begin(), row.end());
  }
  return level;
}

Shape shape_of(const Grids& levels) {
  return {levels.size(), static_cast<std::size_t>(levels.at(0).height),
          static_cast<std::size_t>(levels[0].width)};
}

std::string to_text(const Grid& level) {
  const bool printable =
      std::ranges::all_of(level.values, [](auto value) { return value > ' ' && value <= '~'; });
  std::string text;
  for (int at = 0; at < level.area(); ++at) {
    const std::int64_t value = level.values[at];
    text += printable ? std::string(1, static_cast<char>(value)) : std::to_string(value) + ' ';
    if ((at + 1) % level.width == 0) text += '\n';
  }
  return text;
}

Grid turned(const Grid& level, int symmetry) {
  Grid result = tabulate({level.height, level.width}, [&](int row, int column) {
    const bool mirror = symmetry >= 4;
    return mirror ? redirect(level.at(row, level.width - 1 - column), "^<v>") : level.at(row, column);
  });
  for (int turn = 0; turn < symmetry % 4; ++turn) {
    result = tabulate({result.width, result.height}, [&](int row, int column) {
      return redirect(result.at(result.height - 1 - column, row), ">v<^");
    });
  }
  return result;
}

Grid without_row(const Grid& level, int row) {
  return tabulate({level.height - 1, level.width},
                  [&](int y, int x) { return level.at(y < row ? y : y + 1, x); });
}

Grid without_column(const Grid& level, int column) {
  return tabulate({level.height, level.width - 1},
                  [&](int y, int x) { return level.at(y, x < column ? x : x + 1); });
}

}  // namespace softlock::test
