#include "engine/parallel/stream.hpp"

#include <gtest/gtest.h>

#include <escpipe/escpipe.hpp>

#include "engine/io/memory.hpp"
#include "tests/engine/io/scripted_source.hpp"

namespace escpipe::parallel {
namespace {

StageTotals filter_in_blocks(const std::string& pipeline, const std::string& text, const Plan& plan,
                             Sink& sink) {
  io::ScriptedSource source(text, 1000);
  return filter_stream(source, sink, plan, [&] { return make_pipeline(pipeline); });
}

TEST(Stream, GivesWhatOnePipelineGives) {
  const std::vector<std::string> stages = {"url-decode",         "url-decode:plus,repeat=2",
                                           "url-encode",         "url-decode:charset=shift_jis",
                                           "html-decode",        "url-decode:readable",
                                           "html-encode",        "html-decode:dotnet",
                                           "html-decode:markup", "html-encode:non-ascii=named",
                                           "url-decode:dotnet",  "transcode:from=euc-jp",
                                           "url-decode:unicode", "transcode:to=utf-16le"};
  const std::vector<std::string> words = {"%",  "26",  "&",    "amp",  ";", "#",        "1",
                                          "\n", "%0A", "%E3",  "%81",  "+", "&#10;",    "é",
                                          "&#", " ",   "<!--", "\xA4", "a", "&eacute;", "%uD83D"};
  std::mt19937 random(5);
  for (unsigned round = 0; round < 200; ++round) {
    std::string description = stages[random() % stages.size()];
    for (unsigned more = random() % 3; more > 0; --more) {
      description.append("|").append(stages[random() % stages.size()]);
    }
    SCOPED_TRACE(description);
    const std::string text = io::random_text(1500, words, round);
    Pipeline single = make_pipeline(description);
    io::StringSink sink;
    const Plan plan{.threads = 1 + round % 7, .block_size = 1 + random() % 100};
    const StageTotals totals = filter_in_blocks(description, text, plan, sink);

    ASSERT_EQ(sink.text(), single.apply(text));
    for (std::size_t stage = 0; stage < single.size(); ++stage) {
      EXPECT_EQ(totals.stages()[stage].bytes_in, single.stats(stage).bytes_in);
      EXPECT_EQ(totals.stages()[stage].bytes_out, single.stats(stage).bytes_out);
      EXPECT_EQ(totals.stages()[stage].escapes, single.stats(stage).escapes);
    }
  }
}

TEST(Stream, FailsWhereOnePipelineFails) {
  const std::string description = "html-decode:strict | url-decode:strict";
  const std::vector<std::string> faults = {"%zz", "&amp ", "&percnt;4 ", "%\n"};
  for (unsigned round = 0; round < 60; ++round) {
    const std::string good = io::random_text(20 * round, {"&lt;", "%41", "text", "\n"}, round);
    std::string text = good;
    text.append(faults[round % 4]).append(good).append(faults[round / 4 % 4]);
    Pipeline single = make_pipeline(description);
    std::string before;
    ASSERT_FALSE(single.append_to(before, text));

    io::StringSink sink;
    const Plan plan{.threads = 1 + round % 5, .block_size = 1 + round % 23};
    EXPECT_EQ(io::message_of([&] { filter_in_blocks(description, text, plan, sink); }),
              single.describe(single.error()));
    EXPECT_EQ(sink.text(), before);
  }
}

TEST(Stream, OutputFarLargerThanItsBlockStaysInOrder) {
  const std::string text = io::random_text(900'000, {"<<<<", "\"\"\"\"", "\n"}, 6);
  const std::string description = "html-encode | html-encode";
  io::StringSink sink;
  filter_in_blocks(description, text, {.threads = 3, .block_size = 300'000}, sink);
  EXPECT_TRUE(sink.text() == make_pipeline(description).apply(text));
}

TEST(Stream, TheOutputLimitIsExact) {
  io::StringSink enough;
  filter_in_blocks("url-decode", "a\nb\nc\n", {.threads = 2, .max_output = 6, .block_size = 2},
                   enough);
  EXPECT_EQ(enough.text(), "a\nb\nc\n");

  io::StringSink cut_short;
  EXPECT_THROW(filter_in_blocks("url-decode", "a\nb\nc\n",
                                {.threads = 2, .max_output = 5, .block_size = 2}, cut_short),
               IoError);
  EXPECT_EQ(cut_short.text(), "a\nb\nc");
}

}  // namespace
}  // namespace escpipe::parallel
