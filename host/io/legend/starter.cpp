// Writes a legend for a user to finish.

#include "host/io/formats/wrap.hpp"
#include "host/io/legend/entries.hpp"
#include "host/io/legend/names.hpp"
#include "kernels/model/joining.hpp"
#include "softlock/legend_file.hpp"

namespace softlock {
namespace {

using io::Entry;
using io::Inventory;
using io::toml_string;
using Table = Entry::Table;

constexpr std::string_view preamble = R"(#
# A line with a "?" is a question: write its role, and take away its "#". Until then, a level with that tile is refused.
# Where nothing is known, the suggestion is "wall". That opens no new way, but it can hide a dead end or stop a slide.
# Check the roles that are marked as guesses: they go by names alone. 'softlock show' prints a level as it is read.
#
#   "wall"  "floor"  "start"  "goal"  "collapsing"  "one-way-north" (or -east, -south, -west)
#   { key = "red" }  { door = { red = 1 } }  { goal = { gem = "all" } }
#   { door = { red = 1 }, each = true } if two tiles that touch are two doors
#   "ice"  "deadly"  { stairs = "cellar" }  { teleport = "hall" }  { arrival = "hall" }
#   { switch = "red" }  { raised = "red" }  { lowered = "red" }
)";

constexpr std::string_view map_roles = R"(#   "ignore" for decoration, which lets what is beneath it count
#   "opening" for what makes floor of a wall, such as a bridge
#   { opening = "collapsing" } for collapsing or one-way floor that does the same
#   { stairs = "{field}" } for a link that has its name in a field, or leads to the object that the field refers to
)";

std::string role_of(const Entry& entry) {
  const Tile& tile = entry.tile;
  const std::string role(role_names[static_cast<std::size_t>(tile.role)]);
  if (entry.manner == Entry::Manner::ignore) return toml_string("ignore");
  if (!tile.kind.empty()) return "{ " + role + " = " + toml_string(tile.kind) + " }";
  if (tile.lock.empty()) return toml_string(role);
  return "{ " + role + " = { " + toml_string(tile.lock.front().begin()->first) + " = 1 }" +
         (tile.each ? ", each = true }" : " }");
}

/// What to know before taking a suggestion.
std::string_view advice_on(const Tile& tile) {
  if (!detail::link_field(tile).empty()) {
    return "It leads to links with the same text in that field, or to the object that it refers to: stairs "
           "both ways, and a teleport one way unless two refer to each other.";
  }
  switch (tile.role) {
    case Role::key: return "Add its kind to 'spent' if a door uses it up.";
    case Role::stairs:
      return "All stairs of one name are joined, so give each flight its own. If they leave the level, they "
             "are a goal.";
    case Role::teleport:
      return "It leads one way, to each arrival of its name. Portals that lead both ways are stairs.";
    case Role::ice:
      return "The player slides until something is in the way. If they can stop at will, it is floor.";
    case Role::block_switch:
      return "It flips the raised and lowered blocks of its colour. If it opens a door for good, it is a "
             "key.";
    case Role::deadly: return "It is never entered. If it only hurts, it is floor.";
    case Role::ladder:
      return "It needs the side view, in [movement]. Seen from above, it is floor or stairs.";
    default: return {};
  }
}

