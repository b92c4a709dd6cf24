#include "filters/page/parse/open_elements.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <tuple>

namespace escpipe::page::open_elements_test {
namespace {

/// One of each sort that the rules tell apart.
constexpr auto names = std::to_array<std::string_view>(
    {"a",     "b",    "br",       "button",   "caption", "col",      "dd",     "desc",
     "div",   "font", "form",     "h1",       "hr",      "html",     "img",    "input",
     "li",    "math", "mi",       "noscript", "object",  "optgroup", "option", "p",
     "pre",   "rt",   "script",   "section",  "select",  "span",     "svg",    "table",
     "tbody", "td",   "template", "textarea", "tr",      "ul",       "x-y",    "xmp"});

auto parts_of(const Node& node) {
  return std::tuple(node.key, node.sets, node.slot, node.state, node.nesting, node.gap, node.kind);
}

TEST(OpenElements, TheShortCutDoesWhatTheRulesDo) {
  std::mt19937 random(1);
  OpenElements by_rules(/*reads_noscript=*/true);
  OpenElements by_short_cut(/*reads_noscript=*/true);
  int taken = 0;
  for (int page = 0; page < 2000; ++page) {
    std::string written;
    for (OpenElements* each : {&by_rules, &by_short_cut}) each->reset(page % 8 == 0);
    for (int count = 0; count < 20; ++count) {
      const std::string_view name = names[random() % names.size()];
      const Tag tag{Name(name), random() % 4 == 0, random() % 8 == 0};
      written.append(tag.is_end ? " /" : " ").append(name);
      const Element& element = tag.element();
      if (tag.is_end || !by_short_cut.only_opens(element)) {
        for (OpenElements* each : {&by_rules, &by_short_cut}) {
          if (tag.is_end) each->close(tag);
          if (!tag.is_end && each->open(tag, false).is_empty) each->drop_top();
          each->take_changes();
        }
        continue;
      }
      ++taken;
      const OpenElements::Opening opening = by_rules.open(tag, false);
      ASSERT_TRUE(opening.counts && !by_rules.has_changes()) << written;
      ASSERT_EQ(opening.mode, TextMode::markup) << written;
      ASSERT_EQ(opening.is_empty, element.in(is::empty)) << written;
      ASSERT_EQ(parts_of(by_short_cut.add_top(tag.name, element)), parts_of(by_rules.top()))
          << written;
      if (!opening.is_empty) continue;
      for (OpenElements* each : {&by_rules, &by_short_cut}) each->drop_top();
    }
  }
  EXPECT_GT(taken, 5000);
}

}  // namespace
}  // namespace escpipe::page::open_elements_test
