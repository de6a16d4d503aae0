#include "host/io/formats/npy_header.hpp"

#include <algorithm>
#include <set>

#include "host/io/formats/strings.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t max_header_bytes = std::size_t{1} << 20;

/// Reads the Python literal `{'descr': '<i4', 'fortran_order': False, 'shape': (3, 16, 16), }`.
class DictionaryParser {
 public:
  DictionaryParser(const Input& input, std::string_view text) : input_(input), rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::set<std::string_view> seen;
    expect("{");
    read_list("}", [&] {
      const std::string_view key = string();
      seen.insert(key);
      expect(":");
      if (key == "descr") {
        header.has_fields = accept("[");
        if (header.has_fields) skip_fields();
        header.dtype = header.has_fields ? "" : string();
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        if (!header.fortran_order) expect("False");
      } else if (key == "shape") {
        expect("(");
        header.shape.clear();
        read_list(")", [&] { header.shape.push_back(number()); });
      } else {
        refuse("'descr', 'fortran_order' or 'shape' in place of " + in_quotes(key));
      }
    });
    if (seen.size() != 3) refuse("all of 'descr', 'fortran_order' and 'shape'");
    return header;
  }

 private:
  [[noreturn]] void refuse(const std::string& expected) const {
    input_.refuse("its .npy header is damaged: expected " + expected);
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(in_quotes(token));
  }

  template <class ReadItem>
  void read_list(std::string_view closer, ReadItem read_item) {
    while (!accept(closer)) {
      read_item();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view string() {
    const bool doubled = accept("\"");
    if (!doubled) expect("'");
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != (doubled ? '"' : '\'')) end += rest_[end] == '\\' ? 2 : 1;
    const std::string_view text = rest_.substr(0, end);
    if (text.size() == rest_.size()) refuse("a closing quote");
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  /// Passes the rest of a list of fields, which may hold other such lists.
  void skip_fields() {
    for (std::size_t depth = 1; depth > 0;) {
      rest_.remove_prefix(std::min(rest_.find_first_of("[]'\""), rest_.size()));
      if (accept("[")) {
        ++depth;
      } else if (accept("]")) {
        --depth;
      } else {
        string();
      }
    }
  }

  std::uint64_t number() {
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    const auto value = parse_number<std::uint64_t>(digits);
    if (!value) refuse("a length in 'shape'");
    rest_.remove_prefix(digits.size());
    accept("L");  // Python 2's long integers.
    return *value;
  }

  const Input& input_;
  std::string_view rest_;
};

std::string read_header_part(Input& input, std::size_t size) {
  std::string bytes(size, '\0');
  if (input.read(bytes) != size) input.refuse("it is truncated inside its .npy header");
  return bytes;
}

}  // namespace

NpyHeader read_npy_header(Input& input) {
  const auto version =
      static_cast<unsigned char>(read_header_part(input, npy_magic.size() + 2)[npy_magic.size()]);
  if (version < 1 || version > 3) {
    input.refuse("it is .npy version " + std::to_string(version) + "; versions 1 to 3 can be read");
  }
  std::size_t size = 0;
  unsigned shift = 0;
  for (const char byte : read_header_part(input, version == 1 ? 2 : 4)) {
    size |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (size > max_header_bytes) input.refuse("its .npy header is damaged: it claims " + counted(size, "byte"));
  return DictionaryParser(input, read_header_part(input, size)).parse();
}

std::string format_npy_shape(std::span<const std::uint64_t> shape) {
  std::vector<std::string> lengths;
  for (const std::uint64_t length : shape) lengths.push_back(std::to_string(length));
  return std::string("(").append(join(lengths, ", ")).append(shape.size() == 1 ? ",)" : ")");
}

std::string format_npy_header(std::string_view descr, std::span<const std::uint64_t> shape) {
  constexpr std::size_t prefix_bytes = npy_magic.size() + 4;
  constexpr std::size_t count_digits = 21;
  constexpr std::size_t alignment = 64;
  std::string text = "{'descr': ";
  text.append(descr)
      .append(", 'fortran_order': False, 'shape': ")
      .append(format_npy_shape(shape))
      .append(", }");
  text.append(count_digits - std::to_string(shape.front()).size(), ' ');
  text.append(alignment - 1 - (prefix_bytes + text.size()) % alignment, ' ').append("\n");
  std::string header(npy_magic);
  header += {'\1', '\0', static_cast<char>(text.size() & 255), static_cast<char>(text.size() >> 8)};
  return header + text;
}

}  // namespace softlock::io
