#include "host/analysis/rooms/room_plan.hpp"

#include <numeric>
#include <tuple>

namespace softlock::detail {
namespace {

std::string quoted(std::string_view text) {
  constexpr size_t longest = 80;
  return std::string("'").append(text.substr(0, longest)).append(text.size() > longest ? "...'" : "'");
}

std::string why_misshapen(const RoomGraph& graph) {
  if (graph.rooms.empty()) return "the graph has no rooms";
  if (graph.rooms.size() > max_rooms) return "the graph has over 100,000 rooms, which is the limit";
  if (graph.passages.size() > max_passages) return "the graph has over 400,000 passages, which is the limit";
  size_t names = 0;
  const auto count = [&](std::string_view) { ++names; };
  for (const RoomGraph::Room& room : graph.rooms) for_each_name(room.label, count);
  for (size_t i = 0; i < graph.passages.size(); ++i) {
    const RoomGraph::Passage& passage = graph.passages[i];
    for_each_name(passage.label, count);
    if (const u32 room = std::max(passage.from, passage.to); room >= graph.rooms.size())
      return "passage " + std::to_string(i) + ": there is no room " + std::to_string(room);
  }
  return names > max_room_names ? "the graph's labels have over 1,000,000 names, which is the limit" : "";
}

/// All that is not floor. Calls `unknown(name)` for a name with no role.
template <class Unknown>
std::vector<TileCode> codes_of(std::string_view label, const NameCodes::Table& table, Unknown unknown) {
  std::vector<TileCode> codes;
  for_each_name(label, [&](std::string_view name) {
    const auto found = table.find(name);
    if (found == table.end()) unknown(name);
    const TileCode code = found == table.end() ? unknown_tile : found->second;
    if (code != code::floor) codes.push_back(code);
  });
  return codes;
}

}  // namespace

NameCodes::NameCodes(const Legend& legend) : side_view(legend.spec().movement.view == Movement::View::side) {
  for (const auto& [name, tile] : legend.spec().rooms) rooms[name] = legend.find(tile);
  // `each` means nothing here, so doors that differ only in that share a code.
  for (const auto& [name, tile] : legend.spec().passages) {
    const TileCode joined = legend.find({tile.role, tile.kind, tile.lock});
    passages[name] = joined != unknown_tile ? joined : legend.find(tile);
  }
}

RoomPlan::RoomPlan(const RoomGraph& graph, const NameCodes& names) : fault(why_misshapen(graph)) {
  if (names.side_view) fault = "it is a room graph, and the legend is for tiles that are seen from the side";
  if (!fault.empty()) return;
  rooms.reserve(graph.rooms.size());
  for (const RoomGraph::Room& room : graph.rooms) {
    rooms.push_back(codes_of(room.label, names.rooms, [&](std::string_view name) {
      if (fault.empty())
        fault = "room " + quoted(room.id) + ": the name " + quoted(name) + " has no role in [rooms]";
    }));
  }

  using Wanted = std::tuple<u32, u32, std::vector<TileCode>>;
  std::multimap<Wanted, size_t> unpaired;  // One-way passages, by the edge that would be their way back.
  for (u32 i = 0; i < graph.passages.size(); ++i) {
    const RoomGraph::Passage& edge = graph.passages[i];
    std::vector<TileCode> parts = codes_of(edge.label, names.passages, [&](std::string_view name) {
      if (!fault.empty()) return;
      fault = "the passage from " + quoted(graph.rooms[edge.from].id) + " to " +
              quoted(graph.rooms[edge.to].id) + ": the name " + quoted(name) + " has no role in [passages]";
    });
    if (std::ranges::count(parts, code::wall) != 0) continue;
    if (graph.directed) {
      Wanted own = {edge.from, edge.to, parts};
      std::ranges::sort(std::get<2>(own));
      if (const auto first = unpaired.lower_bound(own); first != unpaired.end() && first->first == own) {
        passages[unpaired.extract(first).mapped()].edge_back = i;
        continue;
      }
      std::swap(std::get<0>(own), std::get<1>(own));
      unpaired.emplace(std::move(own), passages.size());
    }
    passages.push_back({edge.from, edge.to, i, graph.directed ? no_place : i, std::move(parts)});
  }
}

u32 RoomPlan::count_zones() const {
  std::vector<u32> parents(rooms.size());
  std::iota(parents.begin(), parents.end(), 0U);
  for (const Passage& passage : passages) {
    if (passage.plain()) unite_roots(parents.data(), passage.from, passage.to);
  }
  u32 zones = 0;
  for (u32 room = 0; room < parents.size(); ++room) zones += parents[room] == room ? 1 : 0;
  return zones;
}

}  // namespace softlock::detail
