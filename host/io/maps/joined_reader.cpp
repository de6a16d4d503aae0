// Reads all that some files hold as the floors of one level.

#include "host/io/formats/readers.hpp"
#include "host/io/maps/joiner.hpp"

namespace softlock::maps {
namespace {

class JoinedReader final : public LevelReader {
 public:
  JoinedReader(std::vector<std::string> names, io::OpenInput open, const Legend& legend, ReadOptions options)
      : names_(std::move(names)), open_(std::move(open)), roles_(legend), options_(std::move(options)) {}

 private:
  /// The file's name if there are several, and then the level's own if the file has several.
  [[nodiscard]] std::string title_of(std::size_t file, const std::string& level) const {
    const std::string name = names_.size() > 1 ? io::input_name(names_[file]) : "";
    return name + (name.empty() || level.empty() ? "" : ": ") + level;
  }

  FileFormat add_maps(std::size_t file, io::Input& input, Joiner& joiner) const {
    const Project project = open_project(input, Join::floors);
    for (std::size_t part = 0; part < project.titles.size(); ++part)
      joiner.add(project, part, title_of(file, project.titles.size() > 1 ? project.titles[part] : ""));
    return project.format;
  }

  void add_grids(std::size_t file, LevelReader& reader, Joiner& joiner) const {
    constexpr std::size_t longest_title = 100;
    Chunk chunk;
    if (!reader.read(chunk))
      throw Error(ErrorCode::bad_file, io::input_name(names_[file]) + ": it holds no level to join");
    for (std::size_t floor = 0;;) {
      Chunk next;
      const bool has_more = reader.read(next);
      const bool is_alone = floor == 0 && chunk.count == 1 && !has_more;
      for (std::size_t i = 0; i < chunk.count; ++i, ++floor) {
        const std::string own(io::clipped(chunk.title(i), longest_title));
        joiner.add(chunk, i,
                   title_of(file, is_alone      ? ""
                                  : own.empty() ? "floor " + std::to_string(floor)
                                                : own));
      }
      if (!has_more) return;
      chunk = std::move(next);
    }
  }

  bool fill(Chunk& chunk, ChunkLimit /*limit*/) override {
    if (std::exchange(done_, true)) return false;
    Source source;
    for (const std::string& name : names_) source.name.append(source.name.empty() ? "" : " + ").append(name);
    io::BatchBuilder levels;
    Chunk::Label label;
    try {
      Joiner joiner(roles_);
      for (std::size_t file = 0; file < names_.size(); ++file) {
        auto [input, format] = open_(file);
        source.format = format;
        if (source.format == FileFormat::tiled) {
          source.format = add_maps(file, input, joiner);
        } else {
          add_grids(file, *io::read_as(source.format, std::move(input), roles_.legend(), options_), joiner);
        }
      }
      levels.add(joiner.finish(label));
    } catch (const Fault& fault) {
      levels.add_malformed(fault.what());
    }
    levels.finish(chunk);
    chunk.first = 0;
    chunk.labels = {std::move(label)};
    chunk.source = std::make_shared<Source>(std::move(source));
    chunk.progress = 1;
    return true;
  }

  std::vector<std::string> names_;
  io::OpenInput open_;
  Roles roles_;
  ReadOptions options_;
  bool done_ = false;
};

}  // namespace
}  // namespace softlock::maps

std::unique_ptr<softlock::LevelReader> softlock::io::read_joined(std::vector<std::string> names,
                                                                 OpenInput open, const Legend& legend,
                                                                 const ReadOptions& options) {
  return std::make_unique<maps::JoinedReader>(std::move(names), std::move(open), legend, options);
}
