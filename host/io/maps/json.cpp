#include <nlohmann/json.hpp>

#include "host/io/formats/json_errors.hpp"
#include "host/io/maps/document.hpp"

namespace softlock::maps {
namespace {

/// What LDtk keeps for itself, which is most of a project's bulk.
bool is_editor_data(std::string_view key) {
  constexpr std::array keys = {"autoLayerTiles", "autoRuleGroups", "realEditorValues",
                               "__neighbours",   "__tile",         "__smartColor"};
  return std::ranges::find(keys, key) != keys.end();
}

/// Takes the parser's events.
class TreeEvents {
 public:
  TreeEvents(std::string_view text, Document& document) : text_(text), document_(document) {}

  bool null() { return add(Node::Kind::null, "null"); }
  bool boolean(bool value) { return add(Node::Kind::scalar, value ? "true" : "false"); }
  bool string(const std::string& text) { return add(Node::Kind::scalar, text); }
  bool number_integer(std::int64_t number) { return add_number(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return add_number(std::to_string(number)); }
  bool number_float(double, const std::string& text) { return add_number(text); }
  bool start_object(std::size_t) { return open(Node::Kind::object); }
  bool start_array(std::size_t) { return open(Node::Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }

  bool key(const std::string& name) {
    key_ = name;
    return true;
  }

  [[nodiscard]] bool parse_error(std::size_t offset, const std::string&, const std::exception& error) const {
    const bool several = std::string_view(error.what()).ends_with("unexpected '{'; expected end of input");
    throw Fault(line_at(text_, offset - 1) + ": " +
                (several ? "it holds several JSON objects, but levels are nested lists; take those out "
                           "first, as with jq -c .level"
                         : io::json_cause(error)));
  }

 private:
  bool add(Node::Kind kind, std::string_view text) {
    if (skipped_depth_ == 0) document_.add(kind, key_, text);
    key_.clear();
    return true;
  }

  bool add_number(std::string_view digits) {
    Node* list = document_.innermost();
    if (skipped_depth_ > 0 || list == nullptr || list->kind != Node::Kind::list)
      return add(Node::Kind::scalar, digits);
    if (!list->text.empty()) list->text += ',';
    list->text += digits;
    return true;
  }

  bool open(Node::Kind kind) {
    if (skipped_depth_ > 0 || is_editor_data(key_)) ++skipped_depth_;
    if (skipped_depth_ > max_depth)
      throw Fault("it is nested over " + std::to_string(max_depth) + " deep, which is the limit");
    return add(kind, {});
  }

  bool close() {
    if (skipped_depth_ == 0) document_.close();
    if (skipped_depth_ > 0) --skipped_depth_;
    return true;
  }

  std::string_view text_;
  Document& document_;
  std::string key_;
  std::size_t skipped_depth_ = 0;
};

}  // namespace

void parse_json(const std::string& text, Document& document) {
  TreeEvents events(text, document);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &events);
}

}  // namespace softlock::maps
