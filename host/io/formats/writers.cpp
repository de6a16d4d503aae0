#include "host/io/formats/writers.hpp"

#include "host/io/formats/npy_header.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

class NpyLevelWriter final : public LevelWriter {
 public:
  /// With `as_one`, the array is one level, and so it grows by that level's first axis.
  NpyLevelWriter(Output& output, const Source& source, bool as_one)
      : items_(as_one ? source.level_shape.front() : 1),
        array_(output, "'" + source.dtype + "'",
               {source.level_shape.begin() + (as_one ? 1 : 0), source.level_shape.end()}) {}

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    const std::string_view level = chunk.bytes(first);
    array_.append({level.data(), level.size() * count}, items_ * count);
  }

  void finish() override { array_.finish(); }

 private:
  std::size_t items_;  ///< Of each level.
  NpyWriter array_;
};

class TextLevelWriter final : public LevelWriter {
 public:
  TextLevelWriter(Output& output, const Source& source)
      : output_(output), newline_(source.newline), one_a_line_(source.format == FileFormat::json_lines) {}

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    for (std::size_t level = first; level < first + count; ++level) {
      if (std::exchange(begun_, true) && !one_a_line_) output_.write(newline_);
      const std::string_view text = chunk.bytes(level);
      output_.write(text);
      if (text.back() != newline_.back()) output_.write(newline_);
    }
  }

  void finish() override {
    if (!begun_ && !one_a_line_) output_.write(std::string(no_levels_title) + newline_);
  }

 private:
  Output& output_;
  std::string newline_;
  bool one_a_line_;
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

std::unique_ptr<LevelWriter> write_like(const std::shared_ptr<const Source>& source, Output& output,
                                        Copy copy) {
  switch (source->format) {
    case FileFormat::npy:
      return std::make_unique<NpyLevelWriter>(output, *source, copy == Copy::whole && !source->batched);
    case FileFormat::npz: return write_npz(source, output, copy);
    case FileFormat::text:
    case FileFormat::csv:
    case FileFormat::json_lines: return std::make_unique<TextLevelWriter>(output, *source);
    case FileFormat::json: return std::make_unique<JsonLevelWriter>(output);
    default:
      throw Error(ErrorCode::bad_file, input_name(source->name) + ": it is a " +
                                           std::string(format_name(source->format)) +
                                           " file, which is no list of candidates to filter; "
                                           "'softlock check --format csv' lists the levels that pass");
  }
}

}  // namespace softlock::io
