// What the terminal's map and the SVG show.
#include <gmock/gmock.h>

#include <random>

#include "host/render/graph_layout.hpp"
#include "host/render/svg.hpp"
#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"

namespace softlock::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Legend puzzle_with(const std::string& movement) {
  LegendSpec spec = load_legend("puzzle").spec();
  spec.movement = parse_legend("ids.0 = 'wall'\n[movement]\n" + movement).spec().movement;
  for (const char32_t arrow : {'^', '>', 'v', '<'}) spec.tiles.erase(arrow);
  return Legend(spec);
}

Explanation explained(const Legend& legend, std::initializer_list<std::string_view> rows) {
  const Grid level = from_rows(rows);
  return explain(Validator(legend), batch_of(level));
}

TEST(Pictures, EveryTileHasItsOwnCharacterAndIcon) {
  LegendSpec numbered{.spent = {"k"}};
  const Legend puzzle = load_legend("puzzle");
  for (const auto& [character, tile] : puzzle.spec().tiles) numbered.ids[character] = tile;
  numbered.ids[0] = Tile::key("a", 3);
  for (const Legend& legend : {puzzle, Legend(numbered)}) {
    const draw::Symbols symbols(legend);
    std::set<std::string> glyphs = {symbols.route, symbols.trapped, symbols.glyph[unknown_tile]};
    std::map<std::string, Role> outlines;
    for (std::size_t code = 0; code < legend.tiles().size(); ++code) {
      EXPECT_TRUE(glyphs.insert(symbols.glyph[code]).second) << symbols.glyph[code];
      const Role role = legend.tiles()[code].role;
      if (role == Role::wall || role == Role::floor || role == Role::start) continue;
      draw::Markup icon;
      draw::draw_icon(icon, legend, symbols, static_cast<TileCode>(code), {}, 1);
      const std::size_t from = icon.text().rfind(" d=");
      const std::string outline = icon.text().substr(from, icon.text().find('>', from) - from);
      EXPECT_EQ(outlines.emplace(outline, role).first->second, role) << outline;
    }
  }
  const draw::Symbols symbols(puzzle);
  const auto colour = [&](char tile) { return symbols.colour[puzzle.code(tile)]; };
  for (const char* pair : {"aA", "Tt", "rR", "r=", "uU"}) EXPECT_EQ(colour(pair[0]), colour(pair[1])) << pair;
  for (const char* pair : {"ab", "12", "ru"}) EXPECT_NE(colour(pair[0]), colour(pair[1])) << pair;
}

TEST(Pictures, TheLegendsLettersAreKeptAndMarksAvoidThem) {
  const Explanation why = explained(load_legend("gvgai-zelda"), {"A.+1gw"});
  EXPECT_THAT(to_text(why), HasSubstr("0 A o + 1og w\n"));
  EXPECT_THAT(to_text(why), HasSubstr("o the winning route\n  w wall\n  1 floor\n  A start\n  + key 'key'"));
  EXPECT_THAT(to_svg(why), HasSubstr(">1</text></g>"));
  EXPECT_THAT(to_text(explained(load_legend("lode-runner"), {"M#BG", "bbbb"})),
              HasSubstr("0 M # B G*\n  1 bbbbbbb\n"));
  EXPECT_THAT(to_svg(why), HasSubstr(">g</text>"));
}

TEST(Pictures, WhereThePlayerCanGetIsShaded) {
  const Explanation why = explained(Legend(), {"S..A..aG"});
  EXPECT_EQ(why.reached, (std::vector<Place>{{0, 0}, {0, 1}, {0, 2}}));
  EXPECT_THAT(to_text(why), AllOf(HasSubstr("0 S : : A*. . a*G\n"), HasSubstr(": where the player can get")));
  EXPECT_THAT(to_svg(why), HasSubstr(draw::paint::reached +
                                     std::string(R"(" shape-rendering="crispEdges" d="M0 0h3v1H0z")")));
  EXPECT_THAT(to_svg(explained(Legend(), {"S..G"})), Not(HasSubstr("where the player can get")));
}

TEST(Pictures, AnExplanationEndsWithItsFix) {
  const Explanation walled = explained(load_legend("gvgai-zelda"), {"wwwwww", "wA+wgw", "wwwwww"});
  EXPECT_THAT(to_text(walled),
              testing::EndsWith(
                  "\nSuggested fix: 1 edit\n  Dig out the wall at row 1, column 3.\n\n"
                  "    0         5\n  0 wwwwwwwwwww\n  1 w A + .*g w\n  2 wwwwwwwwwww\n\n  * changed\n"));
  EXPECT_THAT(to_svg(walled),
              AllOf(HasSubstr(R"(d="M3 1h1v1h-1z" fill="none" stroke=")" + std::string(draw::paint::edit)),
                    testing::EndsWith(">Dig out the wall at row 1, column 3.</text>\n</svg>\n")));
  EXPECT_THAT(
      to_json(explained(Legend(), {"S.AaG"})),
      HasSubstr(
          R"("fix":{"edits":[{"kind":"move-key","place":[0,1],"sentence":"Move the key 'a' from row 0, )"
          R"(column 3 to row 0, column 1.","from":[0,3]}],"fewest":true})"));
  EXPECT_THAT(to_text(explained(Legend(), {"S"})), testing::EndsWith("\nNo fix was found.\n"));
  EXPECT_THAT(to_text(explained(Legend(), {"S.G"})), Not(HasSubstr("fix")));

  std::string large(257 * 256, '.');
  large[0] = 'S';
  EXPECT_THAT(to_text(explain(Validator(), TileBatch::of(large.data(), {1, 257, 256}))),
              HasSubstr("No fix was looked for"));
}

