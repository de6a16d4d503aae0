#include "host/formats/writers.hpp"

#include <algorithm>
#include <cctype>

#include "host/formats/npy_header.hpp"

namespace softlock::io {
namespace {

class NpyLevelWriter final : public LevelWriter {
 public:
  NpyLevelWriter(Output& output, const std::string& dtype, Shape shape)
      : array_(output, "'" + dtype + "'", {shape.height, shape.width}) {}

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    const std::string_view level = chunk.bytes(first);
    array_.append({level.data(), level.size() * count}, count);
  }

  void finish() override { array_.finish(); }

 private:
  NpyWriter array_;
};

class TextLevelWriter final : public LevelWriter {
 public:
  explicit TextLevelWriter(Output& output) : output_(output) {}

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    const std::string& newline = chunk.source->newline;
    for (std::size_t level = first; level < first + count; ++level) {
      if (std::exchange(begun_, true)) output_.write(newline);
      const std::string_view text = chunk.bytes(level);
      output_.write(text);
      if (text.back() != newline.back()) output_.write(newline);
    }
  }

 private:
  Output& output_;
  bool begun_ = false;
};

}  // namespace

std::optional<FileFormat> format_of_path(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".npy") return FileFormat::npy;
  if (extension == ".txt") return FileFormat::text;
  return std::nullopt;
}

NpyWriter::NpyWriter(Output& output, std::string descr, std::vector<std::uint64_t> item_shape,
                     std::optional<std::uint64_t> count)
    : output_(output), descr_(std::move(descr)), shape_(std::move(item_shape)) {
  if (output.is_terminal()) {
    throw Error(ErrorCode::bad_file,
                "an .npy array is binary, and " + output.name() + " is a terminal; name a file");
  }
  shape_.insert(shape_.begin(), count.value_or(0));
  if (!count) output.allow_rewrite();
  output.write(format_npy_header(descr_, shape_));
}

void NpyWriter::finish() {
  if (std::exchange(shape_.front(), written_) != written_)
    output_.rewrite_start(format_npy_header(descr_, shape_));
}

std::unique_ptr<LevelWriter> write_like(const Chunk& sample, Output& output) {
  if (sample.source->format == FileFormat::text) return std::make_unique<TextLevelWriter>(output);
  return std::make_unique<NpyLevelWriter>(output, sample.source->dtype, shape_of(sample.batches.front()));
}

}  // namespace softlock::io
