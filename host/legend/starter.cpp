// Writes a legend for a user to finish.

#include <array>

#include "host/formats/strings.hpp"
#include "host/legend/survey.hpp"
#include "softlock/legend_file.hpp"

namespace softlock {
namespace {

using io::Survey;
using Words = std::vector<std::string>;

constexpr std::string_view preamble = R"(#
# Give every line that has a "?" its role, and take away its "#". Until then, a level with that tile is refused.
# Check the roles that are marked as guesses: they go by names alone. 'softlock show' prints a level as it is read.
#
#   "wall"  "floor"  "start"  "goal"  "collapsing"  "one-way-north" (or -east, -south, -west)
#   { key = "red" }  { door = { red = 1 } }  { goal = { gem = "all" } }
)";

constexpr std::string_view map_roles = R"(#   "ignore" for decoration, which lets what is beneath it count
#   "opening" for an object that makes floor of a wall, such as a bridge
)";

constexpr std::string_view settings = R"(
# spent = ["small"]   # Kinds of key that a door uses up. All others are kept.
# other = "floor"     # The role of everything that is not listed.
)";

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char32_t character : io::code_points(io::valid_utf8(text))) {
    if (character == '"' || character == '\\') quoted += '\\';
    const std::string shown = io::printable(io::utf8_of(character));
    quoted += shown.starts_with("\\x") ? "\\u00" + shown.substr(2) : shown;
  }
  return quoted + "\"";
}

/// "SecretWall_2" has "secret", "wall" and "2".
Words words_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  Words words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool letter = is_upper(name[i]) || is_lower(name[i]);
    if (!words.back().empty() && (!letter || (is_upper(name[i]) && is_lower(name[i - 1]))))
      words.emplace_back();
    if (letter) words.back() += io::lowered({name[i]});
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(
      choices, [&](std::string_view choice) { return word == choice || word == std::string(choice) + "s"; });
}

/// The role that a name plainly suggests, or none.
std::string guess_plain(std::string_view name) {
  const Words words = words_of(name);
  if (words.size() == 2 && is_one_of(words[0], {"arrow", "conveyor", "conveyer", "oneway", "ledge"})) {
    if (is_one_of(words[1], {"up", "north"})) return R"("one-way-north")";
    if (is_one_of(words[1], {"right", "east"})) return R"("one-way-east")";
    if (is_one_of(words[1], {"down", "south"})) return R"("one-way-south")";
    if (is_one_of(words[1], {"left", "west"})) return R"("one-way-west")";
  }
  const std::string word = io::join(words, "");
  if (is_one_of(word, {"wall", "solid", "collision", "obstacle"})) return R"("wall")";
  if (is_one_of(word, {"floor", "tile", "path", "enemy", "enemie"})) return R"("floor")";
  if (is_one_of(word, {"start", "player", "hero", "playerstart", "playerspawn", "spawn"}))
    return R"("start")";
  if (is_one_of(word, {"goal", "exit", "finish"})) return R"("goal")";
  if (is_one_of(word, {"crumble", "crumbling", "collapsing"})) return R"("collapsing")";
  return {};
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_one_of(word, choices); });
}

/// The field that most likely decides a class's role, if there is one.
std::string deciding_field(const Survey::Class& found) {
  constexpr std::size_t most_values = 32;
  for (const bool about_locks : {true, false}) {
    for (const auto& [field, values] : found.fields) {
      const auto unfit = [](const auto& entry) {
        return entry.first.find_first_of("[]") != std::string::npos;
      };
      if (values.size() > most_values || field.find_first_of("[]=") != std::string::npos ||
          std::ranges::any_of(values, unfit))
        continue;
      if (about_locks ? has_word(field, {"lock", "locked", "key", "require", "need", "opens"})
                      : has_word(field, {"type", "kind", "color", "colour", "direction", "dir"})) {
        return field;
      }
    }
  }
  return {};
}

class StarterWriter {
 public:
  explicit StarterWriter(const Survey& survey) : survey_(survey) {}

