// Builds the graph of a square level whose ice or blocks matter, from its zones and sites.
//
// A *vertex* is a zone, a site, or a tile of ice that a slide ends on. The search begins at the start, and
// pairs each vertex with the states of the switches in which it is reached. Pairs that a step joins both ways
// share a node, as do the tiles of one door or goal. The nodes of one thing are twins.
#pragma once

#include "host/graph/nodes.hpp"
#include "host/graph/places/slide_rule.hpp"
#include "host/graph/word_graph.hpp"
#include "host/runtime/zone_merger.hpp"
#include "kernels/cpu/thaw.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Label>
class StateGraph {
 public:
  /// The ice must be as good as floor, or else have been through the `thaw` whose floor the merger has.
  SOFTLOCK_INLINE StateGraph(const Job& job, StripLayout layout, ZoneMerger<Label>& zones, const Thaw* thaw,
                             Scratch& scratch)
      : legend_(job.legend->flat), layout_(layout), zones_(zones), thaw_(thaw), scratch_(scratch) {}

  /// For the level that the merger has begun, which must have one start. Its sites must all be known and have
  /// their new labels, and a block that is not among them is wall. Returns false if the level is too large.
  SOFTLOCK_OUTLINE bool build(const Site<Label>* sites, u32 count) {
    if (count > most_sites || zones_.mark_count() > most_sites) return false;
    if (memory_ == nullptr) prepare();
    vertex_count_ = exit_count_ = node_count_ = 1;
    step_count_ = 0;
    full_ = false;
    const u32 start = add_sites(sites, count);
    if (thaw_ != nullptr) add_shores();
    if (thaw_ == nullptr && vertex_count_ <= 64) forget_colours(count);
    explore(start);
    // A thing that no play comes to still needs a node.
    for (u32 i = 1; i <= count; ++i) {
      const Vertex& site = memory_->vertices[i];
      if (kinds_[site.code].thing && (load_as<u64>(site.nodes) | load_as<u64>(site.nodes + 8)) == 0)
        add_node(site.code);
    }
    for (u32 i = 1; i < vertex_count_; ++i) numbers_[memory_->vertices[i].key] = 0;
    return !full_;
  }

  [[nodiscard]] SOFTLOCK_INLINE NodeList list() const {
    return {memory_->nodes, memory_->steps, node_count_, step_count_, 4, layout_.area()};
  }

 private:
  using Cell = Grid::Cell;

  static constexpr u32 states = 16;  ///< A state has the bit of each colour that is flipped.
  static constexpr u32 every_state = (1U << states) - 1;
  static constexpr u32 most_sites = 1024;
  static constexpr u32 most_vertices = 4096;
  static constexpr u32 most_steps = 16384;
  static constexpr u32 most_nodes = 256;
  static constexpr u32 slide = most_vertices;

  /// What a tile code does.
  struct Kind {
    u16 open;      ///< A bit for each state in which it can be entered.
    u8 sides;      ///< Those that it can be entered by.
    u8 ways;       ///< Those that it can be left by.
    TileCode kin;  ///< Tiles with the same may share a node. 0 for one that may not.
    bool thing;
    bool stopper;  ///< A slide stops short of it.
    Role role;
  };

  struct Vertex {
    u8 nodes[states];
    u64 neighbours;  ///< Either way, if there are at most 64 vertices.
    u32 key;         ///< In `numbers_`.
    u16 exit;        ///< Its first.
    u16 lead;        ///< The zone that a one-way tile counts as. For any other vertex, itself.
    u16 open;        ///< As in its Kind, as is the next.
    TileCode kin;
    TileCode code;
    u8 colours;   ///< Those that are part of the state here.
    u8 switches;  ///< The colours that can be flipped in a zone.
    u8 twin;      ///< For the first site of a thing, its latest node.
  };

  /// A step out of a vertex.
  struct Exit {
    u16 next;
    u16 to;  ///< A vertex, or `slide` for one onto the ice at `x` and `y`.
    u16 x;
    u16 y;
    u8 direction;
    bool joins;  ///< Whether it can be taken back, if both its ends are of one kin.
  };

