#include "host/analysis/house.hpp"

#include <bit>

#include "host/analysis/required.hpp"
#include "kernels/model/joining.hpp"
#include "kernels/model/selector.hpp"

namespace softlock::detail {
namespace {

constexpr size_t tiles_at_a_time = size_t{1} << 14;

const HouseRule& rule_at(const Legend& legend, u32 rule) {
  return legend.spec().house_rules[rule - rule_names.size()];
}

template <class Visit>
void for_each_rule(Rules rules, Visit visit) {
  for (; rules != 0; rules &= rules - 1) visit(static_cast<u32>(std::countr_zero(rules)));
}

/// The rules that name each character, each id and each entry of LegendSpec::named.
struct Names {
  std::map<char32_t, Rules> tiles;
  std::map<std::int64_t, Rules> ids;
  std::map<size_t, Rules> named;

  Names(const Legend& legend, Rules rules) {
    for_each_rule(rules, [&](u32 rule) { add(legend.spec(), rule_at(legend, rule), Rules{1} << rule); });
  }

  void add(const LegendSpec& spec, const HouseRule& rule, Rules bit) {
    for (size_t i = 0; i < spec.named.size(); ++i) {
      if (selects(rule, spec.named[i])) named[i] |= bit;
    }
    for (const char32_t tile : rule.tiles) tiles[tile] |= bit;
    for (const std::int64_t id : rule.ids)
      (spec.ids.empty() ? tiles[static_cast<char32_t>(id)] : ids[id]) |= bit;
  }
};

/// The rules that name each value of one alphabet, with the ids that readers give to a map's entries.
template <class Value>
std::map<std::int64_t, Rules> rules_by_value(const Legend& legend, const Names& names,
                                             const std::map<Value, Rules>& listed) {
  std::map<std::int64_t, Rules> rules(listed.begin(), listed.end());
  for (const auto& [entry, by] : names.named) rules[named_id(entry)] = by;
  for (const auto& [character, by] : names.tiles) rules[character_id(character)] = by;
  const CompiledLegend& compiled = legend.compiled();
  for (size_t i = 0; i < compiled.aliases.size(); ++i) {
    if (const auto usual = rules.find(compiled.aliases[i].id); usual != rules.end())
      rules[compiled.alias_id(i)] = usual->second;
  }
  return rules;
}

/// Tiles are of one class if the same rules name them. Notes those rules for each class.
Legend sorting_legend(const Legend& legend, Rules asked, std::array<Rules, 256>& rules_of_class) {
  std::map<Rules, TileCode> classes = {{0, 0}};
  const auto classify = [&](const std::map<std::int64_t, Rules>& rules) {
    std::map<std::int64_t, TileCode> table;
    for (const auto& [value, by] : rules) {
      table[value] = classes.try_emplace(by, static_cast<TileCode>(classes.size())).first->second;
      if (classes.size() > unknown_tile)
        throw Error(ErrorCode::bad_legend, "the house rules name tiles in over 254 different combinations");
      rules_of_class[table[value]] = by;
    }
    return table;
  };
  const Names names(legend, asked);
  const auto characters = classify(rules_by_value(legend, names, names.tiles));
  return decoding_legend(characters, legend.spec().ids.empty()
                                         ? characters
                                         : classify(rules_by_value(legend, names, names.ids)));
}

/// The fewest of a grid's steps between two tiles, through walls.
u32 steps_apart(const Grid& grid, u32 a, u32 b) {
  const auto axes = [&](u32 tile) {
    int x = static_cast<int>(tile % grid.width);
    int y = static_cast<int>(tile / grid.width);
    // In slanted coordinates, a hex grid's steps are (1, 0), (0, 1), (1, -1) and their reverses.
    const int even =
        grid.kind == Grid::Kind::hex_even_rows || grid.kind == Grid::Kind::hex_even_columns ? 1 : 0;
    if (grid.has_hex_rows()) x -= (y + even) / 2;
    if (grid.has_hex_columns()) y -= (x + even) / 2;
    return std::pair(x, y);
  };
  const int east = axes(a).first - axes(b).first;
  const int south = axes(a).second - axes(b).second;
  const auto across = [](int offset, u32 size, bool wraps) {
    const auto straight = static_cast<u32>(std::abs(offset));
    return wraps ? std::min(straight, size - straight) : straight;
  };
  const u32 columns = across(east, grid.width, grid.wraps_x);
  const u32 rows = across(south, grid.height, grid.wraps_y);
  if (grid.kind == Grid::Kind::square) return columns + rows;
  return std::max({columns, rows, grid.kind == Grid::Kind::diagonal ? 0 : across(east + south, 0, false)});
}

/// Two of the tiles that are fewer than `spacing` steps apart, or none.
std::vector<u32> crowded_pair(const std::vector<u32>& tiles, const Grid& grid, u32 spacing) {
  if (tiles.size() < 2 || spacing < 2) return {};
  // In each column, only the latest tile can be nearest, or the first one over a wrap.
  std::vector<std::array<u32, 2>> ends(grid.width, {no_tile, no_tile});
  const u32 reach = std::min(spacing - 1, grid.width - 1);
  for (const u32 tile : tiles) {
    const u32 column = tile % grid.width;
    for (u32 x = column + grid.width - reach; x <= column + grid.width + reach; ++x) {
      if (x / grid.width != 1 && !grid.wraps_x) continue;
      for (const u32 other : ends[x % grid.width]) {
        if (other != no_tile && steps_apart(grid, other, tile) < spacing) return {other, tile};
      }
    }
    ends[column] = {tile, grid.wraps_y ? std::min(ends[column][1], tile) : no_tile};
  }
  return {};
}

/// Takes from `tiles` those that the wave entered. A goal is entered when any of its tiles is.
void drop_entered(std::vector<u32>& tiles, const Level& level, const Wave& wave) {
  const std::vector<u32>& features = wave.features();
  const std::vector<u32> things = level.things_at(features);
  std::set<u32> goals;
  for (size_t i = 0; i < features.size(); ++i) {
    if (level.role(features[i]) == Role::goal && wave.entered(level.spot_of(features[i])))
      goals.insert(things[i]);
  }
  std::erase_if(tiles, [&](u32 tile) {
    return wave.entered(tile) ||
           (level.role(tile) == Role::goal && goals.contains(things[index_in(features, tile)]));
  });
}

}  // namespace

Alphabet alphabet_of(const Batch& batch) {
  if (const auto* tiles = std::get_if<TileBatch>(&batch)) return tiles->alphabet;
  return std::holds_alternative<LayerBatch>(batch) ? Alphabet::codes : Alphabet::ids;
}

std::set<std::int64_t> values_named(const Legend& legend, const HouseRule& rule, Alphabet alphabet) {
  Names names(legend, 0);
  names.add(legend.spec(), rule, 1);
  std::set<std::int64_t> values;
  const auto add = [&](const auto& listed, Alphabet of) {
    for (const auto& [value, by] : rules_by_value(legend, names, listed)) {
      if (alphabet == Alphabet::codes) values.insert(legend.code(value, of));
      if (alphabet == of) values.insert(value);
    }
  };
  add(names.tiles, Alphabet::characters);
  legend.spec().ids.empty() ? add(names.tiles, Alphabet::ids) : add(names.ids, Alphabet::ids);
  return values;
}

void require_named_in(const Legend& legend, const HouseRule& rule, Alphabet alphabet,
                      const std::string& subject) {
  if (!rule.names_tiles()) return;
  const bool two_tables = !legend.spec().ids.empty();
  if (alphabet == Alphabet::ids && two_tables && rule.ids.empty() && rule.names.empty()) {
    throw Error(ErrorCode::bad_batch,
                subject + " names characters only, and these levels are ids; add the ids to its tiles");
  }
  if (alphabet == Alphabet::characters && rule.tiles.empty() && (two_tables || rule.ids.empty())) {
    throw Error(ErrorCode::bad_batch,
                subject + " names no character, and these levels are text; add the characters to its tiles");
  }
}

HouseJudge::HouseJudge(Validator& validator, Rules rules)
    : validator_(validator),
      rules_(rules),
      sorter_(sorting_legend(validator.legend(), rules, rules_of_class_), validator.options()) {
  const Legend& legend = validator.legend();
  const Names names(legend, rules);
  names_tiles_ = !names.tiles.empty() || !names.ids.empty() || !names.named.empty();

  // Tile codes stand in for values where a rule names all the values of a meaning.
  const auto note = [&](const auto& listed, const auto& named, Alphabet alphabet) {
    Rules here = 0;
    for (const auto& [value, by] : named) {
      rules_of_code_[legend.code(value, alphabet)] |= by;
      here |= by;
      if (!listed.contains(value)) blurred_by_codes_ |= by;
    }
    for (const auto& [value, tile] : listed) {
      const auto found = named.find(value);
      blurred_by_codes_ |=
          here & rules_of_code_[legend.code(value, alphabet)] & ~(found == named.end() ? 0 : found->second);
    }
  };
  note(legend.spec().tiles, names.tiles, Alphabet::characters);
  note(legend.spec().ids, names.ids, Alphabet::ids);
  for (const DoorAlias& alias : legend.compiled().aliases)
    rules_of_code_[alias.code] = rules_of_code_[legend.compiled().usual_code(alias.code)];
  if (legend.spec().pad) blurred_by_codes_ |= rules_of_code_[legend.code(pad_id)];
  for (const auto& [entry, by] : names.named) blurred_by_codes_ |= by;
  blurred_by_codes_ |= rules_of_code_[legend.compiled().table(Alphabet::ids).other];
}

void HouseJudge::inspect(const Batch& batch) const {
  const Alphabet alphabet = alphabet_of(batch);
  for_each_rule(rules_, [&](u32 index) {
    const HouseRule& rule = rule_at(validator_.legend(), index);
    const std::string subject = "the house rule '" + rule.name + "'";
    if (alphabet == Alphabet::codes && (blurred_by_codes_ >> index & 1) != 0) {
      throw Error(ErrorCode::bad_batch,
                  subject + " names tiles that packed levels do not tell from others with the same role");
    }
    require_named_in(validator_.legend(), rule, alphabet, subject);
  });
}

const std::array<Rules, 256>& HouseJudge::classify(const Batch& batch) {
  const bool by_code = alphabet_of(batch) == Alphabet::codes;
  classes_.resize(shape_of(batch).count * shape_of(batch).area());
  if (names_tiles_) (by_code ? validator_ : sorter_).decode(batch, classes_);
  return by_code ? rules_of_code_ : rules_of_class_;
}

Explorer& HouseJudge::explorer(Subject& subject) {
  return subject.explorer ? *subject.explorer
                          : subject.explorer.emplace(validator_, Level::read(validator_, subject.batch));
}

void HouseJudge::examine(Subject& subject, u32 index, Ruling& ruling) {
  const HouseRule& rule = rule_at(validator_.legend(), index);
  std::vector<u32>& tiles = ruling.tiles;
  const auto rule_out = [&](Ruling::Fault fault) {
    ruling.fault = fault;
    ruling.undecided = false;
  };
  rule_out(Ruling::none);
  tiles.resize(rule.names_tiles() ? subject.classes.size() : 0);
  size_t count = 0;
  for (u32 tile = 0, *found = tiles.data(); tile < tiles.size(); ++tile) {
    found[count] = tile;
    count += subject.rules_of_class[subject.classes[tile]] >> index & 1;
  }
  tiles.resize(count);

  if (count < rule.least_count || count > rule.most_count) return rule_out(Ruling::count);
  const Shape shape = shape_of(subject.batch);
  const Grid grid = Grid::of(shape.height, shape.width, validator_.legend().spec().movement);
  if (auto pair = crowded_pair(tiles, grid, rule.least_spacing); !pair.empty()) {
    ruling.apart = steps_apart(grid, pair[0], pair[1]);
    tiles = std::move(pair);
    return rule_out(Ruling::spacing);
  }
  if (rule.required && count != 0) {
    Avoidance found = find_avoidable(validator_, Level::decode(validator_, subject.batch), tiles);
    ruling.undecided = found.undecided;
    if (!found.tiles.empty()) {
      tiles = std::move(found.tiles);
      return rule_out(Ruling::avoidable);
    }
  }
  if (rule.reachable && count != 0 && explorer(subject).start()) {
    Explorer& plays = explorer(subject);
    drop_entered(tiles, plays.level(), plays.surely_entered());
    ruling.undecided = ruling.undecided || !tiles.empty();
    if (!tiles.empty()) drop_entered(tiles, plays.level(), plays.possibly_entered());
    if (!tiles.empty()) return rule_out(Ruling::unreachable);
  }
  if (rule.least_steps == 0) return;
  if (subject.known != nullptr && subject.known->undecided == 0) {
    if (subject.known->steps != no_steps && static_cast<u32>(subject.known->steps) < rule.least_steps)
      rule_out(Ruling::steps);
    return;
  }
  const Shortest win = explorer(subject).shortest_win(rule.least_steps, subject.known_broken);
  ruling.undecided = ruling.undecided || !win.decided;
  const Level& level = explorer(subject).level();
  tiles.clear();
  for (size_t i = 1; i < win.way.size(); ++i) {
    if (!level.is_passing(win.way[i])) tiles.push_back(level.spot_of(win.way[i]));
  }
  if (!tiles.empty()) rule_out(Ruling::steps);
}

Ruling HouseJudge::examine(const Batch& level, u32 rule) {
  const std::array<Rules, 256>& rules_of_class = classify(level);
  Subject subject{level, classes_, rules_of_class, nullptr, true};
  Ruling ruling;
  examine(subject, rule, ruling);
  return ruling;
}

void HouseJudge::judge(const Batch& batch, std::span<const Metrics> known, std::span<Verdict> verdicts) {
  const size_t area = shape_of(batch).area();
  const size_t stride = std::max<size_t>(1, tiles_at_a_time / area);
  Ruling ruling;
  for (size_t first = 0; first < verdicts.size(); first += stride) {
    const size_t count = std::min(stride, verdicts.size() - first);
    const std::array<Rules, 256>& rules_of_class = classify(slice(batch, first, count));
    for (size_t i = first; i < first + count; ++i) {
      if (verdicts[i].status != Status::judged) continue;
      const Batch level = slice(batch, i, 1);
      Subject subject{level, std::span(classes_).subspan((i - first) * area, area), rules_of_class,
                      known.empty() ? nullptr : &known[i]};
      for_each_rule(rules_, [&](u32 rule) {
        examine(subject, rule, ruling);
        verdicts[i].broken |= Rules{ruling.fault != Ruling::none} << rule;
        verdicts[i].undecided |= Rules{ruling.undecided} << rule;
      });
    }
  }
}

}  // namespace softlock::detail
