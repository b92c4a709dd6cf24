#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

namespace escpipe::testing {
namespace {

using namespace std::string_view_literals;

constexpr std::array names{"a",
                           "A",
                           "b",
                           "p",
                           "div",
                           "pre",
                           "td",
                           "svg",
                           "title",
                           "script",
                           "table",
                           "meta",
                           "textarea",
                           "select",
                           "Sixteen-letters-",
                           "more-than-sixteen-letters"};
constexpr std::array attributes{" href=\"x y\"",
                                " href='&lt;\"'",
                                " b=c",
                                " b",
                                "/",
                                " b=\"a=\"",
                                " =\"",
                                "=\">\"",
                                " b =\"",
                                " b='",
                                "\"",
                                "\xC3\xA9=\">\"",
                                " charset=\"sjis\"",
                                " content='charset=gbk' http-equiv=content-type"};
constexpr std::array scraps{"word"sv,      " "sv,   "  "sv,   "\r\n"sv,     "\r"sv,    "\t"sv,
                            "\0"sv,        "é"sv,   "\x93"sv, "&eacute;"sv, "&#10;"sv, "&copy"sv,
                            "&amp;"sv,     "&"sv,   "<"sv,    ">"sv,        "<!--"sv,  "-->"sv,
                            "<![CDATA["sv, "]]>"sv, "]"sv};

/// Tags of every form, at every place in a vector.
std::string soup(std::mt19937& random) {
  const auto pick = [&](const auto& list) { return list[random() % list.size()]; };
  std::string page;
  for (auto pieces = random() % 60; pieces > 0; --pieces) {
    if (random() % 2 == 0) {
      page += pick(scraps);
      continue;
    }
    page.append(random() % 3 == 0 ? "</" : "<").append(pick(names));
    while (random() % 2 == 0) {
      page +=
          random() % 3 == 0 ? " c=\"" + std::string(random() % 90, '>') + '"' : pick(attributes);
    }
    page += '>';
  }
  return page;
}

TEST(Soup, EveryKernelAndCutGivesTheSame) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const std::string page = soup(random);
    ASSERT_NO_THROW(check_markup(page));
    ASSERT_NO_THROW(check_to_utf8(page));
    ASSERT_NO_THROW(check_text_and_links(page));
    ASSERT_NO_THROW(check_main_content(page));
    ASSERT_NO_THROW(check_markdown(page));
  }
}

// A kernel passes over most tags unread, so each that matters is tried at every place in a block.
TEST(Soup, WhatMattersIsFoundAmongUsualTags) {
  const auto usual = [](std::size_t size) {
    return "<p a=\"" + std::string(size, 'x') + "\" b>\"1 > 0\"<b c=\"<xmp>\"></b>";
  };
  for (const std::string oddity : {"<script>",
                                   "<STYLE>",
                                   "<xmp a=\"\">",
                                   "<iframe>",
                                   "<noembed>",
                                   "<noframes>",
                                   "<noscript>",
                                   "<plaintext>",
                                   "<textarea>",
                                   "<title>",
                                   "<svg><style>",
                                   "<math><style>",
                                   "<select><style>",
                                   "<select></select><style>",
                                   "<select><input><style>",
                                   "<template><col><style>",
                                   "<frameset><style>",
                                   "<meta charset=\"sjis\">",
                                   "<!--",
                                   "<?",
                                   "</ ",
                                   "<b=\"><xmp>\">",
                                   "</b=\"><xmp>\">",
                                   "<b =\"><xmp>\">",
                                   "<b c=\"\"=\"><xmp>\">",
                                   "<b c/=\"><xmp>\">",
                                   "<b c=d=\"><xmp>\">",
                                   "<b c='><xmp>'>",
                                   "<b c= \"><xmp>\">",
                                   "=\"<xmp>\"",
                                   "<b c=\"d=\"><xmp>\"",
                                   "<b <xmp>",
                                   "< c=\"<xmp>\">"}) {
    for (std::size_t size = 0; size < 64; ++size) {
      const std::string page = usual(size) + oddity + usual(0) + "<i>&eacute;<i d=\"&copy=\">";
      ASSERT_NO_THROW(check_markup(page));
    }
  }
}

}  // namespace
}  // namespace escpipe::testing
