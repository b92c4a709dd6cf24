#include <fstream>
#include <random>
#include <sstream>

#include "engine/io/compression.hpp"
#include "engine/records/format.hpp"
#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

TEST(OnError, FailWritesTheRecordsBeforeTheFaultAndNoneAfter) {
  const Filtered result = attempt("%41\nplain\n%42%zz\n%43\n", {}, factory_of("url-decode:strict"));
  EXPECT_EQ(result.text, "A\nplain\n");
  EXPECT_THAT(result.error, StartsWith("line 3: in the value '%42%zz': url-decode: byte 3: "));
}

TEST(OnError, KeepAndSkipActOnTheWholeRecord) {
  const auto with = [](OnError policy) {
    return attempt("%41\t%41\n%42\t%\r\nc\n%\n", {.format = Format::tsv, .on_error = policy},
                   factory_of("url-decode:strict"));
  };
  const Filtered kept = with(OnError::keep);
  EXPECT_EQ(kept.text, "A\tA\n%42\t%\r\nc\n%\n");
  EXPECT_THAT(kept.report.counts, testing::FieldsAre(4, 1, 2, 0, 0));
  EXPECT_THAT(kept.report.first_fault, StartsWith("line 2: "));
  const Filtered skipped = with(OnError::skip);
  EXPECT_EQ(skipped.text, "A\tA\nc\n");
  EXPECT_THAT(skipped.report.counts, testing::FieldsAre(4, 1, 0, 2, 0));
}

TEST(MaxRecord, CountsTheRecordWithoutItsLineEnd) {
  EXPECT_EQ(
      filtered("%41a\r\nabcd\nabcde\n%41ab\nabcde", {.on_error = OnError::skip, .max_record = 4}),
      "Aa\r\nabcd\n");
  EXPECT_THAT(attempt("a\nabcde\n", {.max_record = 4}).error,
              StartsWith("line 2: the record is longer"));
}

TEST(MaxRecord, StopsReadingALineThatNeverEnds) {
  struct Endless final : Source {
    std::size_t read(std::span<char> into) override {
      std::ranges::fill(into, '"');
      total += into.size();
      return into.size();
    }
    std::size_t total = 0;
  };
  for (const Format format : {Format::lines, Format::csv, Format::log, Format::jsonl}) {
    Endless source;
    io::StringSink sink;
    EXPECT_THROW(
        filter(source, sink, factory_of("url-decode"), {.format = format, .max_record = 100}),
        RecordError);
    EXPECT_LT(source.total, 4 << 20);
  }
}

TEST(Fields, AreSeenInLinesWithNothingToChange) {
  EXPECT_THAT(attempt("a\nb\tc\nd\n", {Format::tsv, {"2", "3"}}).report.missing_fields,
              ElementsAre("3"));
}

TEST(Streams, AreReadCompressedOrNotAndCanBeWrittenCompressed) {
  std::istringstream in(io::compress(io::Compression::gzip, "%41\n"));
  std::ostringstream out;
  filter(in, out, factory_of("url-decode"), {}, {.compression = io::Compression::zstd});
  EXPECT_THAT(out.str(), StartsWith("\x28\xB5\x2F\xFD"));
  EXPECT_EQ(filtered(out.str(), {}), "A\n");
}

TEST(Streams, ThatFailAreErrors) {
  std::istringstream good_in("a\n");
  std::ostringstream good_out;
  std::ifstream bad_in("");
  std::ofstream bad_out("");
  EXPECT_THROW(filter(bad_in, good_out, factory_of("url-decode"), {}), IoError);
  EXPECT_THROW(filter(good_in, bad_out, factory_of("url-decode"), {}), IoError);
}

/// The output, the counts and the error, as one text.
std::string run_in_blocks(std::string_view input, const Options& options, std::size_t block_size,
                          unsigned threads) {
  io::MemorySource source(input);
  io::StringSink sink;
  std::ostringstream summary;
  try {
    const Report report = run(Request(options, factory_of("url-decode:strict")), source, sink,
                              {.threads = threads, .block_size = block_size})
                              .report;
    summary << report.counts.records << ' ' << report.counts.changed << ' ' << report.counts.kept
            << ' ' << report.counts.skipped << ' ' << report.missing_fields.size()
            << report.first_fault;
  } catch (const RecordError& error) {
    summary << error.what();
  }
  return sink.text() + '|' + summary.str();
}

TEST(Blocks, AndThreadsNeverChangeTheResult) {
  constexpr std::string_view pieces[] = {"%41", "%",  "a",  ",",  ",", ";",    "\t",       " ",
                                         "\"",  "\n", "\n", "\r", "u", "\r\n", "\"%42\"\n"};
  const Options kinds[] = {{Format::lines},      {Format::tsv, {"2"}}, {Format::csv},
                           {Format::csv, {"u"}}, {Format::log, {"2"}}, {Format::jsonl}};
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string input = random() % 4 ? "" : "\xEF\xBB\xBF";
    for (std::size_t n = random() % 120; n > 0; --n) input += pieces[random() % std::size(pieces)];
    Options options = kinds[random() % std::size(kinds)];
    options.on_error = static_cast<OnError>(random() % 3);
    if (random() % 2) options.max_record = random() % 20;
    const std::size_t block_size = 1 + random() % 30;
    ASSERT_EQ(run_in_blocks(input, options, block_size, 1 + round % 3),
              run_in_blocks(input, options, input.size() + 1, 1))
        << "round " << round << ": " << testing::PrintToString(input);
  }
}

TEST(Blocks, PassARecordThatIsTooLongOnInPieces) {
  const std::string cell = '"' + repeated("%41,\n", 50) + "\"\n";
  Options options{
      .format = Format::csv, .delimiter = ',', .on_error = OnError::keep, .max_record = 20};
  EXPECT_THAT(run_in_blocks("%41\n" + cell + "%42\n", options, 16, 3),
              StartsWith("A\n" + cell + "B\n|3 2 1 0 0line 2: "));
  options.on_error = OnError::skip;
  EXPECT_THAT(run_in_blocks("%41\n" + cell + "%42\n", options, 16, 3),
              StartsWith("A\nB\n|3 2 0 1 "));
}

}  // namespace
}  // namespace escpipe::records
