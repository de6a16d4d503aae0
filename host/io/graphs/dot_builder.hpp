// What the statements of DOT mean: defaults, subgraphs, chains of edges and strict graphs.
#pragma once

#include <deque>
#include <set>
#include <tuple>
#include <unordered_map>

#include "host/io/formats/strings.hpp"
#include "host/io/graphs/graphs.hpp"

namespace softlock::io {

/// Its calls throw a Fault for what is over a limit, or could be misread.
class DotBuilder {
 public:
  RoomGraph graph;
  bool strict = false;

  void set_attribute(const std::string& key, const std::string& value) {
    if (key == "label") given_.label = value == "\\N" ? "" : value;  // Graphviz writes its default so.
    if (key == "dir") given_.dir = value;
    if (key == "key") given_.key = value;
  }

  void set_defaults(bool of_edges) {
    Scope& scope = scopes_.back();
    (of_edges ? scope.edges : scope.nodes).take(given_);
    if (scope.subgraph != nullptr) (of_edges ? scope.subgraph->edges : scope.subgraph->nodes).take(given_);
    given_ = {};
  }

  void drop_attributes() { given_ = {}; }

  /// A subgraph whose name has been used in the same place is opened again.
  void open_subgraph(const std::optional<std::string>& name) {
    if (scopes_.size() > max_depth) throw Fault("subgraphs are nested over 64 deep, which is the limit");
    Subgraph* unnamed = nullptr;
    Subgraph*& subgraph = name ? named_[{scopes_.back().subgraph, *name}] : unnamed;
    if (subgraph == nullptr) subgraph = &subgraphs_.emplace_back();
    Scope scope{subgraph, scopes_.back().nodes, scopes_.back().edges};
    scope.nodes.take(subgraph->nodes);
    scope.edges.take(subgraph->edges);
    spend(sizeof(Subgraph) + scope.nodes.bytes() + scope.edges.bytes());
    scopes_.push_back(std::move(scope));
  }

  void close_subgraph() {
    const Subgraph* subgraph = scopes_.back().subgraph;
    scopes_.pop_back();
    scopes_.back().ends.push_back({{}, subgraph});
  }

  /// `first` is false after a comma.
  void add_node(const std::string& id, bool first) {
    Scope& scope = scopes_.back();
    const auto [found, fresh] = indices_.try_emplace(id, static_cast<std::uint32_t>(graph.rooms.size()));
    if (fresh && graph.rooms.size() == max_rooms)
      throw Fault("it has over 100,000 rooms, which is the limit");
    if (fresh) graph.rooms.push_back({id, label_of(scope.nodes)});
    spend(entry_bytes * (scopes_.size() - 1) + sizeof(End));
    for (const Scope& around : scopes_) {
      if (around.subgraph != nullptr) around.subgraph->members.insert(found->second);
    }
    if (first) scope.ends.emplace_back();
    scope.ends.back().rooms.push_back(found->second);
  }

  void end_statement() {
    std::vector<End> ends = std::exchange(scopes_.back().ends, {});
    if (ends.size() == 1 && given_.label) {
      for (const std::uint32_t room : ends[0].rooms) graph.rooms[room].label = label_of(given_);
    }
    if (ends.size() > 1) require_plain_direction();
    for (End& end : ends) {
      if (ends.size() == 1 || end.subgraph == nullptr) continue;
      end.rooms.assign(end.subgraph->members.begin(), end.subgraph->members.end());
      spend(end.rooms.size() * sizeof(std::uint32_t));
    }
    for (std::size_t i = 1; i < ends.size(); ++i) {
      for (const std::uint32_t from : ends[i - 1].rooms) {
        for (const std::uint32_t to : ends[i].rooms) add_edge(from, to);
      }
    }
    given_ = {};
  }

 private:
  static constexpr std::size_t max_depth = 64;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;
  static constexpr std::size_t entry_bytes = 48;  ///< About what an entry of a set takes.

  struct Attributes {
    std::optional<std::string> label{};
    std::optional<std::string> dir{};
    std::optional<std::string> key{};

    void take(const Attributes& other) {
      if (other.label) label = other.label;
      if (other.dir) dir = other.dir;
    }
    [[nodiscard]] std::size_t bytes() const { return (label ? label->size() : 0) + (dir ? dir->size() : 0); }
  };

  struct Subgraph {
    std::set<std::uint32_t> members{};
    Attributes nodes{};  ///< The defaults that it sets itself.
    Attributes edges{};
  };

  /// What stands on one side of an arrow.
  struct End {
    std::vector<std::uint32_t> rooms{};
    const Subgraph* subgraph = nullptr;  ///< It stands for the rooms that it has when the statement ends.
  };

  struct Scope {
    Subgraph* subgraph = nullptr;
    Attributes nodes{};  ///< The defaults in force.
    Attributes edges{};
    std::vector<End> ends{};  ///< Of the statement in hand.
  };

  void spend(std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > max_bytes) throw Fault("it takes over 256 MB when written out in full, which is the limit");
  }

  std::string label_of(const Attributes& attributes) {
    spend(attributes.bytes());
    return attributes.label.value_or("");
  }

  /// `dir` only moves the arrowheads of a drawing, but whoever writes it may well mean more.
  void require_plain_direction() const {
    const std::optional<std::string>& dir = given_.dir ? given_.dir : scopes_.back().edges.dir;
    if (!dir || dir->empty() || (graph.directed ? dir == "forward" : dir == "none" || dir == "both")) return;
    throw Fault("dir=" + excerpt(*dir) +
                " changes only how an edge is drawn; in a digraph, write an edge for each way that it leads");
  }

  /// In a strict graph, or with a `key`, an edge that is written again is the same edge.
  void add_edge(std::uint32_t from, std::uint32_t to) {
    spend(entry_bytes + (given_.key ? given_.key->size() : 0));
    if (strict || given_.key) {
      const bool swapped = !graph.directed && to < from;
      const auto [found, fresh] = edges_.try_emplace(
          {swapped ? to : from, swapped ? from : to, strict ? "" : *given_.key}, graph.passages.size());
      if (!fresh && given_.label) graph.passages[found->second].label = label_of(given_);
      if (!fresh) return;
    }
    if (graph.passages.size() == max_passages)
      throw Fault("it has over 400,000 passages, which is the limit");
    graph.passages.push_back({from, to, label_of(given_.label ? given_ : scopes_.back().edges)});
  }

  Attributes given_;  ///< In the statement in hand.
  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  std::deque<Subgraph> subgraphs_;
  std::map<std::pair<const Subgraph*, std::string>, Subgraph*> named_;
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string>, std::size_t> edges_;
  std::size_t spent_ = 0;
};

}  // namespace softlock::io
