#include "host/io/formats/readers.hpp"
#include "host/io/formats/scanner.hpp"

namespace softlock::io {
namespace {

/// The format's own meanings. Swamp can be entered from the ground, and water cannot.
std::optional<Role> terrain_of(char tile) {
  if (std::string_view(".GS").find(tile) != std::string_view::npos) return Role::floor;
  if (std::string_view("@OTW").find(tile) != std::string_view::npos) return Role::wall;
  return std::nullopt;
}

class MovingAiReader final : public ScanningReader {
 public:
  MovingAiReader(Input input, const Legend& legend) : ScanningReader(std::move(input), FileFormat::movingai) {
    // The built-in legend's G and S mean something else here.
    const bool is_builtin = legend.spec().tiles == Legend().spec().tiles;
    for (std::size_t byte = 0; byte < values_.size(); ++byte) {
      const auto role = terrain_of(static_cast<char>(byte));
      const bool listed = !is_builtin && legend.spec().tiles.contains(static_cast<char32_t>(byte));
      values_[byte] = role && !listed ? role_id(*role) : static_cast<std::int64_t>(byte);
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    scanner_.input().refuse("line " + std::to_string(line_) + ": " + cause);
  }

  std::optional<std::string_view> next_line() {
    for (;;) {
      text_.clear();
      line_ = scanner_.line();
      const auto line = scanner_.take_line(text_, 0);
      if (!line) return std::nullopt;
      if (!trimmed(*line).empty()) return trimmed(*line);
    }
  }

  void read_header(Grid& grid) {
    for (std::string_view line; (line = next_line().value_or("")) != "map";) {
      const std::string_view word = take_until(line, ' ');
      line = trimmed(line);
      if (word == "type") {
        if (line != "octile" && line != "tile")
          refuse("the map's type is " + excerpt(line) + ", but the rules need a square grid");
      } else if (word == "height" || word == "width") {
        const std::size_t side = parse_number<std::size_t>(line).value_or(0);
        if (side < 1 || side > max_side) {
          refuse("the " + std::string(word) + " is " + excerpt(line) + ", but each side of a level is 1 to " +
                 std::to_string(max_side));
        }
        (word == "height" ? grid.height : grid.width) = side;
      } else {
        refuse("expected 'type', 'height', 'width' or 'map' in the MovingAI header");
      }
    }
    if (grid.height == 0 || grid.width == 0) refuse("the MovingAI header needs a 'height' and a 'width'");
  }

  bool read_level(Chunk&, BatchBuilder& levels) override {
    if (std::exchange(done_, true)) return false;
    Grid grid{.alphabet = Alphabet::characters};
    read_header(grid);
    for (std::size_t y = 0; y < grid.height; ++y) {
      const auto row = next_line();
      if (!row)
        refuse("it is truncated: its header promises " + counted(grid.height, "row") + ", but it has " +
               with_commas(y));
      if (row->size() != grid.width) {
        refuse("the row has " + counted(row->size(), "tile") + ", but the header's width is " +
               with_commas(grid.width));
      }
      for (const char tile : *row) grid.values.push_back(values_[static_cast<unsigned char>(tile)]);
    }
    if (next_line())
      refuse("it has more than the " + counted(grid.height, "row") + " that its header promises");
    levels.add(grid);
    return true;
  }

  std::array<std::int64_t, 256> values_{};
  std::vector<char> text_;
  std::uint64_t line_ = 0;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<LevelReader> read_movingai(Input input, const Legend& legend) {
  return std::make_unique<MovingAiReader>(std::move(input), legend);
}

}  // namespace softlock::io
