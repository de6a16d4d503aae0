#include "host/graph/places/side_flood.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/model/locks.hpp"

namespace softlock::detail::side {
namespace {

constexpr u32 longest_jump = 48;
constexpr u32 census_lock = 1U << 16;
constexpr u32 census_other = 1U << 17;  ///< It has some tile but wall, air, the start and plain goals.

/// Adds to `found` all that it leads to by steps to the next higher bit, from the bits `able`.
///
///     able                   0 0 1 1 1 1 0 1     The highest bit is on the left.
///     found                  0 0 0 0 1 0 0 0
///     able + (found & able)  0 1 0 0 0 1 0 1     The carry runs as far as the walk does.
///     ^ able                 0 1 1 1 1 0 0 0
u64 walk_up(u64 found, u64 able) { return found | ((able + (found & able)) ^ able); }

/// Likewise to the next lower bit. No carry runs that way, so it takes shifts.
u64 walk_down(u64 found, u64 able) {
  if (((found & able) >> 1 & ~found) == 0) return found;
  SOFTLOCK_UNROLL
  for (u32 distance = 1; distance < 64; distance *= 2) {
    found |= (found & able) >> distance;
    able &= able << distance;
  }
  return found;
}

template <class T>
const T& at(const void* base, int bytes) {
  return *reinterpret_cast<const T*>(static_cast<const char*>(base) + bytes);
}

/// The stages that can take a player anywhere that a fall cannot.
std::vector<bool> useful(const std::vector<Stage>& stages, bool drift) {
  std::vector<bool> found(stages.size());
  for (size_t i = stages.size(); --i > 0;) {
    const Stage& stage = stages[i];
    const bool is_fall = stage.direction == south || (drift && southward[stage.direction] > 0);
    if (found[i] || stage.parent == 0 || !is_fall) found[i] = found[stage.parent] = true;
  }
  return found;
}

}  // namespace

Flooder::Flooder(const CompiledLegend& legend)
    : legend_(legend), unfit_roles_(census_link | census_lock), sky_(sky_rows(legend.spec.movement)) {
  const std::vector<Stage> stages = list_stages(legend, true);
  const std::vector<bool> is_useful = useful(stages, legend.spec.movement.drift);
  struct Known {
    u32 index = 0;
    int west = 0;
    int east = 0;
  };
  std::vector<Known> known(stages.size());
  const auto without_keys = [](const LockTerm& term) { return keys_needed(term, 0) == 0; };
  for (size_t i = 1; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    if (stage.needs != 0) unfit_roles_ |= role_bit(Role::key);
    if (!is_useful[i] || !is_met(legend.flat.terms, legend.flat.tiles[stage.needs], true, without_keys))
      continue;
    const Known& parent = known[stage.parent];
    if (stage.offset.x >= 0 && eastward_hops_ == hops_.size()) ++eastward_hops_;
    constexpr int row_bytes = sizeof(Row);
    const auto word = static_cast<int>(offsetof(Row, unbarred) + stage.direction * sizeof(u64));
    hops_.push_back({parent.index, eastward[stage.direction], stage.offset.y, stage.offset.y * row_bytes,
                     stages[stage.parent].offset.y * row_bytes + word});
    known[i] = {static_cast<u32>(hops_.size()), std::min(parent.west, stage.offset.x),
                std::max(parent.east, stage.offset.x)};
    length_ = std::max(length_, static_cast<u32>(known[i].east - known[i].west));
    rise_ = std::max(rise_, -stage.offset.y);
    drop_ = std::max(drop_, stage.offset.y);
  }
  flying_.resize(hops_.size() + 1);
  padding_ = static_cast<u32>(std::max({rise_, drop_, 1}));
}

inline bool Flooder::prepare(const Grid& grid, const TileCode* codes, u32& roles) {
  if (grid.wraps_y || (grid.wraps_x && grid.width == 1) || length_ > longest_jump) return false;
  if (grid != grid_) set_shape(grid);
  todo_.clear();
  for (u32 strip = 0; strip < strips_; ++strip) {
    if (!survey(strip, codes, roles)) return false;
    (roles & census_other) == 0 ? lay_out<true>(strip) : lay_out<false>(strip);
  }
  return true;
}

inline Flooder::Spot Flooder::spot_of(u32 tile) const {
  const u32 stride = 64 - length_;
  const u32 strip = lesser(tile % grid_.width / stride, strips_ - 1);
  return {strip, static_cast<int>(sky_ + tile / grid_.width), bit(tile % grid_.width - strip * stride)};
}

std::optional<Finding> Flooder::judge(const Grid& grid, const TileCode* codes, Rules asked) {
  u32 roles = 0;
  if (!prepare(grid, codes, roles)) return std::nullopt;
  const auto find_start = [&](const TileCode* from) {
    return static_cast<const TileCode*>(std::memchr(from, code::start, codes + grid.area() - from));
  };
  const TileCode* const start = find_start(codes);
  Finding finding =
      judge_census({start != nullptr && find_start(start + 1) == nullptr ? 1U : 0U, roles}, asked);
  const Rules wanted = finding.pending & play_rules;
  finding.pending -= wanted;
  if (wanted == 0 || start == nullptr) return finding;

  std::ranges::fill(flying_, 0);
  flood<true>();
  const auto [strip, row, column] = spot_of(static_cast<u32>(start - codes));
  const auto has_lost_tile = [](const Row& any) { return (any.held & ~any.found[1]) != 0; };
  if ((rows_of(strip)[row].found[1] & column) == 0) {
    finding.broken |= wanted & rule::unwinnable;
  } else if ((wanted & rule::dead_end) != 0 && std::ranges::any_of(rows_, has_lost_tile)) {
    note(false, strip, row, column);
    if (flood<false>()) finding.broken |= rule::dead_end;
  }
  return finding;
}

void Flooder::flood_all(const Grid& grid, const TileCode* codes, u32 start, std::vector<Part>& parts) {
  parts.clear();
  u32 roles = 0;
  if (!prepare(grid, codes, roles)) return;
  std::ranges::fill(flying_, 0);
  flood<true>();
  for (u32 strip = 0; strip < strips_; ++strip) {
    for (u32 y = 0; y < grid.height; ++y) {
      const Row& row = rows_of(strip)[sky_ + y];
      const u64 walks = (row.found[1] >> 1 & row.unbarred[east]) | (row.found[1] << 1 & row.unbarred[west]);
      parts.push_back({y, strip * (64 - length_), 0, row.held, row.found[1],
                       walks | winning_take_offs(&row, hops_.size())});
    }
  }
  for (Row& row : rows_) row.found[1] = ~u64{0};  // So that the forward flood stops at no lost player.
  const auto [strip, row, column] = spot_of(start);
  note(false, strip, row, column);
  flood<false>();
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i].reached = rows_of(static_cast<u32>(i / grid.height))[sky_ + parts[i].row].found[0];
}