/// Characters, or ids that may be their codes. Only a wall, a floor, a start and a goal look the same in most
/// games.
void add_values(const std::map<std::int64_t, std::uint64_t>& values, Table table,
                std::vector<Entry>& entries) {
  const Legend builtin;
  const bool as_text = table == Table::tiles || (!values.empty() && values.begin()->first > ' ');
  const auto is_builtin = [&](const auto& entry) { return builtin.code(entry.first) != unknown_tile; };
  const bool all_builtin = std::ranges::all_of(values, is_builtin);
  for (const auto& [value, count] : values) {
    Entry& entry = entries.emplace_back(Entry{.table = table, .note = io::counted(count, "time")});
    entry.key = table == Table::tiles ? toml_string(io::utf8_of(static_cast<char32_t>(value)))
                                      : std::to_string(value);
    if (as_text && (all_builtin || value == '#' || value == '.' || value == 'S' || value == 'G')) {
      entry.tile = builtin.tiles()[builtin.code(value)];
      entry.filled = entry.tile.role <= (all_builtin ? Role::goal : Role::floor);
      if (entry.is(Role::door) && !values.contains(entry.tile.lock.front().begin()->first.front()))
        entry.tile = {};
    } else if (as_text ? value == ' ' || value == '-' || value == '_' : value == 0) {
      entry.tile = {Role::floor};
    } else if (as_text && value == '@') {
      entry.tile = {Role::start};
    }
  }
}

class StarterWriter {
 public:
  explicit StarterWriter(const Inventory& inventory) : inventory_(inventory) {
    if (!inventory.layers.empty()) entries_ = io::map_entries(inventory);
    add_values(inventory.characters, Table::tiles, entries_);
    add_values(inventory.ids, Table::ids, entries_);
    std::ranges::move(io::room_entries(inventory), std::back_inserter(entries_));
  }

  std::string write(const std::vector<std::string>& paths) {
    text_ = "# A softlock legend for " + io::excerpt(io::input_name(paths.front())) +
            (paths.size() > 1 ? " and " + io::counted(paths.size() - 1, "other file") : "") + ".\n";
    text_.append(preamble).append(inventory_.layers.empty() ? "" : map_roles);
    for (const std::string& note : inventory_.notes)
      text_.append("#\n# Note: ").append(io::printable(note)).append("\n");
    write_settings();
    write_grid();
    const bool has_entities = std::ranges::any_of(
        inventory_.found, [](const auto& found) { return found.thing.kind == maps::Thing::Kind::entity; });
    write_table(Table::tiles, "tiles", "Characters.");
    write_table(
        Table::ids, "ids",
        inventory_.layers.empty() ? "Numbers." : "Tiles that have no class, by their global id in Tiled.");
    write_table(Table::tilesets, "tilesets", "One tile of a tileset, or all those that have no other role.");
    write_table(
        Table::classes, has_entities ? "entities" : "classes",
        R"(By name, by fields or by both, as in "Door[colour=red]". The entry with the most fields wins.)");
    write_table(Table::layers, "layers",
                "A role for one value of a layer, or for all that is on a layer or in a group.");
    write_other_layers();
    write_table(Table::rooms, "rooms", "The names on a graph's nodes: floor, start, goal or a key.");
    write_table(Table::passages, "passages", "The names on its edges: floor, wall, collapsing or a door.");
    return std::move(text_);
  }

 private:
  void write_line(std::string line, const std::string& comment) {
    constexpr std::size_t width = 44;
    line.resize(std::max(line.size() + 2, width), ' ');
    text_.append(line).append("# ").append(comment).append("\n");
  }

  void write_remark(std::string_view remark) {
    constexpr std::size_t width = 112;
    if (remark.empty()) return;
    for (const std::string& line : io::wrap(remark, width)) text_.append("#   ").append(line).append("\n");
  }

  /// A key that is used up opens no more doors than one that is kept.
  void write_settings() {
    std::set<std::string> kinds;
    for (const Entry& entry : entries_) {
      if (entry.filled && entry.is(Role::key)) kinds.insert(toml_string(entry.tile.kind));
    }
    text_ += "\n# The kinds of key that a door uses up. All others are kept, and open any number of doors.\n";
    if (kinds.empty()) {
      text_ += "# spent = [\"small\"]\n";
    } else {
      write_line("spent = [" + io::join(kinds, ", ") + "]", "a guess; take out those that the player keeps");
    }
    write_line(R"(# other = "wall")", "the role of everything that is not listed");
    if (inventory_.has_short_rows)
      write_line(R"(# pad = "?")", R"(suggestion: "wall"; what a short row lacks)");
  }

