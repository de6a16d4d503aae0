// A start and goals for each level, which are put into a copy of the levels as they are read.

#include <nanobind/stl/vector.h>

#include <array>
#include <cstring>
#include <utility>

#include "host/runtime/rules.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/house_rules.hpp"
#include "kernels/model/traits.hpp"
#include "kernels/tile_types.hpp"
#include "python/binding/levels.hpp"

namespace softlock::python {
namespace {

using Visit = std::function<bool(const Chunk&)>;

/// (N, K, 2) rows and columns, or an (N, H, W) mask. With `shared`, N is 1, and it serves every level.
using Positions = nb::ndarray<const std::int64_t, nb::shape<-1, -1, 2>, nb::c_contig, nb::device::cpu>;
using Mask = nb::ndarray<const bool, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_batch, message); }

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;
  friend bool operator==(const Cell&, const Cell&) = default;
};

/// Where the starts, or the goals, of a batch are.
class Ends {
 public:
  Ends(nb::handle array, bool shared, Role role) : shared_(shared), role_(role) {
    if (!nb::try_cast(array, mask_, /*convert=*/false)) positions_ = nb::cast<Positions>(array);
  }

  /// Throws unless there are ends for at least `count` levels. If that is `all` of the levels, there must be
  /// no more.
  void require(std::size_t count, bool all) const {
    const std::size_t given = mask_.is_valid() ? mask_.shape(0) : positions_.shape(0);
    if (shared_ || count == given || (count < given && !all)) return;
    refuse(std::string(role_ == Role::start ? "start" : "goals") + " is given for " +
           io::counted(given, "level") + ", but there are " + (all ? io::with_commas(count) : "more"));
  }

  /// Replaces `cells` with those of one level.
  void list(std::size_t level, Shape shape, std::vector<Cell>& cells) const {
    cells.clear();
    if (shared_) level = 0;
    if (mask_.is_valid()) return list_mask(level, shape, cells);
    const std::int64_t* pair = positions_.data() + level * positions_.shape(1) * 2;
    for (std::size_t i = 0; i < positions_.shape(1); ++i, pair += 2) {
      const Cell cell{pair[0], pair[1]};
      if (role_ == Role::start || cell != Cell{-1, -1}) cells.push_back(cell);
    }
  }

 private:
  void list_mask(std::size_t level, Shape shape, std::vector<Cell>& cells) const {
    if (mask_.shape(1) != shape.height || mask_.shape(2) != shape.width) {
      refuse("the mask of goals is " + std::to_string(mask_.shape(1)) + "x" + std::to_string(mask_.shape(2)) +
             ", but a level is " + std::to_string(shape.height) + "x" + std::to_string(shape.width));
    }
    const auto width = static_cast<std::int64_t>(shape.width);
    const auto* first = reinterpret_cast<const std::uint8_t*>(mask_.data()) + level * shape.area();
    const auto* last = first + shape.area();
    const auto next = [&](const std::uint8_t* from) { return std::find_if(from, last, std::identity{}); };
    for (const auto* at = next(first); at != last; at = next(at + 1))
      cells.push_back({(at - first) / width, (at - first) % width});
  }

  Positions positions_;
  Mask mask_;
  bool shared_;
  Role role_;
};

struct Request {
  Pieces pieces;
  std::optional<Ends> start;
  std::optional<Ends> goals;

  void require(std::size_t count, bool all) const {
    if (start) start->require(count, all);
    if (goals) goals->require(count, all);
  }
};

/// The legend's own value for a role if it has just one, so that house rules and metrics that name it see the
/// tile. Otherwise, the id that every legend knows.
template <class Value>
std::int64_t value_of(Role role, const std::map<Value, Tile>& tiles) {
  const auto is_it = [&](const auto& entry) { return entry.second == Tile{role}; };
  return std::ranges::count_if(tiles, is_it) == 1 ? std::ranges::find_if(tiles, is_it)->first : role_id(role);
}

/// What a placing does to the values of one alphabet.
struct Values {
  Values(const Legend& legend, Alphabet alphabet, const Request& request)
      : table(legend.compiled().table(alphabet)) {
    const LegendSpec& spec = legend.spec();
    const auto own = [&](Role role) {
      if (alphabet == Alphabet::codes) return static_cast<std::int64_t>(role);
      return alphabet == Alphabet::ids && !spec.ids.empty() ? value_of(role, spec.ids)
                                                            : value_of(role, spec.tiles);
    };
    start = own(Role::start);
    goal = own(Role::goal);
    for (std::size_t code = 0; code < legend.tiles().size(); ++code) {
      const Tile& tile = legend.tiles()[code];
      if ((tile.role == Role::start && request.start) || (tile.role == Role::goal && request.goals))
        replacements[code] = own(tile.lock.empty() ? Role::floor : Role::wall);
    }
    std::int64_t bits = (request.start ? start : 0) | (request.goals ? goal : 0);
    for (std::size_t value = 0; value < small.size(); ++value)
      bits |= small[value] = cleared(static_cast<std::int64_t>(value));
    stay_bytes = bits >> 8 == 0;
  }

