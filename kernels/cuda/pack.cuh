// Packs a group's tiles into the bitboards `open` and `sites`. The whole block calls these.
#pragma once

#include "kernels/cuda/read.cuh"

namespace softlock::detail::gpu {

class Packer {
 public:
  SOFTLOCK_DEVICE Packer(const Source& source, const Layout& layout, Workspace workspace,
                         const CodeKinds& kinds, Purpose purpose)
      : source_(source),
        layout_(layout),
        workspace_(workspace),
        open_(workspace[layout.open]),
        sites_(workspace[layout.sites]),
        kinds_(kinds),
        purpose_(purpose) {}

  /// Fills the block's tables. A barrier must follow.
  SOFTLOCK_DEVICE void prepare() const {
    for (u32 byte = threadIdx.x; byte < 256; byte += blockDim.x) {
      const TileCode code = workspace_.notes().codes[byte] = source_.table.small[byte];
      const Word word = for_purpose({is_open(code) ? 1U : 0U, is_site(code) ? 1U : 0U});
      workspace_.notes().kinds[byte] = word.open | word.sites << 16;
    }
  }

  /// Writes every word of the group, with no bit past its last tile. A barrier must follow.
  SOFTLOCK_DEVICE void pack(const Reader& reader, u32 levels) const {
    const u32 tiles = levels * layout_.area;
    const u32 words = layout_.words(levels);
    if (source_.form == Form::layers) return pack_layers(reader, tiles, words);
    u32 first = 0;  // The words that pack_bytes does.
    u32 end = 0;
    if (source_.is_dense_bytes) {
      if (reinterpret_cast<std::uintptr_t>(reader.data()) % 16 == 0) {
        end = tiles / 32;
        pack_bytes<true>(reader.data(), first, end);
      } else if (tiles >= 96) {  // Its loads begin and end up to 4 bytes outside a word's tiles.
        first = 1;
        end = (tiles - 4) / 32;
        pack_bytes<false>(reader.data(), first, end);
      }
    }
    const u32 skipped = end - first;
    SOFTLOCK_ROLLED
    for (u32 base = warp() * warp_words; base < words - skipped; base += warps() * warp_words) {
      if (skipped == 0 && (base + warp_words) * 32 <= tiles && pack_small_ids(reader.data(), base)) continue;
      SOFTLOCK_ROLLED
      for (u32 part = base; part < lesser(base + warp_words, words - skipped); part += words_in_flight)
        pack_tiles(reader, tiles, words, part, first, skipped);
    }
  }

 private:
  static constexpr u32 words_in_flight = 4;
  static constexpr u32 warp_words = 16;

  struct Word {
    u32 open;
    u32 sites;
  };

  [[nodiscard]] SOFTLOCK_DEVICE bool is_open(u32 code) const {
    return code - code::floor <= code::start - code::floor ||
           (code - code::first_key < kinds_.first_door - code::first_key &&
            (kinds_.zone[code / 32] >> code % 32 & 1) != 0);
  }

  [[nodiscard]] SOFTLOCK_DEVICE bool is_site(u32 code) const {
    return code > code::floor && code != kinds_.deadly;
  }

  /// Takes keys and starts as both open and sites.
  [[nodiscard]] SOFTLOCK_DEVICE Word for_purpose(Word word) const {
    if (purpose_ == Purpose::zones) return {word.open & ~word.sites, word.sites};
    return {purpose_ == Purpose::regions ? word.open | word.sites : word.open, 0};
  }

  SOFTLOCK_DEVICE void store(u32 index, Word word) const {
    open_[index] = word.open;
    sites_[index] = word.sites;
  }

  /// Each thread packs one word. Each tile is picked out, looked up and shifted in.
  template <bool Aligned>
  SOFTLOCK_DEVICE void pack_bytes(const u8* bytes, u32 first, u32 end) const {
    u32 word = first + threadIdx.x;
    for (; word + (words_in_flight - 1) * blockDim.x < end; word += words_in_flight * blockDim.x)
      pack_words<Aligned, words_in_flight>(bytes, word);
    SOFTLOCK_ROLLED
    for (; word < end; word += blockDim.x) pack_words<Aligned, 1>(bytes, word);
  }

