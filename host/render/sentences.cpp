#include "host/render/sentences.hpp"

#include "host/analysis/explain/dead_end.hpp"
#include "host/io/formats/grid.hpp"
#include "host/render/rooms/room_words.hpp"
#include "host/render/words.hpp"

namespace softlock::detail {
namespace {

/// "the door at row 3, column 5".
struct The {
  u32 spot;
};

/// "row 3, column 5".
struct At {
  u32 spot;
};

/// The first few, and how many more there are.
struct AtEach {
  const std::vector<u32>& spots;
};

/// What a tile's lock asks for.
struct LockOf {
  u32 spot;
};

/// Builds a cause, noting each tile that it names.
class Sentence {
 public:
  Sentence(const Level& level, const Legend& legend, const Caption& caption, RoomWords* rooms)
      : level_(level), legend_(legend), caption_(caption), rooms_(rooms) {}

  Cause cause;

  Sentence& operator<<(std::string_view text) {
    std::string& sentence = cause.sentence;
    const size_t first = sentence.size();
    const bool opening = first == 0 || sentence.ends_with(". ");
    sentence += text;
    if (opening && sentence[first] >= 'a' && sentence[first] <= 'z') sentence[first] += 'A' - 'a';
    return *this;
  }

  Sentence& operator<<(size_t number) { return *this << io::with_commas(number); }
  Sentence& operator<<(The thing) {
    if (rooms_ != nullptr) return *this << rooms_->thing(thing.spot);
    if (level_.steps && level_.steps->places.is_take_off(thing.spot))
      return *this << "the jump from " << At{thing.spot};
    if (level_.is_side_view() && tile(thing.spot).role == Role::floor)
      return *this << "the drop at " << At{thing.spot};
    return *this << "the " << noun(legend_, level_.codes[thing.spot], caption_.link_names) << " at "
                 << At{thing.spot};
  }
  Sentence& operator<<(LockOf lock) { return *this << describe(tile(lock.spot).lock); }

  Sentence& operator<<(At place) {
    if (rooms_ != nullptr) return *this << rooms_->place(place.spot);
    return *this << describe(cause.places.emplace_back(position_of(level_, place.spot)), caption_);
  }

  Sentence& operator<<(AtEach places) {
    const size_t count = places.spots.size();
    const size_t shown = count <= 4 ? count : 3;
    for (size_t i = 0; i < shown; ++i)
      *this << (i == 0 ? "" : i + 1 == count ? " and " : ", ") << at() << At{places.spots[i]};
    return shown == count ? *this : *this << " and " << at() << count - shown << " more places";
  }

  /// Sets the kind of the cause.
  Sentence& as(const char* kind) {
    cause.kind = kind;
    return *this;
  }

  /// Words for tiles, or else for a room graph.
  [[nodiscard]] const char* either(const char* of_tiles, const char* of_rooms) const {
    return rooms_ == nullptr ? of_tiles : of_rooms;
  }
  [[nodiscard]] const char* at() const { return either("at ", "in "); }

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Tile& tile(u32 spot) const { return legend_.tiles()[level_.codes[spot]]; }
  [[nodiscard]] std::string kind_name(TileCode kind) const {
    return io::in_quotes(legend_.tiles()[kind].kind);
  }

