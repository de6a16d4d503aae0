#include <unistd.h>

#include "host/formats/npy_header.hpp"
#include "host/formats/writers.hpp"
#include "host/formats/zip_file.hpp"

namespace softlock::io {
namespace {

/// An array's count comes before its elements, and a member's size before its bytes, so both the array and
/// the archive wait in temporary files.
class NpzWriter final : public LevelWriter, ZipStorage {
 public:
  NpzWriter(const Chunk& sample, Output& output) : output_(output) {
    if (output.is_terminal()) {
      throw Error(ErrorCode::bad_file,
                  "an .npz is binary, and " + output.name() + " is a terminal; name a file");
    }
    zlib_filefunc64_def table = functions();
    zip_.reset(zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &table));
    require(zip_ != nullptr);
    begin_array(sample);
  }

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    if (chunk.source != source_) {
      if (shape_.front() > 0) end_array();
      begin_array(chunk);
    }
    require(elements_.write({chunk.bytes(first).data(), chunk.array_bytes * count}));
    shape_.front() += count;
  }

  void finish() override {
    end_array();
    require(zipClose(zip_.release(), nullptr) == ZIP_OK);
    copy(archive_, [&](std::string_view bytes) { output_.write(bytes); });
  }

 private:
  static void require(bool done) {
    if (!done) refuse_with_errno("cannot write " + scratch_name());
  }

  template <class Use>
  static void copy(const Descriptor& file, Use use) {
    require(file.rewind());
    std::array<char, 1 << 16> piece{};
    while (const ssize_t size = ::read(file.get(), piece.data(), piece.size())) {
      require(size > 0);
      use(std::string_view(piece.data(), static_cast<std::size_t>(size)));
    }
  }

  std::size_t store(std::string_view bytes) override {
    return ::lseek(archive_.get(), static_cast<off_t>(position_), SEEK_SET) >= 0 && archive_.write(bytes)
               ? bytes.size()
               : 0;
  }

  void begin_array(const Chunk& chunk) {
    source_ = chunk.source;
    const Shape shape = shape_of(chunk.batches.front());
    shape_ = {0, shape.height, shape.width};
    elements_ = Descriptor::scratch();
  }

  void end_array() {
    constexpr int zip64 = 1;
    const std::string name = source_->array + ".npy";
    require(zipOpenNewFileInZip64(zip_.get(), name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr,
                                  Z_DEFLATED, Z_BEST_SPEED, zip64) == ZIP_OK);
    const auto add = [&](std::string_view bytes) {
      require(zipWriteInFileInZip(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK);
    };
    add(format_npy_header("'" + source_->dtype + "'", shape_));
    copy(elements_, add);
    require(zipCloseFileInZip(zip_.get()) == ZIP_OK);
  }

  Output& output_;
  Descriptor archive_ = Descriptor::scratch();
  std::unique_ptr<void, int (*)(zipFile)> zip_{nullptr, [](zipFile zip) { return zipClose(zip, nullptr); }};
  std::shared_ptr<const Source> source_;
  std::array<std::uint64_t, 3> shape_{};
  Descriptor elements_;
};

}  // namespace

std::unique_ptr<LevelWriter> write_npz(const Chunk& sample, Output& output) {
  return std::make_unique<NpzWriter>(sample, output);
}

}  // namespace softlock::io