  std::string write(const std::vector<std::string>& paths) {
    text_ = "# A softlock legend for " + io::excerpt(io::input_name(paths.front())) +
            (paths.size() > 1 ? " and " + io::counted(paths.size() - 1, "other file") : "") + ".\n";
    text_.append(preamble).append(survey_.layers.empty() ? "" : map_roles).append(settings);
    write_characters();
    write_ids();
    write_classes();
    write_layers();
    return std::move(text_);
  }

 private:
  /// A class, or those of it that have one value in one field.
  struct Choice {
    std::string key;
    std::string name;
    std::string value;
    std::string note;
    std::string remarks{};
  };

  void open_table(const std::string& name, std::string_view purpose) {
    text_.append("\n# ").append(purpose).append("\n[").append(name).append("]\n");
  }

  void add(const std::string& key, const std::string& guess, const std::string& note) {
    constexpr std::size_t width = 44;
    std::string line = guess.empty() ? "# " + key + " = \"?\"" : key + " = " + guess;
    line.resize(std::max(line.size() + 2, width), ' ');
    text_.append(line).append(guess.empty() ? "# " : "# a guess; ").append(note).append("\n");
  }

  static std::string note_of(const Survey::Uses& uses) {
    std::string note = io::counted(uses.count, "time");
    if (!uses.layers.empty()) note += ", on " + io::join(uses.layers, ", ");
    return uses.about.empty() ? note : uses.about + ", " + note;
  }

  /// The built-in roles, for a file that has none but the built-in characters. Its keys and doors need a lock
  /// that some tile supplies, so they are left to the user unless the key is there.
  template <class Values>
  static std::string builtin_role(const Values& values, std::int64_t value) {
    const Legend builtin;
    const auto known = [&](const auto& entry) { return builtin.code(entry.first) != unknown_tile; };
    if (builtin.code(value) == unknown_tile ||
        (value != '#' && value != '.' && !std::ranges::all_of(values, known)))
      return {};
    const Tile& tile = builtin.tiles()[builtin.code(value)];
    if (tile.role < Role::key)
      return "\"" + std::string(role_names[static_cast<std::size_t>(tile.role)]) + "\"";
    const std::string kind = tile.role == Role::key ? tile.kind : tile.lock.front().begin()->first;
    if (!values.contains(kind.front()) || builtin.spec().spent.contains(kind)) return {};
    return tile.role == Role::key ? "{ key = \"" + kind + "\" }" : "{ door = { " + kind + " = 1 } }";
  }

  void write_characters() {
    if (survey_.characters.empty()) return;
    open_table("tiles", "Characters.");
    for (const auto& [character, uses] : survey_.characters) {
      add(toml_string(io::utf8_of(static_cast<char32_t>(character))),
          builtin_role(survey_.characters, character), note_of(uses));
    }
  }

  void write_ids() {
    const bool maps = !survey_.layers.empty();
    if (!maps && survey_.ids.empty()) return;
    open_table("ids",
               survey_.tiles.empty() ? "Numbers." : "Tiles that have no class, by their global id in Tiled.");
    if (maps && !survey_.ids.contains(0)) add("0", R"("floor")", "a cell that is empty on every layer");
    const bool as_text = !maps && survey_.ids.begin()->first > ' ';
    for (const auto& [id, uses] : survey_.ids) {
      add(std::to_string(id), as_text ? builtin_role(survey_.ids, id) : "", note_of(uses));
    }
    const bool by_tileset = survey_.ids_differ;
    if (by_tileset && !survey_.tiles.empty())
      open_table("tilesets", "The maps number their tiles differently, so these go by tileset.");
    for (const auto& [tile, found] : survey_.tiles) {
      const auto& [tileset, id] = tile;
      if (!by_tileset && survey_.ids.contains(found.global_id)) continue;
      add(by_tileset ? toml_string(tileset) + "." + std::to_string(id) : std::to_string(found.global_id), "",
          note_of(found.uses));
    }
  }

