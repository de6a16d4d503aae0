// XML and JSON as one kind of tree, so that Tiled's two formats have one reader.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/maps/limits.hpp"

namespace softlock::maps {

/// An element, an attribute or a JSON value. Accessors throw a Fault, which names the member, for a bad
/// value.
struct Node {
  enum class Kind : std::uint8_t { absent, null, scalar, object, list };

  std::string name{};
  std::string
      text{};  ///< Of a JSON list, the numbers in it with commas between; they are not among its children.
  Kind kind = Kind::absent;
  Node* first = nullptr;
  Node* next = nullptr;

  explicit operator bool() const { return kind > Kind::null; }

  /// The first child of that name, or an absent node.
  const Node& operator[](std::string_view member) const;

  [[nodiscard]] std::vector<const Node*> children() const;

  /// The items of a JSON list, or else the XML elements of another name.
  [[nodiscard]] std::vector<const Node*> items(std::string_view list, std::string_view element = {}) const;

  /// Without a default, the member must be there. Both are small enough to add and multiply safely.
  [[nodiscard]] double real(std::string_view member, std::optional<double> absent = {}) const;
  [[nodiscard]] std::int64_t integer(std::string_view member, std::optional<std::int64_t> absent = {}) const;
  [[nodiscard]] std::int64_t positive(std::string_view member) const;

  [[nodiscard]] bool flag(std::string_view member) const;
};

/// A number of pixels or cells. `what` is for the message.
double real_of(std::string_view text, std::string_view what);

class Document {
 public:
  /// Parses XML or JSON, whichever it is. Throws a Fault.
  explicit Document(std::string text);

  [[nodiscard]] const Node& root() const { return nodes_.front(); }
  [[nodiscard]] bool is_xml() const { return is_xml_; }

  /// For the parsers: adds a child to the innermost open node. Objects and lists stay open until close().
  Node& add(Node::Kind kind, std::string_view name, std::string_view text = {});
  void close() { open_.pop_back(); }
  [[nodiscard]] Node* innermost() const { return open_.empty() ? nullptr : open_.back().node; }

 private:
  struct Open {
    Node* node;
    Node* last_child;
  };

  std::deque<Node> nodes_;
  std::vector<Open> open_;
  bool is_xml_ = false;
};

void parse_xml(std::string& text, Document& document);
void parse_json(const std::string& text, Document& document);

/// "line 12", for an offset in some text.
std::string line_at(std::string_view text, std::size_t offset);

/// Where the paths in a document start from. Without one, they are not followed.
using Folder = std::optional<std::filesystem::path>;

/// The path of a file that a document refers to. Throws a Fault.
std::filesystem::path linked_path(const Folder& folder, std::string relative);

/// Reads and parses such a file. The first reading adds to the allowance of `work`, and each later one uses
/// some.
Document load_linked(const std::filesystem::path& path, Allowance& work, bool first_time = true);

/// Runs `action`, and puts "`place()`: " before the message of any Fault.
template <class Place, class Action>
auto within(Place place, Action action) {
  try {
    return action();
  } catch (const Fault& fault) {
    throw Fault(place() + ": " + fault.what());
  }
}

/// As within(), for a place such as "layer 'Walls'".
template <class Action>
auto within(std::string_view noun, std::string_view name, Action action) {
  return within([&] { return std::string(noun) + " " + io::excerpt(name); }, action);
}

}  // namespace softlock::maps