 private:
  const Level& level_;
  const Legend& legend_;
  const Caption& caption_;
  RoomWords* rooms_;
};

std::string in_words(u64 number) {
  constexpr std::array words = {"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  return number < words.size() ? words[number] : io::with_commas(number);
}

void tell(Sentence& say, const fault::WrongStarts& fault) {
  if (fault.starts.empty()) {
    say.as("no-start") << "the level has no start.";
  } else {
    say.as("many-starts") << "the level has " << fault.starts.size() << " starts: " << AtEach{fault.starts}
                          << ".";
  }
}

void tell(Sentence& say, fault::NoGoal /*fault*/) { say.as("no-goal") << "the level has no goal."; }

void tell(Sentence& say, const fault::SeparateRegions& fault) {
  const char* parted = fault.has_deadly ? "the level falls into " : "walls part the level into ";
  say.as("separate-regions") << say.either(parted, "the rooms fall into ") << fault.count
                             << " regions. Apart from "
                             << (fault.beside_start ? "the start's" : "the largest")
                             << (fault.others.size() == 1 ? ", there is one " : ", they are ")
                             << AtEach{fault.others} << ".";
}

void tell(Sentence& say, const fault::KeyMissing& fault) {
  say.as("key-missing") << The{fault.lock} << " needs " << LockOf{fault.lock} << ", but the level has ";
  for (const fault::KeyMissing::Supply& supply : fault.too_few) {
    if (&supply != fault.too_few.data()) say << " and ";
    supply.count == 0 ? say << "no" : say << "only " << supply.count;
    say << " " << say.kind_name(supply.kind) << (supply.count > 1 ? " keys" : " key");
  }
  say << ".";
}

void tell(Sentence& say, const fault::KeyCycle& fault) {
  const std::span cycle(fault.links);
  if (cycle.size() == 1) {
    say.as("key-behind-own-door") << The{cycle[0].key} << " lies behind " << The{cycle[0].lock}
                                  << ", which needs it.";
    return;
  }
  constexpr size_t most_told = 3;
  say.as("key-cycle") << "the locks form a cycle: ";
  for (const fault::KeyCycle::Link& link : cycle.first(std::min(cycle.size(), most_told))) {
    say << The{link.lock} << (&link == cycle.data() ? " needs " : ", which needs ") << The{link.key}
        << ", which lies behind ";
  }
  if (cycle.size() > most_told)
    say << "the next of " << cycle.size() << " doors, and the last one's key behind ";
  say << "the first door.";
}

void tell(Sentence& say, const fault::NoRoute& fault) {
  const auto name = [&](const char* kind) -> Sentence& {
    if (fault.lock == no_tile) return say.as(kind) << The{fault.target};
    return say.as("key-cut-off") << The{fault.lock} << " needs " << The{fault.target} << ", which";
  };
  if (fault.deadly != no_tile) {
    name("past-deadly") << " is out of reach, behind the deadly tile at " << At{fault.deadly} << ".";
    return;
  }
  const The obstacle = {fault.obstacle};
  switch (say.tile(fault.obstacle).role) {
    case Role::start: name("walled-off") << " is walled off from " << obstacle << "."; break;
    case Role::goal: name("beyond-goal") << " lies beyond " << obstacle << ", where every play ends."; break;
    case Role::ice:
      name("slides-past") << " is out of reach: no slide over " << obstacle << " ends where it leads on.";
      break;
    case Role::raised:
    case Role::lowered:
      name("blocked") << " is out of reach: " << obstacle << " is up whenever the player comes to it.";
      break;
    case Role::teleport:
      name("teleported") << " is out of reach: nobody can walk past " << obstacle << ".";
      break;
    default: name("wrong-way") << " has no route to it: " << obstacle << " points the wrong way.";
  }
}

void tell(Sentence& say, const fault::Stopped& fault) {
  using By = fault::Stopped::By;
  if (fault.by == By::no_landing) {
    say.as("no-landing") << "the player falls from " << The{fault.last} << " and has nowhere to land";
  } else {
    say.as("out-of-reach") << "the player gets as far as " << At{fault.last};
  }
  const std::string tiles = io::counted(fault.size, "tile");
  if (fault.by == By::wall) say.as("wall-too-high") << ", and is stopped by a wall " << tiles << " high";
  if (fault.by == By::gap)
    say.as("gap-too-wide") << ", and is stopped by a gap " << tiles << " wide, before " << At{fault.beyond};
  if (fault.by == By::height) {
    say.as("ledge-too-high") << ", and cannot get to " << At{fault.beyond} << ", which is " << tiles
                             << " higher";
  }
  if (fault.by == By::ceiling) {
    say.as("ceiling-too-low") << ", and would get on to " << At{fault.beyond} << " but for ";
    fault.overhead == no_tile ? say << "the level's closed top"
                              : say << "the ceiling at " << At{fault.overhead};
  }
  if (fault.by == By::platform) say.as("no-way-down") << ", and cannot drop through " << The{fault.underfoot};
  if (fault.seal != no_tile) say.as(say.tile(fault.seal).role == Role::deadly ? "past-deadly" : "walled-off");
  say << ". " << The{fault.target};
  if (fault.lock != no_tile) say.as("key-cut-off") << ", which " << The{fault.lock} << " needs,";
  say << " is out of reach";
  if (fault.seal != no_tile) say << ", behind " << The{fault.seal};
  say << ".";
}

void tell(Sentence& say, const fault::NoOrder& fault) {
  say.as("no-order") << "every key that " << The{fault.target}
                     << " and the doors before it need can be reached, but no one play brings them all "
                        "where they are needed.";
}

void tell(Sentence& say, const fault::Barrier& barrier) {
  std::visit([&](const auto& fault) { tell(say, fault); }, barrier);
}

void tell(Sentence& say, const fault::KeyDownstream& fault) {
  say.as(fault.collapses ? "key-past-collapse" : "key-past-drop")
      << The{fault.key} << " lies downstream of " << The{fault.lock} << ", which needs it: "
      << (fault.collapses ? "the ways there and back both cross " : "no route leads back from past ")
      << The{fault.trap} << ".";
}

void tell(Sentence& say, const fault::KeyNotCarried& fault) {
  say.as(fault.past_the_lock ? "key-past-drop" : "key-on-sibling-branch")
      << The{fault.lock} << " needs " << The{fault.key}
      << (fault.past_the_lock ? ", but no way leads back from it, past "
                              : ", which is on a sibling branch: no way leads to the lock from past ")
      << The{fault.drop} << ".";
}

void tell(Sentence& say, const fault::RivalKeys& fault) {
  say.as("key-on-sibling-branch") << "a win needs both " << The{fault.key} << " and " << The{fault.rival}
                                  << ", which are on sibling branches: " << The{fault.drop}
                                  << " parts them for good.";
}

void tell(Sentence& say, const fault::CrossedTwice& fault) {
  say.as("crossed-twice") << "a win would have to cross ";
  if (fault.alone) {
    say << The{fault.tile} << " twice.";
  } else {
    say << say.either("collapsing tiles twice, such as the one at ", "collapsing passages twice, such as ")
        << At{fault.tile} << ".";
  }
}

void tell(Sentence& say, const fault::KeysShort& fault) {
  const std::string count = fault.count == 1 ? "one" : io::with_commas(fault.count);
  say.as("small-key-short") << "the player is " << (fault.exact || fault.count == 1 ? "" : "at most ")
                            << count << " " << say.kind_name(fault.kind)
                            << (fault.count == 1 ? " key" : " keys") << " short: with " << count
                            << " more, a play would win";
  if (!fault.locks.empty())
    say << ", opening the " << (fault.locks.size() == 1 ? "lock " : "locks ") << AtEach{fault.locks};
  say << ".";
}

void tell(Sentence& say, const fault::Unentered& fault) {
  say << "no play enters " << The{fault.thing};
  if (fault.others != 0) {
    say << ", nor " << fault.others
        << (fault.others == 1 ? " other key, door or goal" : " other keys, doors or goals");
  }
  say << ". ";
  if (fault.barrier) return tell(say, *fault.barrier);
  say.as("never-entered") << "the way there needs keys that cannot be brought along"
                          << (fault.has_collapsing ? say.either(", or a collapsing tile twice.",
                                                                ", or a collapsing passage twice.")
                                                   : ".");
}

void tell(Sentence& say, const fault::PointOfNoReturn& fault) {
  if (fault.key_left != no_tile) say << "a player can walk past " << The{fault.key_left} << ". ";
  say << "the point of no return is " << (fault.key_left != no_tile ? "then " : "")
      << (fault.step_is_exact ? "step " : "no later than step ") << fault.step << ", ";
  const bool falls = say.tile(fault.from).role == Role::collapsing;
  if (fault.pays) {
    say.as("wasted-key") << "which spends " << LockOf{fault.to} << " on " << The{fault.to};
    if (falls) say << " as " << The{fault.from} << " falls";
  } else if (falls) {
    say.as("collapse") << "to " << At{fault.to} << ", as " << The{fault.from} << " falls behind the player";
  } else if (say.level().is_side_view() && say.tile(fault.to).role == Role::floor) {
    say.as("drop") << "into a pit at " << At{fault.to};
  } else {
    say.as("drop") << say.either("onto ", "along ") << The{fault.to};
  }
  if (!fault.thorough) say.as("key-left-behind");
  say << ": it leaves " << (fault.trapped_is_exact ? "" : "at most ")
      << io::counted(fault.trapped, say.either("tile", "room"))
      << say.either(say.level().is_side_view() ? " to move in" : " to walk on", " to walk in")
      << " and no way to win.";
  if (fault.left_shut == no_tile) return;
  say << " " << The{fault.left_shut} << " stays shut";
  if (fault.locks > fault.keys) {
    const bool all_doors = say.tile(fault.left_shut).role == Role::door;
    say << ": the level has " << in_words(fault.locks) << (all_doors ? " doors" : " locks")
        << " of this kind, and " << in_words(fault.keys) << (fault.keys == 1 ? " key" : " keys");
  }
  say << ".";
}

std::string tiles_named(const HouseRule& rule) {
  std::vector<std::string> names;
  names.reserve(rule.tiles.size() + rule.ids.size() + rule.names.size());
  for (const char32_t tile : rule.tiles) names.push_back(io::describe_character(tile));
  for (const std::int64_t id : rule.ids) names.push_back("id " + std::to_string(id));
  for (const std::string& name : rule.names) names.push_back(io::in_quotes(name));
  return io::join(names, " or ");
}

std::string count_wanted(const HouseRule& rule) {
  const std::string least = io::with_commas(rule.least_count);
  const std::string most = io::with_commas(rule.most_count);
  if (rule.least_count == rule.most_count) return "exactly " + least;
  if (rule.most_count == UINT32_MAX) return "at least " + least;
  return rule.least_count == 0 ? "at most " + most : least + " to " + most;
}

void tell(Sentence& say, const fault::HouseRuleBroken& fault) {
  const HouseRule& rule = *fault.rule;
  const std::vector<u32>& tiles = fault.ruling.tiles;
  if (fault.ruling.fault == Ruling::count) {
    say.as("wrong-count") << "the level needs " << count_wanted(rule) << " of " << tiles_named(rule)
                          << ", and has ";
    tiles.empty() ? say << "none." : say << tiles.size() << ": " << AtEach{tiles} << ".";
  } else if (fault.ruling.fault == Ruling::spacing) {
    say.as("too-close") << "the tiles " << AtEach{tiles} << " are " << fault.ruling.apart
                        << " apart, and those of " << tiles_named(rule) << " must be at least "
                        << rule.least_spacing << ".";
  } else if (fault.ruling.fault == Ruling::unreachable) {
    say.as("tile-unreachable") << "no play enters " << tiles_named(rule) << " " << AtEach{tiles} << ".";
  } else if (fault.ruling.fault == Ruling::avoidable) {
    say.as("tile-avoidable") << "a play can win without entering " << tiles_named(rule) << " "
                             << AtEach{tiles} << ", which every win must enter.";
  } else {
    say.as("too-few-steps") << The{tiles.at(tiles.size() - 1)} << " can be entered in "
                            << io::counted(tiles.size(), "step") << ", and a win must take at least "
                            << rule.least_steps << ".";
  }
}

}  // namespace

Cause tell(const Fault& fault, Rules rule, const Level& level, const Legend& legend, const Caption& caption,
           RoomWords* rooms) {
  Sentence say(level, legend, caption, rooms);
  std::visit([&](const auto& data) { tell(say, data); }, fault);
  say.cause.rule = rule;
  return std::move(say.cause);
}

}  // namespace softlock::detail