void Flooder::set_shape(const Grid& grid) {
  grid_ = {};
  height_ = grid.height + sky_;
  const u32 stride = 64 - length_;
  strips_ =
      static_cast<u32>(ceil_div(grid.wraps_x ? grid.width : greater(grid.width, 64U) - length_, stride));
  news_.resize(strips_);
  terrain_.assign(height_ + 2, {});
  rows_.assign(padding_ + size_t{strips_} * (height_ + padding_), {});
  grid_ = grid;
}

bool Flooder::survey(u32 strip, const TileCode* codes, u32& roles) {
  const u32 width = grid_.width;
  const u32 first = strip * (64 - length_);
  const u32 count = grid_.wraps_x ? 64 : lesser(width - first, 64U);
  const u64 inside = low_bits(count);
  for (u32 y = 0; y < sky_; ++y) terrain_[1 + y].open = {inside};
  std::array<TileCode, 64> wrapped{};
  for (u32 y = 0; y < grid_.height; ++y, codes += width) {
    const TileCode* tiles = codes + first;
    if (first + count > width) {
      for (u32 done = 0, from = first; done < 64; done += width - std::exchange(from, 0))
        std::memcpy(&wrapped[done], codes + from, lesser(64 - done, width - from));
      tiles = wrapped.data();
    }
    // The two lowest bits of a code tell the four commonest tiles apart.
    static_assert(code::wall == 0 && code::floor == 1 && code::start == 2 && code::goal == 3);
    u64 odd = 0;
    u64 ends = 0;
    u64 sites = 0;
    for (u32 x = 0; x < count; x += 8) {
      const u64 bytes = load_as<u64>(tiles + x);
      odd |= odd_bytes(bytes) << x;
      if ((bytes & ~each_byte(1)) == 0) continue;
      ends |= odd_bytes(bytes >> 1) << x;
      if (const u64 others = bytes & ~each_byte(3); others != 0) sites |= nonzero_bytes(others) << x;
    }
    const u64 open = (odd | ends | sites) & inside;
    ends &= inside & ~sites;
    roles |=
        ((ends & odd) != 0 ? role_bit(Role::goal) : 0) | ((ends & ~odd) != 0 ? role_bit(Role::start) : 0);
    Terrain<Bits>& terrain =
        terrain_[1 + sky_ + y] = {{open}, {inside & ~open}, {}, {}, {}, {}, {}, {ends & odd}};
    for (sites &= inside; sites != 0; sites &= sites - 1) {
      const u32 x = lowest_bit(sites);
      if (tiles[x] == unknown_tile) return false;
      const FlatTile& meaning = legend_.flat.tiles[tiles[x]];
      roles |= meaning.census | census_other | (tiles[x] >= legend_.flat.first_door ? census_lock : 0);
      if (meaning.role == Role::deadly) terrain.open.word ^= bit(x);
      terrain.sort(legend_.flat, tiles[x], [&](Bits& set) { set.word |= bit(x); });
    }
  }
  if (legend_.spec.movement.solid_bottom) terrain_[height_].hold = {inside};
  return (roles & unfit_roles_) == 0;
}

