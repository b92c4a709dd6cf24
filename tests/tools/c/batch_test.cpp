#include <escpipe/escpipe.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

/// A batch of lines. Each buffer has its exact size, so that AddressSanitizer sees any overrun.
struct Batch {
  Batch(const char* text, std::string_view lines, std::size_t count)
      : pipeline(escpipe_new(text, nullptr, 0), escpipe_free),
        in(lines.begin(), lines.end()),
        changes(count) {}

  escpipe_status run(std::size_t room = 100) {
    out.resize(room);
    out.shrink_to_fit();
    return escpipe_batch(pipeline.get(), in.data(), in.size(), '\n', changes.size(), out.data(),
                         out.size(), changes.data(), &progress);
  }

  std::map<std::size_t, std::string> results() const {
    std::map<std::size_t, std::string> found;
    std::size_t start = 0;
    for (std::size_t i = 0; i < progress.changes; start = changes[i++].end) {
      found[changes[i].index].assign(out.data() + start, changes[i].end - start);
    }
    return found;
  }

  std::unique_ptr<escpipe_pipeline, decltype(&escpipe_free)> pipeline;
  std::vector<char> in;
  std::vector<char> out;
  std::vector<escpipe_change> changes;
  escpipe_progress progress{};
};

TEST(Batch, ListsOnlyTheValuesThatChange) {
  Batch batch("url-decode:plus", "same\n%41%0A\n\na+b\n", 4);
  EXPECT_EQ(batch.run(), ESCPIPE_DONE);
  EXPECT_THAT(batch.results(), ElementsAre(Pair(1, "A\n"), Pair(3, "a b")));
  EXPECT_EQ(batch.progress.consumed, batch.in.size());
}

TEST(Batch, NoEscapeSpansTwoValues) {
  Batch batch("url-decode", "%4\n1\n", 2);
  EXPECT_EQ(batch.run(), ESCPIPE_DONE);
  EXPECT_THAT(batch.results(), IsEmpty());
}

TEST(Batch, GoesOnWhenGivenMoreRoom) {
  Batch batch("html-encode", "<\nplain\n>&\n", 3);
  std::size_t room = 0;
  while (batch.run(room) == ESCPIPE_NEED_OUTPUT) ++room;
  EXPECT_EQ(room, 13U);
  EXPECT_THAT(batch.results(), ElementsAre(Pair(0, "&lt;"), Pair(2, "&gt;&amp;")));
}

TEST(Batch, StopsBeforeTheValueThatFails) {
  Batch batch("url-decode:strict", "%41\nab%zz\n%42\n", 3);
  EXPECT_EQ(batch.run(), ESCPIPE_ERROR);
  EXPECT_EQ(batch.progress.values, 1U);
  EXPECT_EQ(escpipe_error_offset(batch.pipeline.get()), 2U);
  EXPECT_THAT(batch.results(), ElementsAre(Pair(0, "A")));
}

TEST(Batch, StopsBeforeAValueWithNoTerminator) {
  Batch batch("url-decode", "%41\n%42", 2);
  EXPECT_EQ(batch.run(), ESCPIPE_NEED_INPUT);
  EXPECT_EQ(batch.progress.consumed, 4U);
}

TEST(Batch, TakesNoMoreThanItsCount) {
  Batch batch("url-decode", "%41\n%42\n", 1);
  EXPECT_EQ(batch.run(), ESCPIPE_DONE);
  EXPECT_EQ(batch.progress.consumed, 4U);
  EXPECT_EQ(Batch("url-decode", "", 0).run(0), ESCPIPE_DONE);
}

}  // namespace