  /// A *place* is `vertex * states + state`. A step leads to one until it is explored, and then to a node.
  struct Memory {
    NodeList::Node nodes[most_nodes];
    u8 stamps[most_nodes];  ///< By node: the last that was given a step to it.
    Vertex vertices[most_vertices];
    Exit exits[most_steps];
    NodeList::Step steps[most_steps + 1];
    u16 stack[most_vertices * states + 1];
  };

  void prepare() {
    memory_ = scratch_.state_graph.reserve<Memory>(1);
    numbers_ = scratch_.vertex_numbers.reserve<u16>(size_t{layout_.area()} + layout_.label_count());
    memory_->nodes[0] = {code::wall, 0, 0};
    memory_->vertices[0] = {};
    for (u32 i = 0; i < legend_.tile_count; ++i) kinds_[i] = kind_of(static_cast<TileCode>(i));
  }

  [[nodiscard]] SOFTLOCK_INLINE Kind kind_of(TileCode code) const {
    const FlatTile& tile = legend_.tiles[code];
    const Role role = tile.role;
    const u32 flipped = tile.count == 1   ? 0xAAAA
                        : tile.count == 2 ? 0xCCCC
                        : tile.count == 4 ? 0xF0F0
                                          : 0xFF00;
    const u32 open = role == Role::wall || role == Role::deadly ? 0
                     : role == Role::raised                     ? flipped
                     : role == Role::lowered                    ? ~flipped
                                                                : ~0U;
    const bool thing = tile.group >= NodeGroup::goal && tile.group <= NodeGroup::collapsing;
    const bool plain = !thing && !is_one_way(code) && role != Role::teleport;
    return {static_cast<u16>(open),
            static_cast<u8>(ways_in(code)),
            static_cast<u8>(role == Role::teleport ? 0 : ways_out(code)),
            plain                             ? code::floor
            : joins_like_tiles(legend_, code) ? code
                                              : code::wall,
            thing,
            is_stopper(legend_, code),
            role};
  }

  SOFTLOCK_INLINE static Cell beside(Cell cell, u32 direction) {
    return {cell.row + southward[direction], cell.column + eastward[direction]};
  }

  [[nodiscard]] SOFTLOCK_INLINE const Kind& kind_at(Cell cell) const { return kinds_[zones_.code_at(cell)]; }

  /// The index of the next of `count` values, of which there may be `most`. The last is used again.
  SOFTLOCK_INLINE u32 next_of(u32& count, u32 most) {
    if (!SOFTLOCK_RARELY(count == most)) return count++;
    full_ = true;
    return most - 1;
  }

  /// Returns 0 if there is no room.
  SOFTLOCK_INLINE u32 add_vertex(u32 key, TileCode code) {
    if (SOFTLOCK_RARELY(vertex_count_ == most_vertices)) {
      full_ = true;
      return 0;
    }
    const auto own = static_cast<u16>(vertex_count_++);
    memory_->vertices[own] = {{},   0,          key, 0, own, kinds_[code].open, kinds_[code].kin,
                              code, states - 1, 0,   0};
    return numbers_[key] = own;
  }

  SOFTLOCK_INLINE u32 zone_vertex(u32 label) {
    const u32 key = layout_.area() + label;
    return numbers_[key] != 0 ? numbers_[key] : add_vertex(key, code::floor);
  }

  SOFTLOCK_INLINE void add_exit(u32 from, u32 to, u32 direction, bool joins, Cell cell = {}) {
    if (SOFTLOCK_RARELY(exit_count_ == most_steps)) {
      full_ = true;
      return;
    }
    u16& first = memory_->vertices[from].exit;
    memory_->exits[exit_count_] = {first,
                                   static_cast<u16>(to),
                                   static_cast<u16>(cell.column),
                                   static_cast<u16>(cell.row),
                                   static_cast<u8>(direction),
                                   joins};
    first = static_cast<u16>(exit_count_++);
  }

  SOFTLOCK_INLINE void note_neighbours(u32 a, u32 b) {
    memory_->vertices[a].neighbours |= bit(b % 64);
    memory_->vertices[b].neighbours |= bit(a % 64);
  }

