#include "host/formats/readers.hpp"
#include "host/formats/strings.hpp"
#include "host/formats/zip_file.hpp"

namespace softlock::io {
namespace {

constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{16} << 30;

class NpzReader final : public LevelReader, ZipStorage {
 public:
  NpzReader(Input input, std::string array) : input_(std::move(input)), wanted_(std::move(array)) {
    input_.make_seekable();
    size_ = *input_.size();
    zlib_filefunc64_def table = functions();
    zip_.reset(unzOpen2_64("", &table));
    if (!zip_) input_.refuse("it is a zip archive, but is empty, truncated or damaged");
    for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(zip_.get())) {
      check(status);
      note_member();
    }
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

  std::size_t load(std::span<char> bytes) override {
    if (position_ >= size_) return 0;
    bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), size_ - position_));
    try {
      input_.read_at(position_, bytes);
    } catch (const Error&) {
      return 0;
    }
    return bytes.size();
  }

  void check(int status) const {
    if (status < 0)
      input_.refuse(status == UNZ_CRCERROR ? "it is damaged: a checksum is wrong"
                                           : "it is a damaged zip archive");
  }

  void note_member() {
    constexpr std::size_t names_shown = 20;
    unz_file_info64 facts{};
    std::array<char, 1024> path{};
    check(unzGetCurrentFileInfo64(zip_.get(), &facts, path.data(), path.size() - 1, nullptr, 0, nullptr, 0));
    std::string name = path.data();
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

  /// Lists and single numbers, such as seeds, are passed over.
  void open(const Member& member) {
    check(unzGoToFilePos64(zip_.get(), &member.place));
    check(unzOpenCurrentFile(zip_.get()));
    left_ = member.size;
    const std::string hint = arrays_.size() > 1 ? " (--array NAME reads one array alone)" : "";
    Input array([this](std::span<char> bytes) { return unpack(bytes); }, member.size,
                input_name(input_.name()) + ", array " + excerpt(member.name) + hint);
    const NpyHeader header = read_npy_header(array);
    if (header.shape.size() < 2 && wanted_.empty()) return;
    source_ = std::make_shared<Source>(
        Source{input_.name(), FileFormat::npz, header.dtype, {}, false, member.name});
    reader_ = read_npy(std::move(array), header);
  }

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    while (!reader_ || !reader_->read(chunk, limit)) {
      reader_.reset();
      if (next_ == arrays_.size()) {
        if (first_ == 0) input_.refuse("it holds no levels: no array has the shape (N, H, W) or (H, W)");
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

  Input input_;
  std::string wanted_;
  std::unique_ptr<void, int (*)(unzFile)> zip_{nullptr, unzClose};
  std::vector<std::string> names_;
  std::vector<Member> arrays_;
  std::uint64_t unpacked_ = 0;

  std::size_t next_ = 0;
  std::uint64_t left_ = 0;  ///< Of the open array's bytes.
  std::unique_ptr<LevelReader> reader_;
  std::shared_ptr<const Source> source_;
  std::uint64_t first_ = 0;
};

}  // namespace

std::unique_ptr<LevelReader> read_npz(Input input, const std::string& array) {
  return std::make_unique<NpzReader>(std::move(input), array);
}

}  // namespace softlock::io
