// Wide ids and scores to bytes, a vector at a time, at the speed that memory delivers them.
#pragma once

#include <utility>

#include "kernels/scores.hpp"
#include "softlock/batch.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr size_t cache_line = 64;

#ifdef __AVX2__
inline constexpr size_t narrow_tiles = 32;
#else
inline constexpr size_t narrow_tiles = 16;
#endif

template <class T>
struct VectorOf {
  using Type __attribute__((vector_size(narrow_tiles))) = T;
};

/// The compiler's own vectors. `narrow_tiles` values fill sizeof(T) of them.
template <class T>
using Wide = typename VectorOf<T>::Type;

/// The address need not be valid.
SOFTLOCK_INLINE void prefetch(const u8* from, std::ptrdiff_t ahead) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as a pointer, it could leave its array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + ahead));
}

template <size_t Size, size_t... Tile>
SOFTLOCK_INLINE Wide<u8> in_order(Wide<u8> bytes, std::index_sequence<Tile...> /*tiles*/) {
  constexpr size_t lanes = narrow_tiles / Size;
#ifdef __clang__
  return __builtin_shufflevector(bytes, bytes, (Tile % lanes * Size + Tile / lanes)...);
#else
  return __builtin_shuffle(bytes, Wide<u8>{(Tile % lanes * Size + Tile / lanes)...});
#endif
}

/// Stores the values of `part(0)` to `part(sizeof(Unsigned) - 1)`, which must be under 256, as bytes. Each
/// part goes to its own byte of the lanes, so that one shuffle serves them all:
///
///     part 0   a . b . c . d .
///     part 1   e . f . g . h .
///     merged   a e b f c g d h
///     stored   a b c d e f g h
template <class Unsigned, class Part>
SOFTLOCK_INLINE void store_narrowed(u8* to, Part part) {
  Wide<Unsigned> merged = {};
  SOFTLOCK_UNROLL
  for (size_t i = 0; i < sizeof(Unsigned); ++i) merged |= part(i) << 8 * i;
  store_as(to,
           in_order<sizeof(Unsigned)>(load_as<Wide<u8>>(&merged), std::make_index_sequence<narrow_tiles>()));
}

/// Calls `visit(tile)` for vectors that cover `length` tiles, which fill at least one. The last two may
/// overlap.
template <class Visit>
SOFTLOCK_INLINE void for_each_vector(size_t length, Visit visit) {
  for (size_t tile = 0; tile < length; tile += narrow_tiles) visit(lesser(tile, length - narrow_tiles));
}

/// Narrows adjacent values, and returns the union of their bits. If that is over 255, the bytes mean nothing.
template <class Unsigned>
SOFTLOCK_INLINE Unsigned narrow_ids(const u8* from, size_t length, u8* to) {
  Wide<Unsigned> seen = {};
  for_each_vector(length, [&](size_t tile) {
    store_narrowed<Unsigned>(to + tile, [&](size_t part) {
      const u8* values = from + tile * sizeof(Unsigned) + part * narrow_tiles;
      if (part * narrow_tiles % cache_line == 0) prefetch(values, 256 * cache_line);
      seen |= load_as<Wide<Unsigned>>(values);
      return load_as<Wide<Unsigned>>(values);
    });
  });
  Unsigned all = 0;
  for (size_t lane = 0; lane < narrow_tiles / sizeof(Unsigned); ++lane) all |= seen[lane];
  return all;
}

/// Writes the best of under 256 channels, or 255 for a NaN, for tiles whose scores are adjacent in each
/// channel. It is ScoreFormat's order, on vectors.
template <class Bits, Bits Infinity>
SOFTLOCK_INLINE void narrow_scores(ScoreFormat<Bits, Infinity> /*format*/, const ScoreBatch& scores,
                                   const u8* from, size_t length, u8* to) {
  using Unsigned = std::make_unsigned_t<Bits>;
  constexpr size_t parts = sizeof(Bits);
  constexpr Bits most = static_cast<Unsigned>(-1) >> 1;
  // The hardware cannot follow many short channels at once, so a small level fetches the next in memory
  // order. A large one fetches a little further along each channel.
  const size_t channels = scores.channels;
  const std::ptrdiff_t stride = scores.channel_stride;
  const bool small = channels * length * parts <= size_t{1} << 18;
  const std::ptrdiff_t drift = small ? std::ptrdiff_t{narrow_tiles * parts} - stride : 0;
  for_each_vector(length, [&](size_t tile) {
    const u8* values = from + tile * parts;
    std::ptrdiff_t ahead = small ? scores.strides.level + tile * parts * (channels - 1) : 8 * cache_line;
    Wide<Bits> best[parts];
    Wide<Bits> chosen[parts] = {};
    Wide<Bits> largest[parts] = {};
    for (Wide<Bits>& rank : best) rank = Wide<Bits>{} - most;
    Wide<Bits> channel = {};
    for (size_t left = channels; left != 0; --left, channel += 1, values += stride, ahead += drift) {
      SOFTLOCK_UNROLL
      for (size_t part = 0; part < parts; ++part) {
        if (part * narrow_tiles % cache_line == 0) prefetch(values + part * narrow_tiles, ahead);
        const auto bits = load_as<Wide<Bits>>(values + part * narrow_tiles);
        const Wide<Bits> magnitude = bits & most;
        const Wide<Bits> sign = bits < 0;
        const Wide<Bits> rank = (magnitude ^ sign) - sign;
        const Wide<Bits> better = (rank > best[part]) & channel;
        chosen[part] = better > chosen[part] ? better : chosen[part];
        best[part] = rank > best[part] ? rank : best[part];
        largest[part] = magnitude > largest[part] ? magnitude : largest[part];
      }
    }
    store_narrowed<Unsigned>(to + tile, [&](size_t part) {
      const Wide<Bits> id = (chosen[part] | (largest[part] > Infinity)) & 255;
      return load_as<Wide<Unsigned>>(&id);
    });
  });
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
