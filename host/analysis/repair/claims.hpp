// The tiles that a Tunneller has come to, and the step that led to each. Plain floor and wall are nearly all
// of a level, so on a plain grid they are claimed 64 at a time.
#pragma once

#include "host/analysis/repair/draft.hpp"
#include "kernels/divider.hpp"

namespace softlock::detail {

class Claims {
 public:
  struct Step {
    u32 from;  ///< The tile itself, where a way begins.
    u32 to;
    u32 direction;
  };

  void reset(const Draft& draft);

  /// No step enters it from now on.
  void shut(u32 tile);

  /// flood() stops there.
  void mark_end(u32 tile);

  /// Whether it is a site, floor or wall that may be dug, and no step has claimed it.
  [[nodiscard]] bool is_open(u32 tile) const;
  [[nodiscard]] bool came_to(u32 tile) const;

  /// Notes the step to a tile that is_open(). A wall waits for dig(), and flood() goes on from floor.
  void claim(Step step, u32 cost_if_dug);

  /// Claims all the floor that it can, and the walls beside it. It lists the steps that it leaves to the
  /// caller: those onto sites, and all on other grids. Returns an end that it came to, or no_tile.
  u32 flood(u32 cost_if_dug, std::vector<Step>& steps);

  /// The least cost of a wall that waits, or `~0`.
  [[nodiscard]] u32 next_cost() const { return dug_ < wall_count_ ? walls_[dug_].cost : ~u32{0}; }

  /// Lets flood() go on from the walls of this cost.
  void dig(u32 cost);

  [[nodiscard]] bool is_end(u32 tile) const {
    return (words_[spot_of(tile).word].ends & spot_of(tile).bit) != 0;
  }

  /// The steps that led to a tile, as far back as a beginning or a way that has been taken.
  void take_way_to(u32 end, std::vector<Step>& way);

 private:
  /// Up to 64 tiles of a row. An empty row lies above and below the level, and an empty word ends a long row.
  struct Word {
    u64 floor;  ///< This and the next two lose the tiles that are claimed.
    u64 wall;
    u64 sites;
    u64 ends;
    u64 seeds;                ///< The flood has yet to go on from these,
    u64 fresh;                ///< and to look for walls and sites beside these.
    std::array<u64, 4> came;  ///< By the direction of the step.
    u64 listed;               ///< Their steps are in `steps_` instead.
    u64 taken;
  };

  struct Spot {
    size_t word;
    u64 bit;
  };

  struct Walls {
    u32 word;
    u32 cost;
    u64 bits;
  };

  [[nodiscard]] Spot spot_of(u32 tile) const {
    const u32 row = by_width_(tile);
    const u32 column = tile - row * width_;
    return {(row + 1) * pitch_ + column / 64, bit(column % 64)};
  }
  [[nodiscard]] u32 first_tile(size_t word) const {
    return static_cast<u32>((word / pitch_ - 1) * width_ + word % pitch_ * 64);
  }

  /// Calls `visit(word, bits, direction)` for the tiles that lie one step from some, as far as other words
  /// go.
  template <class Visit>
  void for_other_words(size_t word, u64 bits, Visit visit) const;
  void seed(size_t word, u64 bits);
  size_t flood_floor();
  Step take_step_to(u32 tile);

  const Draft* draft_ = nullptr;
  u32 width_ = 0;
  Divider by_width_{1};
  size_t pitch_ = 0;
  std::vector<Word> words_;
  std::vector<Step> steps_;   ///< By tile.
  std::vector<u32> seeded_;   ///< The words that have seeds.
  std::vector<u32> touched_;  ///< Those that have fresh tiles.
  std::vector<Walls> walls_;  ///< In the order of their costs.
  size_t seeded_count_ = 0;
  size_t wall_count_ = 0;
  size_t dug_ = 0;
};

}  // namespace softlock::detail
