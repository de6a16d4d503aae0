// Turns tiles of any form into tile codes. Each thread reads on its own.
#pragma once

#include "kernels/cuda/collectives.cuh"
#include "kernels/cuda/source.hpp"
#include "kernels/scores.hpp"

namespace softlock::detail::gpu {

/// Reads the tiles of consecutive levels, by their index in that stream.
class Reader {
 public:
  /// `small_codes` is the table of that name in `source`, or a nearer copy.
  SOFTLOCK_DEVICE Reader(const Source& source, const Layout& layout, const TileCode* small_codes,
                         i64 first_level)
      : source_(source),
        layout_(layout),
        small_codes_(small_codes),
        data_(source.data + first_level * source.level_stride) {}

  [[nodiscard]] SOFTLOCK_DEVICE const u8* data() const { return data_; }

  /// Reads `N` tiles together, so that their loads are in flight at once. Not for layers.
  template <u32 N>
  SOFTLOCK_DEVICE void read(const u32 (&tiles)[N], TileCode (&codes)[N]) const {
    const u8* at[N];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) at[i] = address(tiles[i]);
    switch (source_.form) {
      case Form::bits8: return look_up<u8, u8>(at, codes);
      case Form::bits16: return look_up<u16, std::int16_t>(at, codes);
      case Form::bits32: return look_up<u32, std::int32_t>(at, codes);
      case Form::bits64: return look_up<u64, i64>(at, codes);
      case Form::float16: return arg_max<Float16>(at, codes);
      case Form::bfloat16: return arg_max<BFloat16>(at, codes);
      case Form::float32: return arg_max<Float32>(at, codes);
      default: return arg_max<Float64>(at, codes);
    }
  }

  [[nodiscard]] SOFTLOCK_DEVICE TileCode read(u32 tile) const {
    if (source_.form == Form::layers) return from_layers(tile);
    const u32 tiles[1] = {tile};
    TileCode codes[1];
    read(tiles, codes);
    return codes[0];
  }

  /// `finish(tile, begin(tile))` is `read(tile)`, but work that comes between the two hides a byte's latency.
  [[nodiscard]] SOFTLOCK_DEVICE u32 begin(u32 tile) const {
    return source_.is_dense_bytes ? __ldg(data_ + tile) : 0;
  }

  [[nodiscard]] SOFTLOCK_DEVICE TileCode finish(u32 tile, u32 begun) const {
    return source_.is_dense_bytes ? small_codes_[begun] : read(tile);
  }

  /// Of a batch of layers.
  [[nodiscard]] SOFTLOCK_DEVICE const u32* layer(u32 level, u32 index) const {
    return reinterpret_cast<const u32*>(data_ + level * source_.level_stride +
                                        index * source_.channel_stride);
  }

 private:
  [[nodiscard]] SOFTLOCK_DEVICE const u8* address(u32 tile) const {
    if (source_.even) return data_ + tile * source_.column_stride;
    const u32 level = layout_.by_area(tile);
    const u32 within = tile - level * layout_.area;
    const u32 y = layout_.by_width(within);
    return data_ + level * source_.level_stride + y * source_.row_stride +
           (within - y * layout_.width) * source_.column_stride;
  }

  [[nodiscard]] SOFTLOCK_DEVICE TileCode code_of(i64 value) const {
    if (static_cast<u64>(value) < 256) return small_codes_[value];
    const FlatCodes& table = source_.table;
    for (u32 low = 0, high = table.count; low < high;) {
      const u32 middle = (low + high) / 2;
      if (table.values[middle] == value) return table.codes[middle];
      if (table.values[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return table.other;
  }

  template <class Unsigned, class Signed, u32 N>
  SOFTLOCK_DEVICE void look_up(const u8* (&at)[N], TileCode (&codes)[N]) const {
    Unsigned bits[N];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) bits[i] = *reinterpret_cast<const Unsigned*>(at[i]);
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) {
      if (bits[i] < 256) {
        codes[i] = small_codes_[bits[i]];
        continue;
      }
      const i64 value = source_.is_signed ? i64{static_cast<Signed>(bits[i])} : static_cast<i64>(bits[i]);
      codes[i] = value < 0 && !source_.is_signed ? source_.table.other : code_of(value);
    }
  }

  template <class Format, u32 N>
  SOFTLOCK_DEVICE void arg_max(const u8* (&at)[N], TileCode (&codes)[N]) const {
    using Bits = typename Format::Bits;
    using Wide = decltype(+Bits{});
    Wide best[N];
    Wide largest[N];
    u32 chosen[N];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) best[i] = Wide{-1} << (8 * sizeof(Wide) - 1), largest[i] = 0, chosen[i] = 0;
    i64 offset = 0;
#ifdef __CUDA_ARCH__
#pragma unroll(N == 1 ? 1 : 2)
#endif
    for (u32 channel = 0; channel < source_.channels; ++channel, offset += source_.channel_stride) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < N; ++i) {
        const Bits bits = *reinterpret_cast<const Bits*>(at[i] + offset);
        const Wide rank = Format::rank(bits);
        if (rank > best[i]) chosen[i] = channel;
        best[i] = greater(best[i], rank);
        largest[i] = greater<Wide>(largest[i], Format::magnitude(bits));
      }
    }
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i)
      codes[i] = Format::is_nan(static_cast<Bits>(largest[i])) ? unknown_tile : code_of(chosen[i]);
  }

  [[nodiscard]] SOFTLOCK_DEVICE TileCode from_layers(u32 tile) const {
    const u32 level = layout_.by_area(tile);
    const u32 within = tile - level * layout_.area;
    u32 found = has_bit(layer(level, 0), within) ? code::floor : code::wall;
    SOFTLOCK_ROLLED
    for (u32 index = 1; index < source_.channels; ++index) {
      if (has_bit(layer(level, index), within)) found = found > code::floor ? unknown_tile : index + 1;
    }
    return static_cast<TileCode>(found);
  }

  const Source& source_;
  const Layout& layout_;
  const TileCode* small_codes_;
  const u8* data_;
};

}  // namespace softlock::detail::gpu
