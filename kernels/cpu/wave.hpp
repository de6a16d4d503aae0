// Breadth-first search on bitboards, for one level on a square grid of any size.
//
// The level is cut into square blocks, each kept by colour as in checkered.hpp. A step touches only the
// blocks that a front is in, so a wave costs what it covers. A wave runs in one of several *worlds*: copies
// of the grid that each remember what they have seen.
#pragma once

#include "kernels/cpu/block_lines.hpp"
#include "kernels/cpu/buffer.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// `Row` is u16, u32 or u64, for blocks that are 16, 32 or 64 tiles wide. No result depends on it.
template <class Row>
class WaveKernel {
  using Half = BlockLines<Row>;
  using Part = typename Half::Part;
  static constexpr u32 side = Half::side;
  static constexpr u32 last_pair = Half::pairs - 1;

 public:
  /// Some tiles of one *cell*, which is one colour of one block and has the number `2 * block + colour`.
  struct Front {
    Half tiles;
    u32 cell;
  };

  /// Room for up to `worlds` worlds.
  SOFTLOCK_INLINE WaveKernel(u32 height, u32 width, u32 worlds, Buffer& storage)
      : height_(height),
        width_(width),
        across_(static_cast<u32>(ceil_div(width, side))),
        cell_count_(2 * across_ * static_cast<u32>(ceil_div(height, side))) {
    const size_t halves = size_t{cell_count_} * worlds;
    ground_ = reinterpret_cast<Ground*>(storage.reserve<u8>(
        cell_count_ * (sizeof(Ground) + 2 * sizeof(Front) + 2 * sizeof(u32)) + halves * sizeof(Half)));
    fronts_ = reinterpret_cast<Front*>(ground_ + cell_count_);
    spare_fronts_ = fronts_ + cell_count_;
    unseen_ = worlds_ = reinterpret_cast<Half*>(spare_fronts_ + cell_count_);
    slots_ = reinterpret_cast<u32*>(worlds_ + halves);
    leaving_ = slots_ + cell_count_;
  }

  /// Takes a level's walkable tiles from a row-major stream, which must have 9 spare bytes. It has no marks,
  /// barred steps or fronts. The wave is in world 0, which has seen nothing.
  SOFTLOCK_INLINE void load(const u64* stream, size_t first) {
    const size_t width = width_;
    Ground* ground = ground_;
    for (u32 top = 0; top < height_; top += side) {
      for (u32 left = 0; left < width; left += side, ground += 2) {
        Half rows[2] = {};
        const size_t corner = first + top * width + left;
        for (u32 y = 0, end = lesser(side, height_ - top); y < end; ++y)
          rows[y % 2].set_line(y / 2, static_cast<Row>(bits_from(stream, corner + y * width)));
        for (u32 i = 0; i < Half::part_count; ++i) {
          swap_odd_columns(rows[0].parts[i], rows[1].parts[i], Part{} + upper_columns<Row>(0));
          for (u32 colour = 0; colour < 2; ++colour)
            ground[colour].open.parts[i] = rows[colour].parts[i] & static_cast<Row>(low_bits(width_ - left));
        }
        ground[0].marks = ground[1].marks = ground[0].exits = ground[1].exits = Half{};
      }
    }
    if (cell_count_ != 2) find_exits();
    directed_ = has_marks_ = false;
    open_world(0);
    enter_world(0);
  }

  /// Makes run() stop when a front comes to a tile, which must have no mark yet.
  SOFTLOCK_INLINE void mark(u32 y, u32 x, bool really = true) {
    ground_[cell_of(y, x)].marks.flip(y, x, really);
    has_marks_ = true;
  }

  /// Allows or forbids a step in a direction (north 0, east 1, south 2, west 3) onto a tile, if there is one.
  SOFTLOCK_INLINE void allow(u32 y, u32 x, u32 direction, bool allowed) {
    if (y >= height_ || x >= width_) return;
    for (u32 cell = 0; cell < cell_count_ && !directed_; ++cell) {
      for (Half& tiles : ground_[cell].enter) tiles = ground_[cell].open;
    }
    directed_ = true;
    Half& tiles = ground_[cell_of(y, x)].enter[entry_of(direction, y)];
    tiles.flip(y, x, tiles.has(y, x) != allowed);
  }

