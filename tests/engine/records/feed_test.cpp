#include "engine/records/feed.hpp"

#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

/// Two connections of one thread.
struct Server {
  explicit Server(const Options& options) : request(options, factory_of("url-decode")) {}

  std::string push(Feed& feed, std::string_view bytes) {
    io::StringSink sink;
    feed.push(bytes, rewriter, sink);
    return sink.text();
  }

  Request request;
  BatchRewriter rewriter{request};
  Feed first{request};
  Feed second{request};
};

TEST(Feed, AnswersEachRecordWhenItIsWhole) {
  Server server({Format::jsonl});
  EXPECT_TRUE(server.first.at_record_end());
  EXPECT_EQ(server.push(server.first, "\"%41\"\n\"%4"), "\"A\"\n");
  EXPECT_FALSE(server.first.at_record_end());
  EXPECT_EQ(server.push(server.first, "2\""), "");
  EXPECT_EQ(server.push(server.first, "\n"), "\"B\"\n");
  EXPECT_TRUE(server.first.at_record_end());

  io::StringSink sink;
  server.push(server.first, "\"%43\"");
  server.first.finish(server.rewriter, sink);
  EXPECT_EQ(sink.text(), "\"C\"");
  EXPECT_THAT(server.first.ledger().counts, testing::FieldsAre(3, 3, 0, 0, 0));
}

TEST(Feed, AnswersAsSoonAsTheHeadingIsKnown) {
  Server log({Format::log});
  EXPECT_EQ(log.push(log.first, "%41\r"), "");
  EXPECT_EQ(log.push(log.first, "\n"), "A\r\n");
  Server table({Format::tsv, {"u"}});
  EXPECT_EQ(table.push(table.first, "u"), "");
  EXPECT_EQ(table.push(table.first, "\n"), "u\n");
}

TEST(Feed, SharesARewriterAndNothingElse) {
  Server server({Format::tsv, {"u"}});
  EXPECT_EQ(server.push(server.first, "sep=|\nu|v\n%4"), "sep=|\nu|v\n");
  EXPECT_EQ(server.push(server.second, "v\tu\n%41\t%7C\n"), "v\tu\n%41\t|\n");
  EXPECT_EQ(server.push(server.first, "1%7C|%42\n"), "A%7C|%42\n");
}

TEST(Feed, FailsAloneAndAfterItsGoodRecords) {
  Server server({Format::jsonl});
  io::StringSink sink;
  EXPECT_THROW(server.first.push("\"%41\"\n{\n\"%42\"\n", server.rewriter, sink), RecordError);
  EXPECT_EQ(sink.text(), "\"A\"\n");
  EXPECT_EQ(server.push(server.second, "\"%43\"\n"), "\"C\"\n");
  EXPECT_EQ(server.first.ledger().counts.changed, 1);
  EXPECT_THAT(server.second.ledger().counts, testing::FieldsAre(1, 1, 0, 0, 0));
}

TEST(Feed, DoesNotHoldARecordThatIsTooLong) {
  Server server({.on_error = OnError::keep, .max_record = 4});
  EXPECT_EQ(server.push(server.first, "%41%41"), "%41%41");
  EXPECT_FALSE(server.first.at_record_end());
  EXPECT_EQ(server.push(server.first, "%41\n%42\n"), "%41\nB\n");
  EXPECT_THAT(server.first.ledger().counts, testing::FieldsAre(2, 1, 1, 0, 0));
}

}  // namespace
}  // namespace escpipe::records
