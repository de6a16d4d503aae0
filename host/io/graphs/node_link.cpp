// Node-link JSON, as NetworkX and D3 write it.
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "host/io/formats/json_errors.hpp"
#include "host/io/graphs/graphs.hpp"

namespace softlock::io {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_graph_bytes = std::size_t{32} << 20;

/// Reads the names of the first object's members, until one shows what it is.
class FirstMembers final : public nlohmann::json_sax<Json> {
 public:
  explicit FirstMembers(std::size_t size) : size_(size) {}

  std::optional<bool> is_graph = false;

  bool key(std::string& name) override {
    constexpr std::array telling = {"nodes", "links", "edges", "directed", "multigraph"};
    constexpr std::array of_maps = {"layers", "tilewidth", "jsonVersion", "defs", "__header__"};
    if (depth_ != 1) return true;
    is_graph = std::ranges::count(telling, name) != 0;
    return is_graph == false && std::ranges::count(of_maps, name) == 0;
  }

  bool start_object(std::size_t /*size*/) override { return ++depth_ > 0; }
  bool end_object() override { return --depth_ > 0; }
  bool start_array(std::size_t /*size*/) override { return depth_ > 0 || !std::exchange(listed_, true); }
  bool end_array() override { return depth_ > 0; }
  bool null() override { return depth_ > 0; }
  bool boolean(bool /*value*/) override { return depth_ > 0; }
  bool number_integer(std::int64_t /*value*/) override { return depth_ > 0; }
  bool number_unsigned(std::uint64_t /*value*/) override { return depth_ > 0; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return depth_ > 0; }
  bool string(std::string& /*text*/) override { return depth_ > 0; }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    if (offset > size_) is_graph.reset();
    return false;
  }

 private:
  std::size_t size_;
  int depth_ = 0;
  bool listed_ = false;
};

/// Null if it is absent.
const Json& member(const Json& object, const char* name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

/// NetworkX writes a tuple as a list.
std::string id_text(const Json& id, int depth = 0) {
  constexpr int max_depth = 8;
  if (id.is_string()) return id.get<std::string>();
  if (id.is_number() || id.is_boolean()) return id.dump();
  if (!id.is_array() || depth == max_depth)
    throw Fault("an id must be a string, a number or a list of those");
  std::vector<std::string> parts;
  for (const Json& part : id) parts.push_back(id_text(part, depth + 1));
  return std::string("(").append(join(parts, ", ")).append(")");
}

std::string label_of(const Json& item) {
  const auto name_of = [](const Json& name) {
    if (name.is_string() || name.is_number()) return id_text(name);
    throw Fault("'label' must be a string or a list of strings");
  };
  const Json& label = member(item, "label");
  if (!label.is_array()) return label.is_null() ? "" : name_of(label);
  std::vector<std::string> names;
  for (const Json& name : label) names.push_back(name_of(name));
  return join(names, ",");
}

/// Calls `read(item)` for each object of a list, and adds its place to any Fault.
template <class Read>
void for_each_item(const Json& root, const char* list, Read read) {
  const Json& items = member(root, list);
  if (!items.is_array()) throw Fault(std::string("a graph must have a list '") + list + "'");
  for (std::size_t i = 0; i < items.size(); ++i) {
    try {
      if (!items[i].is_object()) throw Fault("it is no object");
      read(items[i]);
    } catch (const Fault& fault) {
      throw Fault(std::string(list) + "[" + std::to_string(i) + "]: " + fault.what());
    }
  }
}

RoomGraph graph_of(const Json& root) {
  if (!root.is_object()) throw Fault("a graph must be an object with 'nodes' and 'edges'");
  const Json& directed = member(root, "directed");
  if (!directed.is_null() && !directed.is_boolean()) throw Fault("'directed' must be true or false");
  if (root.contains("links") && root.contains("edges")) throw Fault("it has both 'links' and 'edges'");

  RoomGraph graph{.directed = directed == true};
  std::unordered_map<std::string, std::uint32_t> indices;
  for_each_item(root, "nodes", [&](const Json& node) {
    const auto index = static_cast<std::uint32_t>(graph.rooms.size());
    if (index == max_rooms) throw Fault("there are over 100,000 rooms, which is the limit");
    std::string id = node.contains("id") ? id_text(node["id"]) : std::to_string(index);
    if (!indices.emplace(id, index).second) throw Fault("an earlier node has the id " + excerpt(id) + " too");
    graph.rooms.push_back({std::move(id), label_of(node)});
  });
  for_each_item(root, root.contains("links") ? "links" : "edges", [&](const Json& edge) {
    const auto room_at = [&](const char* end) {
      if (!edge.contains(end)) throw Fault(std::string("it has no '") + end + "'");
      const std::string id = id_text(edge[end]);
      const auto found = indices.find(id);
      if (found == indices.end()) throw Fault("no node has the id " + excerpt(id));
      return found->second;
    };
    graph.passages.push_back({room_at("source"), room_at("target"), label_of(edge)});
  });
  return graph;
}

}  // namespace

std::optional<bool> opens_node_link(std::string_view text) {
  FirstMembers members(text.size());
  Json::sax_parse(text.data(), text.data() + text.size(), &members);
  return members.is_graph;
}

ParsedGraph parse_node_link(std::string_view text, std::uint64_t line) {
  ParsedGraph parsed;
  try {
    if (text.size() > max_graph_bytes) throw Fault("the graph is over 32 MB, which is the limit");
    const Json root = Json::parse(text.data(), text.data() + text.size());
    if (const Json& name = member(member(root, "graph"), "name"); name.is_string()) parsed.title = name;
    parsed.graph = graph_of(root);
    return parsed;
  } catch (const Json::parse_error& error) {
    line += static_cast<std::uint64_t>(std::ranges::count(text.substr(0, error.byte - 1), '\n'));
    parsed.fault = json_cause(error);
  } catch (const Json::exception& error) {  // A number that is too large.
    parsed.fault = json_cause(error);
  } catch (const Fault& fault) {
    parsed.fault = fault.what();
  }
  parsed.fault.insert(0, "line " + std::to_string(line) + ": ");
  return parsed;
}

}  // namespace softlock::io
