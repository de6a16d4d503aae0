#include "host/analysis/repair/sketch.hpp"

#include "host/graph/places/things.hpp"
#include "kernels/model/locks.hpp"

namespace softlock::detail {

void Sketch::build(const Draft& draft, const Stages& stages) {
  draft_ = &draft;
  legend_ = draft.legend->flat;
  label(stages);
  join_sites();
  join_links();
  start_ = traps_ = 0;
  has_hope_ = has_open_trap_ = false;
  clear(supply_);
  for (u32 node = 1; node < first_zone_; ++node) {
    collect(nodes_[node].code, supply_);
    if (nodes_[node].code == code::start) start_ = node;
    if (!is_goal(node)) continue;
    nodes_[node].marks = winning;
    todo_.push_back(node);
  }
  spread<true>(winning, [](u32) { return true; });
  if (draft.starts != 1) return;
  has_hope_ = hope(hoped, hoped_stock_, [](u32) { return false; });
  bool may_have_traps = false;
  for (Node& node : std::span(nodes_).subspan(1)) {
    node.signs = node.marks | ((node.marks & hoped) != 0 ? 0 : u32{out_of_reach});
    may_have_traps |= node.marks == hoped;
  }
  if (has_ice_ || !may_have_traps) return;
  find_sure();
  find_traps();
}

void Sketch::label_floor(const Stages& stages, std::vector<u32>& labels) {
  const Draft& draft = *draft_;
  labels.resize(draft.grid.area());
  if (draft.neighbours().is_plain()) {
    return stages.label(
        TileBatch::of(floor_.data(), {1, draft.grid.height, draft.grid.width}, Alphabet::codes),
        labels.data());
  }
  std::ranges::fill(labels, 0);
  const auto add = [&](u32 tile, u32 label) {
    if (floor_[tile] == code::wall || labels[tile] != 0) return;
    labels[tile] = label;
    todo_.push_back(tile);
  };
  for (u32 first = 0; first < labels.size(); ++first) {
    for (add(first, first + 1); !todo_.empty();) {
      const u32 tile = todo_.back();
      todo_.pop_back();
      draft.neighbours().for_each(tile, [&](u32 next, u32) { add(next, first + 1); });
    }
  }
}

void Sketch::label_dry_floor(const Stages& stages, std::vector<u32>& labels) {
  for (const u32 tile : draft_->sites) floor_[tile] = code::wall;
  label_floor(stages, labels);
}

void Sketch::label(const Stages& stages) {
  const Draft& draft = *draft_;
  for (const u32 label : used_labels_) node_of_label_[label] = 0;
  used_labels_.clear();
  nodes_.assign(1, {no_tile, code::wall});
  floor_ = draft.codes;
  has_ice_ = false;
  for (const u32 tile : draft.sites) {
    const Role role = draft.meaning(tile).role;
    floor_[tile] = role == Role::ice ? code::floor : code::wall;
    has_ice_ = has_ice_ || role == Role::ice;
    if (role != Role::ice && !has_trait(role, trait::solid)) nodes_.push_back({tile, draft.codes[tile]});
  }
  first_zone_ = static_cast<u32>(nodes_.size());

  label_floor(stages, labels_);
  u32 bound = 0;
  SOFTLOCK_UNROLL
  for (const u32 label : labels_) bound |= label;
  last_zone_label_ = bound;
  node_of_label_.resize(std::max<size_t>(node_of_label_.size(), bound + first_zone_));
  for (u32 node = 1; node < first_zone_; ++node) {
    used_labels_.push_back(labels_[nodes_[node].tile] = bound + node);
    node_of_label_[bound + node] = node;
  }
}

void Sketch::add_step(u32 from, u32 to) {
  const auto add = [&](u32& first, u32 other) {
    if (first != 0 && steps_[first].to == other) return;
    steps_.push_back({other, first});
    first = static_cast<u32>(steps_.size() - 1);
  };
  add(nodes_[from].first_step[0], to);
  add(nodes_[to].first_step[1], from);
}

void Sketch::join_sites() {
  steps_.assign(1, {});
  for (u32 site = 1; site < first_zone_; ++site) {
    const TileCode code = nodes_[site].code;
    const bool walks_on = legend_.tiles[code].role != Role::teleport;
    draft_->neighbours().for_each(nodes_[site].tile, [&](u32 next, u32 direction) {
      if (labels_[next] == 0) return;
      u32& node = node_of_label_[labels_[next]];
      if (node == 0) {
        node = static_cast<u32>(nodes_.size());
        nodes_.push_back({no_tile, code::floor});
        used_labels_.push_back(labels_[next]);
      }
      if (walks_on && may_leave(code, direction) && may_enter(nodes_[node].code, direction))
        add_step(site, node);
      if (!is_zone(node)) return;
      if (may_enter(code, direction ^ 2)) add_step(node, site);
      if (nodes_[node].tile == no_tile && draft_->is_free_floor(next)) nodes_[node].tile = next;
    });
  }
}

// The links of one name meet at a hub, which is a zone with no tile.
void Sketch::join_links() {
  if ((legend_.census & census_link) == 0) return;
  std::array<u32, 256> hubs{};
  for (u32 site = 1; site < first_zone_; ++site) {
    const FlatTile& link = legend_.tiles[nodes_[site].code];
    if (!has_trait(link.role, trait::link) || (link.role == Role::teleport && link.key == 0)) continue;
    u32& hub = hubs[link.role == Role::teleport ? link.key : nodes_[site].code];
    if (hub == 0) {
      hub = static_cast<u32>(nodes_.size());
      nodes_.push_back({no_tile, code::floor});
    }
    if (link.role != Role::arrival) add_step(site, hub);
    if (link.role != Role::teleport) add_step(hub, site);
  }
}

bool Sketch::leads(u32 from, u32 to) const {
  for (u32 step = nodes_[from].first_step[0]; step != 0; step = steps_[step].next) {
    if (steps_[step].to == to) return true;
  }
  return false;
}

template <bool Backward, class Enter>
void Sketch::spread(Mark mark, Enter enter) {
  while (!todo_.empty()) {
    const u32 node = todo_.back();
    todo_.pop_back();
    if (!Backward && is_goal(node)) continue;
    for (u32 step = nodes_[node].first_step[Backward]; step != 0; step = steps_[step].next) {
      const u32 next = steps_[step].to;
      if ((nodes_[next].marks & mark) != 0 || !enter(next)) continue;
      nodes_[next].marks |= mark;
      todo_.push_back(next);
    }
  }
}

void Sketch::erase(u32 marks) {
  for (Node& node : nodes_) node.marks &= static_cast<u8>(~marks);
}

void Sketch::clear(Stock& stock) const {
  std::fill(&stock.keys[code::first_key], &stock.keys[legend_.first_extra], 0);
  stock.colours = 0;
}

void Sketch::collect(TileCode code, Stock& stock) const {
  const FlatTile& tile = legend_.tiles[code];
  if (tile.role == Role::key) stock.keys[tile.like] += tile.count;
  if (tile.role == Role::block_switch) stock.colours |= tile.count;
}

bool Sketch::admits(TileCode code, const Stock& stock, bool for_free) const {
  const FlatTile& tile = legend_.tiles[code];
  if (tile.role == Role::raised) return !for_free && (stock.colours & tile.count) != 0;
  return is_met(legend_.terms, tile, for_free, [&](const LockTerm& term) {
    return stock.keys[term.key] >= keys_needed(term, supply_.keys[term.key]);
  });
}

u64 Sketch::keys_short(const LockTerm& term) const {
  const u64 needed = keys_needed(term, supply_.keys[term.key]);
  return needed - std::min(needed, hoped_stock_.keys[term.key]);
}

template <class IsShut>
bool Sketch::hope(Mark mark, Stock& stock, IsShut is_shut) {
  clear(stock);
  bool wins = false;
  const auto enter = [&](u32 node) {
    if (is_shut(node)) return false;
    if (is_zone(node)) return true;
    if (!admits(nodes_[node].code, stock, false)) {
      waiting_.push_back(node);
      return false;
    }
    collect(nodes_[node].code, stock);
    wins = wins || is_goal(node);
    return true;
  };
  for (waiting_.assign(1, start_);;) {
    const size_t count = waiting_.size();
    for (size_t i = 0; i < count; ++i) {
      const u32 node = waiting_[i];
      if ((nodes_[node].marks & mark) != 0 || !enter(node)) continue;
      nodes_[node].marks |= mark;
      todo_.push_back(node);
    }
    if (todo_.empty()) return wins;
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count));
    spread<false>(mark, enter);
  }
}

