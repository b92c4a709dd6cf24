#include "tools/archive/extract/page_writer.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>

namespace escpipe::archive {
namespace {

constexpr std::string_view ferry_page =
    "<html lang=en><meta name=robots content=all><h1>Ferry</h1><p>To the <a href=i>islands</a>";

/// The line, and how many bytes were tokenized for it.
std::pair<std::string, std::uint64_t> extract_ferry(std::vector<std::string> fields) {
  const PageRequest request({.fields = std::move(fields)}, builtin_catalogue());
  PageWriter writer(request);
  const std::string line(
      writer.line_for(PlainPage{.url = "http://a/"}, ferry_page, [](auto...) {}));
  return {line, writer.bytes_parsed()};
}

TEST(PageWriter, NamedFieldsShareOneReading) {
  const auto [line, parsed] =
      extract_ferry({"url", "lang", "main", "markdown", "anchors", "meta:robots"});
  EXPECT_EQ(line, R"json({"url":"http://a/","lang":"en","main":"Ferry\nTo the islands",)json"
                  R"json("markdown":"# Ferry\n\nTo the [islands](http://a/i)",)json"
                  R"json("anchors":[{"url":"http://a/i","text":"islands","rel":null}],)json"
                  R"json("meta:robots":"all"})json"
                  "\n");
  EXPECT_EQ(parsed, ferry_page.size());
}

TEST(PageWriter, OnlyAPipelineOfMoreThanAPageFilterReadsAgain) {
  EXPECT_EQ(extract_ferry({"text", "a=html-markdown:no-links"}).second, ferry_page.size());
  EXPECT_EQ(extract_ferry({"text", "a=html-markdown|url-decode"}).second, 2 * ferry_page.size());
}

}  // namespace
}  // namespace escpipe::archive
