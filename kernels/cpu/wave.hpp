// Breadth-first search on bitboards, for a square grid of any size.
//
// Colour the grid like a chessboard. Every step changes colour, so a front is kept by colour, with no bits
// for the other. A block's tiles fall into four quarters, by whether their row and column are odd:
//
//     a B a B     The dark tiles are the quarters a and d, and the light ones B and C. Two of a tile's
//     C d C d     neighbours have its own position in their quarters, and two are one row or column away.
//     a B a B     So a step is four shifts, of a quarter each: for 16x16 tiles, of one word.
//
// A step touches only the blocks that a front is in, so a wave costs what it covers. A wave runs in one of
// several *worlds*: copies of the grid that each remember what they have seen.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/quarter.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// For each byte, its even bits from bit 0 and its odd bits from bit 32.
inline constexpr struct Unzipped {
  u64 of[256] = {};
  constexpr Unzipped() {
    for (u32 i = 0; i < 256 * 8; ++i) of[i / 8] |= u64{i / 8 >> i % 8 & 1} << (i % 2 * 32 + i % 8 / 2);
  }
} unzipped;

/// `Row` is u8, u16 or u32, for blocks that are 16, 32 or 64 tiles wide. No result depends on it.
template <class Row>
class WaveKernel {
  using Bits = Quarter<Row>;

 public:
  static constexpr u32 block_width = 2 * Bits::width;
  static constexpr u32 block_height = 2 * Bits::height;

  /// A block's tiles of one colour: those of its even rows, and those of its odd ones.
  struct Half {
    Bits rows[2];

    SOFTLOCK_INLINE Half operator|(const Half& b) const { return {rows[0] | b.rows[0], rows[1] | b.rows[1]}; }
    SOFTLOCK_INLINE Half operator&(const Half& b) const { return {rows[0] & b.rows[0], rows[1] & b.rows[1]}; }
    SOFTLOCK_INLINE Half operator-(const Half& b) const { return {rows[0] - b.rows[0], rows[1] - b.rows[1]}; }
    [[nodiscard]] SOFTLOCK_INLINE bool any() const { return (rows[0] | rows[1]).any(); }
    [[nodiscard]] SOFTLOCK_INLINE u32 count() const { return rows[0].count() + rows[1].count(); }

    // These take a tile's position in the level.
    [[nodiscard]] SOFTLOCK_INLINE bool has(u32 y, u32 x) const {
      return (rows[y % 2].row(y % block_height / 2) >> x % block_width / 2 & 1) != 0;
    }
    SOFTLOCK_INLINE void flip(u32 y, u32 x, bool really = true) {
      rows[y % 2].flip(y % block_height / 2, u32{really} << x % block_width / 2);
    }
    SOFTLOCK_INLINE static Half only(u32 y, u32 x) {
      const u32 row = y % block_height / 2;
      return {Bits::only(row, (~y & 1) << x % block_width / 2),
              Bits::only(row, (y & 1) << x % block_width / 2)};
    }
  };

  /// Some tiles of one *cell*, which is one colour of one block and has the number `2 * block + colour`.
  struct Front {
    Half tiles;
    u32 cell;
  };

  /// Room for up to `worlds` worlds.
  SOFTLOCK_INLINE WaveKernel(u32 height, u32 width, u32 worlds, Buffer& storage)
      : height_(height),
        width_(width),
        across_(static_cast<u32>(ceil_div(width, block_width))),
        cell_count_(2 * across_ * static_cast<u32>(ceil_div(height, block_height))) {
    const size_t halves = size_t{cell_count_} * worlds;
    ground_ = reinterpret_cast<Ground*>(storage.reserve<u8>(
        cell_count_ * (sizeof(Ground) + 2 * sizeof(Front) + sizeof(u32)) + halves * sizeof(Half)));
    fronts_ = reinterpret_cast<Front*>(ground_ + cell_count_);
    spare_fronts_ = fronts_ + cell_count_;
    unseen_ = worlds_ = reinterpret_cast<Half*>(spare_fronts_ + cell_count_);
    slots_ = reinterpret_cast<u32*>(worlds_ + halves);
  }

