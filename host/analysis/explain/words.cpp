#include "host/analysis/explain/words.hpp"

#include <utility>

#include "host/io/formats/grid.hpp"

namespace softlock::detail {
namespace {

std::string noun(const Tile& tile) {
  switch (tile.role) {
    case Role::wall: return "wall";
    case Role::floor: return "floor";
    case Role::start: return "start";
    case Role::goal: return "goal";
    case Role::collapsing: return "collapsing tile";
    case Role::key: return "key " + io::in_quotes(tile.kind);
    case Role::door: return "door";
    default: return "one-way tile";
  }
}

}  // namespace

std::string describe(Place place, const Caption& caption) {
  const auto [row, column] = coordinates(place, caption.origin);
  if (caption.as_editor) return io::describe(Position{column, row});
  return "row " + std::to_string(row) + ", column " + std::to_string(column);
}

std::string describe(const Lock& lock) {
  std::vector<std::string> alternatives;
  for (const KeyCounts& counts : lock) {
    std::vector<std::string> terms;
    for (const auto& [kind, count] : counts) {
      const std::string name = io::in_quotes(kind);
      terms.push_back(count == 1          ? "the key " + name
                      : count == all_keys ? "every " + name + " key"
                                          : io::with_commas(count) + " " + name + " keys");
    }
    alternatives.push_back(io::join(terms, " and "));
  }
  return io::join(alternatives, " or ");
}

std::string describe(const Legend& legend, TileCode code) {
  if (code == unknown_tile) return "not in the legend";
  const Tile& tile = legend.tiles()[code];
  std::string text = noun(tile);
  if (is_one_way(code))
    text.append(", ").append(std::array{"north", "east", "south", "west"}[code - code::one_way]);
  if (tile.role == Role::key && legend.spec().spent.contains(tile.kind)) text += ", spent";
  if (tile.lock.empty()) return text;
  return text + (legend.compiled().flat.tiles[code].spent ? " that uses up " : " that needs ") +
         describe(tile.lock);
}

Sentence& Sentence::operator<<(std::string_view text) {
  std::string& sentence = cause_.sentence;
  const size_t first = sentence.size();
  const bool opening = first == 0 || sentence.ends_with(". ");
  sentence += text;
  if (opening && sentence[first] >= 'a' && sentence[first] <= 'z') sentence[first] += 'A' - 'a';
  return *this;
}

Sentence& Sentence::operator<<(std::size_t number) { return *this << io::with_commas(number); }

Sentence& Sentence::operator<<(The thing) {
  return *this << "the " << noun(legend_.tiles()[level_.codes[thing.tile]]) << " at " << At{thing.tile};
}

Sentence& Sentence::operator<<(At place) {
  return *this << describe(
             cause_.places.emplace_back(Place{place.tile / level_.width, place.tile % level_.width}),
             caption_);
}

Sentence& Sentence::operator<<(AtEach places) {
  const size_t count = places.tiles.size();
  const size_t shown = count <= 4 ? count : 3;
  for (size_t i = 0; i < shown; ++i)
    *this << (i == 0 ? "at " : i + 1 == count ? " and at " : ", at ") << At{places.tiles[i]};
  return shown == count ? *this : *this << " and at " << count - shown << " more places";
}

Sentence& Sentence::operator<<(LockOf lock) {
  return *this << describe(legend_.tiles()[level_.codes[lock.tile]].lock);
}

Sentence& Sentence::as(std::string kind) {
  cause_.kind = std::move(kind);
  return *this;
}

Cause Sentence::finish(Rules rule) {
  cause_.rule = rule;
  return std::exchange(cause_, {});
}

}  // namespace softlock::detail
