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
  }
}

}  // namespace
}  // namespace escpipe::testing