  /// With a branch in here, the compiler would put off each word's loads until its turn.
  template <bool Aligned, u32 N>
  SOFTLOCK_DEVICE void pack_words(const u8* bytes, u32 first) const {
    u32 quads[N][8];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) load_word<Aligned>(bytes + (first + i * blockDim.x) * 32, quads[i]);
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < N; ++i) {
      const u32 low = classify(quads[i]);
      const u32 high = classify(quads[i] + 4);
      store(first + i * blockDim.x, {__byte_perm(low, high, 0x5410), __byte_perm(low, high, 0x7632)});
    }
  }

  template <bool Aligned>
  SOFTLOCK_DEVICE static void load_word(const u8* from, u32 (&quads)[8]) {
    if constexpr (Aligned) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 8; i += 4) {
        const uint4 part = __ldg(reinterpret_cast<const uint4*>(from) + i / 4);
        quads[i] = part.x, quads[i + 1] = part.y, quads[i + 2] = part.z, quads[i + 3] = part.w;
      }
    } else {
      const auto skew = static_cast<u32>(reinterpret_cast<std::uintptr_t>(from) % 4);
      const auto* aligned = reinterpret_cast<const u32*>(from - skew);
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 8; ++i)
        quads[i] = __funnelshift_r(__ldg(aligned + i), __ldg(aligned + i + 1), 8 * skew);
    }
  }

  /// Of 16 tiles: which are open in the low half, and which are sites in the high half.
  SOFTLOCK_DEVICE u32 classify(const u32* quads) const {
    const u32 kinds = workspace_.spot(offsetof(BlockNotes, kinds));
    u32 bits = 0;
    SOFTLOCK_UNROLL
    for (u32 quad = 0; quad < 4; ++quad) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 4; ++i) {
        // A dot product picks a byte and makes a spot of it in one step.
        bits += workspace_.word_at(__dp4a(quads[quad], 4U << 8 * i, kinds)) << (4 * quad + i);
      }
    }
    return bits;
  }

  /// The whole warp calls this, for warp_words words. It does nothing and returns false unless they are
  /// evenly spaced integers under 256.
  SOFTLOCK_DEVICE bool pack_small_ids(const u8* data, u32 first) const {
    const auto is = [&](Form form, i64 bytes) {
      return source_.form == form && source_.column_stride == bytes;
    };
    return source_.even &&
           (is(Form::bits64, 8) ? pack_small_ids(reinterpret_cast<const u64*>(data), first)
            : is(Form::bits32, 4)
                ? pack_small_ids(reinterpret_cast<const u32*>(data), first)
                : is(Form::bits16, 2) && pack_small_ids(reinterpret_cast<const u16*>(data), first));
  }

  /// Each lane packs one tile.
  template <class Id>
  SOFTLOCK_DEVICE bool pack_small_ids(const Id* data, u32 first) const {
    const Id* const from = data + first * 32 + lane();
    u32 ids[warp_words];
    Id seen = 0;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < warp_words; ++i) {
      const Id id = __ldg(from + i * 32);
      ids[i] = static_cast<u32>(id);
      seen |= id;
    }
    if (__ballot_sync(whole_warp, seen > 255) != 0) return false;
    SOFTLOCK_UNROLL
    for (u32 base = 0; base < warp_words; base += 4) {
      Four open;
      Four sites;
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 4; ++i) {
        const u32 kind = workspace_.notes().kinds[ids[base + i]];
        open.word[i] = __ballot_sync(whole_warp, kind == 1);
        sites.word[i] = __ballot_sync(whole_warp, kind > 1);
      }
      if (lane() != 0) continue;
      *reinterpret_cast<Four*>(open_ + first + base) = open;
      *reinterpret_cast<Four*>(sites_ + first + base) = sites;
    }
    return true;
  }

  /// Each lane packs one tile, of any form. It does words_in_flight words from `base`. The `skipped` words
  /// from `gap` on are not counted.
  SOFTLOCK_DEVICE void pack_tiles(const Reader& reader, u32 tiles, u32 words, u32 base, u32 gap,
                                  u32 skipped) const {
    const auto word_at = [&](u32 i) { return base + i + (base + i < gap ? 0 : skipped); };
    u32 mine[words_in_flight];
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < words_in_flight; ++i) mine[i] = lesser(word_at(i) * 32 + lane(), tiles - 1);
    TileCode codes[words_in_flight];
    reader.read(mine, codes);
    u32 open = 0;  // Lane i keeps word i.
    u32 sites = 0;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < words_in_flight; ++i) {
      const u32 open_bits = __ballot_sync(whole_warp, is_open(codes[i]));
      const u32 site_bits = __ballot_sync(whole_warp, is_site(codes[i]));
      if (lane() == i) open = open_bits, sites = site_bits;
    }
    const u32 word = word_at(lane());
    const u32 real = bits_below(static_cast<int>(tiles - word * 32));
    if (lane() < words_in_flight && word < words) store(word, for_purpose({open & real, sites & real}));
  }

  /// Each thread packs one word, which it pieces together from the levels that it spans.
  SOFTLOCK_DEVICE void pack_layers(const Reader& reader, u32 tiles, u32 words) const {
    for (u32 word = threadIdx.x; word < words; word += blockDim.x) {
      u32 open = 0;
      u32 sites = 0;
      for (u32 tile = word * 32, end = lesser(tile + 32, tiles); tile < end;) {
        const u32 level = layout_.by_area(tile);
        const u32 within = tile - level * layout_.area;
        const u32 length = lesser(end - tile, layout_.area - within);
        const auto piece = [&](u32 layer) {
          const u32* from = reader.layer(level, layer);
          return __funnelshift_r(__ldg(from + within / 32), __ldg(from + (within + length - 1) / 32), within);
        };
        u32 listed = 0;
        u32 special = 0;
        u32 shut = 0;  // Gates, and tiles in two layers, which are unknown.
        for (u32 layer = 1; layer < source_.channels; ++layer) {
          const u32 bits = piece(layer);
          shut |= is_open(layer + 1) ? bits & listed : bits;
          special |= is_site(layer + 1) ? bits : 0;
          listed |= bits;
        }
        const u32 wanted = bits_below(static_cast<int>(length));
        open |= ((piece(0) | listed) & ~shut & wanted) << tile % 32;
        sites |= (special & wanted) << tile % 32;
        tile += length;
      }
      store(word, for_purpose({open, sites}));
    }
  }

  const Source& source_;
  const Layout& layout_;
  Workspace workspace_;
  u32* open_;
  u32* sites_;
  const CodeKinds& kinds_;
  Purpose purpose_;
};

}  // namespace softlock::detail::gpu
