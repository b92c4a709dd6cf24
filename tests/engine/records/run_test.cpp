#include <fstream>
#include <random>
#include <sstream>

#include "engine/io/compression.hpp"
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
  std::istringstream compressed(out.str());
  std::ostringstream plain;
  filter(compressed, plain, factory_of("url-decode"), {});
  EXPECT_EQ(plain.str(), "A\n");
}

TEST(Streams, ThatFailAreErrors) {
  std::istringstream good_in("a\n");
  std::ostringstream good_out;
  std::ifstream bad_in("");
  std::ofstream bad_out("");
  EXPECT_THROW(filter(bad_in, good_out, factory_of("url-decode"), {}), IoError);
  EXPECT_THROW(filter(good_in, bad_out, factory_of("url-decode"), {}), IoError);
}

/// Gives one piece each time that it is asked, and notes what had been written by then.
class Trickle final : public std::streambuf {
 public:
  Trickle(std::vector<std::string> pieces, bool buffered, const std::ostringstream& out)
      : pieces_(std::move(pieces)), buffered_(buffered), out_(out) {}

  std::vector<std::string> written_before;

 private:
  int_type underflow() override {
    if (unread_.empty()) {
      if (written_before.size() == pieces_.size()) return traits_type::eof();
      unread_ = pieces_[written_before.size()];
      written_before.push_back(out_.str());
    }
    if (!buffered_) return unread_.front();
    buffer_ = std::exchange(unread_, {});
    setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
    return buffer_.front();
  }

  int_type uflow() override {
    if (buffered_) return std::streambuf::uflow();
    const int_type next = underflow();
    unread_.erase(0, 1);
    return next;
  }

  std::vector<std::string> pieces_;
  bool buffered_;
  const std::ostringstream& out_;
  std::string unread_;
  std::string buffer_;
};

TEST(Streams, AreAnsweredBeforeMoreIsAwaited) {
  for (const bool buffered : {true, false}) {
    std::ostringstream out;
    Trickle pipe({"%41\n", "%42\n", "%43"}, buffered, out);
    std::istream in(&pipe);
    filter(in, out, factory_of("url-decode"), {});
    EXPECT_THAT(pipe.written_before, ElementsAre("", "A\n", "A\nB\n"));
    EXPECT_EQ(out.str(), "A\nB\nC");
  }
}

TEST(Streams, LoseNothingWhenTheyThrow) {
  std::istringstream in("%41\n%42");
  in.exceptions(std::ios::failbit | std::ios::badbit | std::ios::eofbit);
  std::ostringstream out;
  filter(in, out, factory_of("url-decode"), {});
  EXPECT_EQ(out.str(), "A\nB");
}

TEST(Formats, AreInTheOrderOfTheirEnumeration) {
  std::vector<std::string_view> names;
  for (const Format format : {Format::lines, Format::tsv, Format::csv, Format::log, Format::jsonl,
                              Format::cdxj, Format::json, Format::xml}) {
    names.push_back(Request({format}, factory_of("url-decode")).format.name);
  }
  EXPECT_THAT(names, ElementsAre("lines", "tsv", "csv", "log", "jsonl", "cdxj", "json", "xml"));
}

TEST(Inputs, ThatAnotherFollowsEndTheirLastLine) {
  const auto followed = [](std::string_view input, const Options& options = {Format::tsv}) {
    Request request(options, factory_of("url-decode:strict"));
    request.more_follows = true;
    return attempt(input, request).text;
  };
  EXPECT_EQ(followed("%41"), "A\n");
  EXPECT_EQ(followed("a\r\nb"), "a\r\nb\r\n");
  EXPECT_EQ(followed("a\rb"), "a\rb\r");
  EXPECT_EQ(followed("a\n"), "a\n");
  EXPECT_EQ(followed(""), "");
  EXPECT_EQ(followed("a\n%", {.on_error = OnError::skip}), "a\n");
  EXPECT_EQ(followed("a", {.view = View::values}), "a\n");
  EXPECT_EQ(followed("1", {Format::json}), "1\n");
}

Filtered converted(std::string_view input, const Options& options, const std::string& pipeline) {
  return attempt(input, Request(options, factory_of(pipeline), {.input_is_utf8 = true}),
                 {.threads = 3, .block_size = 4});
}

TEST(ConvertedInput, MayGoToAnotherCharsetAsAWhole) {
  EXPECT_EQ(converted("表,a\n窓,b\n", {Format::csv}, "transcode:to=sjis").text,
            "\x95\\,a\n\x91\x8B,b\n");
  EXPECT_EQ(converted("a\tb\n表\tb\n", {Format::tsv, {"2"}}, "transcode:to=sjis").error, "");
}

