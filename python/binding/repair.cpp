// Repairs, as the columns that softlock.Repairs is made from.
#include "softlock/repair.hpp"

#include "host/analysis/house.hpp"
#include "host/analysis/repair/repairer.hpp"
#include "python/binding/levels.hpp"
#include "python/binding/verdicts.hpp"
#include "softlock/legend_file.hpp"
#include "softlock/pool.hpp"
#include "softlock/rooms.hpp"

namespace softlock::python {
namespace {

/// One level with its edits made. It has no values if it is malformed, or an editor's map.
struct Edited {
  std::vector<std::int64_t> values{};
  Shape shape{};
  bool is_text = false;
};

/// A start or goal that was placed, and the floor or wall that one left, may have no value of the user's.
/// They become the level's usual floor or wall.
void use_own_values(const Legend& legend, const Batch& level, std::span<std::int64_t> values) {
  const auto is_reserved = [](std::int64_t value) { return value >= first_reserved_id; };
  if (std::ranges::none_of(values, is_reserved)) return;
  std::vector<TileCode> codes;
  for (const std::int64_t value : values) codes.push_back(legend.code(value, detail::alphabet_of(level)));
  const detail::Palette palette(legend, level);
  const auto floor = palette.value_for(detail::code::floor, codes, values);
  const auto wall = palette.value_for(detail::code::wall, codes, values);
  for (std::int64_t& value : values) {
    if (is_reserved(value)) value = (value == role_id(Role::wall) ? wall : floor).value_or(value);
  }
}

Edited edited(const Legend& legend, const Chunk& chunk, std::size_t index, const Repair& repair) {
  const FileFormat format = chunk.source ? chunk.source->format : FileFormat::npy;
  if (format >= FileFormat::movingai ||
      std::ranges::count(chunk.malformed, index, &Chunk::Malformed::level) != 0)
    return {};
  const Batch level = chunk.level(index);
  Edited result = {{}, shape_of(level), detail::alphabet_of(level) == Alphabet::characters};
  detail::Palette::read(level, result.values);
  apply(repair, std::span(result.values), result.shape.width);
  use_own_values(legend, level, result.values);
  return result;
}

nb::object to_python(const Edited& level) {
  if (level.values.empty()) return nb::none();
  auto array = new_array<std::int64_t>({level.shape.height, level.shape.width});
  std::ranges::copy(level.values, array.data());
  return nb::make_tuple(array, level.is_text);
}

nb::list to_python(std::span<const std::string_view> names) {
  nb::list list;
  for (const std::string_view name : names) list.append(to_text(std::string(name)));
  return list;
}

nb::dict repair(const ValidatorPool& own, const nb::list& list, bool with_levels, bool has_start,
                bool has_goals, nb::handle on_poll) {
  std::optional<ValidatorPool> narrowed;
  if (has_start || has_goals)
    narrowed.emplace(detail::with_fixed_ends(own.legend(), has_start, has_goals), own.options());
  const ValidatorPool& pool = narrowed ? *narrowed : own;
  const Pieces pieces(list);
  Verdicts verdicts;
  std::vector<Repair> repairs;
  std::vector<bool> is_text;
  std::vector<Edited> levels;
  Shape shape;  // Of the last batch.
  {
    WithoutGil poll(on_poll);
    pieces.read(pool.legend(), [&](const Chunk& chunk) {
      if (!room_graphs(chunk).empty())
        throw Error(ErrorCode::bad_batch, "a room graph has no tiles to repair");
      const std::size_t known = repairs.size();
      for (const Batch& batch : chunk.batches) {
        shape = shape_of(batch);
        const std::size_t before = repairs.size();
        repairs.resize(before + shape.count);
        is_text.resize(repairs.size(), detail::alphabet_of(batch) == Alphabet::characters);
        const auto work = [&](Validator& validator, std::size_t first, std::size_t count) {
          validator.repair(slice(batch, first, count), std::span(repairs).subspan(before + first, count));
        };
        pool.share_out(shape, work, std::ref(poll));
      }
      const std::span<const Repair> added = std::span(repairs).subspan(known);
      verdicts.append(
          chunk.count,
          [&](std::span<Verdict> to) { std::ranges::transform(added, to.begin(), &Repair::before); },
          [&](std::size_t level) { return why_invalid(chunk, level, pool.legend()); });
      for (std::size_t i = 0; with_levels && i < chunk.count; ++i)
        levels.push_back(edited(pool.legend(), chunk, i, added[i]));
      return true;
    });
  }

  std::size_t total = 0;
  for (const Repair& found : repairs) total += found.edits.size();
  auto outcomes = new_array<std::int32_t>({repairs.size(), 4});
  auto edits = new_array<std::int64_t>({total, 9});
  std::int32_t* outcome = outcomes.data();
  std::int64_t* row = edits.data();
  for (std::size_t i = 0; i < repairs.size(); ++i) {
    const Repair& found = repairs[i];
    const std::array<std::int32_t, 4> columns = {found.passed, found.fewest, is_text[i],
                                                 static_cast<std::int32_t>(found.edits.size())};
    outcome = std::ranges::copy(columns, outcome).out;
    for (const Edit& edit : found.edits) {
      const auto role = [&](TileCode code) { return static_cast<int>(pool.legend().tiles()[code].role); };
      const std::array<std::int64_t, 9> fields = {static_cast<int>(edit.kind),
                                                  edit.row,
                                                  edit.column,
                                                  edit.old_value,
                                                  edit.new_value,
                                                  edit.from_row,
                                                  edit.from_column,
                                                  role(edit.old_tile),
                                                  role(edit.new_tile)};
      row = std::ranges::copy(fields, row).out;
    }
  }
  nb::list edited_levels;
  for (const Edited& level : levels) edited_levels.append(to_python(level));
  nb::dict result;
  result["before"] = std::move(verdicts);
  result["outcomes"] = outcomes;
  result["edits"] = edits;
  result["kinds"] = to_python(edit_names);
  result["roles"] = to_python(role_names);
  result["levels"] = edited_levels;
  result["size"] = nb::make_tuple(shape.height, shape.width);
  result["pad_id"] = pad_id;
  return result;
}

}  // namespace

void bind_repair(nb::module_& module) {
  module.def("repair", repair, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace softlock::python
