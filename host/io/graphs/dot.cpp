// Parses DOT with PEGTL, and tells a DotBuilder what it finds.
#include "host/io/graphs/dot_builder.hpp"
#include "host/io/graphs/dot_grammar.hpp"

namespace softlock::io {
namespace {

namespace pegtl = tao::pegtl;
using Text = pegtl::memory_input<pegtl::tracking_mode::lazy, pegtl::eol::lf_crlf, const char*>;

Text text_of(std::string_view text) { return {text.data(), text.data() + text.size(), ""}; }

struct State {
  DotBuilder builder{};
  const char* place = nullptr;  ///< What a fault would be blamed on.
  const char* end = nullptr;
  bool can_go_on = true;  ///< After a fault.
  std::string id{};       ///< The last that was read.
  std::string key{};
  std::string title{};
  std::optional<std::string> block_name{};
};

/// Only a quote and a line end can be escaped.
void append_unquoted(std::string& id, std::string_view quoted) {
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      id += quoted[i];
    } else if (quoted[++i] == '"') {
      id += '"';
    } else if (quoted.substr(i).starts_with("\r\n")) {
      ++i;
    } else if (quoted[i] != '\n') {
      id.append(quoted.substr(i - 1, 2));
    }
  }
}

// There is an act() for each rule that means something. It gets the text that the rule matched.

template <const char* What>
void act(dot::Missing<What> /*rule*/, std::string_view text, State& state) {
  state.place = text.data();
  const std::string_view found = first_line({text.data(), state.end});
  throw Fault(std::string("not valid DOT: expected ") + What + ", but found " +
              (text.data() == state.end ? "the end" : in_quotes(clipped(found, 20))));
}

void act(dot::EndlessComment /*rule*/, std::string_view text, State& state) {
  state.place = text.data();
  state.can_go_on = false;
  throw Fault("not valid DOT: a comment is never closed");
}

void act(dot::Bare /*rule*/, std::string_view text, State& state) {
  state.place = text.data();
  state.id = text;
}

void act(dot::Html /*rule*/, std::string_view text, State& state) {
  act(dot::Bare{}, text.substr(1, text.size() - 2), state);
}

void act(dot::Quoted /*rule*/, std::string_view text, State& state) {
  act(dot::Bare{}, text.substr(0, 0), state);
  append_unquoted(state.id, text);
}

void act(dot::Arrow /*rule*/, std::string_view text, State& state) {
  state.place = text.data();
  if (state.builder.graph.directed == (text == "->")) return;
  throw Fault(text == "->" ? "not valid DOT: '->' is for a digraph, and this is a graph"
                           : "not valid DOT: '--' is for a graph, and this is a digraph");
}

void act(dot::Opening /*rule*/, std::string_view text, State& state) {
  state.place = text.data();
  state.builder.open_subgraph(std::exchange(state.block_name, std::nullopt));
}

void act(dot::MoreQuoted /*rule*/, std::string_view text, State& state) { append_unquoted(state.id, text); }

// These need no text.
void act(dot::Strict /*rule*/, State& state) { state.builder.strict = true; }
void act(dot::Digraph /*rule*/, State& state) { state.builder.graph.directed = true; }
void act(dot::Title /*rule*/, State& state) { state.title = state.id; }
void act(dot::Key /*rule*/, State& state) { state.key = state.id; }
void act(dot::Value /*rule*/, State& state) { state.builder.set_attribute(state.key, state.id); }
void act(dot::Defaults<dot::Graph> /*rule*/, State& state) { state.builder.drop_attributes(); }
void act(dot::Defaults<dot::Node> /*rule*/, State& state) { state.builder.set_defaults(false); }
void act(dot::Defaults<dot::Edge> /*rule*/, State& state) { state.builder.set_defaults(true); }
void act(dot::BlockName /*rule*/, State& state) { state.block_name = state.id; }
void act(dot::Block /*rule*/, State& state) { state.builder.close_subgraph(); }
void act(dot::FirstNode /*rule*/, State& state) { state.builder.add_node(state.id, true); }
void act(dot::NextNode /*rule*/, State& state) { state.builder.add_node(state.id, false); }
void act(dot::Chain /*rule*/, State& state) { state.builder.end_statement(); }

template <class Rule>
struct Action : pegtl::nothing<Rule> {};

template <class Rule>
requires requires(Rule rule, std::string_view text, State& state) { act(rule, text, state); }
struct Action<Rule> {
  template <class Match>
  static void apply(const Match& match, State& state) {
    act(Rule{}, match.string_view(), state);
  }
};

template <class Rule>
requires requires(Rule rule, State& state) { act(rule, state); }
struct Action<Rule> {
  static void apply0(State& state) { act(Rule{}, state); }
};

std::uint64_t count_lines(const char* begin, const char* end) {
  return static_cast<std::uint64_t>(std::count(begin, end, '\n'));
}

/// The offset of the first line that opens a graph, from the one that holds `fault` on, or else the size.
std::size_t next_opening(std::string_view text, std::size_t first_line_start, std::size_t fault) {
  constexpr std::size_t longest_header = 256;
  const std::size_t from = std::max(first_line_start, text.substr(0, fault).rfind('\n') + 1);
  for (std::size_t at = text.find('\n', std::max(from, first_line_start + 1) - 1); at < text.size();
       at = text.find('\n', at + 1)) {
    const std::string_view line = trimmed(text.substr(at + 1, longest_header));
    if (!line.empty() && is_letter(line.front()) && opens_dot(line)) return at + 1;
  }
  return text.size();
}

}  // namespace

bool opens_dot(std::string_view text) {
  return pegtl::parse<pegtl::seq<dot::Gap, dot::Header, pegtl::one<'{'>>>(text_of(text));
}

std::string_view DotParser::next(ParsedGraph& parsed) {
  Text text = text_of(rest_);
  pegtl::parse<dot::Gap>(text);
  if (text.empty()) return {};
  const char* const header = text.current();
  graph_line_ = line_ + count_lines(rest_.data(), header);

  State state{.place = header, .end = text.end()};
  std::size_t length = rest_.size();
  try {
    pegtl::parse<pegtl::seq<dot::Gap, dot::Whole>, Action>(text, state);
    parsed = {std::move(state.builder.graph), std::move(state.title)};
    length = static_cast<std::size_t>(text.current() - rest_.data());
  } catch (const Fault& fault) {
    const std::uint64_t line = graph_line_ + count_lines(header, state.place);
    parsed = {{}, std::move(state.title), "line " + std::to_string(line) + ": " + fault.what()};
    if (state.can_go_on)
      length = next_opening(rest_, static_cast<std::size_t>(header - rest_.data()),
                            static_cast<std::size_t>(state.place - rest_.data()));
  }
  const std::string_view taken = rest_.substr(0, length);
  line_ += count_lines(taken.data(), taken.data() + length);
  rest_.remove_prefix(length);
  return trimmed(taken);
}

}  // namespace softlock::io
