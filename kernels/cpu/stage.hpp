// Brings a few levels of any input form to one: contiguous bytes, and a table of what they mean.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/narrow.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/source.hpp"
#include "kernels/model/compiled_legend.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Staged {
  const u8* bytes;
  const ByteCodes* meaning;
};

class Stager {
 public:
  SOFTLOCK_INLINE Stager(const Source& source, const CompiledLegend& legend, Scratch& scratch)
      : source_(source),
        legend_(legend),
        scratch_(scratch),
        area_(source.shape.height * source.shape.width) {}

  /// Dense bytes are used where they lie. Other values are narrowed if they all fit, and looked up if not.
  Staged stage(size_t first, size_t count) {
    first_ = first;
    count_ = count;
    if (source_.layers != nullptr) return unpack(*source_.layers);
    if (source_.scores != nullptr) {
      switch (source_.scores->type) {
        case ScoreType::float32: return arg_max<Float32>(*source_.scores);
        case ScoreType::float16: return arg_max<Float16>(*source_.scores);
        case ScoreType::bfloat16: return arg_max<BFloat16>(*source_.scores);
        default: return arg_max<Float64>(*source_.scores);
      }
    }
    const TileBatch& tiles = *source_.tiles;
    switch (tiles.type) {
      case TileType::uint8: return narrow<u8>(tiles);
      case TileType::int8: return narrow<std::int8_t>(tiles);
      case TileType::uint16: return narrow<u16>(tiles);
      case TileType::int16: return narrow<std::int16_t>(tiles);
      case TileType::uint32: return narrow<u32>(tiles);
      case TileType::int32: return narrow<std::int32_t>(tiles);
      case TileType::uint64: return narrow<u64>(tiles);
      default: return narrow<std::int64_t>(tiles);
    }
  }

 private:
  using Offset = std::ptrdiff_t;

  SOFTLOCK_INLINE u8* output() { return scratch_.staged.reserve<u8>(count_ * area_ + 64); }
  [[nodiscard]] SOFTLOCK_INLINE Staged as_codes(const u8* codes) const {
    return {codes, &legend_.tables[static_cast<size_t>(Alphabet::codes)].small};
  }

  /// Calls `visit(from, length, at)` for the longest evenly spaced stretches of tiles that there are.
  template <class Visit>
  SOFTLOCK_INLINE void for_each_stretch(const void* data, const Strides& strides, Visit visit) const {
    const size_t height = source_.shape.height;
    const size_t width = source_.shape.width;
    const u8* start = static_cast<const u8*>(data) + static_cast<Offset>(first_) * strides.level;
    const bool whole_levels = height == 1 || strides.row == static_cast<Offset>(width) * strides.column;
    const bool whole =
        whole_levels && (count_ == 1 || strides.level == static_cast<Offset>(area_) * strides.column);
    const size_t length = whole ? count_ * area_ : whole_levels ? area_ : width;
    for (size_t level = 0; level < (whole ? 1 : count_); ++level) {
      for (size_t row = 0; row < (whole_levels ? 1 : height); ++row) {
        visit(start + static_cast<Offset>(level) * strides.level + static_cast<Offset>(row) * strides.row,
              length, level * area_ + row * width);
      }
    }
  }

  /// Copies the low bytes of some values, and returns the union of all their bits.
  template <class Value>
  SOFTLOCK_INLINE static Value copy_low_bytes(const u8* from, Offset step, size_t length, u8* __restrict to,
                                              size_t spacing = 1) {
    Value seen = 0;
    for (size_t i = 0; i < length; ++i) {
      const auto value = load_as<Value>(from + static_cast<Offset>(i) * step);
      to[i * spacing] = static_cast<u8>(value);
      seen |= value;
    }
    return seen;
  }

  /// As copy_low_bytes(), for a batch in which a tile's nearest neighbour is that of the next level, as in
  /// Fortran's order. Each cache line is then read once a group rather than once a level.
  template <class Value>
  Value copy_across_levels(const TileBatch& tiles, u8* to) const {
    const Strides strides = tiles.strides;
    const u8* const start = static_cast<const u8*>(tiles.data) + static_cast<Offset>(first_) * strides.level;
    Value seen = 0;
    for (size_t y = 0; y < source_.shape.height; ++y) {
      for (size_t x = 0; x < source_.shape.width; ++x, ++to) {
        const u8* from =
            start + static_cast<Offset>(y) * strides.row + static_cast<Offset>(x) * strides.column;
        seen |= copy_low_bytes<Value>(from, strides.level, count_, to, area_);
      }
    }
    return seen;
  }

  template <class Value>
  Staged narrow(const TileBatch& tiles) {
    const CodeTable& table = legend_.tables[static_cast<size_t>(tiles.alphabet)];
    const ByteCodes* meaning = std::is_same_v<Value, std::int8_t> ? &table.small_signed : &table.small;
    const Offset step = tiles.strides.column;
    const u8* bytes = nullptr;
    u8* staged = nullptr;
    Value seen = 0;
    const auto copy = [&](const u8* from, size_t length, size_t at) {
      if (sizeof(Value) == 1 && step == 1 && length == count_ * area_) {
        bytes = from;
        return;
      }
      bytes = staged = output();
      seen |= step == sizeof(Value) && length >= narrow_tiles
                  ? static_cast<Value>(narrow_ids<std::make_unsigned_t<Value>>(from, length, staged + at))
                  : copy_low_bytes<Value>(from, step, length, staged + at);
    };
    if (count_ >= 4 && tiles.strides.level == sizeof(Value) && step > tiles.strides.level) {
      bytes = staged = output();
      seen = copy_across_levels<Value>(tiles, staged);
    } else {
      for_each_stretch(tiles.data, tiles.strides, copy);
    }
    if (sizeof(Value) == 1 || static_cast<u64>(seen) < 256) return {bytes, meaning};

    for_each_stretch(tiles.data, tiles.strides, [&](const u8* from, size_t length, size_t at) {
      for (size_t i = 0; i < length; ++i) {
        const auto value = load_as<Value>(from + static_cast<Offset>(i) * step);
        const bool huge = std::is_same_v<Value, u64> && static_cast<u64>(value) >> 63 != 0;
        staged[at + i] = huge ? table.other : table.find(static_cast<std::int64_t>(value));
      }
    });
    return as_codes(staged);
  }

