#include "host/analysis/repair/palette.hpp"

#include <limits>

#include "host/analysis/house.hpp"
#include "kernels/scores.hpp"
#include "kernels/tile_types.hpp"

namespace softlock::detail {
namespace {

using Value = std::int64_t;

template <class View, class ValueAt>
void read_each(const View& level, Value* values, ValueAt value_at) {
  const auto height = static_cast<std::ptrdiff_t>(level.shape.height);
  const auto width = static_cast<std::ptrdiff_t>(level.shape.width);
  const Strides strides = level.strides;
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    const std::byte* row = static_cast<const std::byte*>(level.data) + y * strides.row;
    for (std::ptrdiff_t x = 0; x < width; ++x) *values++ = value_at(row + x * strides.column);
  }
}

template <class Format>
void read_scores(const ScoreBatch& level, Value* values) {
  read_each(level, values, [&](const std::byte* first) {
    const auto rank = [&](Value channel) {
      return Format::rank(load_as<typename Format::Bits>(first + channel * level.channel_stride));
    };
    Value best = 0;
    for (Value channel = 1; channel < static_cast<Value>(level.channels); ++channel)
      best = rank(channel) > rank(best) ? channel : best;
    return best;
  });
}

}  // namespace

Palette::Form Palette::form_of(const Batch& batch) {
  if (const auto* scores = std::get_if<ScoreBatch>(&batch))
    return {Alphabet::ids, 0, static_cast<Value>(scores->channels) - 1};
  const auto* tiles = std::get_if<TileBatch>(&batch);
  if (tiles == nullptr) return {Alphabet::codes, 0, unknown_tile};
  return with_integer(tiles->type, [&]<class Integer>(Integer) {
    using Limits = std::numeric_limits<Integer>;
    return Form{tiles->alphabet, Value{Limits::min()},
                static_cast<Value>(std::min<u64>(Limits::max(), INT64_MAX))};
  });
}

bool Palette::suits(const Batch& batch) const { return form_of(batch) == form_; }

Palette::Palette(Legend legend, const Batch& batch) : legend_(std::move(legend)), form_(form_of(batch)) {
  const LegendSpec& spec = legend_.spec();
  const HouseRule frozen = {"", spec.repair.frozen_tiles, spec.repair.frozen_ids, spec.repair.frozen_names};
  require_named_in(legend_, frozen, form_.alphabet, "the legend's 'frozen'");
  frozen_ = values_named(legend_, frozen, form_.alphabet);
  if (form_.alphabet == Alphabet::codes)
    frozen_.erase(code::floor);  // Layers do not tell one floor from another.
  counted_ = frozen_;
  for (const HouseRule& rule : spec.house_rules) {
    for (const Value value : values_named(legend_, rule, form_.alphabet)) {
      counted_.insert(value);
      // Removing a boss or a treasure would satisfy such a rule but defeat its purpose, so those tiles are
      // frozen.
      if ((rule.reachable || rule.required) && form_.alphabet != Alphabet::codes &&
          legend_.code(value, form_.alphabet) == code::floor)
        frozen_.insert(value);
    }
  }

  for (const Value value : frozen_) {
    if (value >> 8 == 0) frozen_bytes_.set(static_cast<size_t>(value));
    freezes_walls_ = freezes_walls_ || legend_.code(value, form_.alphabet) == code::wall;
  }

  const auto list = [&](Value value) {
    if (value < form_.least || value > form_.most) return;
    std::optional<Value>& first = listed_[legend_.code(value, form_.alphabet)];
    needs_values_ = needs_values_ || first.has_value();
    if (!first || (counted_.contains(*first) && !counted_.contains(value))) first = value;
  };
  if (form_.alphabet == Alphabet::codes) {
    for (size_t code = 0; code < legend_.compiled().first_spare; ++code) list(static_cast<Value>(code));
    return;
  }
  if (form_.alphabet == Alphabet::characters || spec.ids.empty()) {
    for (const auto& [character, tile] : spec.tiles) list(character);
  } else {
    for (const auto& [id, tile] : spec.ids) list(id);
  }
  needs_values_ = needs_values_ || spec.other || !frozen_.empty() || holds_reserved_ids();
}

void Palette::read(const Batch& level, std::vector<Value>& values) {
  values.resize(shape_of(level).area());
  if (const auto* tiles = std::get_if<TileBatch>(&level)) {
    return with_integer(tiles->type, [&]<class Integer>(Integer) {
      read_each(*tiles, values.data(),
                [](const std::byte* at) { return static_cast<Value>(load_as<Integer>(at)); });
    });
  }
  const auto& scores = std::get<ScoreBatch>(level);
  switch (scores.type) {
    case ScoreType::float32: return read_scores<Float32>(scores, values.data());
    case ScoreType::float16: return read_scores<Float16>(scores, values.data());
    case ScoreType::bfloat16: return read_scores<BFloat16>(scores, values.data());
    case ScoreType::float64: return read_scores<Float64>(scores, values.data());
  }
}

std::optional<Value> Palette::value_for(TileCode code, std::span<const TileCode> codes,
                                        std::span<const Value> values) const {
  if (values.empty()) return listed_[code];
  if (code > code::floor) return listed_[code] ? listed_[code] : map_value_for(code, values);

  // A level has few sorts of wall or floor, unless it is an editor's map. Then any of the first will do.
  struct Sort {
    Value value;
    size_t count;
  };
  std::array<Sort, 16> sorts{};
  size_t known = 0;
  for (size_t tile = 0; tile < values.size(); ++tile) {
    if (codes[tile] != code) continue;
    size_t sort = 0;
    while (sort < known && sorts[sort].value != values[tile]) ++sort;
    if (sort == known && known < sorts.size()) sorts[known++].value = values[tile];
    if (sort < known) ++sorts[sort].count;
  }
  Sort best = {0, 0};
  for (const Sort& sort : std::span(sorts).first(known)) {
    // A placement's role_id() stands in for a value of the file's own.
    const bool stand_in = sort.value == pad_id || (listed_[code] && sort.value == role_id(Role{code}));
    if (sort.count > best.count && !stand_in && !counted_.contains(sort.value)) best = sort;
  }
  if (best.count != 0) return best.value;
  return listed_[code] ? listed_[code] : map_value_for(code, values);
}

/// Only an editor's map, whose reader uses them, gets the ids of LegendSpec::named.
std::optional<Value> Palette::map_value_for(TileCode code, std::span<const Value> values) const {
  const size_t named = legend_.spec().named.size();
  if (named == 0 || std::ranges::none_of(values, [](Value value) { return value >= named_id(0); }))
    return std::nullopt;
  for (size_t i = 0; i < named; ++i) {
    if (legend_.spec().named[i].tile && legend_.code(named_id(i)) == code && !counted_.contains(named_id(i)))
      return named_id(i);
  }
  return code <= code::floor ? std::optional(role_id(Role{code})) : std::nullopt;
}

}  // namespace softlock::detail
