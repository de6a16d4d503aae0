#include "host/formats/npy_header.hpp"
#include "host/formats/readers.hpp"

namespace softlock {
namespace {

std::unique_ptr<LevelReader> reader_for(io::Input input, const Legend& legend) {
  const std::string_view head = input.head().substr(0, io::npy_magic.size());
  if (head.empty()) input.refuse("it is empty");
  if (io::npy_magic.starts_with(head)) return io::read_npy(std::move(input));
  return io::read_text(std::move(input), legend);
}

class FileSequence final : public LevelReader {
 public:
  FileSequence(std::vector<std::string> paths, Legend legend, std::function<void(const Error&)> on_error)
      : paths_(std::move(paths)), legend_(std::move(legend)), on_error_(std::move(on_error)) {}

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override {
    for (; current_ < paths_.size(); ++current_, reader_.reset()) {
      try {
        if (!reader_) reader_ = open_levels(paths_[current_], legend_);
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
  std::size_t current_ = 0;
  std::unique_ptr<LevelReader> reader_;
};

}  // namespace

bool LevelReader::read(Chunk& chunk, ChunkLimit limit) {
  chunk.count = 0;
  chunk.progress.reset();
  chunk.batches.clear();
  chunk.blocks.clear();
  chunk.labels.clear();
  chunk.malformed.clear();
  return fill(chunk, limit);
}

std::unique_ptr<LevelReader> open_levels(const std::string& path, const Legend& legend) {
  return reader_for(io::Input(path), legend);
}

std::unique_ptr<LevelReader> parse_levels(std::string bytes, const Legend& legend, std::string name) {
  return reader_for(io::Input(std::move(bytes), std::move(name)), legend);
}

std::unique_ptr<LevelReader> open_levels(std::vector<std::string> paths, const Legend& legend,
                                         std::function<void(const Error&)> on_error) {
  return std::make_unique<FileSequence>(std::move(paths), legend, std::move(on_error));
}

}  // namespace softlock
