#include "host/io/maps/tile_data.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>
#include <span>

namespace softlock::maps {
namespace {

using Tiles = std::vector<std::uint32_t>;

static_assert(std::endian::native == std::endian::little, "Tiled's bytes are used as they are");

/// What the unpackers return when there are more bytes than fit.
constexpr std::size_t overflow = SIZE_MAX;

std::uint32_t tile_of(std::string_view text) {
  // Some exporters write a flipped tile as a negative 32-bit number.
  const std::int64_t value = io::parse_number<std::int64_t>(io::trimmed(text)).value_or(INT64_MAX);
  if (value > UINT32_MAX || (value < 0 && (value < INT32_MIN || value > -(1 << 24)))) {
    throw Fault(io::excerpt(io::trimmed(text)) + " is not a tile's number");
  }
  return static_cast<std::uint32_t>(value);
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values{};
  values.fill(-1);
  for (int value = 0; value < 64; ++value) values[static_cast<unsigned char>(digits[value])] = value;
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  unsigned bits = 0;
  int count = 0;
  for (const char digit : text.substr(0, text.find_last_not_of("= \t\r\n") + 1)) {
    const int value = values[static_cast<unsigned char>(digit)];
    if (value < 0 && io::trimmed({&digit, 1}).empty()) continue;
    if (value < 0) throw Fault("its data is not valid base64");
    bits = (bits & 0xFF) << 6 | static_cast<unsigned>(value);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

std::size_t inflate_into(std::string_view packed, std::span<char> bytes) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0) return overflow;
  if (status != Z_STREAM_END) throw Fault("its compressed data is damaged or truncated");
  return bytes.size() - stream.avail_out;
}

std::size_t unpack(std::string_view packed, std::string_view compression, std::span<char> bytes) {
  if (compression.empty())
    return packed.size() > bytes.size() ? overflow : packed.copy(bytes.data(), bytes.size());
  if (compression == "zlib" || compression == "gzip") return inflate_into(packed, bytes);
  if (compression != "zstd")
    throw Fault("unknown compression " + io::excerpt(compression) + "; Tiled has zlib, gzip and zstd");
  const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return overflow;
  if (ZSTD_isError(size) != 0) throw Fault("its compressed data is damaged or truncated");
  return size;
}

[[noreturn]] void refuse_count(std::size_t found, std::size_t count) {
  throw Fault("its size is " + io::counted(count, "tile") + ", but its data has " +
              (found > count ? "more" : io::with_commas(found)));
}

}  // namespace

Tiles decode_tiles(const Node& data, std::size_t count, std::string_view encoding,
                   std::string_view compression) {
  Tiles tiles;
  const auto add = [&](std::string_view text) {
    if (tiles.size() == count) refuse_count(overflow, count);
    tiles.push_back(tile_of(text));
  };
  if (data.kind == Node::Kind::list && data.first != nullptr)
    throw Fault("its data holds something other than numbers");
  tiles.reserve(count);
  if (data.kind == Node::Kind::list || encoding == "csv") {
    for (std::string_view rest = io::trimmed(data.text); !rest.empty();) add(io::take_until(rest, ','));
  } else if (encoding == "base64") {
    tiles.resize(count);
    const std::size_t size = unpack(from_base64(data.text), compression,
                                    {reinterpret_cast<char*>(tiles.data()), count * sizeof(std::uint32_t)});
    if (size != count * sizeof(std::uint32_t)) refuse_count(size / sizeof(std::uint32_t), count);
  } else if (encoding.empty()) {
    for (const Node* child = data.first; child != nullptr; child = child->next) {
      if (child->name == "tile") add((*child)["gid"] ? std::string_view((*child)["gid"].text) : "0");
    }
  } else {
    throw Fault("unknown encoding " + io::excerpt(encoding) + "; Tiled has csv and base64");
  }
  if (tiles.size() != count) refuse_count(tiles.size(), count);
  return tiles;
}

}  // namespace softlock::maps