TEST(Pictures, AThumbnailTakesInEveryTileThatIsNamed) {
  const auto rings = [](std::size_t apart) {
    Explanation why = explained(Legend(), {"S" + std::string(20, '.') + "A" + std::string(apart - 1, '.') +
                                           "a" + std::string(40, '.') + "G"});
    why.fix.reset();
    draw::Contents contents;
    const std::string svg = draw::thumbnail(why, contents).svg;
    int count = 0;
    for (std::size_t at = 0; (at = svg.find("stroke-dasharray", at + 1)) != std::string::npos;) ++count;
    return count;
  };
  EXPECT_EQ(rings(30), 2);
  EXPECT_EQ(rings(63), 2);
  EXPECT_EQ(rings(64), 1);
}

TEST(Pictures, ASizeIsInTheOrderOfThePositions) {
  const Grid level = from_rows({"S#G"});
  EXPECT_THAT(to_text(explain(Validator(), batch_of(level))),
              AllOf(HasSubstr("1x3 tiles"), HasSubstr("row 0, column 2")));
  EXPECT_THAT(to_text(explain(Validator(), batch_of(level), 0, {.as_editor = true})),
              AllOf(HasSubstr("3 tiles wide, 1 high"), HasSubstr("x 2, y 0")));
}

TEST(Pictures, HexesAreOffsetInText) {
  const Grid level = from_rows({"S.#", "#.G"});
  const auto shown = [&](const std::string& grid) {
    return show(puzzle_with("grid = '" + grid + "'"), batch_of(level));
  };
  EXPECT_THAT(shown("hex-odd-rows"), HasSubstr("  0 S . #\n  1  # . G\n"));
  EXPECT_THAT(shown("hex-even-rows"), HasSubstr("  0  S . #\n  1 # . G\n"));
  EXPECT_THAT(shown("hex-odd-columns"), HasSubstr("  0 S   #\n      .\n  1 #   G\n      .\n"));
}

TEST(Pictures, EveryStepOfAGridIsDrawnBetweenTheTilesThatItJoins) {
  for (std::size_t kind = 0; kind < grid_names.size(); ++kind) {
    const Movement movement{static_cast<Movement::Grid>(kind)};
    const draw::Layout layout(movement);
    const auto grid = detail::Grid::of(4, 4, movement);
    for (const Place from : {Place{1, 1}, Place{2, 2}}) {
      detail::for_each_bit(grid.directions(), [&](std::uint32_t direction) {
        const std::uint32_t to = grid.neighbour(from.row, from.column, direction);
        EXPECT_LT((layout.centre(from) + layout.step(direction) - layout.centre({to / 4, to % 4})).length(),
                  1e-6)
            << grid_names[kind] << " " << direction;
      });
    }
  }
}

TEST(Pictures, RoutesShowLinksFlipsDiagonalsAndWraps) {
  const Explanation why = explained(puzzle_with("grid = 'diagonal'\nwrap = 'x'"), {"S#1RG#1#", "#######r"});
  EXPECT_THAT(to_text(why), HasSubstr("Won in 6 steps: SW flip NW link E2\n"));
  EXPECT_THAT(to_text(why), HasSubstr("The east and west edges meet."));
  for (const char* entry : {"a step along a link", "a switch is flipped", "meets the opposite edge"})
    EXPECT_THAT(to_svg(why), HasSubstr(entry));

  draw::Markup route;
  draw::draw_route(route, draw::Layout({}), {"W", {{0, 0}, {0, 7}}}, {0, 0, 1, 8}, {"red", 0.1, 0, 0.1});
  EXPECT_THAT(route.text(), HasSubstr("M0.5 0.5L0 0.5M8 0.5L7.5 0.5"));
}