  /// Site `i` becomes vertex `i + 1`. Returns the start's.
  SOFTLOCK_INLINE u32 add_sites(const Site<Label>* sites, u32 count) {
    u32 start = 0;
    colours_ = 0;
    for (const Site<Label>* site = sites; site != sites + count; ++site) {
      const u32 own = add_vertex(site->y * layout_.width + site->x, static_cast<TileCode>(site->code));
      start |= if_none(site->code ^ code::start, own);
      colours_ |= colour_of_block(site->code);
    }
    for (u32 i = 0; i < count; ++i) link_site(sites[i], i + 1);
    for (u32 i = 0; i < zones_.mark_count(); ++i) {
      const FlatTile& mark = legend_.tiles[zones_.code_of_mark(i)];
      if (mark.role == Role::block_switch)
        memory_->vertices[zone_vertex(zones_.zone_of_mark(i))].switches |= mark.count & colours_;
    }
    return start;
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 colour_of_block(u32 code) const {
    return if_any(legend_.tiles[code].census & census_places, legend_.tiles[code].count);
  }

  SOFTLOCK_INLINE void link_site(const Site<Label>& site, u32 own) {
    const Kind kind = kinds_[site.code];
    const Cell cell = {site.y, site.x};
    u32 zones = 0;    // The sides that have one.
    u32 repeats = 0;  // Those whose zone has an earlier way in.
    u32 unwalled = 0;
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      zones |= u32{site.side[side] != 0} << side;
      unwalled |= u32{zones_.code_at(beside(cell, side)) != code::wall} << side;
      for (u32 earlier = 0; earlier < side; ++earlier)
        repeats |= (u32{site.side[earlier] == site.side[side]} & kind.sides >> earlier) << side;
    }
    // Only to a collapsing tile does a zone's second side matter.
    repeats = if_any(site.code ^ code::collapsing, repeats & kind.sides);
    for (u32 rest = zones & ~repeats; rest != 0; rest &= rest - 1) {
      const u32 side = lowest_bit(rest);
      const u32 zone = zone_vertex(site.side[side]);
      note_neighbours(own, zone);
      if (SOFTLOCK_RARELY((kind.sides >> side & 1) == 0)) {
        memory_->vertices[own].lead = static_cast<u16>(zone);
        continue;
      }
      add_exit(zone, own, side ^ 2, true);
      if ((kind.ways >> side & 1) != 0) add_exit(own, zone, side, true);
    }
    for (u32 rest = kind.ways & unwalled & ~zones; rest != 0; rest &= rest - 1) {
      const u32 side = lowest_bit(rest);
      const Cell next = beside(cell, side);
      if (kind_at(next).role == Role::ice) {
        add_exit(own, slide, side, !kind.thing, next);  // Two goals with ice between them are not one.
      } else if ((kind_at(next).sides >> (side ^ 2) & 1) != 0) {
        const u32 other = numbers_[next.row * layout_.width + next.column];
        note_neighbours(own, other);
        add_exit(own, other, side, true);
      }
    }
    for (u32 i = 0; SOFTLOCK_RARELY(kind.role == Role::teleport) && i < zones_.mark_count(); ++i) {
      if (zones_.code_of_mark(i) != legend_.tiles[site.code].key) continue;
      const u32 arrival = zone_vertex(zones_.zone_of_mark(i));
      note_neighbours(own, arrival);
      add_exit(own, arrival, 0, false);
    }
  }

  /// A colour is no part of the state where every way to or from its blocks passes one of its switches. That
  /// spares many things their twins.
  SOFTLOCK_INLINE void forget_colours(u32 site_count) {
    Vertex* const vertices = memory_->vertices;
    for (u32 rest = colours_; rest != 0; rest &= rest - 1) {
      const u32 colour = rest & (0 - rest);
      u64 found = 0;
      for (u32 i = 1; i <= site_count; ++i) found |= u64{colour_of_block(vertices[i].code) == colour} << i;
      for (u64 done = 1; (found & ~done) != 0;) {
        const u32 next = lowest_bit(found & ~done);
        done |= bit(next);
        found |= pick<u64>((vertices[next].switches & colour) == 0, vertices[next].neighbours, 0);
      }
      for (u32 i = 1; i < vertex_count_; ++i) vertices[i].colours ^= (~found >> i & 1) * colour;
    }
  }