// The player gathers the keys that can be brought back to the start, and then goes anywhere that they allow.
void Sketch::find_sure() {
  Stock stock;
  clear(stock);
  const auto from_start = [&]<bool Backward>(Mark mark, auto enter) {
    erase(mark);
    nodes_[start_].marks |= mark;
    todo_.push_back(start_);
    spread<Backward>(mark, enter);
  };
  const auto is_firm = [&](u32 node) { return nodes_[node].code != code::collapsing && !is_goal(node); };
  for (u32 round = 0, known = 0; round < 4; ++round) {
    bool shut_out = false;
    from_start.template operator()<false>(sure, [&](u32 node) {
      const bool opens = is_zone(node) || admits(nodes_[node].code, stock, true);
      shut_out = shut_out || !opens;
      return opens;
    });
    for (Node& node : nodes_) node.marks |= round == 0 && (node.marks & sure) != 0 ? open : 0;
    if (!shut_out) return;
    from_start.template operator()<false>(
        scratch, [&](u32 node) { return (nodes_[node].marks & sure) != 0 && is_firm(node); });
    from_start.template operator()<true>(home, [&](u32 node) { return (nodes_[node].marks & scratch) != 0; });
    clear(stock);
    u32 keys = 0;
    for (const Node& node : std::span(nodes_).first(first_zone_)) {
      if ((node.marks & home) == 0 || legend_.tiles[node.code].role != Role::key) continue;
      collect(node.code, stock);
      ++keys;
    }
    if (std::exchange(known, keys) == keys) return;
  }
}

