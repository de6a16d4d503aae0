// Explanations and show.
#include "softlock/explain.hpp"

#include <nanobind/stl/optional.h>

#include "python/binding/levels.hpp"
#include "python/binding/rooms.hpp"
#include "softlock/pool.hpp"

namespace softlock::python {
namespace {

/// Calls `use(chunk, index, caption)`, without the GIL, for the level that is wanted or else the only one.
template <class Use>
void with_level(const Legend& legend, const nb::list& list, std::optional<std::size_t> wanted, Use use) {
  const Pieces pieces(list);
  const nb::gil_scoped_release release;
  const std::size_t level = wanted.value_or(0);
  std::size_t count = 0;
  pieces.read(legend, [&](const Chunk& chunk) {
    const std::size_t index = level - count;
    count += chunk.count;
    if (!wanted && count > 1)
      throw Error(ErrorCode::bad_batch, "there are several levels; say which, as in index=0");
    if (index >= chunk.count) return true;
    const std::string title(chunk.title(index));
    use(chunk, index, Caption::of(chunk, index, title.empty() ? "level " + std::to_string(level) : title));
    return !wanted;
  });
  if (level < count) return;
  throw Error(ErrorCode::bad_batch,
              "there is no level " + std::to_string(level) + " in a batch of " + std::to_string(count));
}

[[noreturn]] void refuse_invalid(const Chunk& chunk, std::size_t index, const Legend& legend) {
  throw Error(ErrorCode::bad_batch, "the level is invalid: " + why_invalid(chunk, index, legend));
}

nb::tuple explain_level(const ValidatorPool& pool, const nb::list& list, std::optional<std::size_t> wanted) {
  std::array<std::string, 3> forms;
  bool is_graph = false;
  with_level(pool.legend(), list, wanted, [&](const Chunk& chunk, std::size_t index, const Caption& caption) {
    const auto take = [&](const auto& why) {
      if (why.verdict.status != Status::judged) refuse_invalid(chunk, index, pool.legend());
      forms = {to_json(why), softlock::to_text(why), to_svg(why)};
    };
    const Validator validator(pool.legend(), pool.options());
    is_graph = !room_graphs(chunk).empty();
    is_graph ? take(explain(validator, room_graphs(chunk)[index], caption))
             : take(explain(validator, chunk.level(index), 0, caption));
  });
  return nb::make_tuple(is_graph, to_text(forms[0]), to_text(forms[1]), to_text(forms[2]));
}

nb::object show_level(const ValidatorPool& pool, const nb::list& list, std::optional<std::size_t> wanted) {
  std::string text;
  with_level(pool.legend(), list, wanted, [&](const Chunk& chunk, std::size_t index, const Caption& caption) {
    if (std::ranges::count(chunk.malformed, index, &Chunk::Malformed::level) != 0)
      refuse_invalid(chunk, index, pool.legend());
    const std::span<const RoomGraph> graphs = room_graphs(chunk);
    text = graphs.empty() ? show(pool.legend(), chunk.level(index), 0, caption)
                          : show(pool.legend(), graphs[index], caption);
  });
  return to_text(text);
}

}  // namespace

void bind_explain(nb::module_& module) {
  module.def("explain", explain_level, nb::arg(), nb::arg(), nb::arg().none());
  module.def("show", show_level, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace softlock::python