  /// Adds the steps from zones onto ice.
  void add_shores() {
    constexpr u32 piece = 56;
    const size_t pitch = size_t{layout_.pitch} * 8;
    for (u32 first = 0; first < layout_.width; first += piece) {
      const u64 columns = low_bits(lesser(piece, layout_.width - first));
      const u64 pairs = low_bits(lesser(piece, layout_.width - first - 1));
      const size_t offset = (zones_.level() * layout_.slot + first) / 8;
      for (u32 row = 0; row < layout_.height; ++row) {
        const u8* const floors = reinterpret_cast<const u8*>(thaw_->floor().board) + offset + row * pitch;
        const auto ice = load_as<u64>(reinterpret_cast<const u8*>(thaw_->ice().board) + offset + row * pitch);
        if ((ice & (columns | pairs << 1)) == 0) continue;
        const auto floor = load_as<u64>(floors);
        const u64 entered[4] = {ice & load_as<u64>(floors + pitch) & columns, ice & (floor & pairs) << 1,
                                ice & load_as<u64>(floors - pitch) & columns, ice & floor >> 1 & pairs};
        for (u32 direction = 0; direction < 4; ++direction) {
          for (u64 rest = entered[direction]; rest != 0; rest &= rest - 1) {
            const Cell cell = {row, first + lowest_bit(rest)};
            add_exit(zone_vertex(zones_.zone_at(beside(cell, direction ^ 2))), slide, direction, true, cell);
          }
        }
      }
      if (full_) return;
    }
  }

  /// A bit for each state in which a slide stops short of a tile.
  SOFTLOCK_INLINE static u32 stops_before(const Kind& kind, u32 direction) {
    const WordSet onward = slid_onto<WordSet>({if_any(kind.sides >> (direction ^ 2) & 1, kind.open)},
                                              {if_any(kind.stopper, every_state)},
                                              {if_any(kind.role == Role::deadly, every_state)});
    return every_state ^ static_cast<u32>(onward.bits);
  }

  /// The vertex where an exit's slide ends, which may be shut, or 0. If no block affects the slide, the exit
  /// remembers the answer.
  u32 follow_slide(Exit& exit, u32 state) {
    const u32 direction = exit.direction;
    const u32 room[4] = {exit.y, layout_.width - 1 - exit.x, layout_.height - 1 - exit.y, exit.x};
    const u32 stride = southward[direction] * layout_.width + eastward[direction];
    u32 tile = zones_.level() * layout_.area() + exit.y * layout_.width + exit.x + stride;
    const u64* const ice = thaw_->layer();
    u32 length = 0;
    for (; length != room[direction] && (ice[tile / 64] >> tile % 64 & 1) != 0; tile += stride) ++length;
    const Cell last = {exit.y + length * southward[direction], exit.x + length * eastward[direction]};
    const u32 stops = stops_before(kind_at(beside(last, direction)), direction);
    const u32 to = vertex_at((stops >> state & 1) != 0 ? last : beside(last, direction));
    if (stops == 0 || stops == every_state) exit.to = static_cast<u16>(to);
    return to;
  }

  /// Returns 0 for a tile that has no vertex and is not ice.
  SOFTLOCK_INLINE u32 vertex_at(Cell cell) {
    if (zones_.is_open(cell)) return zone_vertex(zones_.zone_at(cell));
    const u32 tile = cell.row * layout_.width + cell.column;
    if (numbers_[tile] != 0 || kind_at(cell).role != Role::ice) return numbers_[tile];
    const u32 own = add_vertex(tile, zones_.code_at(cell));
    for (u32 direction = 0; direction < 4 && own != 0; ++direction) {
      const Cell next = beside(cell, direction);
      const Kind& kind = kind_at(next);
      if (kind.open == 0 || (kind.sides >> (direction ^ 2) & 1) == 0) continue;
      // A slide back would pass over this tile, unless something stops it.
      const bool joins = stops_before(kind_at(beside(cell, direction ^ 2)), direction ^ 2) == every_state;
      if (kind.role == Role::ice) {
        add_exit(own, slide, direction, joins, next);
      } else {
        const bool in_zone = zones_.is_open(next);
        add_exit(
            own,
            in_zone ? zone_vertex(zones_.zone_at(next)) : numbers_[next.row * layout_.width + next.column],
            direction, joins);
      }
    }
    return own;
  }