TEST(ConvertedInput, NeverComesToHoldTwoCharsets) {
  const std::pair<const char*, const char*> cases[] = {
      {"表\t窓\n", "line 1: "}, {"表\ta\n\nb\t窓\n", "line 3: "}, {"b\t窓\n\n表\ta\n", "line 3: "}};
  for (const char* pipeline : {"transcode:to=sjis", "transcode:to=iso-2022-jp"}) {
    for (const auto& [input, place] : cases) {
      EXPECT_THAT(converted(input, {Format::tsv, {"2"}}, pipeline).error,
                  AllOf(StartsWith(place), HasSubstr("both UTF-8")));
    }
  }
  EXPECT_THAT(converted("名\n窓\n", {Format::tsv, {"名"}}, "transcode:to=sjis").error,
              StartsWith("line 2: "));
  EXPECT_THAT(converted("窓\n#表\n", {Format::log}, "transcode:to=sjis").error,
              StartsWith("line 2: "));
  EXPECT_THAT(converted("表%91%8B\n", {}, "url-decode").error, HasSubstr("another charset"));
  EXPECT_EQ(converted("表\n%91%8B\n%E7%AA%93\n", {.on_error = OnError::keep}, "url-decode").text,
            "表\n%91%8B\n窓\n");
}

/// The output, the counts and the error, as one text.
std::string run_in_blocks(std::string_view input, const Options& options, std::size_t block_size,
                          unsigned threads) {
  Request request(options, factory_of("url-decode:strict"));
  request.more_follows = input.size() % 2 == 0;
  const Filtered result = attempt(input, request, {.threads = threads, .block_size = block_size});
  const Report& report = result.report;
  std::ostringstream summary;
  summary << result.text << '|' << report.counts.records << ' ' << report.counts.changed << ' '
          << report.counts.kept << ' ' << report.counts.skipped << ' '
          << report.missing_fields.size() << report.first_fault << result.error;
  // A guess at the format rests on as much as had been read.
  return summary.str().substr(0, summary.str().find("; the input looks like"));
}

void check_blocks(std::span<const std::string_view> pieces, std::span<const Options> kinds) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string input = random() % 4 ? "" : "\xEF\xBB\xBF";
    for (std::size_t n = random() % 120; n > 0; --n) input += pieces[random() % pieces.size()];
    Options options = kinds[random() % kinds.size()];
    options.on_error = static_cast<OnError>(random() % 3);
    if (random() % 2) options.max_record = random() % 20;
    if (random() % 3 == 0) options.view = static_cast<View>(random() % 3);
    const std::size_t block_size = 1 + random() % 30;
    ASSERT_EQ(run_in_blocks(input, options, block_size, 1 + round % 3),
              run_in_blocks(input, options, input.size() + 1, 1))
        << "round " << round << ": " << testing::PrintToString(input);
  }
}

TEST(Blocks, AndThreadsNeverChangeTheResultForLines) {
  constexpr std::string_view pieces[] = {
      "%41", "%",  "a",  ",",  ",", ";",    "\t",        " ",     "\"",
      "\n",  "\n", "\r", "\r", "u", "\r\n", "\"%42\"\n", "sep=;", "\n#Fields: a u\n"};
  const Options kinds[] = {{Format::lines},      {Format::tsv, {"2"}}, {Format::csv},
                           {Format::csv, {"u"}}, {Format::log, {"2"}}, {Format::log, {"u"}},
                           {Format::jsonl}};
  check_blocks(pieces, kinds);
}

TEST(Blocks, AndThreadsNeverChangeTheResultForJson) {
  constexpr std::string_view pieces[] = {"[1,",         "2]",    "]",         "[",
                                         ",",           ",",     " ",         "\n",
                                         "\"%41\"",     "\"%\"", "\"\\\"]\"", "{\"a\":\"%42\"}",
                                         "[\"%43\",2]", "x"};
  const Options kinds[] = {{Format::json}, {Format::json, {".[].a"}}};
  check_blocks(pieces, kinds);
}

TEST(Blocks, AndThreadsNeverChangeTheResultForXml) {
  constexpr std::string_view pieces[] = {"<a>",
                                         "<a>",
                                         "</a>",
                                         "<b k='%41'/>",
                                         "<b k = \"%\" >",
                                         "</b >",
                                         "%42",
                                         "%",
                                         "\n",
                                         "&lt;",
                                         "<",
                                         "]]>",
                                         "<![CDATA[%43]]>",
                                         "<![CDATA[",
                                         "<!--<-->",
                                         "<?p?>",
                                         "<!DOCTYPE a ['>']>"};
  const Options kinds[] = {{Format::xml}, {Format::xml, {"a"}}, {Format::xml, {"a/b/@k"}}};
  check_blocks(pieces, kinds);
}

TEST(Blocks, TakeACellOfManyLinesThatIsTooLongAsOneRecord) {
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
