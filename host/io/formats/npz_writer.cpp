#include <set>

#include "host/io/formats/npy_header.hpp"
#include "host/io/formats/strings.hpp"
#include "host/io/formats/writers.hpp"
#include "host/io/formats/zip_file.hpp"

namespace softlock::io {
namespace {

/// An array's count comes before its elements, and a member's size before its bytes, so both the array and
/// the archive wait in temporary files.
class NpzWriter final : public LevelWriter, ZipStorage {
 public:
  NpzWriter(const std::shared_ptr<const Source>& source, Output& output, Copy copy)
      : output_(output), copy_(copy) {
    if (output.is_terminal()) {
      throw Error(ErrorCode::bad_file,
                  "an .npz is binary, and " + output.name() + " is a terminal; name a file");
    }
    zlib_filefunc64_def table = functions();
    zip_.reset(zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &table));
    require(zip_ != nullptr);
    begin_array(source);
  }

  void write(const Chunk& chunk, std::size_t first, std::size_t count) override {
    if (chunk.source != source_) {
      if (shape_.front() > 0) end_array();
      begin_array(chunk.source);
    }
    require(elements_.write({chunk.bytes(first).data(), chunk.array_bytes * count}));
    shape_.front() += count;
  }

  void keep_other_arrays(const std::string& path) override { original_ = path; }

  void finish() override {
    end_array();
    if (original_) copy_other_members();
    require(zipClose(zip_.release(), nullptr) == ZIP_OK);
    replay(archive_, [&](std::string_view bytes) { output_.write(bytes); });
  }

 private:
  static void require(bool done) {
    if (!done) refuse_with_errno("cannot write " + scratch_name());
  }

  std::size_t store(std::string_view bytes) override {
    return archive_.seek(static_cast<std::int64_t>(position_)) && archive_.write(bytes) ? bytes.size() : 0;
  }

  void begin_array(const std::shared_ptr<const Source>& source) {
    source_ = source;
    shape_ = source->level_shape;
    shape_.insert(shape_.begin(), 0);
    elements_ = Descriptor::scratch();
  }

  /// If `as_stored`, its bytes are compressed already.
  void begin_member(const std::string& name, int method, bool as_stored) {
    constexpr int zip64 = 1;
    constexpr uLong name_is_utf8 = 1U << 11;  // Without this flag, a name is in code page 437.
    const uLong flags = valid_utf8(name) == name ? name_is_utf8 : 0;
    require(zipOpenNewFileInZip4_64(zip_.get(), name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr,
                                    method, Z_BEST_SPEED, as_stored ? 1 : 0, -MAX_WBITS, DEF_MEM_LEVEL,
                                    Z_DEFAULT_STRATEGY, nullptr, 0, 0, flags, zip64) == ZIP_OK);
    members_.insert(name);
  }

  void add_to_member(std::string_view bytes) {
    require(zipWriteInFileInZip(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK);
  }

  void copy_other_members() {
    ZipInput original{Input(*original_)};
    original.for_each_member([&](const std::string& name, const unz_file_info64& facts) {
      if (members_.contains(name)) return;
      begin_member(name, static_cast<int>(facts.compression_method), true);
      original.read_stored([this](std::string_view bytes) { add_to_member(bytes); });
      require(zipCloseFileInZipRaw64(zip_.get(), facts.uncompressed_size, facts.crc) == ZIP_OK);
    });
  }

  void end_array() {
    begin_member(source_->array + ".npy", Z_DEFLATED, false);
    const auto add = [this](std::string_view bytes) { add_to_member(bytes); };
    const bool has_batch_axis = source_->batched || copy_ == Copy::some;
    add(format_npy_header("'" + source_->dtype + "'", has_batch_axis ? shape_ : source_->level_shape));
    replay(elements_, add);
    require(zipCloseFileInZip(zip_.get()) == ZIP_OK);
  }

  Output& output_;
  Copy copy_;
  Descriptor archive_ = Descriptor::scratch();
  std::unique_ptr<void, int (*)(zipFile)> zip_{nullptr, [](zipFile zip) { return zipClose(zip, nullptr); }};
  std::shared_ptr<const Source> source_;
  std::vector<std::uint64_t> shape_;
  Descriptor elements_;
  std::set<std::string> members_;
  std::optional<std::string> original_;
};

}  // namespace

std::unique_ptr<LevelWriter> write_npz(const std::shared_ptr<const Source>& source, Output& output,
                                       Copy copy) {
  return std::make_unique<NpzWriter>(source, output, copy);
}

}  // namespace softlock::io
