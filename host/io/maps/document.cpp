#include "host/io/maps/document.hpp"
#include "host/io/formats/paths.hpp"

#include <cmath>

namespace softlock::maps {
namespace {

using io::in_quotes;

/// Above every flagged tile id, and far below where a product of two would lose digits that matter.
constexpr double largest_number = 0x1p32;

}  // namespace

const Node& Node::operator[](std::string_view member) const {
  static const Node absent;
  for (const Node* child = first; child != nullptr; child = child->next) {
    if (child->name == member) return *child;
  }
  return absent;
}

std::vector<const Node*> Node::children() const {
  std::vector<const Node*> all;
  for (const Node* child = first; child != nullptr; child = child->next) all.push_back(child);
  return all;
}

std::vector<const Node*> Node::items(std::string_view list, std::string_view element) const {
  if (const Node& listed = (*this)[list]; listed || element.empty()) return listed.children();
  std::vector<const Node*> elements = children();
  std::erase_if(elements, [&](const Node* child) { return child->name != element; });
  return elements;
}

double real_of(std::string_view text, std::string_view what) {
  const auto number = io::parse_number<double>(io::trimmed(text));
  if (!number) throw Fault(in_quotes(what) + " is " + io::excerpt(text) + ", which is not a number");
  if (!(std::abs(*number) < largest_number))
    throw Fault(in_quotes(what) + " is " + io::excerpt(text) + ", which is out of range");
  return *number;
}

double Node::real(std::string_view member, std::optional<double> absent) const {
  if (const Node& value = (*this)[member]) return real_of(value.text, member);
  if (!absent) throw Fault(in_quotes(member) + " is missing");
  return *absent;
}

std::int64_t Node::integer(std::string_view member, std::optional<std::int64_t> absent) const {
  const double number = real(member, absent);
  if (number != std::floor(number)) throw Fault(in_quotes(member) + " is not a whole number");
  return static_cast<std::int64_t>(number);
}

std::int64_t Node::positive(std::string_view member) const {
  const std::int64_t number = integer(member);
  if (number < 1 || number > INT32_MAX)
    throw Fault(in_quotes(member) + " is " + std::to_string(number) + ", which is out of range");
  return number;
}

bool Node::flag(std::string_view member) const {
  const Node& value = (*this)[member];
  return value && value.text != "false" && value.text != "0";
}

Document::Document(std::string text) {
  std::string_view content = text;
  if (content.starts_with(io::byte_order_mark)) content.remove_prefix(io::byte_order_mark.size());
  is_xml_ = !io::trimmed(content).starts_with('{') && !io::trimmed(content).starts_with('[');
  is_xml_ ? parse_xml(text, *this) : parse_json(text, *this);
}

Node& Document::add(Node::Kind kind, std::string_view name, std::string_view text) {
  if (nodes_.size() == max_nodes) {
    throw Fault("it has over " + io::with_commas(max_nodes) + " elements and values, which is the limit");
  }
  Node& node = nodes_.emplace_back(Node{std::string(name), std::string(text), kind});
  if (!open_.empty()) {
    Open& parent = open_.back();
    (parent.last_child != nullptr ? parent.last_child->next : parent.node->first) = &node;
    parent.last_child = &node;
  }
  if (kind == Node::Kind::object || kind == Node::Kind::list) {
    if (open_.size() == max_depth)
      throw Fault("it is nested over " + std::to_string(max_depth) + " deep, which is the limit");
    open_.push_back({&node, nullptr});
  }
  return node;
}

std::string line_at(std::string_view text, std::size_t offset) {
  return "line " + std::to_string(1 + std::ranges::count(text.substr(0, offset), '\n'));
}

std::filesystem::path linked_path(const Folder& folder, std::string relative) {
  if (!folder) throw Fault("a map that is not itself a file cannot refer to one");
  std::ranges::replace(relative, '\\', '/');
  const std::filesystem::path given = *folder / io::path_of(relative);
  std::error_code error;
  std::filesystem::path path = std::filesystem::canonical(given, error);
  if (error)
    throw Fault("cannot open " + io::printable(io::clipped(given.string(), 1000)) + ": " + error.message());
  if (!std::filesystem::is_regular_file(path, error)) throw Fault("it is not a plain file");
  return path;
}

Document load_linked(const std::filesystem::path& path, Allowance& work, bool first_time) {
  std::optional<std::string> text;
  try {
    io::Input input(path.string());
    input.require_text();
    text = input.read_all(io::max_document_bytes);
  } catch (const Error& error) {
    throw Fault(error.what());
  }
  if (!text) throw Fault("it is over 128 MB, which is the limit");
  first_time ? work.earn(text->size()) : work.spend(text->size());
  return Document(std::move(*text));
}

}  // namespace softlock::maps
