#include "host/io/formats/floors.hpp"
#include "host/io/formats/readers.hpp"
#include "host/io/graphs/graphs.hpp"

namespace softlock {
namespace {

std::unique_ptr<LevelReader> reader_for(FileFormat format, io::Input input, const Legend& legend,
                                        const ReadOptions& options, io::JsonStrings strings) {
  if (auto graphs = io::read_room_graphs(input, format, legend, options)) return graphs;
  switch (format) {
    case FileFormat::npy: {
      const io::NpyHeader header = io::read_npy_header(input);
      return io::read_npy(std::move(input), header, legend, options.channel_axis);
    }
    case FileFormat::npz: return io::read_npz(std::move(input), legend, options);
    case FileFormat::text: return io::read_text(std::move(input), legend);
    case FileFormat::csv: return io::read_csv(std::move(input), legend, options.labels);
    case FileFormat::json:
    case FileFormat::json_lines:
      return io::read_lists(std::move(input), legend, format == FileFormat::json_lines, strings);
    case FileFormat::movingai: return io::read_movingai(std::move(input), legend);
    default: return io::read_map(std::move(input), legend, options);
  }
}

std::unique_ptr<LevelReader> join_files(const std::vector<std::string>& paths, const Legend& legend,
                                        const ReadOptions& options) {
  const auto open = [paths, legend](std::size_t file) {
    io::Input input(paths[file]);
    const FileFormat format = io::detect_format(input, legend);
    return std::pair(std::move(input), format);
  };
  return io::with_placements(io::read_joined(paths, open, legend, options), legend, options);
}

class FileSequence final : public LevelReader {
 public:
  FileSequence(std::vector<std::string> paths, Legend legend, std::function<void(const Error&)> on_error,
               ReadOptions options)
      : paths_(std::move(paths)),
        legend_(std::move(legend)),
        on_error_(std::move(on_error)),
        options_(std::move(options)),
        as_one_(paths_.size() > 1 && io::joins_floors(legend_, options_)) {}

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override {
    for (; current_ < (as_one_ ? 1 : paths_.size()); ++current_, reader_.reset()) {
      try {
        if (!reader_)
          reader_ = as_one_ ? join_files(paths_, legend_, options_)
                            : open_levels(paths_[current_], legend_, options_);
        if (reader_->read(chunk, limit)) return true;
      } catch (const Error& error) {
        if (!on_error_) throw;
        on_error_(error);
      }
    }
    return false;
  }

  std::vector<std::string> paths_;
  Legend legend_;
  std::function<void(const Error&)> on_error_;
  ReadOptions options_;
  bool as_one_;
  std::size_t current_ = 0;
  std::unique_ptr<LevelReader> reader_;
};

}  // namespace

bool LevelReader::read(Chunk& chunk, ChunkLimit limit) {
  chunk.count = 0;
  chunk.array_bytes = 0;
  chunk.progress.reset();
  chunk.batches.clear();
  chunk.blocks.clear();
  chunk.labels.clear();
  chunk.malformed.clear();
  chunk.graphs.reset();
  return fill(chunk, limit);
}

std::unique_ptr<LevelReader> io::read_as(FileFormat format, Input input, const Legend& legend,
                                         const ReadOptions& options) {
  return reader_for(format, std::move(input), legend, options, JsonStrings::may_be_levels);
}

std::unique_ptr<LevelReader> io::read_levels(Input input, const Legend& legend, const ReadOptions& options) {
  const FileFormat format = detect_format(input, legend);
  // An editor's file knows for itself which of its levels belong together.
  if (format == FileFormat::tiled || !joins_floors(legend, options))
    return with_placements(read_as(format, std::move(input), legend, options), legend, options);
  const auto only = std::make_shared<Input>(std::move(input));
  const auto open = [only, format](std::size_t) { return std::pair(std::move(*only), format); };
  return with_placements(read_joined({only->name()}, open, legend, options), legend, options);
}

void io::read_candidate(std::string text, const std::string& name, const Legend& legend, Chunk& chunk) {
  try {
    Input input(std::move(text), name);
    const FileFormat format = detect_format(input, legend);
    const auto reader = reader_for(format, std::move(input), legend, {}, JsonStrings::are_rows);
    Chunk rest;
    if (!reader->read(chunk, {.levels = 2}) || chunk.count != 1 || reader->read(rest, {.levels = 1}))
      throw Fault("a string in a list must hold exactly one level");
  } catch (const Error& error) {
    throw Fault(error.what());
  }
}

std::unique_ptr<LevelReader> open_levels(const std::string& path, const Legend& legend,
                                         const ReadOptions& options) {
  return io::read_levels(io::Input(path), legend, options);
}

std::unique_ptr<LevelReader> parse_levels(std::string bytes, const Legend& legend, std::string name,
                                          const ReadOptions& options) {
  return io::read_levels(io::Input(std::move(bytes), std::move(name)), legend, options);
}

std::unique_ptr<LevelReader> open_levels(std::vector<std::string> paths, const Legend& legend,
                                         std::function<void(const Error&)> on_error,
                                         const ReadOptions& options) {
  return std::make_unique<FileSequence>(std::move(paths), legend, std::move(on_error), options);
}

}  // namespace softlock
