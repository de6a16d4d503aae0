#include "python/binding/levels.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <bit>

namespace softlock::python {
namespace {

using Code = nb::dlpack::dtype_code;
using Visit = std::function<bool(const Chunk&)>;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_batch, message); }

std::string describe_shape(const Array& array) {
  std::string text = "(";
  for (std::size_t axis = 0; axis < array.ndim(); ++axis)
    text.append(axis == 0 ? "" : ", ").append(std::to_string(array.shape(axis)));
  return text + (array.ndim() == 1 ? ",)" : ")");
}

bool has_code(const Array& array, Code code) {
  const nb::dlpack::dtype type = array.dtype();
  return type.code == static_cast<std::uint8_t>(code) && type.lanes == 1 && type.bits >= 8 &&
         type.bits <= 64 && std::has_single_bit(type.bits);
}

std::optional<ScoreType> score_type(const Array& array) {
  if (has_code(array, Code::Bfloat) && array.itemsize() == 2) return ScoreType::bfloat16;
  if (!has_code(array, Code::Float) || array.itemsize() == 1) return std::nullopt;
  return array.itemsize() == 2   ? ScoreType::float16
         : array.itemsize() == 4 ? ScoreType::float32
                                 : ScoreType::float64;
}

std::ptrdiff_t byte_stride(const Array& array, std::size_t axis) {
  return array.stride(axis) * static_cast<std::ptrdiff_t>(array.itemsize());
}

/// Lays a view over the two or three axes that are left without `skipped`.
template <class View>
void set_axes(View& view, const Array& array, std::size_t skipped) {
  std::array<std::size_t, 3> sides = {1, 0, 0};
  std::array<std::ptrdiff_t, 3> strides{};
  for (std::size_t axis = array.ndim(), place = 3; axis-- > 0;) {
    if (axis == skipped) continue;
    sides[--place] = array.shape(axis);
    strides[place] = byte_stride(array, axis);
  }
  view.data = array.data();
  view.shape = {sides[0], sides[1], sides[2]};
  view.strides = {strides[0], strides[1], strides[2]};
}

ScoreBatch scores_of(const Array& array, std::ptrdiff_t channel_axis) {
  const auto axes = static_cast<std::ptrdiff_t>(array.ndim());
  if (axes != 3 && axes != 4) {
    refuse("scores have 4 axes, such as (N, C, H, W), or 3 for one level; these are " +
           describe_shape(array));
  }
  if (channel_axis < -axes || channel_axis >= axes) {
    refuse("channel_axis is " + std::to_string(channel_axis) + ", but the scores are " +
           describe_shape(array));
  }
  const auto type = score_type(array);
  if (!type) {
    refuse(
        "scores must be float16, bfloat16, float32 or float64; cast a one-hot array to one of those, and "
        "give tile ids without channel_axis");
  }
  const auto axis = static_cast<std::size_t>((channel_axis + axes) % axes);
  ScoreBatch scores{.type = *type, .channels = array.shape(axis), .channel_stride = byte_stride(array, axis)};
  set_axes(scores, array, axis);
  return scores;
}

Piece array_piece(nb::handle object, std::optional<std::ptrdiff_t> channel_axis, bool characters) {
  const Array array = array_of(object, "levels");
  if (channel_axis) return {Piece::View{array, scores_of(array, *channel_axis)}};
  if (score_type(array) || array.ndim() == 4) {
    refuse("levels are (N, H, W) or (H, W) integer ids, but these are " + describe_shape(array) +
           (score_type(array) ? " floats; cast ids to integers" : "") + "; for scores, give channel_axis");
  }
  TileBatch tiles = tiles_of(array, "levels");
  if (characters) tiles.alphabet = Alphabet::characters;
  return {Piece::View{array, tiles}};
}

using Cell = std::pair<std::int64_t, std::int64_t>;

Piece file_piece(const nb::bytes& path, std::optional<Cell> start, const std::vector<Cell>& goals, bool join,
                 const std::string& array) {
  ReadOptions options{.join_worlds = join, .array = array};
  if (start) options.start = {start->first, start->second};
  for (const auto& [x, y] : goals) options.goals.push_back({x, y});
  return {Piece::File{to_string(path), options}};
}

bool read_all(LevelReader& reader, const Visit& visit) {
  for (Chunk chunk; reader.read(chunk);) {
    if (!visit(chunk)) return false;
  }
  return true;
}

bool read_piece(const Piece::View& view, const Legend& /*legend*/, const Visit& visit) {
  Chunk chunk;
  chunk.count = shape_of(view.batch).count;
  chunk.batches = {view.batch};
  return visit(chunk);
}