template <bool Bare>
void Flooder::lay_out(u32 strip) {
  const bool drift = legend_.spec.movement.drift;
  Row* const rows = rows_of(strip);
  const Terrain<Bits>* const first = &terrain_[1];
  News goals;
  for (int y = 0, height = static_cast<int>(height_); y < height; ++y) {
    const auto terrain = [&](int below) {
      const Terrain<Bits>& all = first[y + below];
      return Bare ? Terrain<Bits>{all.open, all.wall, {}, {}, all.hold, {}, {}, all.goal} : all;
    };
    const Terrain<Bits> here = terrain(0);
    const auto facing = [&](u32 direction, auto pick) {
      const u64 word = pick(terrain(southward[direction])).word;
      return Bits{eastward[direction] > 0 ? word >> 1 : eastward[direction] < 0 ? word << 1 : word};
    };
    const Bits held = held_up(here, facing);
    Row row;
    SOFTLOCK_UNROLL
    for (u32 direction = 0; direction < direction_count; ++direction) {
      const Bits able = unbarred(here, facing, direction) - here.goal;
      row.unbarred[direction] = able.word;
      row.plain[direction] = without_jumping(here, held, able, direction, drift).word;
    }
    row.held = (held - here.goal).word;
    row.found[0] = row.jumped = 0;
    row.found[1] = here.goal.word;
    rows[y] = row;
    if (here.goal.word != 0) goals.add(y, here.goal.word);
  }
  news_[strip] = goals;
  if (goals.columns != 0) todo_.push_back(strip);
}

inline void Flooder::note(bool backward, u32 strip, int row, u64 bits) {
  u64& found = rows_of(strip)[row].found[backward];
  if ((bits & ~found) == 0) return;
  if (news_[strip].columns == 0) todo_.push_back(strip);
  news_[strip].add(row, bits & ~found);
  found |= bits;
}

template <bool Backward>
bool Flooder::flood() {
  const u32 stride = 64 - length_;
  while (!todo_.empty()) {
    const u32 strip = todo_.back();
    todo_.pop_back();
    Row* const rows = rows_of(strip);
    News news = std::exchange(news_[strip], {});
    if constexpr (Backward) {
      go_backward(rows, news);
    } else if (go_forward(rows, news)) {
      return true;
    }
    // Over a wrap, the first strip follows the last.
    const auto distance_to_next = [&](u32 from) { return lesser(stride, grid_.width - from * stride); };
    const u32 next = strip + 1 < strips_ ? strip + 1 : 0;
    const u32 before = (strip != 0 ? strip : strips_) - 1;
    for (int y = news.top; y <= news.bottom && (grid_.wraps_x || next != 0); ++y)
      note(Backward, next, y, rows[y].found[Backward] >> distance_to_next(strip));
    for (int y = news.top; y <= news.bottom && (grid_.wraps_x || strip != 0); ++y)
      note(Backward, before, y, rows[y].found[Backward] << distance_to_next(before));
  }
  return false;
}

