#include "host/cli/splicer.hpp"

#include <stdexcept>
#include <utility>

#include "host/io/formats/fences.hpp"
#include "host/io/formats/readers.hpp"

namespace softlock::cli {

std::vector<std::string_view> lines_of(std::string_view text, char line_end) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = io::take_until(text, line_end);
    lines.push_back(line.substr(0, line.find_last_not_of('\r') + 1));
  }
  return lines;
}

std::unique_ptr<LevelReader> Splicer::open(io::Input input, const Legend& legend,
                                           const ReadOptions& options) {
  active = true;
  input.tee([this](std::string_view bytes) {
    if (active) text_.append(bytes);
  });
  const FileFormat format = io::detect_format(input, legend);
  if (!is_document(format)) stop();
  if (active && input.head() != text_) origins_ = io::origins_of_lines(text_, legend);
  return io::with_placements(io::read_as(format, std::move(input), legend, options), legend, options);
}

void Splicer::copy_to(std::size_t end) {
  const std::string_view bytes = std::string_view(text_).substr(copied_, end - copied_);
  line_ += static_cast<std::uint64_t>(std::ranges::count(bytes, line_end_));
  copied_ = end;
  sink(bytes);
}

std::size_t Splicer::find_line(std::uint64_t line) const {
  if (!origins_.empty())
    return line <= origins_.size() ? std::max(copied_, origins_[line - 1]) : text_.size();
  std::size_t at = copied_;
  for (std::uint64_t now = line_; now < line; ++now)
    at = std::min(text_.find(line_end_, at), text_.size() - 1) + 1;
  return at;
}

void Splicer::write(const Chunk& chunk, std::size_t index, const std::optional<std::string>& edited) {
  line_end_ = chunk.source->newline.back();
  const std::string_view bytes = chunk.bytes(index);
  const bool in_json = is_json(chunk.source->format);
  const std::uint64_t first = chunk.blocks[index].line;
  std::size_t count = shape_of(chunk.level(index)).height;
  // Levels of JSON may share a line, so each is looked for. In the others, the rows are the last lines.
  if (edited || in_json) {
    const std::vector<std::string_view> old = lines_of(bytes, line_end_);
    const std::vector<std::string_view> made = edited ? lines_of(*edited, line_end_) : old;
    if (in_json) count = old.size();
    for (std::size_t y = 0, i = old.size() - count; y < count; ++y, ++i) {
      const std::size_t at = text_.find(old[i], find_line(first + y));
      if (at == std::string::npos) throw std::logic_error("a level's line is not in its file");
      copy_to(at);
      sink(made.at(i));
      copied_ += old[i].size();
    }
  }
  if (bytes.ends_with(line_end_)) copy_to(find_line(first + count));
  if (origins_.empty() && copied_ > text_.size() / 2) text_.erase(0, std::exchange(copied_, 0));
}

}  // namespace softlock::cli