bool read_piece(const Piece::File& file, const Legend& legend, const Visit& visit) {
  return read_all(*open_levels(file.path, legend, file.options), visit);
}

bool read_piece(const Piece::Text& text, const Legend& legend, const Visit& visit) {
  return read_all(*parse_levels(text.bytes, legend), visit);
}

bool read_piece(const Piece::Malformed& level, const Legend& /*legend*/, const Visit& visit) {
  Chunk chunk;
  chunk.count = 1;
  chunk.batches = {TileBatch::of(&unknown_tile, {1, 1, 1}, Alphabet::codes)};
  chunk.malformed = {{0, level.cause}};
  return visit(chunk);
}

bool read_piece(const Piece::Candidate& text, const Legend& legend, const Visit& visit) {
  Chunk chunk;
  std::string cause;
  try {
    const auto reader = parse_levels(text.bytes, legend);
    Chunk rest;
    if (!reader->read(chunk) || chunk.count != 1 || reader->read(rest))
      cause = "a string in a list must hold exactly one level";
  } catch (const Error& error) {
    cause = error.what();
  }
  return cause.empty() ? visit(chunk) : read_piece(Piece::Malformed{cause}, legend, visit);
}

std::string why_scores_are_invalid(const Batch& level, const Legend& legend) {
  const Shape shape = shape_of(level);
  std::vector<TileCode> codes(shape.area());
  Validator(legend, {.threads = 1}).decode(level, codes);
  const auto tile = static_cast<std::size_t>(std::ranges::find(codes, unknown_tile) - codes.begin());
  return "row " + std::to_string(tile / shape.width) + ", column " + std::to_string(tile % shape.width) +
         ": a score is NaN, or the legend has no id for the best channel";
}

}  // namespace

Array array_of(nb::handle object, const char* name) {
  Array array;
  if (!nb::try_cast(object, array, /*convert=*/false)) {
    refuse(std::string(name) + " cannot be read through DLPack, which takes only dense arrays of numbers");
  }
  return array;
}

TileBatch tiles_of(const Array& array, const std::string& name) {
  if (array.ndim() != 2 && array.ndim() != 3) {
    refuse(name + " must be (N, H, W), or (H, W) for one level, not " + describe_shape(array));
  }
  const bool is_signed = has_code(array, Code::Int);
  if (!is_signed && !has_code(array, Code::UInt) && !has_code(array, Code::Bool)) {
    refuse(name + " must hold integers of 8 to 64 bits or booleans" +
           (score_type(array) ? ", not floats" : ""));
  }
  TileBatch tiles{.type =
                      static_cast<TileType>(2 * std::countr_zero(array.itemsize()) + (is_signed ? 1 : 0))};
  set_axes(tiles, array, array.ndim());
  return tiles;
}

void require_host(const Array& array) {
  const int device = array.device_type();
  if (device != nb::device::cpu::value && device != nb::device::cuda_host::value) {
    refuse("an array on a device cannot be used here; stack a list of them, or copy it to the host");
  }
}

Pieces::Pieces(const nb::list& list) : owner_(list) {
  for (const nb::handle item : owner_) {
    const Piece& piece = nb::cast<const Piece&>(item);
    if (const auto* view = std::get_if<Piece::View>(&piece.form)) require_host(view->array);
    pieces_.push_back(&piece);
  }
}

void Pieces::read(const Legend& legend, const Visit& visit) const {
  for (const Piece* piece : pieces_) {
    if (!std::visit([&](const auto& form) { return read_piece(form, legend, visit); }, piece->form)) return;
  }
}

std::string why_invalid(const Chunk& chunk, std::size_t level, const Legend& legend) {
  const Batch batch = chunk.level(level);
  if (std::holds_alternative<ScoreBatch>(batch)) return why_scores_are_invalid(batch, legend);
  return (chunk.source ? chunk.source->name + ", " : "") + chunk.why_invalid(level, legend);
}

void bind_levels(nb::module_& module) {
  static_cast<void>(nb::class_<Piece>(module, "Piece"));
  module.def("array_piece", array_piece, nb::arg("array"), nb::arg("channel_axis").none(),
             nb::arg("characters"));
  module.def("file_piece", file_piece, nb::arg("path"), nb::arg("start").none(), nb::arg("goals"),
             nb::arg("join"), nb::arg("array"));
  module.def("text_piece", [](const nb::bytes& text) { return Piece{Piece::Text{to_string(text)}}; });
  module.def("candidate_piece",
             [](const nb::bytes& text) { return Piece{Piece::Candidate{to_string(text)}}; });
  module.def("malformed_piece", [](std::string cause) { return Piece{Piece::Malformed{std::move(cause)}}; });
}

}  // namespace softlock::python