// Each round sweeps down from the news, walking and falling, and jumps from every new tile that holds a
// player up. At the end, `news` covers every row that has changed.
bool Flooder::go_forward(Row* rows, News& news) {
  for (News round = news; round.columns != 0;) {
    News next;
    bool changed = false;
    for (int y = round.top; y < static_cast<int>(height_) && (y <= round.bottom + 1 || changed); ++y) {
      Row& row = rows[y];
      const Row& above = rows[y - 1];
      const u64 falling = above.found[0];
      u64 found = row.found[0] | (falling & above.plain[south]) | (falling & above.plain[south_east]) << 1 |
                  (falling & above.plain[south_west]) >> 1;
      found = walk_down(walk_up(found, row.plain[east]), row.plain[west]);
      changed = found != row.found[0];
      row.found[0] = found;
      const u64 take_offs = found & row.held & ~row.jumped;
      if (changed || y <= round.bottom) news.add(y, found);
      if (take_offs == 0) continue;
      if ((take_offs & ~row.found[1]) != 0) return true;
      row.jumped |= take_offs;
      const auto arrive = [&](int to, u64 tiles) {
        const u64 fresh = tiles & ~rows[to].found[0];
        if (fresh == 0) return;
        rows[to].found[0] |= fresh;
        next.add(to, fresh);
      };
      arrive(y - 1, take_offs & row.plain[north]);
      u64* flying = flying_.data();
      *flying = take_offs;
      for (const Hop& hop : hops_) {
        const u64 tiles = std::rotl(flying_[hop.parent] & at<u64>(&row, hop.unbarred), hop.east);
        *++flying = tiles & ~rows[y + hop.to_row].held;
        arrive(y + hop.to_row, tiles);
      }
    }
    round = next;
  }
  return false;
}

// Each round tries the take-offs that are near enough to the news to have gained. It goes upward, since most
// tiles then win by a fall, before their turn.
void Flooder::go_backward(Row* rows, News& news) {
  sweep_up(rows, news);
  for (News round = news; round.columns != 0;) {
    const u32 lowest = lowest_bit(round.columns);
    const u64 near =
        low_bits(highest_bit(round.columns) + length_ + 1) & ~low_bits(lowest - lesser(lowest, length_));
    const int top = greater(round.top - drop_, 0);
    const int bottom = lesser(round.bottom + greater(rise_, 1), static_cast<int>(height_) - 1);
    round = {};
    for (int y = bottom; y >= top; --y) {
      Row& row = rows[y];
      const u64 untold = row.held & ~row.found[1] & near;
      if (untold == 0) continue;
      // Most goals are to the east. If those arcs gain, the others can wait for the next round.
      u64 gained =
          untold & (winning_take_offs(&row, eastward_hops_) | (row.plain[north] & rows[y - 1].found[1]));
      const u64 waiting = gained != 0 ? untold : 0;
      if (gained == 0) gained = untold & winning_take_offs(&row, hops_.size());
      if (gained == 0) continue;
      row.found[1] |= gained;
      News swept = {y, y, gained};
      sweep_up(rows, swept);
      round.add(swept);
      round.columns |= waiting & ~row.found[1];
    }
    news.add(round);
  }
}

// Undoes the walks and falls that lead to the news, and adds what that finds.
void Flooder::sweep_up(Row* rows, News& news) {
  int y = news.bottom;
  int top = news.top;
  u64 columns = news.columns;
  for (u64 below = rows[y + 1].found[1]; y >= 0 && y >= top - 1; --y) {
    Row& row = rows[y];
    u64 found = row.found[1] | (below & row.plain[south]) | (below >> 1 & row.plain[south_east]) |
                (below << 1 & row.plain[south_west]);
    if (row.held != 0) found = walk_down(walk_up(found, row.plain[west] >> 1), row.plain[east] << 1);
    if (found != row.found[1]) top = lesser(top, y);
    columns |= found ^ row.found[1];
    row.found[1] = below = found;
  }
  news.add(top, columns);
}

u64 Flooder::winning_take_offs(const Row* row, size_t hop_count) {
  u64* const flying = flying_.data();
  const Hop* const hops = hops_.data();
  for (size_t stage = hop_count; stage > 0; --stage) {
    const Hop hop = hops[stage - 1];
    const Row& to = at<Row>(row, hop.to);
    const u64 winning = to.found[1] | (std::exchange(flying[stage], 0) & ~to.held);
    flying[hop.parent] |= std::rotr(winning, hop.east) & at<u64>(row, hop.unbarred);
  }
  return std::exchange(flying[0], 0);
}

}  // namespace softlock::detail::side
