#include "host/analysis/repair/claims.hpp"

#include <bit>

namespace softlock::detail {
namespace {

/// The lowest bit of each of up to 64 codes.
u64 odd_codes(const TileCode* codes, u32 count) {
  u64 bits = 0;
  u32 x = 0;
  for (; x + 8 <= count; x += 8) bits |= odd_bytes(load_as<u64>(codes + x)) << x;
  for (; x < count; ++x) bits |= u64{codes[x] & 1U} << x;
  return bits;
}

}  // namespace

void Claims::reset(const Draft& draft) {
  const Grid& grid = draft.grid;
  draft_ = &draft;
  if (std::exchange(width_, grid.width) != grid.width) by_width_ = Divider(width_);
  pitch_ = ceil_div(width_, 64) + (width_ > 64 ? 1 : 0);
  words_.resize((grid.height + 2) * pitch_);
  std::memset(words_.data(), 0, words_.size() * sizeof(Word));
  steps_.resize(grid.area());
  seeded_.resize(std::bit_ceil(words_.size() + 1));
  touched_.resize(words_.size() + 1);
  seeded_count_ = wall_count_ = dug_ = 0;
  const u64* inner = draft.neighbours().inner_tiles().data();
  for (u32 row = 0; row < grid.height; ++row) {
    Word* word = &words_[(row + 1) * pitch_];
    for (u32 column = 0; column < width_; column += 64, ++word) {
      word->floor = odd_codes(&draft.codes[row * width_ + column], std::min(width_ - column, 64U));
      word->wall = *inner++ & ~word->floor;
    }
  }
  for (const u32 tile : draft.sites) {
    shut(tile);
    if (!has_trait(draft.meaning(tile).role, trait::solid))
      words_[spot_of(tile).word].sites |= spot_of(tile).bit;
  }
  const auto require_dig = [&](u32 tile) {
    if (draft.codes[tile] == code::wall && !draft.can_dig(tile)) shut(tile);
  };
  for (const Change& change : draft.changes()) require_dig(change.tile);
  for (u32 tile = 0, end = draft.digs_any_inner_wall() ? 0 : grid.area(); tile < end; ++tile)
    require_dig(tile);
}

void Claims::shut(u32 tile) {
  const auto [word, bit] = spot_of(tile);
  words_[word].floor &= ~bit;
  words_[word].wall &= ~bit;
  words_[word].sites &= ~bit;
}

void Claims::mark_end(u32 tile) { words_[spot_of(tile).word].ends |= spot_of(tile).bit; }

bool Claims::is_open(u32 tile) const {
  const auto [index, bit] = spot_of(tile);
  const Word& word = words_[index];
  return ((word.floor | word.wall | word.sites) & bit) != 0;
}

bool Claims::came_to(u32 tile) const {
  const auto [index, bit] = spot_of(tile);
  const Word& word = words_[index];
  return ((word.came[0] | word.came[1] | word.came[2] | word.came[3] | word.listed) & bit) != 0;
}

inline Claims::Step Claims::take_step_to(u32 tile) {
  const auto [index, bit] = spot_of(tile);
  Word& word = words_[index];
  if ((word.taken & bit) != 0) return {tile, tile, 0};
  word.taken |= bit;
  if ((word.listed & bit) != 0) return steps_[tile];
  const u32 direction = u32{((word.came[east] | word.came[west]) & bit) != 0} |
                        u32{((word.came[south] | word.came[west]) & bit) != 0} << 1;
  const std::array<u32, 4> back = {width_, ~u32{0}, 0 - width_, 1};
  return {tile + back[direction], tile, direction};
}

void Claims::take_way_to(u32 end, std::vector<Step>& way) {
  way.clear();
  for (Step step = take_step_to(end); step.from != step.to; step = take_step_to(step.from)) {
    Step& added = way.emplace_back();  // A copy would load at once what was stored in parts, which stalls.
    added.from = step.from;
    added.to = step.to;
    added.direction = step.direction;
  }
  std::ranges::reverse(way);
}

inline void Claims::seed(size_t word, u64 bits) {
  seeded_[seeded_count_] = static_cast<u32>(word);
  seeded_count_ += size_t{bits != 0} & size_t{words_[word].seeds == 0};
  words_[word].seeds |= bits;
}

void Claims::claim(Step step, u32 cost_if_dug) {
  const auto [word, bit] = spot_of(step.to);
  shut(step.to);
  words_[word].listed |= bit;
  steps_[step.to] = step;
  if (draft_->codes[step.to] == code::floor) seed(word, bit);
  if (draft_->codes[step.to] != code::wall) return;
  if (walls_.size() == wall_count_) walls_.emplace_back();
  walls_[wall_count_++] = {static_cast<u32>(word), cost_if_dug, bit};
}

void Claims::dig(u32 cost) {
  for (; next_cost() == cost; ++dug_) seed(walls_[dug_].word, walls_[dug_].bits);
}

template <class Visit>
[[gnu::always_inline]] inline void Claims::for_other_words(size_t word, u64 bits, Visit visit) const {
  visit(word - pitch_, bits, north);
  visit(word + pitch_, bits, south);
  if (pitch_ == 1) return;
  visit(word + 1, bits >> 63, east);
  visit(word - 1, bits << 63, west);
}

/// Returns how many words are `touched_`.
///
///     floor                   0 1 1 0 1 1 1 0     The west is on the right.
///     seeds << 1              0 0 0 0 0 0 1 0
///     floor + (seeds << 1)    0 1 1 1 0 0 0 0     The carry runs as far east as the floor does.
///     floor & ~that           0 0 0 0 1 1 1 0
size_t Claims::flood_floor() {
  Word* const words = words_.data();
  u32* const seeded = seeded_.data();
  u32* const touched = touched_.data();
  const bool is_plain = draft_->neighbours().is_plain();
  const u32 width = width_;
  size_t count = 0;
  // A queue, unlike a stack, lets the processor work on several words at once.
  const size_t ring = seeded_.size() - 1;
  for (size_t done = 0, end = std::exchange(seeded_count_, 0); done != end;) {
    const u32 index = seeded[done++ & ring];
    Word& word = words[index];
    const u64 seeds = std::exchange(word.seeds, 0);
    touched[count] = index;
    count += size_t{word.fresh == 0};
    word.fresh |= seeds;
    if (!is_plain) continue;
    const u64 eastward = word.floor & ~(word.floor + (seeds << 1 & word.floor));
    u64 westward = seeds;
    u64 open = word.floor ^ eastward;
    SOFTLOCK_UNROLL
    for (u32 distance = 1; distance < 64; distance *= 2) {
      if (distance >= 16 && distance >= width) break;
      westward |= westward >> distance & open;
      open &= open >> distance;
    }
    const u64 all = eastward | westward;
    word.floor &= ~all;
    word.fresh |= all;
    word.came[east] |= eastward;
    word.came[west] |= westward ^ seeds;
    for_other_words(index, all, [&](size_t next, u64 bits, u32 direction) SOFTLOCK_LAMBDA {
      Word& other = words[next];
      bits &= other.floor;
      other.floor ^= bits;
      other.came[direction] |= bits;
      seeded[end & ring] = static_cast<u32>(next);
      end += size_t{bits != 0} & size_t{other.seeds == 0};
      other.seeds |= bits;
    });
  }
  return count;
}

u32 Claims::flood(u32 cost_if_dug, std::vector<Step>& steps) {
  const size_t count = flood_floor();
  if (walls_.size() < wall_count_ + 5 * count) walls_.resize(2 * wall_count_ + 5 * count);
  Word* const words = words_.data();
  Walls* last = walls_.data() + wall_count_;
  for (const u32 index : std::span(touched_).first(count)) {
    Word& word = words[index];
    const u64 fresh = std::exchange(word.fresh, 0);
    if ((fresh & word.ends) != 0) return first_tile(index) + lowest_bit(fresh & word.ends);
    u64 others = fresh;  // Those that have a step which is not taken here.
    if (draft_->neighbours().is_plain()) {
      const auto take_walls = [&](Word& to, u64 bits, u32 direction) SOFTLOCK_LAMBDA {
        bits &= to.wall;
        to.wall ^= bits;
        to.came[direction] |= bits;
        return bits;
      };
      const auto queue = [&](size_t at, u64 bits) SOFTLOCK_LAMBDA {
        *last = {static_cast<u32>(at), cost_if_dug, bits};
        last += size_t{bits != 0};
      };
      const u64 eastward = take_walls(word, fresh << 1, east);
      queue(index, eastward | take_walls(word, fresh >> 1, west));
      for_other_words(index, fresh, [&](size_t next, u64 bits, u32 direction) SOFTLOCK_LAMBDA {
        queue(next, take_walls(words[next], bits, direction));
      });
      others &= word.sites << 1 | word.sites >> 1 | words[index - pitch_].sites |
                words[index + pitch_].sites |
                (pitch_ == 1 ? 0 : words[index + 1].sites << 63 | words[index - 1].sites >> 63);
    }
    for_each_bit(others, [&](u32 column) {
      const u32 tile = first_tile(index) + column;
      draft_->neighbours().for_each(tile, [&](u32 next, u32 direction) {
        if (draft_->codes[next] > code::floor || !draft_->neighbours().is_plain())
          steps.push_back({tile, next, direction});
      });
    });
  }
  wall_count_ = static_cast<size_t>(last - walls_.data());
  return no_tile;
}

}  // namespace softlock::detail
