#include "filters/page/extract/page_reading.hpp"

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "tests/support/filter_checks.hpp"

namespace escpipe::page::page_reading_test {
namespace {

using Outcome = PageReader::Outcome;

const std::string page =
    "<html lang=en><title>T</title><nav><a href=/>Home</a></nav><noscript><p>No script</noscript>"
    "<h1>Tides</h1><p>The water rises twice a day, and <a href=moon>the moon</a> is to blame.";

TEST(PageReader, GivesWhatEachFilterGivesFromOneReading) {
  constexpr std::array pipelines{"html-text", "html-text:main", "html-links:main",
                                 "html-text:noscript,skip=nav", "html-links:only=p"};
  PageReader::Wanted wanted;
  for (const char* pipeline : pipelines) {
    const std::optional<Extraction> extraction = extraction_of(pipeline);
    if (!extraction) FAIL() << pipeline;
    wanted.extractions.push_back(*extraction);
  }
  PageReader reader(std::move(wanted));
  // The first leaves elements open, which must not reach the second.
  const std::string unfinished = "<nav><template><p>x";
  for (const std::string& each : {unfinished, page}) {
    ASSERT_EQ(reader.read(each, ServedAs::unknown), Outcome::read);
    for (std::size_t index = 0; index < pipelines.size(); ++index) {
      EXPECT_EQ(reader.result(index),
                testing::filtered(pipelines[index], each, {.whole_values = true}));
    }
  }
  EXPECT_EQ(reader.tokenized(), unfinished.size() + page.size());
}

TEST(PageReader, LeavesAPageOfAnotherLanguageUnread) {
  PageReader::Wanted wanted;
  wanted.extractions.emplace_back();
  wanted.accepts_language = [](const std::optional<std::string>& lang) { return lang == "fr"; };
  PageReader reader(std::move(wanted));
  EXPECT_EQ(reader.read(page + std::string(100'000, 'x'), ServedAs::unknown),
            Outcome::other_language);
  EXPECT_LT(reader.tokenized(), 5000U);
}

TEST(PageReader, RefusesResultsOverItsLimitAndGoesOn) {
  PageReader::Wanted wanted;
  wanted.extractions.emplace_back();
  wanted.max_size = 10;
  PageReader reader(std::move(wanted));
  EXPECT_EQ(reader.read(page, ServedAs::unknown), Outcome::too_large);
  ASSERT_EQ(reader.read("<p>short", ServedAs::unknown), Outcome::read);
  EXPECT_EQ(reader.result(0), "short");
}

}  // namespace
}  // namespace escpipe::page::page_reading_test
