// Room graphs and their explanations for a terminal.
#include "host/render/rooms/room_words.hpp"
#include "host/render/scene.hpp"
#include "host/render/terminal.hpp"

namespace softlock {
namespace {

using detail::u32;

/// Bare where that cannot be misread.
std::string id_of(const RoomGraph& graph, u32 room) {
  const std::string& id = graph.rooms[room].id;
  const std::string quoted = io::excerpt(id);
  return id.empty() || id.find_first_of(" ,>") != std::string::npos || quoted.size() != id.size() + 2 ? quoted
                                                                                                      : id;
}

std::string list_of(const RoomGraph& graph, std::span<const u32> rooms, std::string_view separator) {
  constexpr std::size_t most_shown = 200;
  std::vector<std::string> ids;
  for (const u32 room : rooms.first(std::min(rooms.size(), most_shown))) ids.push_back(id_of(graph, room));
  if (rooms.size() > most_shown)
    ids.push_back("... (" + io::with_commas(rooms.size() - most_shown) + " more in the JSON)");
  return io::join(ids, separator);
}

using NameCounts = std::map<std::string_view, std::uint64_t>;

/// " [e,k]", or nothing. Counts the names.
std::string bracketed(std::string_view label, NameCounts& counts) {
  std::vector<std::string_view> names;
  detail::for_each_name(label, [&](std::string_view name) { ++counts[names.emplace_back(name)]; });
  return names.empty() ? "" : " [" + io::printable(io::join(names, ",")) + "]";
}

std::string key_to(const NameCounts& counts, const detail::NameCodes::Table& codes, const std::string& table,
                   const Legend& legend, draw::Ink ink) {
  std::string text = counts.empty() ? "" : "\n  [" + table + "]\n";
  for (const auto& [name, count] : counts) {
    const auto found = codes.find(name);
    const TileCode code = found == codes.end() ? unknown_tile : found->second;
    const std::string meaning =
        code == detail::code::collapsing ? "collapsing" : detail::describe(legend, code);
    text.append("  ")
        .append(draw::padded(io::excerpt(name) + ", " + io::counted(count, "time"), 22))
        .append(" ")
        .append(ink(code == unknown_tile ? "1;41" : "", meaning))
        .append("\n");
  }
  return text;
}

}  // namespace

std::string to_text(const RoomExplanation& explanation, bool colour) {
  const draw::Ink ink{colour};
  const RoomGraph& graph = explanation.graph;
  std::string text = ink("1", detail::room_heading(explanation.caption, graph, explanation.legend)) + "\n" +
                     detail::room_outcome(explanation, "\n") + "\n";
  text += draw::causes_text(explanation, ink);
  const auto add = [&](const std::string& line) { text += draw::paragraph("", 2, line); };
  const bool lists_reach = draw::reach_is_shown(explanation);
  if (explanation.win || explanation.dead_end || lists_reach) text += "\n";
  if (lists_reach) add("The player can get to: " + list_of(graph, explanation.reached, ", "));
  if (const auto& lost = explanation.dead_end) {
    add("Lost in " + io::counted(lost->play.passages.size(), "step") + ": " +
        list_of(graph, lost->play.rooms, " > "));
    add("Trapped in: " + list_of(graph, lost->trapped, ", "));
  }
  if (const auto& win = explanation.win) {
    add("Won in " + io::counted(win->rooms.size(), "step") + ": " + list_of(graph, win->rooms, " > ") +
        " > the goal");
  }
  return text;
}

std::string show(const Legend& legend, const RoomGraph& graph, const Caption& caption, bool colour) {
  const draw::Ink ink{colour};
  NameCounts in_rooms;
  NameCounts in_passages;
  std::vector<std::vector<std::string>> exits(graph.rooms.size());
  for (const RoomGraph::Passage& passage : graph.passages) {
    if (std::max(passage.from, passage.to) >= exits.size())
      throw Error(ErrorCode::bad_batch, why_invalid(graph, legend));
    const std::string names = bracketed(passage.label, in_passages);
    exits[passage.from].push_back(id_of(graph, passage.to) + names);
    if (!graph.directed && passage.to != passage.from)
      exits[passage.to].push_back(id_of(graph, passage.from) + names);
  }
  std::string text = ink("1", detail::room_heading(caption, graph, legend)) + "\n\n";
  for (u32 room = 0; room < exits.size(); ++room) {
    const std::string own = id_of(graph, room) + bracketed(graph.rooms[room].label, in_rooms);
    text.append("  ")
        .append(exits[room].empty() ? own : draw::padded(own, 18) + " > " + io::join(exits[room], ", "))
        .append("\n");
  }
  const detail::NameCodes names(legend);
  return text + key_to(in_rooms, names.rooms, "rooms", legend, ink) +
         key_to(in_passages, names.passages, "passages", legend, ink);
}

}  // namespace softlock
