// Connected-component labelling by union-find over 2x2 blocks.
//
// Bit algebra finds each run's anchor (blocks.hpp). Byte shuffles then hand the label above the anchor to the
// whole run, with no branch. A new label is its anchor's own cell, so the label image is the forest too. Only
// later contacts, the seams between strips and some dropped tiles are left for scalar unions.
#pragma once

#include "kernels/cpu/bit_list.hpp"
#include "kernels/cpu/blocks.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Keeps a value at full width. GCC otherwise narrows labels to 16 bits, and widens them again at every use.
SOFTLOCK_INLINE size_t in_register(size_t value) {
  asm("" : "+r"(value));
  return value;
}

/// A labelled layout, which holds until the scratch memory is used for another. `Label` is u16 if that holds
/// StripLayout::label_count(), and u32 otherwise.
template <class Label>
class Labelling {
 public:
  SOFTLOCK_INLINE Labelling(StripLayout layout, const u64* layer, Scratch& scratch)
      : Labelling(layout, LaidOut{lay_out(layout, layer, scratch.board)}, scratch) {}

  Labelling(StripLayout layout, LaidOut floor, Scratch& scratch)
      : layout_(layout),
        board_(floor.board),
        image_(scratch.image.reserve<Label>(layout.cells())),
        tallies_(scratch.tallies.reserve<u16>(layout.pitch * 4)) {
    const u32 words = layout.block_rows() * layout.pitch;
    inner_ = scratch.masks.reserve<u64>(size_t{4} * words + layout.pitch + 72);
    kept_ = inner_ + layout.pitch + 8;
    u64* const steps = kept_ + words;
    u64* const merges = steps + words;
    u64* const detours = merges + words;
    mark_slots(layout, inner_);
    has_dropped_ = drop_tiles();
    find_merges(steps, merges);
    paint(steps, scratch.carried.reserve<u8>(planes * layout.row_cells()));

    const Indices direct = list_bits(merges, words, scratch.merges);
    Indices indirect = {nullptr, 0};
    if (has_dropped_) {
      find_detours(detours);
      indirect = list_bits(detours, words, scratch.detours);
    }
    unite(direct, indirect, scratch.pairs.reserve<Pair>(direct.count + indirect.count + 8));
  }

  [[nodiscard]] SOFTLOCK_INLINE const u64* board() const { return board_; }

  /// For the board's column of vectors at `word`.
  [[nodiscard]] SOFTLOCK_INLINE RowReader reader(size_t word) const { return RowReader(inner_ + word); }

  /// Each cell's parent. That of cell 0 is itself.
  [[nodiscard]] SOFTLOCK_INLINE Label* forest() const { return image_; }

