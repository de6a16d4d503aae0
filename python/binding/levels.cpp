#include "python/binding/levels.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>

#include "host/io/formats/array_axes.hpp"
#include "host/io/formats/floors.hpp"
#include "host/io/formats/readers.hpp"
#include "kernels/model/compiled_legend.hpp"

namespace softlock::python {
namespace {

using Code = nb::dlpack::dtype_code;
using Visit = std::function<bool(const Chunk&)>;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_batch, message); }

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

std::optional<TileType> tile_type(const Array& array) {
  const bool is_signed = has_code(array, Code::Int);
  if (!is_signed && !has_code(array, Code::UInt) && !has_code(array, Code::Bool)) return std::nullopt;
  return static_cast<TileType>(2 * std::countr_zero(array.itemsize()) + (is_signed ? 1 : 0));
}

bool is_on_host(const Array& array) {
  return array.device_type() == nb::device::cpu::value || array.device_type() == nb::device::cuda_host::value;
}

io::ArrayView view_of(const Array& array, io::ElementType type) {
  io::ArrayView view{static_cast<const char*>(array.data()), type};
  view.axes.reserve(array.ndim());
  for (std::size_t axis = 0; axis < array.ndim(); ++axis)
    view.axes.push_back(
        {array.shape(axis), array.stride(axis) * static_cast<std::ptrdiff_t>(array.itemsize())});
  if (!is_on_host(array)) view.loaded = 0;
  return view;
}

io::ElementType element_type(const Array& array) {
  if (const auto type = tile_type(array)) return *type;
  if (const auto type = score_type(array)) return *type;
  refuse("levels must hold integers of 8 to 64 bits, booleans, float16, bfloat16, float32 or float64");
}

/// A `candidate` is one of a list of levels, so what is wrong with its values is a verdict.
Piece array_piece(nb::handle object, std::optional<std::ptrdiff_t> channel_axis, const Legend& legend,
                  bool characters, bool candidate) {
  const Array array = array_of(object, "levels");
  io::ArrayView view = view_of(array, element_type(array));
  if (characters) view.alphabet = Alphabet::characters;
  if (characters && legend.spec().tiles.empty())
    refuse(std::string("the array ") + io::characters_without_tiles);
  try {
    io::ArrayLevels levels = io::find_levels(view, {.channel_axis = channel_axis, .legend = &legend});
    if (const auto batch = levels.view(); batch && levels.outer.empty()) return {Piece::View{array, *batch}};
    if (!candidate && is_on_host(array) && levels.look_like_scores())
      refuse("levels are ids, but these are " + view.shape() +
             " floats with fractions; for scores, give channel_axis");
    return {Piece::Parts{array, std::move(levels)}};
  } catch (const io::Fault& fault) {
    refuse(fault.what());
  }
}

/// The lengths of the batch axes, if there are several.
std::vector<std::size_t> batch_shape(const Piece& piece) {
  if (const auto* derived = std::get_if<Piece::Derived>(&piece.form)) return derived->batch_shape;
  const auto* parts = std::get_if<Piece::Parts>(&piece.form);
  if (parts == nullptr || parts->levels.outer.empty()) return {};
  std::vector<std::size_t> shape;
  shape.reserve(parts->levels.outer.size() + 1);
  for (const io::Axis axis : parts->levels.outer) shape.push_back(axis.size);
  shape.push_back(parts->levels.levels.size);
  return shape;
}

/// Whether some level may be so large that its search takes seconds. A file's are not known in advance.
bool may_have_a_large_level(const nb::list& pieces) {
  constexpr std::size_t most_small_tiles = std::size_t{256} * 256;
  for (const nb::handle item : pieces) {
    const auto& form = nb::cast<const Piece&>(item).form;
    std::size_t tiles = std::holds_alternative<Piece::File>(form) ? SIZE_MAX : 0;
    if (const auto* view = std::get_if<Piece::View>(&form)) tiles = shape_of(view->batch).area();
    if (const auto* parts = std::get_if<Piece::Parts>(&form)) tiles = parts->levels.shape().area();
    if (const auto* text = std::get_if<Piece::Text>(&form)) tiles = text->bytes.size();
    if (const auto* text = std::get_if<Piece::Candidate>(&form)) tiles = text->bytes.size();
    if (const auto* derived = std::get_if<Piece::Derived>(&form))
      tiles = derived->may_be_large ? SIZE_MAX : 0;
    if (tiles > most_small_tiles) return true;
  }
  return false;
}

/// An x, a y and maybe a floor.
using Cell = std::vector<std::int64_t>;

Position position_of(const Cell& cell, std::optional<std::size_t>& floor) {
  if (cell.size() != 2 && (cell.size() != 3 || cell[2] < 0))
    throw Error(ErrorCode::bad_option,
                "a start or goal is (x, y), or (x, y, floor) with floors numbered from 0");
  if (cell.size() == 3) floor = static_cast<std::size_t>(cell[2]);
  return {cell[0], cell[1]};
}