  /// Forbids the steps that a one-way tile does, or their reverses for a wave that goes `backward`.
  SOFTLOCK_INLINE void add_arrow(u32 y, u32 x, u32 arrow, bool backward = false) {
    const auto row = [&](u32 direction)
                         SOFTLOCK_LAMBDA { return y + (direction % 2 == 0 ? direction - 1 : 0); };
    const auto column = [&](u32 direction)
                            SOFTLOCK_LAMBDA { return x + (direction % 2 == 0 ? 0 : 2 - direction); };
    backward ? allow(row(arrow), column(arrow), arrow, false) : allow(y, x, arrow ^ 2, false);
    for (u32 turn = 1; turn < 4; ++turn) {
      const u32 way = (arrow + turn) % 4;
      backward ? allow(y, x, way ^ 2, false) : allow(row(way), column(way), way, false);
    }
  }

  /// These make a world that has seen nothing, or that has seen what the wave's own world has.
  SOFTLOCK_INLINE void open_world(u32 world) {
    for (u32 cell = 0; cell < cell_count_; ++cell) worlds_[world * cell_count_ + cell] = ground_[cell].open;
  }
  SOFTLOCK_INLINE void copy_to_world(u32 world) {
    for (u32 cell = 0; cell < cell_count_; ++cell) {
      worlds_[world * cell_count_ + cell] = unseen_[cell];
      keep_loop();
    }
  }

  /// Drops the fronts, and goes on in a world.
  SOFTLOCK_INLINE void enter_world(u32 world) {
    unseen_ = worlds_ + world * cell_count_;
    front_count_ = 0;
  }

  /// Adds a tile to the fronts, whether or not it has been seen.
  SOFTLOCK_INLINE void seed(u32 y, u32 x) { merge(cell_of(y, x), Half::only(y, x)); }

  [[nodiscard]] SOFTLOCK_INLINE u32 front_count() const { return front_count_; }
  [[nodiscard]] SOFTLOCK_INLINE const Front& front(u32 i) const { return fronts_[i]; }
  [[nodiscard]] SOFTLOCK_INLINE bool holds(const Front& front, u32 y, u32 x) const {
    return front.cell == cell_of(y, x) && front.tiles.has(y, x);
  }

  /// Forgets having seen any of a front's cell.
  SOFTLOCK_INLINE void forget(const Front& front) { unseen_[front.cell] = ground_[front.cell].open; }

  /// Takes steps until a front comes to a mark, and returns true, or until none can move. In that case the
  /// last tiles that were reached stay the fronts. It takes at most `most` steps, and adds them to `steps`.
  SOFTLOCK_INLINE bool run(u32& steps, u32 most = ~u32{0}) {
    return directed_ ? run_as<true>(steps, most) : run_as<false>(steps, most);
  }

  /// Calls `visit(y, x)` for each tile of the fronts.
  template <class Visit>
  SOFTLOCK_INLINE void for_each_in_front(Visit visit) const {
    for (u32 i = 0; i < front_count_; ++i) for_each(fronts_[i].tiles, fronts_[i].cell, visit);
  }

