#include "host/io/formats/readers.hpp"
#include "host/io/formats/strings.hpp"
#include "host/io/formats/zip_file.hpp"

namespace softlock::io {
namespace {

constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{16} << 30;

/// Whether an array is of a kind that is saved beside levels and cannot be any: a list or a single number,
/// such as seeds, or records, strings, dates or complex numbers.
bool is_side_array(const NpyHeader& header) {
  const std::string_view code = header.type_code();
  return header.shape.size() < 2 || header.has_fields || code.find_first_of("cmMV") == 0 ||
         (code.find_first_of("SU") == 0 && code.substr(1) != "1");
}

/// Whether an array is numbers or characters of the shape (0, H, W), with or without channels.
bool is_empty_batch(const NpyHeader& header) {
  const std::span<const std::uint64_t> shape = header.shape;
  const std::string_view code = header.type_code();
  return (shape.size() == 3 || shape.size() == 4) && shape.front() == 0 &&
         std::ranges::all_of(shape.subspan(1),
                             [](std::uint64_t side) { return side > 0 && side <= max_side; }) &&
         (code.find_first_of("biuf") == 0 || code == "S1" || code == "U1");
}

class NpzReader final : public LevelReader, ZipInput {
 public:
  NpzReader(Input input, Legend legend, const ReadOptions& options)
      : ZipInput(std::move(input)),
        legend_(std::move(legend)),
        wanted_(options.array),
        channel_axis_(options.channel_axis) {
    for_each_member(
        [this](const std::string& name, const unz_file_info64& facts) { note_member(name, facts); });
    if (arrays_.empty()) {
      input_.refuse(names_.empty()
                        ? "it is a zip archive with no .npy array, so not an .npz; unpack it first"
                        : "it has no array called " + in_quotes(wanted_) + "; it has " + join(names_, ", "));
    }
  }

 private:
  struct Member {
    std::string name;
    std::uint64_t size;
    unz64_file_pos place;
  };

  void note_member(std::string name, const unz_file_info64& facts) {
    constexpr std::size_t names_shown = 20;
    if (!name.ends_with(".npy") || name.starts_with("__MACOSX/")) return;
    name.resize(name.size() - 4);
    if (names_.size() < names_shown) names_.push_back(excerpt(name));
    if (!wanted_.empty() && name != wanted_) return;
    if ((facts.flag & 1) != 0) input_.refuse("it is encrypted");
    if (facts.compression_method != 0 && facts.compression_method != Z_DEFLATED) {
      input_.refuse("it is compressed by another method than NumPy's, which is deflate");
    }
    if (facts.uncompressed_size > max_unpacked_bytes - unpacked_)
      input_.refuse("it unpacks to over 16 GB, which is the limit");
    unpacked_ += facts.uncompressed_size;
    check(
        unzGetFilePos64(zip_.get(), &arrays_.emplace_back(Member{name, facts.uncompressed_size, {}}).place));
  }

  std::size_t unpack(std::span<char> bytes) {
    constexpr std::size_t most = std::size_t{1} << 30;
    if (bytes.empty() || left_ == 0) return 0;
    const int size =
        unzReadCurrentFile(zip_.get(), bytes.data(), static_cast<unsigned>(std::min(bytes.size(), most)));
    check(size > 0 ? UNZ_OK : UNZ_BADZIPFILE);
    left_ -= static_cast<std::uint64_t>(size);
    if (left_ == 0) check(unzCloseCurrentFile(zip_.get()));
    return static_cast<std::size_t>(size);
  }

  [[nodiscard]] std::string name_of(const std::string& array) const {
    return input_name(input_.name()) + ", array " + excerpt(array) +
           (arrays_.size() > 1 ? " (--array NAME reads one array alone)" : "");
  }

  void open(const Member& member) {
    check(unzGoToFilePos64(zip_.get(), &member.place));
    check(unzOpenCurrentFile(zip_.get()));
    left_ = member.size;
    Input array([this](std::span<char> bytes) { return unpack(bytes); }, member.size, name_of(member.name));
    const NpyHeader header = read_npy_header(array);
    if (wanted_.empty() && is_side_array(header)) return;
    // An empty batch is what filter writes when no level passes. It counts only if nothing else was found.
    const bool is_empty = std::ranges::count(header.shape, 0U) != 0;
    if (wanted_.empty() && is_empty && (source_ || !is_empty_batch(header))) return;
    holds_floats_ = header.type_code().starts_with('f');
    reader_ = read_npy(std::move(array), header, legend_, channel_axis_);
    source_.reset();
  }

  /// Reads from the open array, and takes its source for the archive's.
  bool read_array(Chunk& chunk, ChunkLimit limit) {
    const bool any = reader_->read(chunk, limit);
    if (source_) return any;
    const std::string& name = arrays_[next_ - 1].name;
    source_ = std::make_shared<Source>(Source{input_.name(),
                                              FileFormat::npz,
                                              chunk.source->dtype,
                                              {},
                                              false,
                                              name,
                                              chunk.source->level_shape,
                                              chunk.source->batched});
    // Beside other arrays, such floats are more likely scores than a bad level.
    if (holds_floats_ && arrays_.size() > 1 && !channel_axis_ && !chunk.malformed.empty() &&
        chunk.malformed.front().level == 0)
      throw Error(ErrorCode::bad_file, name_of(name) + ": " + chunk.malformed.front().cause);
    return any;
  }

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    while (!reader_ || !read_array(chunk, limit)) {
      reader_.reset();
      if (next_ == arrays_.size()) {
        if (!source_) input_.refuse("it holds no levels: no array has the shape (N, H, W) or (H, W)");
        chunk.source = source_;
        return false;
      }
      open(arrays_[next_++]);
    }
    chunk.source = source_;
    chunk.first = std::exchange(first_, first_ + chunk.count);
    chunk.progress =
        (static_cast<double>(next_ - 1) + chunk.progress.value_or(1)) / static_cast<double>(arrays_.size());
    return true;
  }

  Legend legend_;
  std::string wanted_;
  std::optional<std::ptrdiff_t> channel_axis_;
  std::vector<std::string> names_;
  std::vector<Member> arrays_;
  std::uint64_t unpacked_ = 0;

  std::size_t next_ = 0;
  std::uint64_t left_ = 0;  ///< Of the open array's bytes.
  bool holds_floats_ = false;
  std::unique_ptr<LevelReader> reader_;
  std::shared_ptr<const Source> source_;
  std::uint64_t first_ = 0;
};

}  // namespace

std::unique_ptr<LevelReader> read_npz(Input input, const Legend& legend, const ReadOptions& options) {
  return std::make_unique<NpzReader>(std::move(input), legend, options);
}

}  // namespace softlock::io