  /// Gives each tile 0 if it is in no zone, and otherwise a number that only its zone has in its level.
  void write_zones(u32* zones) const {
    Label* const parent = image_;
    const u32 row_cells = layout_.levels * layout_.slot / 2;
    for (u32 y = 0; y < layout_.height; y += 2) {
      Label* const cells = parent + layout_.cell(y, 0);
      for (u32 i = 0; i < row_cells; ++i)
        cells[i] = static_cast<Label>(find_root(parent, parent[parent[cells[i]]]));
    }
    for (u32 level = 0; level < layout_.levels; ++level) {
      for (u32 y = 0; y < layout_.height; ++y, zones += layout_.width) write_row(level, y, zones);
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_open(u32 level, u32 y, u32 x) const {
    return has_tile(board_, y, level * layout_.slot + x);
  }

  /// As write_zones(), for one open tile.
  [[nodiscard]] SOFTLOCK_INLINE u32 zone_at(u32 level, u32 y, u32 x) const {
    const u32 column = level * layout_.slot + x;
    if (SOFTLOCK_RARELY((y % 2 | u32{has_tile(kept_, y / 2, column)}) == 0))
      return zone_of_dropped(level, y, x);
    return find_root(image_, image_[image_[image_[layout_.cell(y, column)]]]);
  }

  /// A dropped tile is in the zone above it, or else in the one beside it.
  [[nodiscard]] SOFTLOCK_INLINE u32 zone_of_dropped(u32 level, u32 y, u32 x) const {
    const u32 column = level * layout_.slot + x;
    const u32 step = x % 2 * 2 - 1;
    const bool inside = x + step < layout_.width;
    const u32 beside = column + pick<u32>(inside, step, 0);
    const u64* const above = board_ - layout_.pitch;
    const u32 cell = layout_.cell(y, column);
    const bool hanging = has_tile(above, y, column);
    if (SOFTLOCK_RARELY(!(hanging | has_tile(kept_, y / 2, beside)))) {
      const bool paired = inside && has_tile(board_, y, beside);
      if (paired && has_tile(above, y, beside)) return find_root(image_, cell + step - layout_.row_cells());
      return cell - (paired && x % 2 == 0 ? 1 : 0) + layout_.cell_to_spare();
    }
    return find_root(image_,
                     image_[image_[image_[cell + pick<u32>(hanging, 0 - layout_.row_cells(), step)]]]);
  }

  /// Writes each level's number of components.
  void count(u32* counts) const {
    constexpr u32 lanes = vector_bytes / sizeof(Label);
    const u32 columns = layout_.levels * layout_.slot;
    u16* const by_piece = tallies_;
    for (u32 word = 0; word * 64 < columns; word += vector_words)
      store_as(by_piece + size_t{word} * 4, has_dropped_ ? count_strays(word) : Vector<u16>{});
    for (u32 first = 0; 2 * first < columns; first += lanes) {
      Vector<Label> own = ascending<Label>() + static_cast<Label>(StripLayout::first_cell + first);
      Vector<Label> roots = {};
      const Label* cells = image_ + StripLayout::first_cell + first;
      for (u32 row = layout_.block_rows(); row != 0; --row, cells += layout_.row_cells()) {
        roots -= reinterpret_cast<Vector<Label>>(load_as<Vector<Label>>(cells) == own);
        own += static_cast<Label>(layout_.row_cells());
      }
      const auto words = reinterpret_cast<Vector<u64>>(roots);
      constexpr u64 ones = ~u64{0} / static_cast<Label>(-1);
      for (u32 i = 0; i < vector_words; ++i)
        by_piece[(first + i * 8 / sizeof(Label)) / 8] += words[i] * ones >> (64 - 8 * sizeof(Label));
    }
    const u16* piece = by_piece;
    for (u32 level = 0; level < layout_.levels; ++level) {
      u32 sum = 0;
      for (const u16* end = piece + layout_.slot / 16; piece != end; ++piece) sum += *piece, keep_loop();
      counts[level] = sum;
    }
  }

 private:
  static constexpr u32 planes = sizeof(Label) == 2 ? 2 : 3;

  struct Pair {
    Label first;
    Label second;
  };

  /// Calls `visit(top, at)` for the upper tile row of each row of blocks, in the column of vectors at `word`.
  template <class Visit>
  SOFTLOCK_INLINE void down_from(size_t word, Visit visit) const {
    const size_t pitch = layout_.pitch;
    const size_t end = layout_.block_rows() * pitch;
    for (size_t top = word, at = word; at < end; top += 2 * pitch, at += pitch) visit(top, at);
  }

  [[nodiscard]] SOFTLOCK_INLINE bool has_tile(const u64* board, size_t row, size_t column) const {
    return (board[row * layout_.pitch + column / 64] >> column % 64 & 1) != 0;
  }

  /// Each cell must hold its root.
  /// The label of each tile's cell, or 0 if the tile has no bit in `open`.
  SOFTLOCK_INLINE static Vector<u32> open_tiles(const Label* cells, u32 open) {
    return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
      const Vector<u64> labels = {cells[I]...};
      const Vector<u32> bits = (Vector<u32>{} + 1) << ascending<u32>();
      return reinterpret_cast<Vector<u32>>(labels | labels << 32) &
             reinterpret_cast<Vector<u32>>((bits & open) != 0);
    }
    (Elements<u64>{});
  }

  SOFTLOCK_INLINE void write_row(u32 level, u32 y, u32* zones) const {
    const u32 first = level * layout_.slot;
    const Label* const cells = image_ + layout_.cell(y, first);
    const u8* const row = reinterpret_cast<const u8*>(board_ + size_t{y} * layout_.pitch) + first / 8;
    const u8* const kept =
        y % 2 != 0 ? row : reinterpret_cast<const u8*>(kept_ + size_t{y / 2} * layout_.pitch) + first / 8;
    for (u32 begin = 0, width = layout_.width; begin < width; begin += 16) {
      const u32 open = load_as<u16>(row + begin / 8);
      if (begin + 16 <= width) {
        SOFTLOCK_UNROLL
        for (u32 x = 0; x < 16; x += vector_bytes / 4)
          store_as(zones + begin + x, open_tiles(cells + (begin + x) / 2, open >> x));
      } else {
        for (u32 x = begin, bits = open; x < width; ++x, bits /= 2) zones[x] = cells[x / 2] & (0 - bits % 2);
      }
      for (u32 dropped = open ^ load_as<u16>(kept + begin / 8); dropped != 0; dropped &= dropped - 1)
        zones[begin + lowest_bit(dropped)] = zone_of_dropped(level, y, begin + lowest_bit(dropped));
    }
  }

  /// Writes `kept_`, and returns whether any tile was dropped.
  SOFTLOCK_INLINE bool drop_tiles() const {
    const size_t pitch = layout_.pitch;
    const u64* const board = board_;
    u64* const kept = kept_;
    Strips all = repeat_strip(0);
    for (size_t word = 0; word < pitch; word += vector_words) {
      down_from(word, [&](size_t top, size_t at) SOFTLOCK_LAMBDA {
        const Strips tiles =
            dropped_tiles(load_strips(board + top), load_strips(board + top + pitch), west_columns());
        store_strips(kept + at, load_strips(board + top) ^ tiles);
        all = all | tiles;
      });
    }
    return any_bit(load_as<Shorts>(&all));
  }

  /// A merge is with the block above or, in a strip's first block, with the block to the west.
  SOFTLOCK_INLINE void find_merges(u64* steps, u64* merges) const {
    const size_t pitch = layout_.pitch;
    const u64* const board = board_;
    const u64* const kept = kept_;
    const bool has_seams = layout_.slot > strip_width;
    for (size_t word = 0; word < pitch; word += vector_words) {
      const RowReader reader(inner_ + word);
      const Strips seams = load_strips(inner_ + word) & repeat_strip(1);
      const auto across = [](const u64* row) SOFTLOCK_LAMBDA {
        return load_strips(row) & (load_strips(reinterpret_cast<const u8*>(row) - 4) >> 31);
      };
      Strips above = repeat_strip(0);
      Strips link_above = above;
      Strips across_above = above;
      down_from(word, [&](size_t top, size_t at) SOFTLOCK_LAMBDA {
        const Strips upper = load_strips(kept + at);
        const Strips lower = load_strips(board + top + pitch);
        const Strips link = reader.links(upper, lower);
        Runs runs = find_runs(blocks_of(upper | lower), link, blocks_of(upper & above), link_above);
        if (has_seams) {
          // Blocks that meet across a seam right under two others that do are already joined through those.
          const Strips crossings[2] = {across(kept + at), across(board + top + pitch)};
          runs.merges =
              runs.merges | (without(crossings[0] | crossings[1], crossings[0] & across_above) & seams);
          across_above = crossings[1];
        }
        store_strips(steps + at, runs.steps);
        store_strips(merges + at, runs.merges);
        above = lower;
        link_above = link;
      });
    }
  }

  /// The dropped tiles that are the only way from the block above to the block beside them.
  SOFTLOCK_INLINE void find_detours(u64* detours) const {
    const size_t pitch = layout_.pitch;
    const u64* const kept = kept_;
    const u64* const board = board_;
    for (size_t word = 0; word < pitch; word += vector_words) {
      const RowReader reader(inner_ + word);
      down_from(word, [&](size_t top, size_t at) SOFTLOCK_LAMBDA {
        const u64* const above = board + top - pitch;
        const Strips ways =
            without(load_strips(board + top), load_strips(kept + at)) & beside(reader, kept + at);
        store_strips(detours + at, without(load_strips(above) & ways, beside(reader, above)));
      });
    }
  }

  /// For each tile, the bit of its neighbour in the row that is not in its block.
  SOFTLOCK_INLINE static Strips beside(const RowReader& reader, const u64* row) {
    return (reader.west_of(row) & west_columns()) | without(reader.east_of(row), west_columns());
  }

  /// Dropped tiles that touch no block are zones too: one alone, or two side by side. This counts them for
  /// each 16 columns.
  [[nodiscard]] SOFTLOCK_INLINE Vector<u16> count_strays(size_t word) const {
    const RowReader reader(inner_ + word);
    Vector<u16> sums = {};
    down_from(word, [&](size_t top, size_t at) SOFTLOCK_LAMBDA {
      const u64* const above = board_ + top - layout_.pitch;
      // Of a pair, the western tile counts, if the other has nothing above it either.
      const Strips joined = load_strips(above) | load_strips(kept_ + at) | beside(reader, kept_ + at) |
                            (beside(reader, board_ + top) & (west_columns() | reader.east_of(above)));
      const Strips strays = blocks_of(without(load_strips(board_ + top), joined));
      auto bits = load_as<Vector<u16>>(&strays);
      bits = (bits + (bits >> 2)) & 0x3333;
      bits += bits >> 4;
      sums += (bits + (bits >> 8)) & 15;
    });
    return sums;
  }

  /// Labels are held a byte plane to a vector, so that a shuffle can move them. `carried` is the row above.
  SOFTLOCK_INLINE void paint(const u64* steps, u8* carried) const {
    static constexpr u8 columns[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const Bytes own_column = repeat_lane(columns);
    const Bytes in_vector = as_bytes(ascending<u8>());
    const Bytes byte_of_block = as_bytes(ascending<u8>() >> 2);
    const Bytes east_bits = as_bytes(Vector<u32>{} + 0x40100401);
    const Bytes west_bits = east_bits + east_bits;
    const size_t used = ceil_div(layout_.levels * layout_.slot / 2, vector_bytes) * vector_bytes;
    const size_t row_cells = layout_.row_cells();
    Label* const image = image_;
    image[0] = 0;
    for (size_t i = 0; i < planes * used; i += vector_bytes)
      store_bytes(carried + i, repeat_byte(0)), keep_loop();
    const u8* const bits = reinterpret_cast<const u8*>(steps);
    for (size_t row = 0, rows_end = layout_.block_rows() * row_cells; row != rows_end; row += row_cells) {
      u8* above = carried;
      Bytes lowest_plane = in_vector + repeat_byte(StripLayout::first_cell + row);
      for (size_t block = row; block != row + used; block += vector_bytes, above += planes * vector_bytes) {
        const size_t cell = StripLayout::first_cell + block;
        const Bytes own_bits = lookup(repeat_lane(bits + block / 4), byte_of_block);
        const Mask east = where_bit(own_bits, east_bits);
        // Each block points one step toward its anchor. Four doublings take it all the way.
        Bytes anchor = nudge(own_column, east, where_bit(own_bits, west_bits));
        for (u32 doubling = 0; doubling < 4; ++doubling) anchor = lookup(anchor, anchor);
        Bytes labels[planes];
        SOFTLOCK_UNROLL
        for (size_t plane = 0; plane < planes; ++plane) {
          const Bytes own = plane == 0 ? lowest_plane : repeat_byte(cell >> 8 * plane);
          labels[plane] = lookup(choose(east, load_bytes(above + plane * vector_bytes), own), anchor);
          store_bytes(above + plane * vector_bytes, labels[plane]);
        }
        store_joined(image + cell, labels);
        lowest_plane = lowest_plane + repeat_byte(vector_bytes);
      }
    }
  }

  SOFTLOCK_INLINE void unite(Indices direct, Indices indirect, Pair* pairs) const {
    Label* const parent = image_;
    const Label* const blocks = image_ + StripLayout::first_cell;
    const Label* const above = blocks - layout_.row_cells();
    const size_t row_cells = layout_.row_cells();
    Pair* end = pairs;
    const auto note = [&](Label first, Label second) SOFTLOCK_LAMBDA {
      end->first = first;
      keep_loop();
      end->second = second;
      end += first != second ? 1 : 0;
    };
    for (u32 i = 0; i < direct.count; ++i) {
      const size_t block = direct.values[i] / 2;
      note(blocks[block], blocks[block - (block % (strip_width / 2) == 0 ? 1 : row_cells)]);
    }
    for (u32 i = 0; i < indirect.count; ++i) {
      const size_t tile = indirect.values[i];
      note(above[tile / 2], blocks[tile / 2 + tile % 2 * 2 - 1]);
    }

    // A union's loads must wait for the store of the one before it. So two are begun at once, one from each
    // half of the list, and each then checks that its roots are still roots.
    const size_t half = ceil_div(end - pairs, 2);
    *end = {};
    for (const Pair* pair = pairs; pair != pairs + half; ++pair) {
      const size_t labels[4] = {pair->first, pair->second, pair[half].first, pair[half].second};
      const auto guess = [&](u32 i) SOFTLOCK_LAMBDA { return in_register(parent[parent[labels[i]]]); };
      const auto join = [&](size_t a, size_t b, u32 i) SOFTLOCK_LAMBDA {
        if (SOFTLOCK_RARELY(((parent[a] ^ a) | (parent[b] ^ b)) != 0)) {
          a = find_root(parent, a);
          b = find_root(parent, b);
        }
        parent[greater(a, b)] = parent[labels[i]] = parent[labels[i + 1]] = static_cast<Label>(lesser(a, b));
      };
      const size_t roots[4] = {guess(0), guess(1), guess(2), guess(3)};
      join(roots[0], roots[1], 0);
      join(roots[2], roots[3], 2);
    }
  }

  StripLayout layout_;
  const u64* board_;
  u64* kept_;   ///< The upper row of each row of blocks, without its dropped tiles.
  u64* inner_;  ///< For RowReader.
  Label* image_;
  u16* tallies_;  ///< For each 16 columns of the layout.
  bool has_dropped_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
