#include <pugixml.hpp>

#include "host/io/maps/document.hpp"

namespace softlock::maps {
namespace {

/// Document::add() limits the depth.
void copy(const pugi::xml_node& element, Document& document) {
  Node& node = document.add(Node::Kind::object, element.name());
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    document.add(Node::Kind::scalar, attribute.name(), attribute.value());
  }
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() == pugi::node_element) {
      copy(child, document);
    } else {
      node.text += child.value();
    }
  }
  document.close();
}

}  // namespace

void parse_xml(std::string& text, Document& document) {
  // pugixml builds its own tree first, with up to two nodes for each tag.
  std::size_t nodes = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    nodes += text[at] == '<' ? 2 : text[at] == '=' && text[at + 1] != '=' ? 1 : 0;
  }
  if (nodes > max_nodes)
    throw Fault("it has over " + io::with_commas(max_nodes) +
                " values and tags, a tag counting as two, which is the limit; save its layers as CSV");

  pugi::xml_document xml;
  const pugi::xml_parse_result result = xml.load_buffer(text.data(), text.size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    throw Fault(line_at(text, static_cast<std::size_t>(result.offset)) +
                ": not valid XML, or truncated: " + io::lowered(result.description()));
  }
  std::string().swap(text);
  copy(xml.document_element(), document);
}

}  // namespace softlock::maps
