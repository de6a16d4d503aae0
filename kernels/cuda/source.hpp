// A batch in device memory, as the kernels read it.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail::gpu {

using i64 = std::int64_t;

/// A CodeTable's arrays.
struct FlatCodes {
  const TileCode* small;  ///< For the values 0 to 255, or for signed bytes by their bit pattern.
  const i64* values;      ///< The other listed values, sorted.
  const TileCode* codes;  ///< Theirs.
  u32 count;
  TileCode other;
};

enum class Form : u8 { bits8, bits16, bits32, bits64, float16, bfloat16, float32, float64, layers };

/// Strides are in bytes, and elements are aligned.
struct Source {
  const u8* data;
  i64 level_stride;
  i64 channel_stride;  ///< Or from one layer to the next.
  i64 row_stride;
  i64 column_stride;
  FlatCodes table;
  u32 channels;  ///< Or layers.
  u32 height;
  u32 width;
  Form form;
  bool is_signed;
  bool even;            ///< Whether every tile of the batch lies one column stride after the one before it.
  bool is_dense_bytes;  ///< Whether it is even, with a byte for each tile and no gaps.
};

/// What packing must know of a legend's tile codes.
struct CodeKinds {
  u32 zone[8];  ///< A bit for each that is part of a zone.
  u32 first_door;
  u32 deadly;  ///< It is packed as wall. 0 if there is none.
};

}  // namespace softlock::detail::gpu
