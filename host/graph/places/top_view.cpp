// The steps of a game that is seen from above. Each state of the switches has a plane to walk in and, if
// there is ice, a plane for each direction to slide in.
#include <bit>

#include "host/graph/places/places.hpp"
#include "host/graph/places/slide_rule.hpp"

namespace softlock::detail {
namespace {

class TopView {
 public:
  explicit TopView(Places& places)
      : places_(places),
        shifts_(places.shifts()),
        directions_(places.grid().directions()),
        ice_(shifts_.none()),
        deadly_(ice_),
        stoppers_(ice_),
        teleports_(ice_),
        arrows_{ice_, ice_, ice_, ice_} {
    for (const u32 tile : places.sites) sort(tile);
    has_ice_ = static_cast<bool>(ice_);
    planes_a_state_ = 1 + (has_ice_ ? std::popcount(directions_) : 0);
  }

  void lay_out() {
    const u32 states = 1U << std::popcount(colours_);
    for (u32 state = 0; state < states; ++state) add_state(state);
    for (u32 state = 0; state < states; ++state) places_.add_tile_links(state * planes_a_state_);
  }

 private:
  [[nodiscard]] const FlatTile& meaning(u32 tile) const { return places_.legend.tiles[places_.codes[tile]]; }

  void sort(u32 tile) {
    const Role role = meaning(tile).role;
    const TileCode code = places_.codes[tile];
    if (role == Role::ice) return ice_.add(tile);
    if (role == Role::deadly) deadly_.add(tile);
    if (role == Role::teleport) teleports_.add(tile);
    if (is_stopper(places_.legend, code)) stoppers_.add(tile);
    if (role == Role::block_switch) colours_ |= meaning(tile).count;
    if (has_trait(role, trait::coloured)) coloured_.push_back(tile);
    if (!is_one_way(code)) return;
    arrows_[code - code::one_way].add(tile);
    arrow_directions_ |= 1U << (code - code::one_way);
  }

  /// A state has a bit for each colour that the level has a switch of.
  [[nodiscard]] u32 bit_of(u32 colour) const {
    return (colours_ & colour) == 0 ? 0 : 1U << std::popcount(colours_ & (colour - 1));
  }

  [[nodiscard]] TileSet open_in(u32 state) const {
    TileSet open = *places_.open;
    for (const u32 tile : coloured_) {
      const bool flipped = (state & bit_of(meaning(tile).count)) != 0;
      if (meaning(tile).role == (flipped ? Role::lowered : Role::raised)) open.remove(tile);
    }
    return open;
  }

  void add_state(u32 state) {
    const auto walk = static_cast<u32>(places_.planes.size());
    const TileSet open = open_in(state);
    TileSet arrows = shifts_.none();
    for_each_bit(arrow_directions_, [&](u32 arrow) { arrows |= arrows_[arrow]; });
    places_.planes.push_back({open - ice_, open - ice_ - arrows - teleports_ - *places_.special, arrows});

    const size_t first_move = places_.moves.size();
    for_each_bit(directions_, [&](u32 direction) {
      TileSet leave = open - teleports_;
      TileSet enter = open;
      for_each_bit(arrow_directions_, [&](u32 arrow) {
        if (arrow != direction) leave -= arrows_[arrow];
        if (opposes(arrow, direction)) enter -= arrows_[arrow];
      });
      TileSet steps = std::move(leave) & shifts_.facing(direction, enter);
      if (has_ice_) add_slides(walk, direction, enter, steps);
      places_.moves.push_back({walk, walk, direction, std::move(steps), true});
    });
    // Nobody stands on ice that no slide ends on.
    for (Places::Move& move : std::span(places_.moves).subspan(first_move)) {
      if (has_ice_ && move.from == walk) move.tiles &= places_.planes[walk].places;
    }
    for_each_bit(colours_, [&](u32 colour) { add_flips(state, 1U << colour); });
  }

  /// Takes from `steps` those that begin a slide, and those that would be fatal.
  void add_slides(u32 walk, u32 direction, const TileSet& enter, TileSet& steps) {
    TileSet sliding = ice_ & shifts_.facing(direction, slid_onto(enter, stoppers_, deadly_));
    const TileSet fatal = slides_into(direction, deadly_, sliding);
    sliding -= fatal;
    steps -= shifts_.facing(direction, fatal);
    places_.planes[walk].places |= (shifts_.facing(direction ^ 2, steps) & ice_) - sliding;

    const auto slide = static_cast<u32>(places_.planes.size());
    const TileSet onward = shifts_.facing(direction, sliding);
    places_.moves.push_back({walk, slide, direction, steps & onward, false});
    places_.moves.push_back({slide, slide, direction, sliding & onward, false});
    places_.moves.push_back({slide, walk, direction, sliding - onward, false});
    places_.planes.push_back({sliding, shifts_.none(), sliding});
    steps -= onward;
  }

  /// The `sliding` tiles from which a slide enters one of `ends`.
  [[nodiscard]] TileSet slides_into(u32 direction, const TileSet& ends, const TileSet& sliding) const {
    TileSet found = shifts_.none();
    ends.for_each([&](u32 tile) {
      while ((tile = places_.grid().neighbour(tile, direction ^ 2)) != no_tile && sliding.has(tile))
        found.add(tile);
    });
    return found;
  }

  void add_flips(u32 state, u32 colour) {
    TileSet switches = shifts_.none();
    for (const u32 tile : coloured_) {
      if (meaning(tile).role == Role::block_switch && meaning(tile).count == colour) switches.add(tile);
    }
    places_.moves.push_back({state * planes_a_state_, (state ^ bit_of(colour)) * planes_a_state_, stay,
                             std::move(switches), true});
  }

  Places& places_;
  const Shifts& shifts_;
  u32 directions_;
  TileSet ice_;
  TileSet deadly_;
  TileSet stoppers_;  ///< A slide stops short of these.
  TileSet teleports_;
  std::array<TileSet, 4> arrows_;
  std::vector<u32> coloured_;
  u32 arrow_directions_ = 0;
  u32 colours_ = 0;
  u32 planes_a_state_ = 1;
  bool has_ice_ = false;
};

}  // namespace

void lay_out_top_view(Places& places) { TopView(places).lay_out(); }

void lay_out_routes(const Places& places, Places& routes) {
  routes.reset(places.grid(), places.legend);
  std::copy_n(places.codes.begin(), places.area(), routes.codes.begin());
  for (const u32 tile : places.sites) routes.codes[tile] = route_code(places.legend, places.codes[tile]);
  routes.scan();
  lay_out_top_view(routes);
}

}  // namespace softlock::detail
