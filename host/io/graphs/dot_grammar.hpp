// The DOT language, as graphviz.org/doc/info/lang.html gives it. The parser never backtracks over a rule that
// has an action.
#pragma once

#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/uint8.hpp>

namespace softlock::io::dot {

using namespace tao::pegtl;  // NOLINT(google-build-using-namespace)

// clang-format off
/// Its action throws: "expected ...".
template <const char* What> struct Missing : success {};
template <class Rule, const char* What> struct Expect : sor<Rule, Missing<What>> {};

inline constexpr char a_header[] = "'graph' or 'digraph'";
inline constexpr char an_id[] = "a name, a number or a quoted string";
inline constexpr char an_opening[] = "'{'";
inline constexpr char a_statement[] = "a statement or '}'";
inline constexpr char a_list[] = "'['";
inline constexpr char an_attribute[] = "an attribute or ']'";
inline constexpr char an_equals[] = "'='";
inline constexpr char an_end[] = "a node or a subgraph";

struct EndlessComment : success {};
struct BlockComment : seq<string<'/', '*'>, sor<until<string<'*', '/'>>, seq<EndlessComment, failure>>> {};
struct LineComment : seq<sor<two<'/'>, one<'#'>>, star<not_one<'\n', '\r'>>> {};
struct Gap : star<sor<space, BlockComment, LineComment, utf8::bom>> {};
template <class... Rules> struct Token : seq<Rules..., Gap> {};
template <char... Any> struct Mark : Token<one<Any...>> {};

struct Letter : sor<alpha, one<'_'>, uint8::range<0x80, 0xFF>> {};
template <char... Letters> struct Keyword : seq<istring<Letters...>, not_at<sor<Letter, digit>>> {};
struct Strict : Keyword<'s', 't', 'r', 'i', 'c', 't'> {};
struct Graph : Keyword<'g', 'r', 'a', 'p', 'h'> {};
struct Digraph : Keyword<'d', 'i', 'g', 'r', 'a', 'p', 'h'> {};
struct Subgraph : Keyword<'s', 'u', 'b', 'g', 'r', 'a', 'p', 'h'> {};
struct Node : Keyword<'n', 'o', 'd', 'e'> {};
struct Edge : Keyword<'e', 'd', 'g', 'e'> {};

struct Name : seq<not_at<sor<Strict, Graph, Digraph, Subgraph, Node, Edge>>, Letter, star<sor<Letter, digit>>> {};
struct Digits : sor<seq<one<'.'>, plus<digit>>, seq<plus<digit>, opt<one<'.'>, star<digit>>>> {};
struct Numeral : seq<opt<one<'-'>>, Digits, not_at<sor<Letter, one<'.'>>>> {};
struct Bare : sor<Name, Numeral> {};
struct Quoted : seq<one<'"'>, until<one<'"'>, sor<seq<one<'\\'>, any>, any>>> {};
struct MoreQuoted : Quoted {};
struct Tag : seq<one<'<'>, star<not_one<'<', '>'>>, one<'>'>> {};
struct Html : seq<one<'<'>, star<sor<Tag, not_one<'<', '>'>>>, one<'>'>> {};
struct Id : sor<Token<Bare>, seq<Token<Quoted>, star<Mark<'+'>, Token<MoreQuoted>>>, Token<Html>> {};

struct Key : Id {};
struct Value : Id {};
struct Attribute : seq<Key, Expect<Mark<'='>, an_equals>, Expect<Value, an_id>, opt<Mark<';', ','>>> {};
struct Attributes : plus<Mark<'['>, star<Attribute>, Expect<Mark<']'>, an_attribute>> {};
template <class Kind> struct Defaults : seq<Token<Kind>, Expect<Attributes, a_list>> {};

struct Body;
struct Opening : Mark<'{'> {};
struct BlockName : Id {};
struct BlockHead : sor<seq<Token<Subgraph>, opt<BlockName>, Expect<Opening, an_opening>>, Opening> {};
struct Block : seq<BlockHead, Body, Gap> {};

// These follow a node's id.
struct FirstNode : success {};
struct NextNode : success {};
struct Port : rep_opt<2, Mark<':'>, Expect<Id, an_id>> {};
struct Nodes : seq<FirstNode, Port, star<Mark<','>, Expect<Id, an_id>, NextNode, Port>> {};

struct Arrow : seq<one<'-'>, one<'>', '-'>> {};
struct Chain : seq<star<Token<Arrow>, Expect<sor<Block, seq<Id, Nodes>>, an_end>>, opt<Attributes>> {};
struct Statement : sor<Defaults<Graph>, Defaults<Node>, Defaults<Edge>, seq<Block, Chain>,
                       seq<Id, sor<seq<Mark<'='>, Expect<Id, an_id>>, seq<Nodes, Chain>>>> {};
struct Body : seq<star<Statement, opt<Mark<';'>>>, Expect<one<'}'>, a_statement>> {};

struct Title : Id {};
struct Kind : sor<Graph, Digraph> {};
struct Header : seq<opt<Token<Strict>>, Token<Kind>, opt<Title>> {};
struct Whole : seq<Expect<Header, a_header>, Expect<Mark<'{'>, an_opening>, Body> {};
// clang-format on

}  // namespace softlock::io::dot