  SOFTLOCK_INLINE u32 add_node(TileCode code) {
    const u32 node = next_of(node_count_, most_nodes);
    memory_->nodes[node] = {code, node, 0};
    memory_->stamps[node] = 0;
    return node;
  }

  SOFTLOCK_INLINE void explore(u32 start) {
    if (full_) return;
    grow_node(start * states);
    memory_->nodes[1].code = code::start;
    // Each pair of nodes needs one step, but a collapsing tile needs one for each of its sides.
    u32 kept = 0;
    for (u32 i = 0; i < step_count_ && !full_; ++i) {
      const auto [from, place, direction] = memory_->steps[i];
      const u8& node = memory_->vertices[place / states].nodes[place % states];
      if (node == 0) grow_node(place);
      const u32 to = node;
      const bool is_side =
          (memory_->nodes[from].code == code::collapsing) | (memory_->nodes[to].code == code::collapsing);
      memory_->steps[kept] = {from, to, direction};
      kept += u32{to != from} & (u32{memory_->stamps[to] != from} | u32{is_side});
      memory_->stamps[to] = static_cast<u8>(from);
    }
    step_count_ = kept;
  }

  /// Makes a node of a place and of all that may share one with it, and lists the steps that leave it.
  void grow_node(u32 seed) {
    Vertex* const vertices = memory_->vertices;
    const TileCode code = vertices[seed / states].code;
    const Kind& kind = kinds_[code];
    const u32 node = add_node(kind.thing ? code : code::floor);
    const u32 kin = kind.kin != 0 ? kind.kin : unknown_tile;
    u16* const stack = memory_->stack;
    u32 depth = 0;
    u32 step_count = step_count_;
    const auto step = [&](u32 to, u32 state, u32 direction, bool joins) SOFTLOCK_LAMBDA {
      if ((vertices[to].open >> state & 1) == 0) return;
      Vertex& end = vertices[vertices[to].lead];
      const u32 place = vertices[to].lead * states + (state & end.colours);
      u8& known = end.nodes[place % states];
      const u32 had = known;
      const bool joining = joins & (had == 0) & (vertices[to].kin == kin);
      known = static_cast<u8>(pick(joining, node, had));
      stack[depth] = static_cast<u16>(place);
      depth += joining ? 1 : 0;
      memory_->steps[step_count] = {node, place, direction};
      step_count = lesser(step_count + (u32{!joining} & u32{had != node}), most_steps);
    };
    u32 first = seed / states;
    vertices[first].nodes[seed % states] = static_cast<u8>(node);
    for (stack[depth++] = static_cast<u16>(seed); depth != 0;) {
      const u32 own = stack[--depth] / states;
      const u32 state = stack[depth] % states;
      const Vertex& vertex = vertices[own];
      first = lesser(first, own);
      for (u32 i = vertex.exit; i != 0; i = memory_->exits[i].next) {
        Exit& exit = memory_->exits[i];
        step(exit.to == slide ? follow_slide(exit, state) : exit.to, state, exit.direction, exit.joins);
      }
      for (u32 rest = vertex.switches; rest != 0; rest &= rest - 1)
        step(own, state ^ (rest & (0 - rest)), 0, true);
    }
    step_count_ = step_count;
    full_ |= step_count == most_steps;
    if (!kind.thing) return;
    // A ring of twins rises, and its last leads back to its first.
    const u32 last = vertices[first].twin != 0 ? vertices[first].twin : node;
    memory_->nodes[node].twin = memory_->nodes[last].twin;
    memory_->nodes[last].twin = node;
    vertices[first].twin = static_cast<u8>(node);
  }

  const FlatLegend& legend_;
  StripLayout layout_;
  ZoneMerger<Label>& zones_;
  const Thaw* thaw_;
  Scratch& scratch_;
  Memory* memory_ = nullptr;
  u16* numbers_ = nullptr;  ///< The vertex of each tile, and then of each label. It is all 0 between levels.
  u32 vertex_count_ = 0;
  u32 exit_count_ = 0;
  u32 node_count_ = 0;
  u32 step_count_ = 0;
  u32 colours_ = 0;  ///< Those of the level's blocks.
  bool full_ = false;
  Kind kinds_[unknown_tile];  ///< By tile code.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
