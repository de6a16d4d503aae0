#include "host/render/report/annotations.hpp"

#include "host/analysis/level.hpp"
#include "host/io/formats/floors.hpp"
#include "host/render/causes.hpp"
#include "softlock/rooms.hpp"

namespace softlock::report {
namespace {

/// Finds one level's tiles in its file.
class Locator {
 public:
  Locator(const Chunk& chunk, std::size_t index, const std::vector<std::string>& paths)
      : chunk_(chunk), index_(index), paths_(paths) {}

  [[nodiscard]] FilePlace level() const {
    const bool is_input = std::ranges::count(paths_, chunk_.source->name) != 0;
    return {is_input ? chunk_.source->name : paths_.front(),
            chunk_.blocks.empty() ? 0 : chunk_.blocks[index_].line};
  }

  [[nodiscard]] FilePlace tile(Place place) const {
    FilePlace found = level();
    if (!chunk_.labels.empty()) {
      if (const Floor* floor = io::floor_at(chunk_.labels[index_].floors, place.row, place.column))
        found.path = file_of(*floor).value_or(found.path);
    }
    if (chunk_.blocks.empty()) return found;
    const Chunk::Block& block = chunk_.blocks[index_];
    if (is(FileFormat::text) || is(FileFormat::csv)) found.line += place.row;
    if (is(FileFormat::text)) found.column = block.indent + std::uint64_t{place.column} * block.step + 1;
    return found;
  }

  /// From a cause that begins as "line 3, column 5: " or "line 3: ".
  [[nodiscard]] FilePlace named_by(std::string_view cause) const {
    FilePlace found = level();
    if (chunk_.blocks.empty()) return found;
    std::string_view opening = io::take_until(cause, ':');
    const auto take = [&](std::string_view word) -> std::uint64_t {
      const std::string_view part = io::trimmed(io::take_until(opening, ','));
      return part.starts_with(word) ? io::parse_number<std::uint64_t>(part.substr(word.size())).value_or(0)
                                    : 0;
    };
    if (const std::uint64_t line = take("line "); line != 0) {
      found.line = line;
      if (is(FileFormat::text)) found.column = take("column ");
    }
    return found;
  }

 private:
  [[nodiscard]] bool is(FileFormat format) const { return chunk_.source->format == format; }

  /// The title of a floor begins with its file's name, if several files were joined.
  [[nodiscard]] std::optional<std::string> file_of(const Floor& floor) const {
    std::optional<std::string> longest;
    for (const std::string& path : paths_) {
      if (floor.title.starts_with(path) && (!longest || path.size() > longest->size())) longest = path;
    }
    return longest;
  }

  const Chunk& chunk_;
  std::size_t index_;
  const std::vector<std::string>& paths_;
};

}  // namespace

Annotator::Annotator(const Legend& legend, const Options& options, std::vector<std::string> paths)
    : validator_(legend, detail::for_one_level(options, options.rules)),
      helper_(legend, detail::for_one_level(options, rule::all)),
      paths_(std::move(paths)) {}

std::vector<Annotation> Annotator::annotate(const Chunk& chunk, std::size_t index, Verdict verdict) {
  const Legend& legend = validator_.legend();
  const Locator locator(chunk, index, paths_);
  if (verdict.status != Status::judged) {
    const std::string cause = chunk.why_invalid(index, legend);
    return {{Annotation::Sort::invalid, "invalid", "invalid", {}, cause, {locator.named_by(cause)}}};
  }
  std::vector<Annotation> found;
  const auto add = [&](const auto& cause, const std::string& rules) {
    found.push_back({Annotation::Sort::fault, std::string(legend.names_of(cause.rule).front()), rules,
                     cause.kind, cause.sentence});
  };
  if (verdict.broken != 0 && !room_graphs(chunk).empty()) {
    detail::for_each_fault(explain(validator_, room_graphs(chunk)[index]).causes, legend, add);
  } else if (verdict.broken != 0) {
    const auto causes =
        detail::find_causes(helper_, chunk.level(index), verdict, Caption::of(chunk, index, {}));
    detail::for_each_fault(causes, legend, [&](const Cause& cause, const std::string& rules) {
      add(cause, rules);
      for (const Place place : cause.places) found.back().places.push_back(locator.tile(place));
    });
  }
  if (verdict.undecided != 0) {
    const std::string rules = io::join(legend.names_of(verdict.undecided), ", ");
    found.push_back({Annotation::Sort::undecided,
                     "undecided",
                     "undecided on " + rules,
                     {},
                     "The search for " + rules + " outran its budget of " +
                         io::with_commas(validator_.options().budget) +
                         ". A larger --budget may settle it."});
  }
  for (Annotation& annotation : found) {
    if (annotation.places.empty()) annotation.places.push_back(locator.level());
  }
  return found;
}

std::string Annotator::as_lines(const Chunk& chunk, std::size_t index, Verdict verdict) {
  const std::vector<Annotation> faults = annotate(chunk, index, {.broken = verdict.broken});
  std::string text;
  for (const Annotation& fault : faults) {
    const FilePlace& place = fault.places.front();
    text += "\n    ";
    if (place.column != 0 && place.path != "-") {
      text += io::printable(place.path) + ":" + std::to_string(place.line) + ":" +
              std::to_string(place.column) + ": ";
    }
    text += (faults.size() > 1 ? fault.rules + ": " : "") + fault.sentence;
  }
  return text;
}

}  // namespace softlock::report