  /// Takes a level's walkable tiles from a row-major stream, which must have 9 spare bytes. It has no marks,
  /// barred steps or fronts. The wave is in world 0, which has seen nothing.
  SOFTLOCK_INLINE void load(const u64* stream, size_t first) {
    Ground* ground = ground_;
    for (u32 top = 0; top < height_; top += block_height) {
      for (u32 left = 0; left < width_; left += block_width, ground += 2) {
        const u64 columns = low_bits(lesser(block_width, width_ - left));
        Half dark{};
        Half light{};
        const auto add_row = [&](u32 y, Bits& even, Bits& odd) SOFTLOCK_LAMBDA {
          const size_t at = first + size_t{top + y} * width_ + left;
          const u8* const from = reinterpret_cast<const u8*>(stream) + at / 8;
          u64 tiles = load_as<u64>(from) >> at % 8;
          if constexpr (block_width == 64) tiles |= u64{from[8]} << 1 << (63 - at % 8);
          tiles &= columns;
          u64 both = 0;
          SOFTLOCK_UNROLL
          for (u32 i = 0; i < block_width / 8; ++i) both |= unzipped.of[tiles >> 8 * i & 255] << 4 * i;
          even.flip(y / 2, static_cast<u32>(both));
          odd.flip(y / 2, static_cast<u32>(both >> 32));
        };
        const u32 rows = lesser(block_height, height_ - top);
        for (u32 y = 0; y < rows; y += 2) add_row(y, dark.rows[0], light.rows[0]);
        for (u32 y = 1; y < rows; y += 2) add_row(y, light.rows[1], dark.rows[1]);
        ground[0].open = dark;
        ground[1].open = light;
        ground[0].marks = ground[1].marks = Half{};
      }
    }
    directed_ = false;
    open_world(0);
    enter_world(0);
  }

  /// Makes run() stop when a front comes to a tile, which must have no mark yet.
  SOFTLOCK_INLINE void mark(u32 y, u32 x, bool really = true) {
    ground_[cell_of(y, x)].marks.flip(y, x, really);
  }

