#include "host/render/fix.hpp"

#include "host/io/formats/strings.hpp"
#include "host/render/words.hpp"

namespace softlock::draw {

bool is_worth_fixing(const Explanation& explanation) {
  constexpr std::size_t most_tiles = std::size_t{256} * 256;
  constexpr std::ptrdiff_t most_choices = 256;
  const auto is_choice = [&](TileCode code) {
    const Role role = explanation.legend.tiles()[code].role;
    return role == Role::key || role == Role::door || role == Role::collapsing;
  };
  return explanation.verdict.broken != 0 && explanation.tiles.size() <= most_tiles &&
         std::ranges::count_if(explanation.tiles, is_choice) <= most_choices;
}

std::string fix_heading(const Explanation& explanation) {
  if (explanation.verdict.broken == 0) return {};
  if (!explanation.fix) {
    return is_worth_fixing(explanation)
               ? "No fix was found."
               : "No fix was looked for in a level this large or crowded. 'softlock repair' looks for one.";
  }
  const auto& weights = explanation.legend.spec().repair.weights;
  const std::uint32_t heaviest = std::ranges::max(weights);
  const bool alike =
      std::ranges::all_of(weights, [&](auto weight) { return weight == 0 || weight == heaviest; });
  const std::size_t count = explanation.fix->edits.size();
  const bool says_more = explanation.fix->fewest && (count > 1 || !alike);
  return "Suggested fix: " + io::counted(count, "edit") +
         (!says_more ? ""
          : alike    ? ", the fewest possible"
                     : ", of the least weight possible");
}

std::string sentence_for(const Edit& edit, const Explanation& explanation) {
  const auto noun = [&](TileCode code) {
    return detail::noun(explanation.legend, code, explanation.caption.link_names);
  };
  const std::string place = detail::describe(target_of(edit), explanation.caption);
  const bool from_the_side = explanation.legend.spec().movement.view == Movement::View::side;
  switch (edit.kind) {
    case EditKind::dig:
      return (from_the_side ? "Remove the block at " : "Dig out the wall at ") + place + ".";
    case EditKind::fill: return (from_the_side ? "Add a block at " : "Put a wall at ") + place + ".";
    case EditKind::turn_one_way:
      return "Turn the " + noun(edit.old_tile) + " at " + place + " to point " +
             detail::compass_names.at(edit.new_tile - detail::code::one_way) + ".";
    case EditKind::move_key:
      return "Move the " + noun(edit.new_tile) + " from " +
             detail::describe(source_of(edit), explanation.caption) + " to " + place + ".";
    case EditKind::add_key:
    case EditKind::add_start:
    case EditKind::add_goal: return "Add a " + noun(edit.new_tile) + " at " + place + ".";
    default:
      return "Replace the " + noun(edit.old_tile) + " at " + place + " with " + noun(edit.new_tile) + ".";
  }
}

std::vector<std::string> fix_lines(const Explanation& explanation) {
  std::vector<std::string> lines;
  for (const Edit& edit : edits_of(explanation)) {
    if (lines.size() == most_edits_listed) {
      lines.push_back("... (" + io::with_commas(edits_of(explanation).size() - lines.size()) +
                      " more in the JSON)");
      break;
    }
    const std::string number =
        edits_of(explanation).size() > 1 ? std::to_string(lines.size() + 1) + ". " : "";
    lines.push_back(number + sentence_for(edit, explanation));
  }
  return lines;
}

Explanation with_fix_made(const Explanation& explanation) {
  Explanation fixed{explanation.legend, explanation.caption, explanation.height, explanation.width,
                    explanation.tiles};
  fixed.letters = explanation.letters;
  const auto set = [&](Place place, TileCode code, std::int64_t value) {
    const std::size_t tile = std::size_t{place.row} * fixed.width + place.column;
    fixed.tiles.at(tile) = code;
    const auto letter = static_cast<char32_t>(value);
    const bool is_listed = letter == value && fixed.legend.spec().tiles.contains(letter);
    if (!fixed.letters.empty()) fixed.letters.at(tile) = is_listed ? letter : 0;
  };
  for (const Edit& edit : edits_of(explanation)) {
    set(source_of(edit), edit.old_tile, edit.old_value);
    set(target_of(edit), edit.new_tile, edit.new_value);
  }
  return fixed;
}

}  // namespace softlock::draw
