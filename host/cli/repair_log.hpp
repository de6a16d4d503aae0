// What `softlock repair` says of its repairs: a list and a summary for people, or a record for each level.
#pragma once

#include "host/render/report/records.hpp"
#include "softlock/repair.hpp"

namespace softlock::cli {

/// Whether a source is an editor's map, or is joined from floors. Those are not rewritten.
bool is_map(const Chunk& chunk);

class RepairLog {
 public:
  /// With `lists_all`, text names every level that needed repair, and not only the first few.
  RepairLog(io::Output& output, report::Format format, Legend legend, bool lists_all);

  void add(const Chunk& chunk, std::size_t index, const Repair& repair);

  /// Text ends with the totals, and the name of the file that was written, if there is one.
  void finish(const std::string& written);

  [[nodiscard]] bool all_pass() const { return left_ + invalid_ == 0; }

 private:
  /// An edit, as the level's own file knows it.
  struct Told;

  [[nodiscard]] Told tell(const Chunk& chunk, std::size_t index, const Edit& edit) const;
  void write_text(const Chunk& chunk, std::size_t index, const Repair& repair);
  void write_json(const Chunk& chunk, std::size_t index, const Repair& repair);
  void write_csv(const Chunk& chunk, std::size_t index, const Repair& repair);

  io::Output& output_;
  report::Format format_;
  Legend legend_;
  std::uint64_t most_listed_;
  std::uint64_t passed_ = 0;
  std::uint64_t repaired_ = 0;
  std::uint64_t left_ = 0;
  std::uint64_t invalid_ = 0;
  std::uint64_t edits_ = 0;
  std::uint64_t fewest_ = 0;
};

}  // namespace softlock::cli