Piece file_piece(const std::vector<nb::bytes>& paths, const std::optional<Cell>& start,
                 const std::vector<Cell>& goals, bool join, const std::string& array,
                 std::optional<std::ptrdiff_t> channel_axis, std::optional<int> labels) {
  Piece::File file{{}, {.join_worlds = join, .array = array, .channel_axis = channel_axis}};
  for (const nb::bytes& path : paths) file.paths.push_back(to_string(path));
  ReadOptions& options = file.options;
  if (labels) options.labels = static_cast<CsvLabels>(*labels);
  if (start) options.start = position_of(*start, options.start_floor);
  for (const Cell& goal : goals)
    options.goals.push_back(position_of(goal, options.goal_floors.emplace_back()));
  return {std::move(file)};
}

bool read_all(LevelReader& reader, const Visit& visit) {
  for (Chunk chunk; reader.read(chunk);) {
    if (!visit(chunk)) return false;
  }
  return true;
}

bool visit_batch(const Batch& batch, const Visit& visit) {
  Chunk chunk;
  chunk.count = shape_of(batch).count;
  chunk.batches = {batch};
  return visit(chunk);
}

bool read_piece(const Piece::View& view, const Legend& /*legend*/, const Visit& visit) {
  return visit_batch(view.batch, visit);
}

bool read_piece(const Piece::Parts& parts, const Legend& /*legend*/, const Visit& visit) {
  io::Grid grid;
  io::BatchBuilder converted;
  Chunk chunk;
  return parts.levels.for_each_part([&](const io::ArrayLevels& part) {
    if (const auto batch = part.view()) return visit_batch(*batch, visit);
    constexpr ChunkLimit limit;
    for (std::size_t level = 0; level < part.levels.size;) {
      while (level < part.levels.size && converted.bytes() < limit.bytes && converted.count() < limit.levels)
        part.convert(level++, grid, converted);
      converted.finish(chunk);
      if (!visit(chunk)) return false;
    }
    return true;
  });
}

bool read_piece(const Piece::File& file, const Legend& legend, const Visit& visit) {
  if (file.paths.size() > 1 && !io::joins_floors(legend, file.options)) {
    throw Error(ErrorCode::bad_option,
                "several paths are the floors of one level only with join=True, and a legend that has stairs "
                "or teleports");
  }
  return read_all(*open_levels(file.paths, legend, {}, file.options), visit);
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
  try {
    io::read_candidate(text.bytes, text.name, legend, chunk);
  } catch (const io::Fault& fault) {
    return read_piece(Piece::Malformed{fault.what()}, legend, visit);
  }
  return visit(chunk);
}

bool read_piece(const Piece::Derived& derived, const Legend& legend, const Visit& visit) {
  return derived.read(legend, visit);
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
  const std::optional<TileType> type = tile_type(array);
  const io::ArrayView view = view_of(array, type.value_or(TileType::uint8));
  if (array.ndim() != 2 && array.ndim() != 3)
    refuse(name + " must be (N, H, W), or (H, W) for one level, not " + view.shape());
  if (!type) {
    refuse(name + " must hold integers of 8 to 64 bits or booleans" +
           (score_type(array) ? ", not floats" : ""));
  }
  const io::Axis levels = array.ndim() == 3 ? view.axes.front() : io::Axis{};
  const io::Axis rows = view.axes[array.ndim() - 2];
  const io::Axis columns = view.axes.back();
  return {
      view.data, *type, {levels.size, rows.size, columns.size}, {levels.stride, rows.stride, columns.stride}};
}

void require_host(const Array& array) {
  if (!is_on_host(array)) {
    refuse("an array on a device cannot be used here; stack a list of them, or copy it to the host");
  }
}

Pieces::Pieces(const nb::list& list) : owner_(list) {
  for (const nb::handle item : owner_) {
    const Piece& piece = nb::cast<const Piece&>(item);
    if (const auto* view = std::get_if<Piece::View>(&piece.form)) require_host(view->array);
    if (const auto* parts = std::get_if<Piece::Parts>(&piece.form)) require_host(parts->array);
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
  nb::class_<Piece>(module, "Piece")
      .def_prop_ro("is_one_view",
                   [](const Piece& piece) { return std::holds_alternative<Piece::View>(piece.form); })
      .def_prop_ro("batch_shape", batch_shape);
  module.def("array_piece", array_piece, nb::arg("array"), nb::arg("channel_axis").none(), nb::arg("legend"),
             nb::arg("characters"), nb::arg("candidate"));
  module.def("file_piece", file_piece, nb::arg("paths"), nb::arg("start").none(), nb::arg("goals"),
             nb::arg("join"), nb::arg("array"), nb::arg("channel_axis").none(), nb::arg("labels").none());
  module.def("text_piece", [](const nb::bytes& text) { return Piece{Piece::Text{to_string(text)}}; });
  module.def("candidate_piece", [](const nb::bytes& text, std::string name) {
    return Piece{Piece::Candidate{to_string(text), std::move(name)}};
  });
  module.def("may_have_a_large_level", may_have_a_large_level);
  module.def("pads_rows", [](const Legend& legend) { return legend.spec().pad.has_value(); });
  module.def("is_square_walk", [](const Legend& legend) { return legend.compiled().square_walk; });
  module.def("highest_id", [](const Legend& legend) {
    const auto& ids = legend.spec().ids;
    return ids.empty() ? -1 : ids.rbegin()->first;
  });
  module.def("malformed_piece", [](std::string cause) { return Piece{Piece::Malformed{std::move(cause)}}; });
}

}  // namespace softlock::python