  /// Likewise for those that are marked. A tile leaves its front unless `goes_on` returns true.
  template <class GoesOn>
  SOFTLOCK_INLINE void sift_marks(GoesOn goes_on) {
    for (Front* front = fronts_; front != fronts_ + front_count_; ++front) {
      for_each(front->tiles & ground_[front->cell].marks, front->cell, [&](u32 y, u32 x) SOFTLOCK_LAMBDA {
        if (!goes_on(y, x)) front->tiles = front->tiles - Half::only(y, x);
      });
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE bool has_seen(u32 y, u32 x) const {
    const u32 cell = cell_of(y, x);
    return ground_[cell].open.has(y, x) && !unseen_[cell].has(y, x);
  }

  /// Counts as seen all that any of the first `worlds` worlds has seen, except marked tiles.
  SOFTLOCK_INLINE void gather_seen(u32 worlds) {
    for (u32 cell = 0; cell < cell_count_; ++cell) {
      Half unseen = worlds_[cell];
      for (u32 world = 1; world < worlds; ++world) unseen = unseen & worlds_[world * cell_count_ + cell];
      unseen_[cell] = unseen | ground_[cell].marks;
    }
  }

  SOFTLOCK_INLINE void see(u32 y, u32 x) {
    Half& unseen = unseen_[cell_of(y, x)];
    unseen.flip(y, x, unseen.has(y, x));
  }

  /// How many tiles are walkable, and how many of those have not been seen.
  [[nodiscard]] SOFTLOCK_INLINE u32 open_count() const {
    u32 total = 0;
    for (u32 cell = 0; cell < cell_count_; ++cell) total += ground_[cell].open.count();
    return total;
  }
  [[nodiscard]] SOFTLOCK_INLINE u32 unseen_count() const {
    u32 total = 0;
    for (u32 cell = 0; cell < cell_count_; ++cell) total += unseen_[cell].count();
    return total;
  }

  /// Counts as seen the tiles that have no neighbour, where that is cheap to tell.
  SOFTLOCK_INLINE void see_lone_tiles() {
    if (cell_count_ != 2) return;
    unseen_[0] = unseen_[0] & ground_[1].open.template step<false>(0, nullptr);
    unseen_[1] = unseen_[1] & ground_[0].open.template step<false>(1, nullptr);
  }

  /// Moves (y, x) on, in row-major order, to a tile that has not been seen. Returns whether there is one.
  /// All before it must have been seen.
  SOFTLOCK_INLINE bool find_unseen(u32& y, u32& x) const {
    if (cell_count_ == 2 && !(unseen_[0] | unseen_[1]).any()) return false;
    for (u32 block = x / side; y < height_; ++y, block = 0) {
      for (; block < across_; ++block) {
        const u32 cell = cell_of(y, block * side);
        const Row row = blend(upper_columns<Row>(0), unseen_[cell].line(y % side / 2),
                              unseen_[cell ^ 1].line(y % side / 2));
        if (row == 0) continue;
        x = block * side + lowest_bit(row);
        return true;
      }
    }
    return false;
  }

 private:
  /// What all worlds share. There is one for each cell.
  struct Ground {
    Half open;
    Half marks;
    Half exits;               ///< The tiles beside a walkable one of another block.
    Half enter[entry_count];  ///< The tiles that each kind of step may lead onto. Set only if `directed_`.
  };

  [[nodiscard]] SOFTLOCK_INLINE u32 cell_of(u32 y, u32 x) const {
    return 2 * (y / side * across_ + x / side) + (y + x) % 2;
  }

  template <class Visit>
  SOFTLOCK_INLINE void for_each(const Half& tiles, u32 cell, Visit visit) const {
    const u32 band = cell < 2 ? 0 : cell / 2 / across_;
    const u32 left = (cell / 2 - band * across_) * side;
    tiles.for_each(cell % 2, [&](u32 y, u32 x) SOFTLOCK_LAMBDA { visit(band * side + y, left + x); });
  }

  /// Calls `visit(other cell, its tiles, entry)` for the steps that lead from some tiles out of their block.
  template <class Visit>
  SOFTLOCK_INLINE void for_each_crossing(const Half& tiles, u32 cell, Visit visit) const {
    const u32 other = cell ^ 1;
    if (const Row row = tiles.line(0) & upper_columns<Row>(cell % 2); row != 0 && cell >= 2 * across_)
      visit(other - 2 * across_, Half::only_line(last_pair, row), across_pairs);
    if (const Row row = tiles.line(last_pair) & upper_columns<Row>(other % 2);
        row != 0 && cell + 2 * across_ < cell_count_)
      visit(other + 2 * across_, Half::only_line(0, row), across_pairs);
    if (const Half edge = tiles.east_edge(); edge.any() && (cell / 2 + 1) % across_ != 0)
      visit(other + 2, edge, going_east);
    if (const Half edge = tiles.west_edge(); edge.any() && cell / 2 % across_ != 0)
      visit(other - 2, edge, going_west);
  }

  SOFTLOCK_OUTLINE void find_exits() {
    for (u32 cell = 0; cell < cell_count_; ++cell) {
      for_each_crossing(ground_[cell].open, cell, [&](u32 other, const Half& tiles, Entry) SOFTLOCK_LAMBDA {
        ground_[other].exits = ground_[other].exits | tiles;
      });
    }
  }

  /// Adds tiles to the fronts, which makes them seen.
  SOFTLOCK_INLINE void merge(u32 cell, const Half& tiles) {
    unseen_[cell] = unseen_[cell] - tiles;
    u32& slot = slots_[cell];
    if (slot < front_count_ && fronts_[slot].cell == cell) {
      fronts_[slot].tiles = fronts_[slot].tiles | tiles;
    } else {
      slot = front_count_++;
      fronts_[slot].tiles = tiles;
      fronts_[slot].cell = cell;
    }
  }

  /// Takes the steps that lead out of a front's block. Returns whether one comes to a mark.
  SOFTLOCK_OUTLINE bool cross(const Front& from) {
    bool marked = false;
    const auto enter = [&](u32 cell, const Half& tiles, Entry entry) SOFTLOCK_LAMBDA {
      const Half fresh = (directed_ ? tiles & ground_[cell].enter[entry] : tiles) & unseen_[cell];
      if (!fresh.any()) return;
      merge(cell, fresh);
      marked |= (fresh & ground_[cell].marks).any();
    };
    for_each_crossing(from.tiles & ground_[from.cell].exits, from.cell, enter);
    return marked;
  }

  /// Makes the next fronts from some. Returns whether they have a mark. Those that leave their blocks do so
  /// last, so that until then no two meet.
  template <bool Directed>
  SOFTLOCK_INLINE bool advance(const Front* fronts, u32 count) {
    const Ground* const ground = ground_;
    Half* const unseen = unseen_;
    Front* const next = fronts_;
    u32* const slots = slots_;
    u32* const leaving = leaving_;
    u32 next_count = 0;
    u32 leaving_count = 0;
    Part marks = {};
    for (u32 i = 0; i < count; ++i) {
      const Half tiles = fronts[i].tiles;
      const u32 cell = fronts[i].cell ^ 1;
      const Half fresh = tiles.template step<Directed>(cell % 2, ground[cell].enter) & unseen[cell];
      if ((tiles & ground[cell ^ 1].exits).any()) leaving[leaving_count++] = i;
      if (!fresh.any()) continue;
      unseen[cell] = unseen[cell] - fresh;
      marks |= (fresh & ground[cell].marks).folded();
      next[next_count].tiles = fresh;
      next[next_count].cell = cell;
      slots[cell] = next_count++;
    }
    front_count_ = next_count;
    bool marked = Half::any(marks);
    for (u32 i = 0; i < leaving_count; ++i) marked |= cross(fronts[leaving[i]]);
    return marked;
  }

  /// run(), for the only front of a level of one block. It then stays in registers.
  template <bool Directed, bool Marked>
  SOFTLOCK_INLINE bool run_alone(u32& steps, u32 most) {
    Half tiles = fronts_->tiles;
    Half dark = unseen_[0];
    Half light = unseen_[1];
    const Ground* const ground = ground_;
    const u32 colour = fronts_->cell;
    u32 taken = 0;
    bool marked = false;
    const auto go = [&]<u32 From>(Half& unseen) SOFTLOCK_LAMBDA {
      const Half fresh = tiles.template step<Directed>(1 - From, ground[1 - From].enter) & unseen;
      if (!fresh.any()) return false;
      tiles = fresh;
      unseen = unseen - fresh;
      marked = Marked && (fresh & ground[1 - From].marks).any();
      return ++taken != most && !marked;
    };
    if (colour == 0 || go.template operator()<1>(dark)) {
      while (go.template operator()<0>(light) && go.template operator()<1>(dark)) continue;
    }
    unseen_[0] = dark;
    unseen_[1] = light;
    fronts_->tiles = tiles;
    fronts_->cell = (colour + taken) % 2;
    slots_[fronts_->cell] = 0;
    steps += taken;
    return marked;
  }

  template <bool Directed>
  SOFTLOCK_OUTLINE bool run_as(u32& steps, u32 most) {
    for (; most != 0; --most) {
      if (front_count_ == 1 && cell_count_ == 2)
        return Directed || has_marks_ ? run_alone<Directed, true>(steps, most)
                                      : run_alone<false, false>(steps, most);
      Front* const now = fronts_;
      const u32 count = front_count_;
      fronts_ = spare_fronts_;
      const bool marked = advance<Directed>(now, count);
      if (front_count_ == 0) {
        fronts_ = now;
        front_count_ = count;
        return false;
      }
      spare_fronts_ = now;
      ++steps;
      if (marked) return true;
    }
    return false;
  }

  u32 height_;
  u32 width_;
  u32 across_;
  u32 cell_count_;
  bool directed_ = false;
  bool has_marks_ = false;
  Ground* ground_;
  Half* worlds_;  ///< By world and cell: the tiles that it has not seen.
  Half* unseen_;  ///< Those of the wave's own world.
  Front* fronts_;
  Front* spare_fronts_;  ///< Room for the next step's.
  u32 front_count_ = 0;
  u32* slots_;    ///< By cell: the index of its front, if it has one.
  u32* leaving_;  ///< Room for the indices of the fronts that may leave their blocks.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
