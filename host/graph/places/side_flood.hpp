// Judges a platformer in which no key matters, with two floods and no graph.
#pragma once

#include <optional>
#include <span>

#include "host/graph/finding.hpp"
#include "host/graph/places/side_rules.hpp"

namespace softlock::detail::side {

/// A backward flood finds the tiles from which a goal can be reached. Every step leads to a safe place, so a
/// player who is lost can go on to be held up and lost. If there is such a tile, a forward flood looks for
/// it.
///
/// The level is cut into *strips* of 64 columns, so that a row is one word. They overlap by the length of a
/// jump, and hand each other what they find there. Only the rows near a change are looked at again.
class Flooder {
 public:
  /// The legend must outlive it.
  explicit Flooder(const CompiledLegend& legend);

  /// Settles all the `asked` rules but `unreachable` and `disconnected`. It gives nothing for a level with an
  /// unknown tile, a lock, a link, a key that a jump may need, or a wrap in y. The 64 bytes after the level's
  /// `codes` must be readable.
  std::optional<Finding> judge(const Grid& grid, const TileCode* codes, Rules asked);

  /// What the floods find in 64 tiles of a row. Bit `i` is for `column + i`, which may wrap. Parts overlap.
  struct Part {
    u32 row;
    u32 column;
    u64 reached;
    u64 held;
    u64 winning;
    u64 take_offs;  ///< Those from which a player could win, if something held them up there.
  };

  /// Floods a level both ways in full. It gives no parts for a level that judge() gives nothing for.
  void flood_all(const Grid& grid, const TileCode* codes, u32 start, std::vector<Part>& parts);

 private:
  struct Bits {
    u64 word;
    friend Bits operator|(Bits a, Bits b) { return {a.word | b.word}; }
    friend Bits operator&(Bits a, Bits b) { return {a.word & b.word}; }
    friend Bits operator-(Bits a, Bits b) { return {a.word & ~b.word}; }
  };

  /// Bit `i` is the strip's column `i`. No step leaves a goal.
  struct Row {
    u64 unbarred[direction_count];
    u64 plain[direction_count];  ///< The steps that need no jump.
    u64 held;                    ///< The tiles that hold a player up, without the goals.
    u64 found[2];                ///< By the forward flood, and by the backward one.
    u64 jumped;                  ///< Those from which the forward flood has taken off.
  };

  /// Where a flood has found something that it has yet to go on from.
  struct News {
    int top = INT32_MAX;
    int bottom = -1;
    u64 columns = 0;

    void add(int row, u64 bits) { *this = {lesser(top, row), greater(bottom, row), columns | bits}; }
    void add(News more) {
      *this = {lesser(top, more.top), greater(bottom, more.bottom), columns | more.columns};
    }
  };

  /// A stage, in the form that the floods read.
  struct Hop {
    u32 parent;
    int east;
    int to_row;    ///< Counted from the take-off.
    int to;        ///< The same in bytes.
    int unbarred;  ///< Likewise, the word of the row before that allows the step.
  };

  bool prepare(const Grid& grid, const TileCode* codes, u32& roles);
  void set_shape(const Grid& grid);
  bool survey(u32 strip, const TileCode* codes, u32& roles);
  template <bool Bare>  // It has no platform, ladder, lock or teleport, so those sets drop out of the rules.
  void lay_out(u32 strip);
  Row* rows_of(u32 strip) { return &rows_[padding_ + size_t{strip} * (height_ + padding_)]; }
  void note(bool backward, u32 strip, int row, u64 bits);

  struct Spot {
    u32 strip;
    int row;
    u64 column;
  };
  [[nodiscard]] Spot spot_of(u32 tile) const;

  /// These return true if the forward flood finds a player who is lost, and then stop.
  template <bool Backward>
  bool flood();
  bool go_forward(Row* rows, News& news);
  void go_backward(Row* rows, News& news);
  static void sweep_up(Row* rows, News& news);
  [[nodiscard]] u64 winning_take_offs(const Row* row, size_t hop_count);

  const CompiledLegend& legend_;
  u32 unfit_roles_;  ///< As in Census::roles.
  std::vector<Hop> hops_;
  size_t eastward_hops_ = 0;  ///< How many come before the first to the west of its take-off.
  std::vector<u64> flying_;   ///< By stage.
  int rise_ = 0;
  int drop_ = 0;
  u32 length_ = 1;  ///< The most columns between any two points of an arc.
  u32 sky_;
  u32 padding_;  ///< Empty rows above and below each strip, so that no arc needs a test of its bounds.

  Grid grid_;
  u32 height_ = 0;  ///< With the sky, which comes first.
  u32 strips_ = 0;
  std::vector<Terrain<Bits>> terrain_;  ///< Of one strip, with an empty row at either end.
  std::vector<Row> rows_;
  std::vector<News> news_;  ///< By strip.
  std::vector<u32> todo_;   ///< The strips that have any.
};

}  // namespace softlock::detail::side
