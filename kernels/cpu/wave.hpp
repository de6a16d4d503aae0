// Breadth-first search on bitboards, for a square grid of any size.
//
// Colour the grid like a chessboard. Every step changes colour, so a front is kept by colour, with no bits
// for the other. A block's tiles fall into four quarters, by whether their row and column are odd:
//
//     a B a B     The dark tiles are the quarters a and d, and the light ones B and C. Two of a tile's
//     C d C d     neighbours have its own position in their quarters, and two are one row or column away.
//     a B a B     So a step is four shifts, of a quarter each: for 16x16 tiles, of one word.
//
// A step touches only the blocks that a front is in, so a wave costs what it covers. Several *worlds* can be
// searched in step: copies of the grid that each remember what they have seen.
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
    const size_t all = size_t{cell_count_} * worlds;
    ground_ = reinterpret_cast<Ground*>(storage.reserve<u8>(
        cell_count_ * sizeof(Ground) + all * (3 * sizeof(Half) + 2 * sizeof(Owner) + sizeof(u32))));
    unseen_ = reinterpret_cast<Half*>(ground_ + cell_count_);
    fronts_ = {unseen_ + all, reinterpret_cast<Owner*>(unseen_ + 3 * all), 0};
    before_ = {unseen_ + 2 * all, fronts_.owners + all, 0};
    slots_ = reinterpret_cast<u32*>(before_.owners + all);
  }

  /// Takes a level's walkable tiles from a row-major stream, which must have 9 spare bytes. It has no marks,
  /// barred steps or fronts.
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
    fronts_.count = 0;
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

  /// Makes a world that has seen nothing, or what another has.
  SOFTLOCK_INLINE void open_world(u32 world) {
    for (u32 cell = 0; cell < cell_count_; ++cell) unseen_[world * cell_count_ + cell] = ground_[cell].open;
  }
  SOFTLOCK_INLINE void copy_world(u32 world, u32 from) {
    for (u32 cell = 0; cell < cell_count_; ++cell) {
      unseen_[world * cell_count_ + cell] = unseen_[from * cell_count_ + cell];
      keep_loop();
    }
  }

  /// Adds a tile to a world's front, whether or not it has been seen.
  SOFTLOCK_INLINE void seed(u32 world, u32 y, u32 x) { merge({world, cell_of(y, x)}, Half::only(y, x)); }

  SOFTLOCK_INLINE void drop_fronts() { fronts_.count = 0; }
  [[nodiscard]] SOFTLOCK_INLINE u32 front_count() const { return fronts_.count; }
  [[nodiscard]] SOFTLOCK_INLINE Front front(u32 i) const {
    return {fronts_.tiles[i], fronts_.owners[i].cell};
  }
  [[nodiscard]] SOFTLOCK_INLINE bool holds(const Front& front, u32 y, u32 x) const {
    return front.cell == cell_of(y, x) && front.tiles.has(y, x);
  }

  /// Makes world 0 forget all of a front's cell.
  SOFTLOCK_INLINE void forget(const Front& front) { unseen_[front.cell] = ground_[front.cell].open; }

  /// Takes steps until a front comes to a mark, and returns true, or until none can move. In that case the
  /// last tiles that were reached stay the fronts. It takes at most `most` steps, and adds them to `steps`.
  SOFTLOCK_INLINE bool run(u32& steps, u32 most = ~u32{0}) {
    return directed_ ? run_as<true>(steps, most) : run_as<false>(steps, most);
  }

  /// Calls `visit(world, y, x)` for each tile of the fronts.
  template <class Visit>
  SOFTLOCK_INLINE void for_each_in_front(Visit visit) const {
    for (u32 i = 0; i < fronts_.count; ++i) {
      const Owner owner = fronts_.owners[i];
      for_each(fronts_.tiles[i], owner.cell, [&](u32 y, u32 x) SOFTLOCK_LAMBDA { visit(owner.world, y, x); });
    }
  }

  /// Likewise for those that are marked. A tile leaves its front unless `goes_on` returns true.
  template <class GoesOn>
  SOFTLOCK_INLINE void sift_marks(GoesOn goes_on) {
    for (u32 i = 0; i < fronts_.count; ++i) {
      const Owner owner = fronts_.owners[i];
      Half& tiles = fronts_.tiles[i];
      for_each(tiles & ground_[owner.cell].marks, owner.cell, [&](u32 y, u32 x) SOFTLOCK_LAMBDA {
        if (!goes_on(owner.world, y, x)) tiles = tiles - Half::only(y, x);
      });
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE bool has_seen(u32 world, u32 y, u32 x) const {
    const u32 cell = cell_of(y, x);
    return ground_[cell].open.has(y, x) && !unseen_[world * cell_count_ + cell].has(y, x);
  }

  /// Makes world 0 see all that the first `worlds` have, but for marked tiles.
  SOFTLOCK_INLINE void gather_seen(u32 worlds) {
    for (u32 cell = 0; cell < cell_count_; ++cell) {
      Half unseen = unseen_[cell];
      for (u32 world = 1; world < worlds; ++world) unseen = unseen & unseen_[world * cell_count_ + cell];
      unseen_[cell] = unseen | ground_[cell].marks;
    }
  }

  /// Makes world 0 see a tile, or forget it.
  SOFTLOCK_INLINE void set_seen(u32 y, u32 x, bool seen) {
    Half& unseen = unseen_[cell_of(y, x)];
    unseen.flip(y, x, unseen.has(y, x) == seen);
  }

  /// How many tiles are walkable, and how many of those world 0 has not seen.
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

  /// Makes world 0 see the tiles that have no neighbour, where that is cheap to tell.
  SOFTLOCK_INLINE void see_lone_tiles() {
    if (cell_count_ != 2) return;
    unseen_[0] = unseen_[0] & step<1, false>(ground_[1].open, nullptr);
    unseen_[1] = unseen_[1] & step<0, false>(ground_[0].open, nullptr);
  }

  /// Moves (y, x) on, in row-major order, to a tile that world 0 has not seen. Returns whether there is one.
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

  struct Owner {
    u32 world;
    u32 cell;
  };

  struct Fronts {
    Half* tiles;
    Owner* owners;
    u32 count;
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

  /// Adds tiles to a front, which they make seen.
  SOFTLOCK_INLINE void merge(Owner owner, const Half& tiles) {
    const u32 index = owner.world * cell_count_ + owner.cell;
    unseen_[index] = unseen_[index] - tiles;
    u32& slot = slots_[index];
    if (slot < fronts_.count && load_as<u64>(fronts_.owners + slot) == load_as<u64>(&owner)) {
      fronts_.tiles[slot] = fronts_.tiles[slot] | tiles;
    } else {
      slot = fronts_.count++;
      fronts_.owners[slot] = owner;
      fronts_.tiles[slot] = tiles;
    }
  }

  /// Adds those of some tiles that are new. Returns whether one of them is marked.
  SOFTLOCK_INLINE bool enter(Owner owner, const Half& tiles) {
    const Half fresh = tiles & unseen_[owner.world * cell_count_ + owner.cell];
    if (!fresh.any()) return false;
    merge(owner, fresh);
    return (fresh & ground_[owner.cell].marks).any();
  }

  /// Takes the steps that lead out of a front's block.
  SOFTLOCK_OUTLINE bool cross(Owner from, const Half& tiles) {
    bool marked = false;
    const auto into = [&](u32 block, u32 direction, u32 odd, const Bits& bits) SOFTLOCK_LAMBDA {
      const u32 cell = 2 * block + (from.cell + 1) % 2;
      const Half entered = {odd == 0 ? bits : Bits{}, odd == 0 ? Bits{} : bits};
      marked |= enter({from.world, cell}, directed_ ? entered & ground_[cell].enter[direction] : entered);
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

  /// Takes one step in a level of several blocks.
  template <u32 From, bool Directed>
  SOFTLOCK_INLINE bool advance(Owner from, const Half& tiles) {
    const Owner to = {from.world, from.cell ^ 1};
    bool marked = enter(to, step<From, Directed>(tiles, ground_[to.cell].enter));
    const Bits sides = tiles.rows[1 - From].west(Bits::width - 1) | tiles.rows[From].east(Bits::width - 1);
    if (sides.any() | ((tiles.rows[0].row(0) | tiles.rows[1].row(Bits::height - 1)) != 0))
      marked |= cross(from, tiles);
    return marked;
  }

  /// Takes one step in a level of one block, where no two fronts can meet.
  template <bool Directed>
  SOFTLOCK_INLINE bool advance_apart(const Fronts& now) {
    const Ground* const ground = ground_;
    Half* const unseen = unseen_;
    u32* const slots = slots_;
    Fronts next = fronts_;
    Half marked{};
    for (u32 i = 0; i < now.count; ++i) {
      const Owner to = {now.owners[i].world, now.owners[i].cell ^ 1};
      const u32 index = 2 * to.world + to.cell;
      const Half fresh = unseen[index] & (to.cell == 1 ? step<0, Directed>(now.tiles[i], ground[1].enter)
                                                       : step<1, Directed>(now.tiles[i], ground[0].enter));
      if (!fresh.any()) continue;
      unseen[index] = unseen[index] - fresh;
      marked = marked | (fresh & ground[to.cell].marks);
      slots[index] = next.count;
      next.owners[next.count] = to;
      next.tiles[next.count++] = fresh;
    }
    fronts_.count = next.count;
    return marked.any();
  }

  /// run(), for the only front of a level of one block. It then stays in registers.
  template <bool Directed>
  SOFTLOCK_INLINE bool run_alone(u32& steps, u32 most) {
    const u32 world = fronts_.owners[0].world;
    Half tiles = fronts_.tiles[0];
    Half dark = unseen_[2 * world];
    Half light = unseen_[2 * world + 1];
    const Ground* const ground = ground_;
    u32 colour = fronts_.owners[0].cell;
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
    colour = (colour + taken) % 2;
    unseen_[2 * world] = dark;
    unseen_[2 * world + 1] = light;
    fronts_.tiles[0] = tiles;
    fronts_.owners[0] = {world, colour};
    slots_[2 * world + colour] = 0;
    steps += taken;
    return marked;
  }

  template <bool Directed>
  SOFTLOCK_OUTLINE bool run_as(u32& steps, u32 most) {
    for (; most != 0; --most) {
      if (fronts_.count == 1 && cell_count_ == 2) return run_alone<Directed>(steps, most);
      const Fronts now = fronts_;
      fronts_ = {before_.tiles, before_.owners, 0};
      bool marked = cell_count_ == 2 && advance_apart<Directed>(now);
      for (u32 i = 0; i < now.count && cell_count_ != 2; ++i) {
        const Owner owner = now.owners[i];
        marked |= owner.cell % 2 == 0 ? advance<0, Directed>(owner, now.tiles[i])
                                      : advance<1, Directed>(owner, now.tiles[i]);
      }
      if (fronts_.count == 0) {
        fronts_ = now;
        return false;
      }
      before_ = now;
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
  Half* unseen_;  ///< By world and cell.
  u32* slots_;    ///< Likewise: the index of its front, if it has one.
  Fronts fronts_;
  Fronts before_;  ///< Room for the next step's.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
