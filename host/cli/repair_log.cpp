#include "host/cli/repair_log.hpp"

#include "host/io/formats/grid.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {
namespace {

using std::to_string;

const char* spelled(bool value) { return value ? "true" : "false"; }

/// A tile's place in its own file.
struct Spot {
  Position at;
  bool as_editor;
  const Floor* floor = nullptr;
  std::size_t floor_number = 0;

  Spot(const Chunk& chunk, std::size_t index, std::uint32_t row, std::uint32_t column)
      : at{chunk.origin(index).x + column, chunk.origin(index).y + row},
        as_editor(chunk.source->format >= FileFormat::movingai) {
    if (chunk.labels.empty()) return;
    const std::vector<Floor>& floors = chunk.labels[index].floors;
    const auto found = std::ranges::find_if(floors, [&](const Floor& any) { return any.holds(row, column); });
    if (found == floors.end()) return;
    floor = &*found;
    floor_number = static_cast<std::size_t>(found - floors.begin());
    at = {floor->origin.x + (column - floor->column), floor->origin.y + (row - floor->row)};
    as_editor = floor->as_editor;
  }

  [[nodiscard]] std::string text() const {
    const std::string place =
        as_editor ? io::describe(at) : "row " + to_string(at.y) + ", column " + to_string(at.x);
    return floor != nullptr ? place + " in " + io::in_quotes(floor->title) : place;
  }

  [[nodiscard]] std::string json() const {
    return "\"row\": " + to_string(at.y) + ", \"column\": " + to_string(at.x) +
           (floor != nullptr ? ", \"floor\": " + to_string(floor_number) : "");
  }

  [[nodiscard]] std::string csv() const {
    return to_string(at.y) + "," + to_string(at.x) + "," + (floor != nullptr ? to_string(floor_number) : "");
  }
};

/// A character, an id or, in a map, a role.
struct Name {
  std::string text;
  bool is_number = false;

