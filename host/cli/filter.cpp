#include <array>
#include <charconv>

#include "host/cli/copy.hpp"
#include "host/cli/run.hpp"
#include "host/io/formats/floors.hpp"

namespace softlock::cli {
namespace {

/// Writes level numbers: an int64 array if the file's name ends in .npy, and otherwise one a line.
class IndexWriter {
 public:
  explicit IndexWriter(io::Output& output) : output_(output) {
    if (io::format_of_path(output.name()) == FileFormat::npy)
      array_.emplace(output, "'<i8'", std::vector<std::uint64_t>());
  }

  void write(std::uint64_t index) {
    if (array_) return array_->append(std::span<const std::uint64_t>(&index, 1));
    std::array<char, 21> line{};
    char* end = std::to_chars(line.data(), &line.back(), index).ptr;
    *end = '\n';
    output_.write({line.data(), end + 1});
  }

  void finish() {
    if (array_) array_->finish();
  }

 private:
  io::Output& output_;
  std::optional<io::NpyWriter> array_;
};

/// Sends each level to its output.
class Sieve {
 public:
  Sieve(Outputs& outputs, const FilterArguments& paths)
      : passing_output_(outputs.open("--output", paths.output)),
        rejects_output_(outputs.open_if_given("--rejects", paths.rejects)) {
    if (paths.indices) indices_.emplace(outputs.open("--indices", *paths.indices));
  }

  void sift(const Chunk& chunk, std::span<const Verdict> verdicts) {
    if (!passing_) {
      passing_ = start_copy(chunk, passing_output_);
      if (rejects_output_ != nullptr) rejects_ = start_copy(chunk, *rejects_output_);
    }
    for (std::size_t begin = 0, end = 0; begin < verdicts.size(); begin = end) {
      const bool passed = verdicts[begin].passed();
      while (end < verdicts.size() && verdicts[end].passed() == passed) ++end;
      if (const auto& writer = passed ? passing_ : rejects_) writer->write(chunk, begin, end - begin);
      for (std::size_t i = begin; passed && indices_ && i < end; ++i) indices_->write(chunk.first + i);
    }
  }

  void finish() {
    passing_->finish();
    if (rejects_) rejects_->finish();
    if (indices_) indices_->finish();
  }

  [[nodiscard]] std::string describe(const report::Tally& tally) const {
    std::string text =
        "\nWrote " + io::counted(tally.passed, "level") + " to " + io::printable(passing_output_.name());
    if (rejects_output_ != nullptr) {
      text += ", and " + io::counted(tally.levels() - tally.passed, "reject") + " to " +
              io::printable(rejects_output_->name());
    }
    return text + "\n";
  }

 private:
  io::Output& passing_output_;
  io::Output* rejects_output_;
  std::unique_ptr<io::LevelWriter> passing_;
  std::unique_ptr<io::LevelWriter> rejects_;
  std::optional<IndexWriter> indices_;
};

}  // namespace

ExitCode filter(const CheckArguments& arguments, const FilterArguments& paths) {
  Run run(arguments);
  if (io::joins_floors(run.legend(), arguments.reading))
    throw Error(ErrorCode::bad_option,
                "--join makes one level of a file, so there is nothing to filter; use 'check'");
  Sieve sieve(run.outputs(), paths);
  const auto reader = open_levels(arguments.files.front(), run.legend(), arguments.reading);
  run.judge(*reader,
            [&](const Chunk& chunk, std::span<const Verdict> verdicts) { sieve.sift(chunk, verdicts); });
  if (run.tally().levels() == 0) {
    Chunk empty;
    reader->read(empty);  // For its source.
    sieve.sift(empty, {});
    run.add_empty_files();
  } else if (run.tally().invalid == run.tally().levels()) {
    run.summarise();
    run.conclude();
    complain("no level is valid, so no file was written");
    return trouble;
  }
  sieve.finish();
  run.summarise(sieve.describe(run.tally()));
  run.commit();
  run.conclude();
  return success;
}

}  // namespace softlock::cli