  static void list_choices(const std::string& name, const Survey::Class& found,
                           std::vector<Choice>& choices) {
    constexpr std::size_t values_shown = 6;
    const std::string field = deciding_field(found);
    std::string remarks;
    for (const auto& [other, values] : found.fields) {
      if (other == field) continue;
      std::vector<std::string> shown;
      for (const auto& [value, count] : values) {
        if (shown.size() <= values_shown)
          shown.push_back(shown.size() < values_shown ? io::excerpt(value) : "...");
      }
      remarks += "#   with " + io::excerpt(other) + ": " + io::join(shown, ", ") + "\n";
    }
    std::uint64_t left = found.uses.count;
    if (!field.empty()) {
      for (const auto& [value, count] : found.fields.at(field)) {
        if (value == "null") continue;  // It shares the entry of those without the field.
        choices.push_back({std::string(name).append("[").append(field).append("=").append(value).append("]"),
                           name, value, note_of({count, found.uses.layers})});
        left -= std::min(left, count);
      }
    }
    if (left > 0)
      choices.push_back({field.empty() ? name : name + "[" + field + "=null]", name, "",
                         note_of({left, found.uses.layers, found.uses.about})});
    choices.back().remarks = remarks;
  }

  static std::string key_kind(const Choice& choice) {
    if (has_word(choice.name, {"door", "gate", "chest", "lock"})) return {};
    if (has_word(choice.name, {"key"})) return choice.value.empty() ? choice.name : choice.value;
    return has_word(choice.value, {"key"}) ? choice.value : "";
  }

  static std::string guess(const Choice& choice, const std::set<std::string>& kinds) {
    if (const std::string kind = key_kind(choice); !kind.empty())
      return "{ key = " + toml_string(kind) + " }";
    if (!is_one_of(io::lowered(choice.name), {"door", "gate"}))
      return choice.value.empty() ? guess_plain(choice.name) : "";
    const bool the_only_key = kinds.size() == 1 && (choice.key == choice.name || choice.value == "true");
    if (!the_only_key && !kinds.contains(choice.value)) return {};
    return "{ door = { " + toml_string(the_only_key ? *kinds.begin() : choice.value) + " = 1 } }";
  }

  void write_classes() {
    std::vector<Choice> choices;
    for (const auto& [name, found] : survey_.classes) list_choices(name, found, choices);
    if (choices.empty()) return;
    std::set<std::string> kinds;
    for (const Choice& choice : choices) kinds.insert(key_kind(choice));
    kinds.erase("");
    open_table(
        survey_.has_entities ? "entities" : "classes",
        R"(By name, or by name and fields, as in "Door[colour=red]". The entry with the most fields wins.)");
    for (const Choice& choice : choices) {
      add(toml_string(choice.key), guess(choice, kinds), choice.note);
      text_ += choice.remarks;
    }
  }

  void write_layers() {
    if (survey_.layers.empty()) return;
    open_table("layers", "A role for one value of a layer, or for all that is on a layer or in a group.");
    for (const auto& [name, layer] : survey_.layers) {
      for (const auto& [value, found] : layer.values) {
        add(toml_string(name) + "." + std::to_string(value), guess_plain(found.name), note_of(found.uses));
      }
      if (layer.unnamed_objects > 0) {
        add(toml_string(name), "",
            io::counted(layer.unnamed_objects, "object") + " with no class, name or tile");
      } else if (layer.values.empty()) {
        text_ += "# " + toml_string(name) +
                 (layer.is_art ? R"( = "wall"   # LDtk tiles, which count only if they are listed)"
                               : R"( = "ignore")") +
                 "\n";
      }
    }
  }

  const Survey& survey_;
  std::string text_;
};

}  // namespace

std::string starter_legend(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) throw Error(ErrorCode::bad_option, "a starter legend needs a file to list");
  Survey survey;
  for (const std::string& path : paths) survey.add_file(path, options);
  return StarterWriter(survey).write(paths);
}

}  // namespace softlock