  /// Finds the best channel of up to `block` tiles: -1 for a NaN.
  template <class Format>
  SOFTLOCK_INLINE static void best_channels(const ScoreBatch& scores, const u8* from, Offset step,
                                            size_t length, std::int64_t* __restrict channels) {
    using Bits = typename Format::Bits;
    Bits best[block];
    Bits largest[block];
    for (size_t i = 0; i < length; ++i) {
      const auto bits = load_as<Bits>(from + static_cast<Offset>(i) * step);
      best[i] = Format::rank(bits);
      largest[i] = Format::magnitude(bits);
      channels[i] = 0;
    }
    for (size_t channel = 1; channel < scores.channels; ++channel) {
      from += scores.channel_stride;
      for (size_t i = 0; i < length; ++i) {
        const auto bits = load_as<Bits>(from + static_cast<Offset>(i) * step);
        const Bits rank = Format::rank(bits);
        channels[i] = rank > best[i] ? static_cast<std::int64_t>(channel) : channels[i];
        best[i] = greater(best[i], rank);
        largest[i] = greater(largest[i], Format::magnitude(bits));
      }
    }
    for (size_t i = 0; i < length; ++i) channels[i] = Format::is_nan(largest[i]) ? -1 : channels[i];
  }

  template <class Format>
  Staged arg_max(const ScoreBatch& scores) {
    using Bits = typename Format::Bits;
    const CodeTable& table = legend_.tables[static_cast<size_t>(Alphabet::ids)];
    const Offset step = scores.strides.column;
    const bool narrow = scores.channels < 256;  // So 255 is free to stand for a NaN.
    u8* staged = output();
    for_each_stretch(scores.data, scores.strides, [&](const u8* from, size_t length, size_t at) {
      if (narrow && step == sizeof(Bits) && length >= narrow_tiles)
        return narrow_scores(Format{}, scores, from, length, staged + at);
      for (size_t done = 0; done < length; done += block) {
        const size_t part = lesser(block, length - done);
        const u8* values = from + static_cast<Offset>(done) * step;
        u8* to = staged + at + done;
        std::int64_t channels[block];
        best_channels<Format>(scores, values, step, part, channels);
        for (size_t i = 0; i < part; ++i) {
          to[i] = narrow || channels[i] < 0 ? static_cast<u8>(channels[i]) : table.find(channels[i]);
        }
      }
    });
    return narrow ? Staged{staged, &table.channels} : as_codes(staged);
  }

  Staged unpack(const LayerBatch& batch) {
    const size_t words = ceil_div(area_, 64);
    u8* const staged = output();
    for (size_t level = 0; level < count_; ++level) {
      const u64* const base = batch.data + (first_ + level) * batch.layers * words;
      u8* const codes = staged + level * area_;
      unpack_base(reinterpret_cast<const u8*>(base), codes);
      // The other layers are nearly empty. They fill at least one vector, and the last ones may overlap.
      const size_t end = batch.layers * words;
      for (size_t first = words; first < end; first += 64) {
        u64 occupied = 0;
        for (size_t i = first, stop = lesser(end, first + 64); i < stop; i += vector_words) {
          const size_t at = lesser(i, end - vector_words);
          occupied |= nonzero_words(base + at) >> (i - at) << (i - first);
        }
        for (; occupied != 0; occupied &= occupied - 1) {
          const auto word = static_cast<u32>(first + lowest_bit(occupied));
          const u32 layer = word / static_cast<u32>(words);
          for (u64 bits = base[word]; bits != 0; bits &= bits - 1) {
            const size_t tile = (word - layer * words) * 64 + lowest_bit(bits);
            if (tile < area_)
              codes[tile] = codes[tile] > code::floor ? unknown_tile : static_cast<u8>(layer + 1);
          }
        }
      }
    }
    return as_codes(staged);
  }

  /// Spreads bits over bytes: wall 0, floor 1. It reads and writes up to a vector too far.
  SOFTLOCK_INLINE void unpack_base(const u8* bits, u8* codes) const {
    const Bytes byte_of_tile = as_bytes(ascending<u8>() >> 3);
    const Bytes bit_of_tile = as_bytes(Vector<u64>{} + 0x8040201008040201);
    for (size_t tile = 0, area = area_; tile < area; tile += vector_bytes) {
      const Mask floor = where_bit(lookup(repeat_lane(bits + tile / 8), byte_of_tile), bit_of_tile);
      store_bytes(codes + tile, choose(floor, repeat_byte(code::floor), repeat_byte(code::wall)));
    }
  }

  static constexpr size_t block = 256;

  const Source& source_;
  const CompiledLegend& legend_;
  Scratch& scratch_;
  size_t area_;
  size_t first_ = 0;
  size_t count_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
