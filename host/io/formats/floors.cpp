#include "host/io/formats/floors.hpp"

#include <algorithm>

#include "kernels/model/joining.hpp"

namespace softlock::io {
namespace {

void require_joinable(const Movement& movement) {
  const char* setting = movement.wrap != Movement::Wrap::none ? "wrap"
                        : movement.open_top                   ? "top = \"open\""
                        : movement.start                      ? "start"
                        : movement.goal                       ? "goal"
                                                              : nullptr;
  if (setting == nullptr) return;
  throw Fault(std::string("floors cannot be joined with '") + setting +
              "' in the legend's [movement], since it is about the edges of a single grid");
}

void turn_into_ids(Grid& grid) {
  for (std::int64_t& value : grid.values) {
    if (value >= pad_id) continue;
    value = value >= 0 && value < detail::character_ids ? detail::character_id(value) : unlisted_id;
  }
}

}  // namespace

bool joins_floors(const Legend& legend, const ReadOptions& options) {
  const auto is_link = [](const Tile& tile) { return detail::has_trait(tile.role, detail::trait::link); };
  return options.join_worlds && std::ranges::any_of(legend.tiles(), is_link);
}

const Floor* floor_at(std::span<const Floor> floors, std::uint32_t row, std::uint32_t column) {
  const auto found =
      std::ranges::find_if(floors, [&](const Floor& floor) { return floor.holds(row, column); });
  return found == floors.end() ? nullptr : &*found;
}

std::string describe(const Floor& floor, Position position) {
  std::string text = floor.as_editor
                         ? describe(position)
                         : "row " + std::to_string(position.y) + ", column " + std::to_string(position.x);
  return floor.title.empty() ? text : text.append(" in ").append(in_quotes(floor.title));
}

std::string Sheet::describe(std::size_t cell) const {
  const auto row = static_cast<std::uint32_t>(cell / grid.width);
  const auto column = static_cast<std::uint32_t>(cell % grid.width);
  const Floor* floor = floor_at(floors, row, column);
  return floor != nullptr ? io::describe(*floor, position_in(*floor, row, column))
                          : io::describe({origin.x + column, origin.y + row});
}

FloorPlan::FloorPlan(Legend legend) : legend_(std::move(legend)) {
  // So that no house rule finds two tiles of different floors too close.
  for (const HouseRule& rule : legend_.spec().house_rules)
    gap_ = std::max<std::size_t>(gap_, rule.least_spacing);
}

void FloorPlan::add(Sheet sheet) {
  const Movement& movement = legend_.spec().movement;
  std::size_t left = 0;
  if (!sheets_.empty()) {
    require_joinable(movement);
    left = width_ + gap_;
    if (movement.is_hex()) left += left % 2;  // The same columns stay shifted.
  }
  if (left + sheet.grid.width > max_side) {
    throw Fault("its first " + counted(sheets_.size() + 1, "floor") + " are " +
                with_commas(left + sheet.grid.width) +
                " tiles wide when laid side by side, but a level is at most " + with_commas(max_side));
  }
  width_ = left + sheet.grid.width;
  height_ = std::max(height_, sheet.grid.height);
  lefts_.push_back(left);
  sheets_.push_back(std::move(sheet));
}

Grid FloorPlan::finish(Chunk::Label& label) {
  if (sheets_.size() == 1 && sheets_.front().floors.size() == 1) {
    label.origin = sheets_.front().floors.front().origin;
    return std::move(sheets_.front().grid);
  }
  const auto is_text = [](const Sheet& sheet) { return sheet.grid.alphabet == Alphabet::characters; };
  const bool all_text = std::ranges::all_of(sheets_, is_text);
  Grid level{height_, width_, std::vector(height_ * width_, role_id(Role::wall)),
             all_text ? Alphabet::characters : Alphabet::ids};
  // Seen from the side, every floor has the level's lower edge beneath it.
  const bool on_the_bottom = legend_.spec().movement.view == Movement::View::side;
  for (std::size_t i = 0; i < sheets_.size(); ++i) {
    Grid& grid = sheets_[i].grid;
    if (is_text(sheets_[i]) && !all_text && !legend_.spec().ids.empty()) turn_into_ids(grid);
    const std::size_t top = on_the_bottom ? height_ - grid.height : 0;
    for (std::size_t y = 0; y < grid.height; ++y)
      std::copy_n(&grid.values[y * grid.width], grid.width, &level.values[(top + y) * width_ + lefts_[i]]);
    for (Floor& floor : sheets_[i].floors) {
      floor.row += static_cast<std::uint32_t>(top);
      floor.column += static_cast<std::uint32_t>(lefts_[i]);
      label.floors.push_back(std::move(floor));
    }
  }
  return level;
}

}  // namespace softlock::io