  /// Nothing in a map says that it has gravity, but a ladder is a sign.
  void write_side_view() {
    const auto is_ladder = [](const Entry& entry) { return entry.is(Role::ladder); };
    if (std::ranges::none_of(entries_, is_ladder)) return;
    text_ += R"(
# If this is a platformer, use the lines below.
# [movement]
# view = "side"
# jumps = [{ height = 3, length = 4 }]      # the highest ledge and the widest gap, in tiles
)";
  }

  void write_grid() {
    if (inventory_.grids.empty() || *inventory_.grids.rbegin() == Movement::Grid::square)
      return write_side_view();
    text_ += "\n[movement]\n";
    write_line("grid = " + toml_string(grid_names[static_cast<std::size_t>(*inventory_.grids.rbegin())]),
               inventory_.grids.size() == 1 ? "as the maps say"
                                            : "the maps differ, and each grid needs its own legend");
  }

  void write_table(Table table, const std::string& name, std::string_view purpose) {
    const bool has_layers = table == Table::layers && !inventory_.layers.empty();
    if (!has_layers && std::ranges::count(entries_, table, &Entry::table) == 0) return;
    text_.append("\n# ").append(purpose).append("\n[").append(name).append("]\n");
    std::set<std::string> written;  // A map and an array may have an id in common.
    for (const Entry& entry : entries_) {
      if (entry.table != table || !written.insert(entry.key).second) continue;
      if (entry.filled) {
        write_line(entry.key + " = " + role_of(entry), "a guess; " + entry.note);
      } else {
        write_line("# " + entry.key + R"( = "?")", "suggestion: " + role_of(entry) + "; " + entry.note);
      }
      for (const std::string& remark : entry.remarks) write_remark(remark);
      if (!entry.filled && entry.manner == Entry::Manner::as_role) write_remark(advice_on(entry.tile));
    }
  }

  void write_other_layers() {
    std::set<std::string> listed;
    for (const Entry& entry : entries_) {
      if (entry.table == Table::layers) listed.insert(entry.members.front()->layer);
    }
    for (const auto& [name, is_art] : inventory_.layers) {
      if (listed.contains(name)) continue;
      // Art that is not listed is passed over, so a question about it would refuse nothing.
      if (const auto hint = io::hint_of(name); is_art && hint && hint->sure && hint->role == Role::wall) {
        write_line(toml_string(name) + R"( = "wall")",
                   "a guess; LDtk tiles, which count only if they are listed");
        continue;
      }
      text_ +=
          "# " + toml_string(name) +
          (is_art ? R"( = "wall"   # LDtk tiles, which count only if they are listed)" : R"( = "ignore")") +
          "\n";
    }
  }

  const Inventory& inventory_;
  std::vector<Entry> entries_;
  std::string text_;
};

}  // namespace

std::string io::toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char32_t character : code_points(valid_utf8(text))) {
    if (character == '"' || character == '\\') quoted += '\\';
    const std::string shown = printable(utf8_of(character));
    quoted += shown.starts_with("\\x") ? "\\u00" + shown.substr(2) : shown;
  }
  return quoted + "\"";
}

std::string starter_legend(const std::vector<std::string>& paths, const ReadOptions& options,
                           const std::function<void(std::string_view)>& on_note) {
  if (paths.empty()) throw Error(ErrorCode::bad_option, "a starter legend needs a file to list");
  Inventory inventory;
  std::size_t unread = 0;
  const auto tell = [&] {
    if (on_note) std::ranges::for_each(inventory.notes, on_note);
  };
  for (const std::string& path : paths) {
    try {
      inventory.add_file(path, options);
    } catch (const Error& error) {
      if (++unread == paths.size()) {
        tell();
        throw;
      }
      inventory.notes.emplace_back(error.what());
    }
  }
  tell();
  return StarterWriter(inventory).write(paths);
}

}  // namespace softlock