  [[nodiscard]] std::string json() const { return is_number ? text : report::json_string(text); }
  [[nodiscard]] std::string csv() const {
    return is_number ? text : text == "\"" ? R"("""")" : '"' + io::printable(text) + '"';
  }
};

}  // namespace

bool is_map(const Chunk& chunk) {
  return chunk.source->format >= FileFormat::movingai || !chunk.labels.empty();
}

struct RepairLog::Told {
  std::string kind;
  Spot spot;
  std::optional<Spot> from;
  Name old_tile;
  Name new_tile;
};

RepairLog::RepairLog(io::Output& output, report::Format format, Legend legend, bool lists_all)
    : output_(output),
      format_(format),
      legend_(std::move(legend)),
      most_listed_(lists_all ? UINT64_MAX : 10) {
  if (format == report::Format::csv)
    output.write(
        "file,level,pass,fewest,edit,row,column,floor,old,new,from_row,from_column,from_floor,invalid\n");
}

RepairLog::Told RepairLog::tell(const Chunk& chunk, std::size_t index, const Edit& edit) const {
  const bool is_text = std::get<TileBatch>(chunk.level(index)).alphabet == Alphabet::characters;
  const auto name = [&](TileCode code, std::int64_t value) -> Name {
    if (value < pad_id - 0x110000 && chunk.source->format < FileFormat::movingai)
      return {is_text ? io::utf8_of(static_cast<char32_t>(value)) : to_string(value), !is_text};
    const Tile& tile = legend_.tiles()[code];
    return {std::string(role_names[static_cast<std::size_t>(tile.role)]) +
            (tile.role == Role::key ? " " + tile.kind : "")};
  };
  Told told = {std::string(edit_names[static_cast<std::size_t>(edit.kind)]),
               {chunk, index, edit.row, edit.column},
               {},
               name(edit.old_tile, edit.old_value),
               name(edit.new_tile, edit.new_value)};
  if (edit.kind == EditKind::move_key) told.from.emplace(chunk, index, edit.from_row, edit.from_column);
  return told;
}

void RepairLog::write_text(const Chunk& chunk, std::size_t index, const Repair& repair) {
  const std::string_view title = chunk.title(index);
  std::string text =
      "level " + to_string(chunk.first + index) + (title.empty() ? "" : " " + io::excerpt(title));
  text += repair.before.broken != 0 ? " broke " + io::join(legend_.names_of(repair.before.broken), ", ")
                                    : " was undecided";
  text += !repair.passed ? ": no repair was found\n"
                         : ": " + io::counted(repair.edits.size(), "edit") +
                               (repair.fewest ? ", the fewest\n" : ", perhaps not the fewest\n");
  for (const Edit& edit : repair.edits) {
    const Told told = tell(chunk, index, edit);
    const auto shown = [](const Name& name) { return name.is_number ? name.text : io::in_quotes(name.text); };
    text.append("  ").append(told.kind).append(": ");
    text += told.from ? shown(told.new_tile) + " from " + told.from->text() + " to " + told.spot.text()
                      : shown(told.old_tile) + " at " + told.spot.text() + " becomes " + shown(told.new_tile);
    text += '\n';
  }
  output_.write(text);
}

void RepairLog::write_json(const Chunk& chunk, std::size_t index, const Repair& repair) {
  std::vector<std::string> edits;
  for (const Edit& edit : repair.edits) {
    const Told told = tell(chunk, index, edit);
    edits.push_back(R"({"edit": ")" + told.kind + "\", " + told.spot.json() +
                    ", \"old\": " + told.old_tile.json() + ", \"new\": " + told.new_tile.json() +
                    (told.from ? ", \"from\": {" + told.from->json() + "}}" : "}"));
  }
  output_.write("{\"file\": " + report::json_string(chunk.source->name) +
                ", \"level\": " + to_string(chunk.first + index) + ", \"pass\": " + spelled(repair.passed) +
                ", \"broke\": " + report::json_names(legend_.names_of(repair.before.broken)) +
                ", \"fewest\": " + spelled(repair.fewest) + ", \"edits\": [" + io::join(edits, ", ") + "]");
  if (repair.before.status != Status::judged)
    output_.write(R"(, "invalid": true, "cause": )" + report::json_string(chunk.why_invalid(index, legend_)));
  output_.write("}\n");
}

void RepairLog::write_csv(const Chunk& chunk, std::size_t index, const Repair& repair) {
  const std::string level = report::csv_path(chunk.source->name) + "," + to_string(chunk.first + index) +
                            "," + spelled(repair.passed) + "," + spelled(repair.fewest) + ",";
  const bool valid = repair.before.status == Status::judged;
  const std::string cause = valid ? "" : report::csv_field(chunk.why_invalid(index, legend_));
  if (repair.edits.empty()) output_.write(level + ",,,,,,,,," + cause + "\n");
  for (const Edit& edit : repair.edits) {
    const Told told = tell(chunk, index, edit);
    output_.write(level + told.kind + "," + told.spot.csv() + "," + told.old_tile.csv() + "," +
                  told.new_tile.csv() + "," + (told.from ? told.from->csv() : ",,") + ",\n");
  }
}

void RepairLog::add(const Chunk& chunk, std::size_t index, const Repair& repair) {
  const bool valid = repair.before.status == Status::judged;
  ++(!valid ? invalid_ : !repair.passed ? left_ : repair.edits.empty() ? passed_ : repaired_);
  edits_ += repair.edits.size();
  fewest_ += repair.fewest && !repair.edits.empty() ? 1 : 0;
  if (format_ == report::Format::jsonl) return write_json(chunk, index, repair);
  if (format_ == report::Format::csv) return write_csv(chunk, index, repair);
  if (valid && !repair.before.passed() && (repair.passed ? repaired_ : left_) <= most_listed_)
    write_text(chunk, index, repair);
}

void RepairLog::finish(const std::string& written) {
  if (format_ != report::Format::text) return;
  using io::with_commas;
  const std::uint64_t unlisted =
      repaired_ - std::min(repaired_, most_listed_) + left_ - std::min(left_, most_listed_);
  std::string text =
      unlisted != 0 ? "... and " + with_commas(unlisted) + " more; --format jsonl lists all\n" : "";
  text += repaired_ + left_ != 0 ? "\n" : "";
  const std::uint64_t levels = passed_ + repaired_ + left_ + invalid_;
  text += io::counted(levels, "level") + ": " + with_commas(passed_) + " passed, " + with_commas(repaired_) +
          " repaired, " + with_commas(left_) + " not repaired, " + with_commas(invalid_) + " invalid\n";
  if (repaired_ != 0)
    text += io::counted(edits_, "edit") + " in all; " + with_commas(fewest_) + " of " +
            io::counted(repaired_, "repair") + " known to be the fewest\n";
  if (!written.empty())
    text += "Wrote " + io::counted(levels, "level") + " to " + io::printable(written) + "\n";
  output_.write(text);
}

}  // namespace softlock::cli