// A trap that leads into another adds nothing, since a way out of the inner one is a way out of both.
void Sketch::find_traps() {
  erase(home);
  for (u32 node = static_cast<u32>(nodes_.size()); node-- > 1;) {
    const u32 marks = nodes_[node].marks;
    if ((marks & (sure | winning)) != sure) continue;
    has_open_trap_ = has_open_trap_ || (marks & open) != 0;
    const u32 trap = traps_ + first_trap;
    if ((marks & home) != 0 || trap == 0) continue;
    traps_ |= trap;
    erase(scratch);
    nodes_[node].signs |= trap;
    todo_.push_back(node);
    spread<false>(scratch, [&](u32 next) { return (nodes_[next].signs |= trap) != 0; });
    todo_.push_back(node);
    spread<true>(home, [](u32) { return true; });
  }
}

bool Sketch::is_unlocked(u32 node) const {
  const FlatTile& tile = legend_.tiles[nodes_[node].code];
  return tile.role != Role::door && tile.role != Role::goal && tile.role != Role::raised &&
         tile.role != Role::lowered;
}

u32 Sketch::traps_without(u32 node) {
  u32 traps = 0;
  erase(scratch);
  todo_.push_back(start_);
  spread<false>(scratch, [&](u32 next) {
    const bool enters = next != node && is_unlocked(next);
    traps |= enters ? nodes_[next].signs : 0;
    return enters;
  });
  return traps & traps_;
}

bool Sketch::may_win_by_cutting(u32 zone) {
  erase(scratch | fatal);
  const auto may_be_fatal = [&](u32 node) { return node != zone && is_unlocked(node); };
  for (u32 node = 1; node < nodes_.size(); ++node) {
    if ((nodes_[node].marks & winning) != 0 || !may_be_fatal(node)) continue;
    nodes_[node].marks |= fatal;
    todo_.push_back(node);
  }
  spread<true>(fatal, may_be_fatal);
  Stock stock;
  return hope(scratch, stock, [&](u32 node) { return (nodes_[node].marks & fatal) != 0; });
}

bool Sketch::may_part(std::span<const u32> door) const {
  u32 first = 0;
  bool parts = false;
  const auto meet = [&](u32 next, u32) {
    if (node_of(next) == 0 || std::ranges::count(door, next) != 0) return;
    parts = parts || (first != 0 && first != labels_[next]);
    first = labels_[next];
  };
  for (const u32 tile : door) {
    draft_->neighbours().for_each(tile, [&](u32 next, u32 direction) {
      draft_->can_dig(next) ? draft_->neighbours().for_each(next, meet) : meet(next, direction);
    });
  }
  return parts;
}

}  // namespace softlock::detail