  /// A value, or what takes its place if it is a start or goal that the level loses.
  [[nodiscard]] std::int64_t cleared(std::int64_t value) const {
    return replacements[table.find(value)].value_or(value);
  }

  const detail::CodeTable& table;
  std::int64_t start = 0;
  std::int64_t goal = 0;
  std::array<std::optional<std::int64_t>, 256> replacements{};  ///< By tile code.
  std::array<std::int64_t, 256> small{};                        ///< cleared() of each byte.
  bool stay_bytes = false;
};

template <class In, class Out>
void copy_cleared(const TileBatch& level, const Values& values, Out* out) {
  const auto [count, height, width] = level.shape;
  const std::ptrdiff_t step = level.strides.column;
  for (std::size_t y = 0; y < height; ++y) {
    const char* at =
        static_cast<const char*>(level.data) + static_cast<std::ptrdiff_t>(y) * level.strides.row;
    for (std::size_t x = 0; x < width; ++x, at += step) {
      In value = 0;
      std::memcpy(&value, at, sizeof value);
      *out++ = static_cast<Out>(
          std::in_range<std::uint8_t>(value)   ? values.small[static_cast<std::uint8_t>(value)]
          : std::in_range<std::int64_t>(value) ? values.cleared(static_cast<std::int64_t>(value))
                                               : values.cleared(io::unlisted_id));
    }
  }
}

void copy_cleared(const TileBatch& level, const Values& values, std::uint8_t* out) {
  copy_cleared<std::uint8_t>(level, values, out);
}

void copy_cleared(const TileBatch& level, const Values& values, std::int64_t* out) {
  detail::with_integer(level.type, [&]<class In>(In) { copy_cleared<In>(level, values, out); });
}

/// Gives `visit` the levels of a request, with their ends.
class Placer {
 public:
  Placer(const Request& request, const Legend& legend, const Visit& visit)
      : request_(request), legend_(legend), visit_(visit) {}

  bool read() {
    if (request_.goals) detail::require_goals_to_count(legend_);
    bool goes_on = true;
    request_.pieces.read(legend_, [&](const Chunk& chunk) { return goes_on = take(chunk); });
    if (goes_on) request_.require(done_, true);
    return goes_on;
  }

 private:
  bool take(const Chunk& chunk) {
    if (chunk.graphs) refuse("a room graph has no rows and columns; name its start and goals on its rooms");
    request_.require(done_ + chunk.count, false);
    constexpr ChunkLimit limit;
    first_of_source_ = done_;
    for (const Batch& batch : chunk.batches) {
      const Shape shape = shape_of(batch);
      const std::size_t most = std::max<std::size_t>(1, limit.bytes / sizeof(std::int64_t) / shape.area());
      for (std::size_t first = 0; first < shape.count; first += most) {
        const TileBatch tiles = ids_of(slice(batch, first, std::min(most, shape.count - first)));
        std::optional<Values>& values = values_[static_cast<std::size_t>(tiles.alphabet)];
        if (!values) values.emplace(legend_, tiles.alphabet, request_);
        if (tiles.type == TileType::uint8 && values->stay_bytes) {
          fill(chunk, tiles, *values, bytes_);
        } else {
          fill(chunk, tiles, *values, words_);
        }
        if (!visit_(placed_)) return false;
      }
    }
    return true;
  }

  /// Scores become their best channels, with unknown_tile for a NaN.
  TileBatch ids_of(const Batch& batch) {
    const auto* scores = std::get_if<ScoreBatch>(&batch);
    from_scores_ = scores != nullptr;
    if (!from_scores_) return std::get<TileBatch>(batch);
    if (scores->channels > unknown_tile)
      refuse("with a start or goals, scores may have up to 255 channels; give their argmax instead");
    if (!chooser_) {
      std::map<std::int64_t, TileCode> identity;
      for (TileCode id = 0; id < unknown_tile; ++id) identity[id] = id;
      chooser_.emplace(detail::decoding_legend({}, identity), Options{.threads = 1});
    }
    best_.resize(scores->shape.count * scores->shape.area());
    chooser_->decode(batch, best_);
    return TileBatch::of(best_.data(), scores->shape);
  }