TEST(Pictures, TheKeyHasAStepInTheColourOfTheRouteThatTakesIt) {
  const auto flip_in_key = [](std::string_view row) {
    const std::string svg = to_svg(explained(load_legend("puzzle"), {row}));
    const std::size_t end = svg.find("a switch is flipped");
    const std::size_t from = svg.rfind("<g ", end);
    return svg.substr(from, end - from);
  };
  EXPECT_THAT(flip_in_key(".<SrRG"),
              AllOf(HasSubstr(draw::paint::winning), Not(HasSubstr(draw::paint::losing))));
  EXPECT_THAT(flip_in_key(".<RrSG"),
              AllOf(HasSubstr(draw::paint::losing), Not(HasSubstr(draw::paint::winning))));
  EXPECT_THAT(flip_in_key(".<RSrRG"), AllOf(HasSubstr(draw::paint::winning), HasSubstr(draw::paint::losing)));
}

TEST(Pictures, TheTitlesOfFloorsStandAboveTheMapAndClearOfEachOther) {
  Explanation why = explained(Legend(), {"S.#..", "....G"});
  why.caption.floors = {{"under", 1, 0, 1, 2}, {"over", 0, 0, 1, 2}, {"east", 0, 3, 2, 2}};
  const draw::Scene scene(why);
  EXPECT_THAT(
      draw::map_panel(scene, scene.whole(), 36).svg,
      AllOf(HasSubstr(R"(y="10.5" font-size="10">over<)"), HasSubstr(R"(y="10.5" font-size="10">east<)"),
            HasSubstr(R"(y="25.5" font-size="10">under<)"), HasSubstr("translate(0 30)")));
}

TEST(Pictures, TheGraphCountsWhatItDoesNotDraw) {
  const std::string svg = to_svg(explained(Legend(), {"S>.G#.", ".>.###", ".>.#a#"}));
  for (const char* part : {"&#215;3", "Not joined to the above", "And 1 closed, empty zone."})
    EXPECT_THAT(svg, HasSubstr(part));
  EXPECT_THAT(to_svg(explained(Legend(), {"S" + std::string(198, '>') + "G"})), Not(HasSubstr("more zones")));
  EXPECT_THAT(to_svg(explained(Legend(), {"S" + std::string(205, '>') + "G"})),
              HasSubstr("And 7 more zones"));
}

TEST(Pictures, TheGraphsRootIsAloneOnTopAndNothingOverlaps) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<draw::Point> sizes(1 + random() % 30);
    for (draw::Point& size : sizes) size = {29.0 + random() % 4 * 23, 29.0 + random() % 2 * 23};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    draw::Adjacency directed(sizes.size());
    for (std::size_t tries = random() % 50; tries > 0; --tries) {
      const std::uint32_t from = random() % sizes.size();
      const std::uint32_t to = random() % sizes.size();
      if (from != to) directed.add(from, edges.emplace_back(from, to).second);
    }
    const draw::GraphLayout layout = draw::lay_out(sizes, edges, directed);
    const auto covers = [&](std::size_t node, draw::Point centre, draw::Point size) {
      const draw::Point gap = layout.centres[node] - centre;
      return 2 * std::abs(gap.x) < sizes[node].x + size.x - 0.01 &&
             2 * std::abs(gap.y) < sizes[node].y + size.y - 0.01;
    };
    for (std::size_t node = 0; node < sizes.size(); ++node) {
      const draw::Point corner = layout.centres[node] - sizes[node] * 0.5;
      ASSERT_TRUE(corner.x > -0.01 && corner.x + sizes[node].x < layout.size.x + 0.01) << round;
      ASSERT_TRUE(corner.y + sizes[node].y < layout.size.y && (node == 0 || corner.y > sizes[0].y)) << round;
      for (std::size_t other = 0; other < node; ++other)
        ASSERT_FALSE(covers(node, layout.centres[other], sizes[other])) << round;
      for (const std::vector<draw::Point>& edge : layout.edges) {
        for (std::size_t i = 0; i < edge.size(); i += 2)
          ASSERT_FALSE(covers(node, (edge[i] + edge[i + 1]) * 0.5, {})) << round;
      }
    }
  }
}

}  // namespace
}  // namespace softlock::test
