#include "host/io/formats/scanner.hpp"

#include <algorithm>
#include <utility>

namespace softlock::io {

Scanner::Scanner(Input input) : input_(std::move(input)), line_end_(input_.newline().back()) {
  if (input_.head().starts_with(byte_order_mark)) input_.read({buffer_.data(), byte_order_mark.size()});
}

std::string_view Scanner::ahead() {
  if (rest_.empty()) rest_ = {buffer_.data(), input_.read_some(buffer_)};
  return rest_;
}

void Scanner::skip(std::size_t bytes) {
  line_ += static_cast<std::uint64_t>(std::ranges::count(rest_.substr(0, bytes), line_end_));
  rest_.remove_prefix(bytes);
}

std::optional<char> Scanner::next_mark() {
  while (!ahead().empty()) {
    skip(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.empty()) return rest_.front();
  }
  return std::nullopt;
}

void Scanner::take(std::size_t bytes, std::vector<char>& text, std::size_t level) {
  if (text.size() + bytes - level > max_document_bytes) {
    input_.refuse("line " + std::to_string(line_) + ": a level goes on for over 128 MB, which is the limit");
  }
  text.insert(text.end(), rest_.data(), rest_.data() + bytes);
  skip(bytes);
}

std::optional<std::string_view> Scanner::take_line(std::vector<char>& text, std::size_t level) {
  const std::size_t begin = text.size();
  for (std::size_t end = std::string_view::npos; end == std::string_view::npos && !ahead().empty();) {
    end = rest_.find(line_end_);
    take(std::min(end, rest_.size() - 1) + 1, text, level);
  }
  if (text.size() == begin) return std::nullopt;
  std::string_view line(&text[begin], text.size() - begin);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());  // Of a joined file.
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

std::optional<double> Scanner::progress() const {
  if (input_.size().value_or(0) == 0) return std::nullopt;
  return static_cast<double>(input_.position() - rest_.size()) / static_cast<double>(*input_.size());
}

ScanningReader::ScanningReader(Input input, FileFormat format)
    : source_(std::make_shared<Source>(Source{input.name(), format, {}, input.newline(), !input.size()})),
      scanner_(std::move(input)) {}

bool ScanningReader::fill(Chunk& chunk, ChunkLimit limit) {
  chunk.stored.clear();
  while (read_level(chunk, levels_)) {
    // Padding can make a level far larger than its text.
    const std::size_t bytes = std::max(chunk.stored.size(), levels_.bytes() / sizeof(std::int64_t));
    if (bytes >= limit.bytes || levels_.count() >= limit.levels || scanner_.stalled()) break;
  }
  levels_.finish(chunk);
  if (chunk.count == 0 && first_ == 0 && !may_be_empty()) scanner_.input().refuse("it holds no levels");
  chunk.source = source_;
  chunk.first = std::exchange(first_, first_ + chunk.count);
  chunk.progress = scanner_.progress();
  return chunk.count > 0;
}

}  // namespace softlock::io