  template <class Out>
  void fill(const Chunk& source, const TileBatch& tiles, const Values& values, std::vector<Out>& copy) {
    const Shape shape = tiles.shape;
    copy.resize(shape.count * shape.area());
    const TileBatch all = TileBatch::of(copy.data(), shape, tiles.alphabet);
    placed_.count = shape.count;
    placed_.batches.clear();
    placed_.malformed.clear();
    std::size_t run = 0;
    const auto end_run = [&](std::size_t end) {
      if (end > run) placed_.batches.emplace_back(all.slice(run, end - run));
      run = end + 1;
    };
    for (std::size_t i = 0; i < shape.count; ++i, ++done_) {
      const TileBatch level = tiles.slice(i, 1);
      Out* out = copy.data() + i * shape.area();
      copy_cleared(level, values, out);
      std::string cause = why_no_grid(source, level);
      if (cause.empty()) cause = place(level, values, out);
      if (cause.empty()) continue;
      end_run(i);
      placed_.batches.emplace_back(
          TileBatch{&unknown_tile, TileType::uint8, level.shape, {}, Alphabet::codes});
      placed_.malformed.push_back({i, std::move(cause)});
    }
    end_run(shape.count);
  }

  [[nodiscard]] std::string why_no_grid(const Chunk& source, const TileBatch& level) const {
    const std::size_t index = done_ - first_of_source_;
    if (std::ranges::binary_search(source.malformed, index, {}, &Chunk::Malformed::level))
      return why_invalid(source, index, legend_);
    if (from_scores_ && std::memchr(level.data, unknown_tile, level.shape.area()) != nullptr)
      return "a score is NaN";
    return {};
  }

  /// Returns why the level is invalid, if it is.
  template <class Out>
  std::string place(const TileBatch& level, const Values& values, Out* out) {
    std::string cause;
    const auto put = [&](const Ends& ends, Role role, std::int64_t value) {
      ends.list(done_, level.shape, cells_);
      for (const Cell cell : cells_) {
        const auto fault = [&](const std::string& what) {
          cause = "row " + std::to_string(cell.row) + ", column " + std::to_string(cell.column) + ": the " +
                  detail::traits_of(role).noun + what;
        };
        const auto row = static_cast<std::size_t>(cell.row);
        const auto column = static_cast<std::size_t>(cell.column);
        if (row >= level.shape.height || column >= level.shape.width) return fault(" is outside the level");
        Out& tile = out[row * level.shape.width + column];
        const TileCode code = values.table.find(tile);
        if (code == unknown_tile) continue;  // It stays, and is reported as any other is.
        const io::Value drawn = io::value_at(level, row, column);
        const Role drawn_role =
            legend_.tiles()[values.table.find(drawn.huge ? io::unlisted_id : drawn.bits)].role;
        const Role below = legend_.tiles()[code].role;
        if (drawn_role == role && (below == Role::floor || below == Role::wall || below == role)) {
          tile = static_cast<Out>(drawn.huge ? io::unlisted_id : drawn.bits);  // A goal keeps its lock.
        } else if (below == Role::floor || below == role) {
          tile = static_cast<Out>(value);
        } else {
          return fault(std::string(" would replace the ") +
                       detail::traits_of(below == Role::wall ? drawn_role : below).noun +
                       " there; put it on floor");
        }
      }
    };
    if (request_.goals) put(*request_.goals, Role::goal, values.goal);
    if (request_.start && cause.empty()) put(*request_.start, Role::start, values.start);
    return cause;
  }

  const Request& request_;
  const Legend& legend_;
  const Visit& visit_;
  std::array<std::optional<Values>, 3> values_;  ///< By Alphabet.
  std::optional<Validator> chooser_;
  std::size_t done_ = 0;
  std::size_t first_of_source_ = 0;
  bool from_scores_ = false;
  std::vector<TileCode> best_;
  std::vector<std::uint8_t> bytes_;
  std::vector<std::int64_t> words_;
  std::vector<Cell> cells_;
  Chunk placed_;
};

Piece placed_piece(const nb::list& pieces, nb::handle start, bool shared_start, nb::handle goals,
                   bool shared_goals, bool large, const std::vector<std::size_t>& batch_shape) {
  const auto request = std::make_shared<Request>(Request{Pieces(pieces), {}, {}});
  if (!start.is_none()) request->start.emplace(start, shared_start, Role::start);
  if (!goals.is_none()) request->goals.emplace(goals, shared_goals, Role::goal);
  const auto read = [request](const Legend& legend, const Visit& visit) {
    return Placer(*request, legend, visit).read();
  };
  return {Piece::Derived{read, large, batch_shape}};
}

}  // namespace

void bind_ends(nb::module_& module) {
  module.def("placed_piece", placed_piece, nb::arg("pieces"), nb::arg("start").none(),
             nb::arg("shared_start"), nb::arg("goals").none(), nb::arg("shared_goals"), nb::arg("large"),
             nb::arg("batch_shape"));
}

}  // namespace softlock::python
