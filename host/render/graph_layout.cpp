#include "host/render/graph_layout.hpp"

#include <algorithm>

namespace softlock::draw {
namespace {

using detail::no_tile;

constexpr double column_gap = 10;
constexpr double part_gap = 26;

/// A node, or the place where a long edge crosses a row.
struct Slot {
  Point size{};
  u32 row = 0;
  std::vector<u32> above{};
  std::vector<u32> below{};
  Point centre{};
  double row_height = 0;
};

/// Puts each slot of a row as near as it can be to the mean of its neighbours on one side.
void align(std::vector<Slot>& slots, std::vector<u32>& row, std::vector<u32> Slot::*side) {
  for (const u32 index : row) {
    Slot& slot = slots[index];
    if ((slot.*side).empty()) continue;
    double sum = 0;
    for (const u32 other : slot.*side) sum += slots[other].centre.x;
    slot.centre.x = sum / static_cast<double>((slot.*side).size());
  }
  std::ranges::stable_sort(row, {}, [&](u32 index) { return slots[index].centre.x; });

  // Slots that would overlap become a block, which sits at the mean of the places that its members would
  // choose.
  struct Block {
    std::size_t count;
    double width;
    double lefts;  ///< The sum, over its members, of where each would put the block's left edge.
    [[nodiscard]] double left() const { return lefts / static_cast<double>(count); }
  };
  std::vector<Block> blocks;
  for (const u32 index : row) {
    const double width = slots[index].size.x + column_gap;
    Block block{1, width, slots[index].centre.x - width / 2};
    for (; !blocks.empty() && blocks.back().left() + blocks.back().width > block.left(); blocks.pop_back()) {
      const Block& before = blocks.back();
      block = {before.count + block.count, before.width + block.width,
               before.lefts + block.lefts - before.width * static_cast<double>(block.count)};
    }
    blocks.push_back(block);
  }
  auto next = row.begin();
  for (const Block& block : blocks) {
    double x = block.left();
    for (std::size_t i = 0; i < block.count; ++i) {
      Slot& slot = slots[*next++];
      slot.centre.x = x + (slot.size.x + column_gap) / 2;
      x += slot.size.x + column_gap;
    }
  }
}

/// Arranges the slots of one connected part, with its top left at the origin, and returns its size.
Point arrange(std::vector<Slot>& slots, const std::vector<u32>& part) {
  std::vector<std::vector<u32>> rows;
  for (const u32 index : part) {
    rows.resize(std::max<std::size_t>(rows.size(), slots[index].row + 1));
    rows[slots[index].row].push_back(index);
  }
  for (int sweep = 0; sweep < 5; ++sweep) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      align(slots, rows[sweep % 2 == 0 ? i : rows.size() - 1 - i],
            sweep % 2 == 0 ? &Slot::above : &Slot::below);
  }
  double left = slots[part.front()].centre.x;
  for (const u32 index : part) left = std::min(left, slots[index].centre.x - slots[index].size.x / 2);
  Point size;
  for (const std::vector<u32>& row : rows) {
    double height = 0;
    for (const u32 index : row) height = std::max(height, slots[index].size.y);
    for (const u32 index : row) {
      Slot& slot = slots[index];
      slot.centre = {slot.centre.x - left, size.y + height / 2};
      slot.row_height = height;
      size.x = std::max(size.x, slot.centre.x + slot.size.x / 2);
    }
    size.y += height + row_gap;
  }
  return size;
}

/// The slots that an edge passes, with a new one in each row between its ends.
std::vector<u32> thread_edge(std::vector<Slot>& slots, std::vector<u32>& part, u32 from, u32 to) {
  const bool down = slots[from].row < slots[to].row;
  std::vector<u32> chain = {down ? from : to};
  const u32 last = down ? to : from;
  for (u32 row = slots[chain.front()].row + 1; row < slots[last].row; ++row) {
    chain.push_back(part.emplace_back(static_cast<u32>(slots.size())));
    slots.push_back({{}, row});
  }
  chain.push_back(last);
  for (std::size_t i = 1; i < chain.size() && slots[from].row != slots[to].row; ++i) {
    slots[chain[i - 1]].below.push_back(chain[i]);
    slots[chain[i]].above.push_back(chain[i - 1]);
  }
  if (!down) std::ranges::reverse(chain);
  return chain;
}

/// Two points a slot. An edge within a row leaves and enters at the bottom.
std::vector<Point> points_of(const std::vector<Slot>& slots, const std::vector<u32>& chain) {
  const double leaves = slots[chain.back()].row < slots[chain.front()].row ? -0.5 : 0.5;
  const double enters = slots[chain.back()].row > slots[chain.front()].row ? -0.5 : 0.5;
  std::vector<Point> points;
  for (const u32 index : chain) {
    const Slot& slot = slots[index];
    points.push_back(slot.centre +
                     Point{0, index == chain.front() ? leaves * slot.size.y : enters * slot.row_height});
    points.push_back(slot.centre +
                     Point{0, index == chain.back() ? enters * slot.size.y : leaves * slot.row_height});
  }
  return points;
}

}  // namespace

void walk_from(u32 root, const Adjacency& edges, std::vector<u32>& parents, std::vector<u32>& order) {
  const std::size_t first = order.size();
  parents[order.emplace_back(root)] = root;
  for (const auto* next : {&edges.out, &edges.both}) {
    for (std::size_t i = first; i < order.size(); ++i) {
      const u32 from = order[i];
      for (const u32 to : (*next)[from]) {
        if (parents[to] == no_tile) parents[order.emplace_back(to)] = from;
      }
    }
  }
}

GraphLayout lay_out(std::span<const Point> sizes, std::span<const std::pair<u32, u32>> edges,
                    const Adjacency& directed) {
  std::vector<Slot> slots(sizes.size());
  std::vector<u32> parents(sizes.size(), no_tile);
  std::vector<std::vector<u32>> parts;
  std::vector<std::size_t> part_of(sizes.size());
  for (u32 root = 0; root < sizes.size(); ++root) {
    if (parents[root] != no_tile) continue;
    walk_from(root, directed, parents, parts.emplace_back());
    for (const u32 node : parts.back()) {
      slots[node] = {sizes[node], node == root ? 0 : slots[parents[node]].row + 1};
      part_of[node] = parts.size() - 1;
    }
  }
  std::vector<std::vector<u32>> chains;
  for (const auto& [from, to] : edges) chains.push_back(thread_edge(slots, parts[part_of[from]], from, to));

  // The root's part has the first shelf to itself.
  GraphLayout layout;
  Point next;
  for (const std::vector<u32>& part : parts) {
    const Point size = arrange(slots, part);
    if (&part == parts.data() + 1) {
      layout.apart_from = layout.size.y;
      next = {0, layout.size.y + part_gap};
    } else if (next.x != 0 && next.x + size.x > std::max(layout.size.x, 300.0)) {
      next = {0, layout.size.y};
    }
    for (const u32 index : part) slots[index].centre = slots[index].centre + next;
    layout.size = {std::max(layout.size.x, next.x + size.x), std::max(layout.size.y, next.y + size.y)};
    next.x += size.x + part_gap;
  }
  for (u32 node = 0; node < sizes.size(); ++node) layout.centres.push_back(slots[node].centre);
  for (const std::vector<u32>& chain : chains) layout.edges.push_back(points_of(slots, chain));
  return layout;
}

}  // namespace softlock::draw
