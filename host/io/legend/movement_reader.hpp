// The [movement] table of a legend file.
#pragma once

#include <span>

#include "host/io/legend/jump_arcs.hpp"
#include "host/io/legend/role_reader.hpp"
#include "softlock/batch.hpp"

namespace softlock::io {

class MovementReader {
 public:
  explicit MovementReader(const RoleReader& reader) : reader_(reader) {}

  Movement read(const toml::table& table) {
    if (const toml::node* grid = table.get("grid"))
      movement_.grid = static_cast<Movement::Grid>(choice("grid", *grid, grid_names));
    if (const toml::node* wrap = table.get("wrap"))
      movement_.wrap = static_cast<Movement::Wrap>(choice("wrap", *wrap, wrap_names));
    if (const toml::node* view = table.get("view"))
      movement_.view = static_cast<Movement::View>(choice("view", *view, view_names));
    for (const auto& [key, value] : table) {
      if (key == "start") {
        movement_.start = start_of(value);
      } else if (key == "goal") {
        movement_.goal = static_cast<Movement::Edge>(choice("goal", value, edge_names));
      } else if (key != "grid" && key != "wrap" && key != "view") {
        read_side_setting(key, value);
      }
    }
    return movement_;
  }

 private:
  void read_side_setting(const toml::key& key, const toml::node& value) {
    const std::string name = in_quotes(key.str());
    if (key == "drift") {
      if (!value.is_boolean()) reader_.refuse(value.source(), "'drift' is true or false");
      movement_.drift = value.value_or(true);
    } else if (key == "bottom") {
      movement_.solid_bottom = choice("bottom", value, std::array<std::string_view, 2>{"pit", "wall"}) == 1;
    } else if (key == "top") {
      movement_.open_top = choice("top", value, std::array<std::string_view, 2>{"wall", "open"}) == 1;
    } else if (key == "jumps") {
      for (const toml::node& jump : list_of(value, jump_form)) movement_.jumps.push_back(jump_of(jump));
    } else {
      reader_.refuse(key.source(), "unknown name " + name +
                                       "; [movement] has 'grid', 'wrap', 'view', 'start', 'goal', 'drift', "
                                       "'bottom', 'top' and [[movement.jumps]]");
    }
    if (movement_.view != Movement::View::side)
      reader_.refuse(key.source(), name + R"( is only for view = "side")");
    if ((key == "bottom" || key == "top") && movement_.wraps_y())
      reader_.refuse(key.source(), name + " cannot be set, since the level wraps in y");
  }

  [[nodiscard]] std::size_t choice(std::string_view setting, const toml::node& value,
                                   std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, value.value_or(std::string_view()));
    if (found == names.end())
      reader_.refuse(value.source(), in_quotes(setting) + " is one of \"" + join(names, "\", \"") + '"');
    return static_cast<std::size_t>(found - names.begin());
  }

  [[nodiscard]] const toml::array& list_of(const toml::node& node, const char* expected) const {
    if (!node.is_array()) reader_.refuse(node.source(), expected);
    return *node.as_array();
  }

  [[nodiscard]] std::int32_t number_of(const toml::node* node, const toml::node& owner, std::int64_t least,
                                       std::int64_t most, const std::string& expected) const {
    const auto number = node != nullptr ? node->value_exact<std::int64_t>() : std::nullopt;
    if (!number || *number < least || *number > most)
      reader_.refuse((node != nullptr ? *node : owner).source(), expected);
    return static_cast<std::int32_t>(*number);
  }

  [[nodiscard]] Movement::Offset start_of(const toml::node& node) const {
    constexpr auto side = static_cast<std::int64_t>(max_side);
    const std::string form =
        "'start' is a tile, as in start = { x = 2, y = -2 }; -1 is the last column or row";
    const toml::table* const table = node.as_table();
    if (table == nullptr || table->size() != 2) reader_.refuse(node.source(), form);
    return {number_of(table->get("x"), node, -side, side - 1, form),
            number_of(table->get("y"), node, -side, side - 1, form)};
  }

  [[nodiscard]] std::vector<std::vector<Movement::Offset>> measured_arcs(const toml::table& jump) const {
    if (jump.contains("arcs")) reader_.refuse(jump.source(), jump_form);
    const auto measure = [&](const char* name, int most) {
      return number_of(jump.get(name), jump, 1, most,
                       "a jump's " + in_quotes(name) + " is 1 to " + std::to_string(most) + " tiles");
    };
    const int height = measure("height", most_jump_height);
    const int length = measure("length", most_jump_length);
    if (movement_.drift && length < height) {
      reader_.refuse(jump.source(),
                     "a player who drifts down from a height of " + std::to_string(height) +
                         " clears a gap as wide; give at least that 'length', or drift = false");
    }
    return arcs_of_jump(height, length);
  }

  [[nodiscard]] Movement::Jump jump_of(const toml::node& node) const {
    if (!node.is_table()) reader_.refuse(node.source(), jump_form);
    Movement::Jump jump;
    for (const auto& [key, value] : *node.as_table()) {
      if (key == "arcs") {
        for (const toml::node& arc : list_of(value, arc_form)) jump.arcs.push_back(arc_of(arc));
      } else if (key == "needs") {
        jump.needs = reader_.lock_of(value);
      } else if (key == "height" || key == "length") {
        jump.arcs = measured_arcs(*node.as_table());
      } else {
        reader_.refuse(key.source(), "unknown name " + in_quotes(key.str()) + "; " + jump_form);
      }
    }
    if (jump.arcs.empty()) reader_.refuse(node.source(), jump_form);
    return jump;
  }

  [[nodiscard]] std::vector<Movement::Offset> arc_of(const toml::node& node) const {
    std::vector<Movement::Offset> arc;
    Movement::Offset last;
    for (const toml::node& point : list_of(node, arc_form)) {
      const toml::array& pair = list_of(point, arc_form);
      if (pair.size() != 2) reader_.refuse(point.source(), arc_form);
      const auto x = pair[0].value_exact<std::int64_t>();
      const auto y = pair[1].value_exact<std::int64_t>();
      if (!x || !y) reader_.refuse(point.source(), arc_form);
      const auto near = [](std::int64_t to, std::int64_t from) { return to >= from - 1 && to <= from + 1; };
      if (!near(*x, last.x) || !near(*y, last.y) || (*x == last.x && *y == last.y)) {
        reader_.refuse(point.source(), "an arc goes from " + text_of(last.x, last.y) + " to " +
                                           text_of(*x, *y) + ", which is not one of its eight neighbours");
      }
      last = arc.emplace_back(Movement::Offset{static_cast<std::int32_t>(*x), static_cast<std::int32_t>(*y)});
    }
    if (arc.empty()) reader_.refuse(node.source(), arc_form);
    return arc;
  }

  static std::string text_of(std::int64_t x, std::int64_t y) {
    return std::string("[").append(std::to_string(x)).append(", ").append(std::to_string(y)).append("]");
  }

  static constexpr std::array<std::string_view, 4> edge_names = {"north", "east", "south", "west"};
  static constexpr const char* jump_form =
      "each jump is a [[movement.jumps]] table with 'arcs' or else 'height' and 'length', and perhaps "
      "'needs'";
  static constexpr const char* arc_form =
      "'arcs' lists arcs, and each arc lists [x, y] points, as in arcs = [[[0, -1], [1, -1]]]";

  const RoleReader& reader_;
  Movement movement_;
};

}  // namespace softlock::io
