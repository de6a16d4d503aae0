#include "bench/jump_search.hpp"

#include <algorithm>
#include <map>

namespace softlock::bench {
namespace {

using Arc = std::vector<Movement::Offset>;

constexpr auto wall = static_cast<TileCode>(Role::wall);
constexpr auto start = static_cast<TileCode>(Role::start);
constexpr auto goal = static_cast<TileCode>(Role::goal);

constexpr std::uint8_t held = 1;
constexpr std::uint8_t seen = 2;
constexpr std::uint8_t wins = 4;

constexpr std::uint8_t bit_of(int x, int y) {
  const int index = 3 * (y + 1) + x + 1;
  return static_cast<std::uint8_t>(1U << (index > 4 ? index - 1 : index));
}

}  // namespace

JumpSearch::JumpSearch(const Movement& movement, Shape shape)
    : height_(static_cast<int>(shape.height)),
      width_(static_cast<int>(shape.width)),
      pitch_(width_ + 2),
      tiles_((shape.height + 2) * (shape.width + 2), wall),
      steps_(tiles_.size()),
      marks_(tiles_.size()),
      queue_(tiles_.size() + 1),
      last_edge_(tiles_.size()) {
  std::vector<Arc> arcs;
  for (const Movement::Jump& jump : movement.jumps) {
    for (const Arc& arc : jump.arcs) {
      arcs.push_back(arc);
      for (Movement::Offset& point : arcs.emplace_back(arc)) point.x = -point.x;
    }
  }
  add_stages(arcs, 0);
  edges_.resize(tiles_.size() * (stages_.size() / 2 + 3) + 1);  // At most every other tile is a take-off.
}

void JumpSearch::add_stages(const std::vector<Arc>& arcs, std::size_t depth) {
  std::map<Movement::Offset, std::vector<Arc>> branches;
  for (const Arc& arc : arcs) {
    if (arc.size() > depth) branches[arc[depth]].push_back(arc);
  }
  for (const auto& [to, branch] : branches) {
    const Movement::Offset from = depth == 0 ? Movement::Offset{} : branch.front()[depth - 1];
    const std::size_t index = stages_.size();
    stages_.push_back(
        {to.y * pitch_ + to.x, from.y * pitch_ + from.x, bit_of(to.x - from.x, to.y - from.y), 0});
    add_stages(branch, depth + 1);
    stages_[index].skip_to = static_cast<std::uint32_t>(stages_.size());
  }
}

void JumpSearch::find_steps(const TileCode* codes) {
  for (int y = 0; y < height_; ++y)
    std::copy_n(codes + std::ptrdiff_t{y} * width_, width_, &tiles_[(y + 1) * pitch_ + 1]);
  const TileCode* __restrict const tiles = tiles_.data();
  std::uint8_t* __restrict const steps = steps_.data();
  std::uint8_t* __restrict const marks = marks_.data();
  const int pitch = pitch_;
  const int last_row = height_ * pitch;
  for (int at = pitch + 1; at < last_row + pitch - 1; ++at) {
    const auto open = [&](int x, int y) -> std::uint8_t {
      return tiles[at + y * pitch + x] != wall ? 255 : 0;
    };
    const auto straight = [&](int x, int y) { return open(x, y) & bit_of(x, y); };
    const auto slanting = [&](int x, int y) { return straight(x, y) & (open(x, 0) | open(0, y)); };
    const int all = straight(0, -1) | straight(0, 1) | straight(-1, 0) | straight(1, 0) | slanting(-1, -1) |
                    slanting(1, -1) | slanting(-1, 1) | slanting(1, 1);
    steps[at] = static_cast<std::uint8_t>(tiles[at] == goal ? 0 : all);
    marks[at] = ~open(0, 1) & held;
  }
  std::fill_n(marks + last_row, pitch, 0);
  std::ranges::fill(last_edge_, 0);
}

inline void JumpSearch::visit(int from, int to) {
  edges_[++edge_count_] = {from, last_edge_[to]};
  last_edge_[to] = edge_count_;
  queue_[queued_] = to;
  queued_ += (marks_[to] & seen) == 0 ? 1 : 0;
  marks_[to] |= seen;
}

Rules JumpSearch::judge(const TileCode* codes) {
  find_steps(codes);
  const Rules lacking = (std::ranges::count(tiles_, start) == 1 ? 0 : rule::start) |
                        (std::ranges::count(tiles_, goal) != 0 ? 0 : rule::goal);
  if (lacking != 0) return lacking;

  queued_ = edge_count_ = 0;
  const auto first = static_cast<int>(std::ranges::find(tiles_, start) - tiles_.begin());
  visit(first, first);
  int footholds = 0;
  for (int done = 0; done < queued_; ++done) {
    const int at = queue_[done];
    const auto step = [&](int x, int y) {
      if ((steps_[at] & bit_of(x, y)) != 0) visit(at, at + y * pitch_ + x);
    };
    if ((marks_[at] & held) == 0) {
      step(-1, 1);
      step(0, 1);
      step(1, 1);
      continue;
    }
    ++footholds;
    step(-1, 0);
    step(1, 0);
    for (std::size_t i = 0; i < stages_.size();) {
      const Stage& stage = stages_[i];
      const bool possible = (steps_[at + stage.from] & stage.direction) != 0;
      if (possible) visit(at, at + stage.offset);
      i = possible && (marks_[at + stage.offset] & held) == 0 ? i + 1 : stage.skip_to;
    }
  }

  const auto goals =
      std::remove_if(queue_.begin(), queue_.begin() + queued_, [&](int at) { return tiles_[at] != goal; });
  int count = static_cast<int>(goals - queue_.begin());
  if (count == 0) return rule::unwinnable;
  for (int done = 0; done < count && footholds != 0; ++done) {
    footholds -= marks_[queue_[done]] & held;
    for (int edge = last_edge_[queue_[done]]; edge != 0; edge = edges_[edge].earlier) {
      const int from = edges_[edge].from;
      queue_[count] = from;
      count += (marks_[from] & wins) == 0 ? 1 : 0;
      marks_[from] |= wins;
    }
  }
  return footholds == 0 ? 0 : rule::dead_end;
}

}  // namespace softlock::bench