  /// Allows or forbids a step in a direction (north 0, east 1, south 2, west 3) onto a tile, if there is one.
  SOFTLOCK_INLINE void allow(u32 y, u32 x, u32 direction, bool allowed) {
    if (y >= height_ || x >= width_) return;
    for (u32 cell = 0; cell < cell_count_ && !directed_; ++cell) {
      for (Half& tiles : ground_[cell].enter) tiles = ground_[cell].open;
    }
    directed_ = true;
    Half& tiles = ground_[cell_of(y, x)].enter[direction];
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

  /// Makes a world that has seen nothing, or what the wave's own has.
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

  /// Sees all that the first `worlds` worlds have, but for marked tiles.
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

  /// Sees the tiles that have no neighbour, where that is cheap to tell.
  SOFTLOCK_INLINE void see_lone_tiles() {
    if (cell_count_ != 2) return;
    unseen_[0] = unseen_[0] & step<1, false>(ground_[1].open, nullptr);
    unseen_[1] = unseen_[1] & step<0, false>(ground_[0].open, nullptr);
  }

  /// Moves (y, x) on, in row-major order, to a tile that has not been seen. Returns whether there is one.
  /// All before it must have been seen.
  SOFTLOCK_INLINE bool find_unseen(u32& y, u32& x) const {
    if (cell_count_ == 2 && !(unseen_[0] | unseen_[1]).any()) return false;
    for (u32 block = x / block_width; y < height_; ++y, block = 0) {
      for (; block < across_; ++block) {
        const Half* const halves = unseen_ + cell_of(y, block * block_width);
        const u64 even = halves->rows[y % 2].row(y % block_height / 2);
        const u64 odd = (y % 2 == 0 ? halves + 1 : halves - 1)->rows[y % 2].row(y % block_height / 2);
        if ((even | odd) == 0) continue;
        const u32 pair = lowest_bit(even | odd);
        x = block * block_width + 2 * pair + static_cast<u32>(~even >> pair & 1);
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
    Half enter[4];  ///< The tiles that a step in each direction may lead onto. Set only if `directed_`.
  };

  [[nodiscard]] SOFTLOCK_INLINE u32 cell_of(u32 y, u32 x) const {
    return 2 * (y / block_height * across_ + x / block_width) + (y + x) % 2;
  }

  template <class Visit>
  SOFTLOCK_INLINE void for_each(const Half& tiles, u32 cell, Visit visit) const {
    const u32 band = cell < 2 ? 0 : cell / 2 / across_;
    const u32 left = (cell / 2 - band * across_) * block_width;
    Bits::for_each(tiles.rows, [&](u32 odd, u32 y, u32 x) SOFTLOCK_LAMBDA {
      visit(band * block_height + 2 * y + odd, left + 2 * x + (odd ^ cell) % 2);
    });
  }

  /// The tiles of the same block that are one step from some of colour `From`.
  template <u32 From, bool Directed>
  SOFTLOCK_INLINE static Half step(const Half& from, const Half* enter) {
    const auto onto = [&]<u32 Odd>() SOFTLOCK_LAMBDA {
      const Bits& beside = from.rows[Odd];
      const Bits& over = from.rows[1 - Odd];
      const Bits north = Odd == 1 ? over.north() : over;
      const Bits east = Odd == From ? beside : beside.east();
      const Bits south = Odd == 1 ? over : over.south();
      const Bits west = Odd == From ? beside.west() : beside;
      if constexpr (Directed) {
        return ((east & enter[1].rows[Odd]) | (west & enter[3].rows[Odd])) |
               ((north & enter[0].rows[Odd]) | (south & enter[2].rows[Odd]));
      }
      return ((beside | over) | (Odd == From ? west : east)) | (Odd == 1 ? north : south);
    };
    return {onto.template operator()<0>(), onto.template operator()<1>()};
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

  /// Adds those of some tiles that are new. Returns whether one of them is marked.
  SOFTLOCK_INLINE bool enter(u32 cell, const Half& tiles) {
    const Half fresh = tiles & unseen_[cell];
    if (!fresh.any()) return false;
    merge(cell, fresh);
    return (fresh & ground_[cell].marks).any();
  }

  /// Takes the steps that lead out of a front's block.
  SOFTLOCK_OUTLINE bool cross(const Front& from) {
    const Half& tiles = from.tiles;
    bool marked = false;
    const auto into = [&](u32 block, u32 direction, u32 odd, const Bits& bits) SOFTLOCK_LAMBDA {
      const u32 cell = 2 * block + (from.cell + 1) % 2;
      const Half entered = {odd == 0 ? bits : Bits{}, odd == 0 ? Bits{} : bits};
      marked |= enter(cell, directed_ ? entered & ground_[cell].enter[direction] : entered);
    };
    const u32 block = from.cell / 2;
    const u32 colour = from.cell % 2;
    constexpr u32 last = Bits::height - 1;
    if (const u32 row = tiles.rows[0].row(0); row != 0 && block >= across_)
      into(block - across_, 0, 1, Bits::only(last, row));
    if (const u32 row = tiles.rows[1].row(last); row != 0 && 2 * (block + across_) < cell_count_)
      into(block + across_, 2, 0, Bits::only(0, row));
    if (const Bits edge = tiles.rows[1 - colour].west(Bits::width - 1);
        edge.any() && (block + 1) % across_ != 0)
      into(block + 1, 1, 1 - colour, edge);
    if (const Bits edge = tiles.rows[colour].east(Bits::width - 1); edge.any() && block % across_ != 0)
      into(block - 1, 3, colour, edge);
    return marked;
  }

  template <u32 From, bool Directed>
  SOFTLOCK_INLINE bool advance(const Front& from) {
    const Half& tiles = from.tiles;
    bool marked = enter(from.cell ^ 1, step<From, Directed>(tiles, ground_[from.cell ^ 1].enter));
    const Bits sides = tiles.rows[1 - From].west(Bits::width - 1) | tiles.rows[From].east(Bits::width - 1);
    if (sides.any() | ((tiles.rows[0].row(0) | tiles.rows[1].row(Bits::height - 1)) != 0))
      marked |= cross(from);
    return marked;
  }

  /// run(), for the only front of a level of one block. It then stays in registers.
  template <bool Directed>
  SOFTLOCK_INLINE bool run_alone(u32& steps, u32 most) {
    Half tiles = fronts_->tiles;
    Half dark = unseen_[0];
    Half light = unseen_[1];
    const Ground* const ground = ground_;
    const u32 colour = fronts_->cell;
    u32 taken = 0;
    bool marked = false;
    const auto go = [&]<u32 From>(Half& unseen) SOFTLOCK_LAMBDA {
      const Half fresh = step<From, Directed>(tiles, ground[1 - From].enter) & unseen;
      if (!fresh.any()) return false;
      tiles = fresh;
      unseen = unseen - fresh;
      marked = (fresh & ground[1 - From].marks).any();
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
      if (front_count_ == 1 && cell_count_ == 2) return run_alone<Directed>(steps, most);
      Front* const now = fronts_;
      const u32 count = front_count_;
      fronts_ = spare_fronts_;
      front_count_ = 0;
      bool marked = false;
      for (const Front* front = now; front != now + count; ++front)
        marked |= front->cell % 2 == 0 ? advance<0, Directed>(*front) : advance<1, Directed>(*front);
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
  Ground* ground_;
  Half* worlds_;  ///< By world and cell: the tiles that it has not seen.
  Half* unseen_;  ///< Those of the wave's own world.
  Front* fronts_;
  Front* spare_fronts_;  ///< Room for the next step's.
  u32 front_count_ = 0;
  u32* slots_;  ///< By cell: the index of its front, if it has one.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
