#include "host/formats/writers.hpp"

#include "host/formats/npy_header.hpp"
#include "host/formats/strings.hpp"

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
      if (std::exchange(begun_, true) && chunk.source->format != FileFormat::json_lines)
        output_.write(newline);
      const std::string_view text = chunk.bytes(level);
      output_.write(text);
      if (text.back() != newline.back()) output_.write(newline);
    }
  }

 private:
  Output& output_;
  bool begun_ = false;
};

class JsonLevelWriter final : public LevelWriter {
 public:
  explicit JsonLevelWriter(Output& output) : output_(output) { output.write("["); }

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    for (std::size_t level = first; level < first + count; ++level) {
      output_.write(std::exchange(begun_, true) ? ",\n" : "\n");
      output_.write(chunk.bytes(level));
    }
  }

  void finish() override { output_.write("\n]\n"); }

 private:
  Output& output_;
  bool begun_ = false;
};

}  // namespace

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
  switch (sample.source->format) {
    case FileFormat::npy:
      return std::make_unique<NpyLevelWriter>(output, sample.source->dtype, shape_of(sample.batches.front()));
    case FileFormat::npz: return write_npz(sample, output);
    case FileFormat::text:
    case FileFormat::csv:
    case FileFormat::json_lines: return std::make_unique<TextLevelWriter>(output);
    case FileFormat::json: return std::make_unique<JsonLevelWriter>(output);
    default:
      throw Error(ErrorCode::bad_file, input_name(sample.source->name) + ": it is a " +
                                           std::string(format_name(sample.source->format)) +
                                           " file, which is no list of candidates to filter; "
                                           "'softlock check --format csv' lists the levels that pass");
  }
}

}  // namespace softlock::io
