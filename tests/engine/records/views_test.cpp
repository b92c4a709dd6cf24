#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

Options viewed(View view, Format format, std::vector<std::string> fields = {}) {
  return {.format = format, .fields = std::move(fields), .view = view};
}
Options values(Format format, std::vector<std::string> fields = {}) {
  return viewed(View::values, format, std::move(fields));
}
Options changes(Format format, std::vector<std::string> fields = {}) {
  return viewed(View::changes, format, std::move(fields));
}

TEST(Values, ComeOneALineWhetherTheyChangeOrNot) {
  EXPECT_EQ(filtered("\xEF\xBB\xBF%41\r\n\nplain", values(Format::lines)), "A\n\nplain\n");
  EXPECT_EQ(filtered("t\nid,u\n1,\"%22\"\"\"\n2,\n3\n4,%3D1\n", values(Format::csv, {"u"})),
            "\"\"\n\n=1\n");
  EXPECT_EQ(filtered("# c\n[%41]:b \"%20%22\" c\n", values(Format::log, {"1", "2"})), "A:b\n \"\n");
  EXPECT_EQ(filtered(R"([{"a":"\u00e9%09","b":"x"}, {"a":["\ud800%41",1]}])",
                     values(Format::json, {".[].a"})),
            "é\t\n\\ud800A\n");
  EXPECT_EQ(
      filtered("<a k=''>\n <b>%3C&amp;&e; <![CDATA[%41]]>\n</b><b/></a>", values(Format::xml)),
      "\n<&&e; A\n");
}

TEST(Values, KeepOnlyLineEndsEncodedAndTurnLiteralOnesToSpaces) {
  EXPECT_EQ(filtered(R"("a\r\nb%0D%0A%00")", values(Format::jsonl)),
            std::string("a  b%0D%0A\0\n", 12));
  EXPECT_EQ(filtered("a|%7C%09", {.format = Format::tsv, .delimiter = '|', .view = View::values}),
            "a\n|\t\n");
}

TEST(Values, OfABadRecordComeAsTheyAreIfItIsKept) {
  const std::string input = "[\"%41\",\"%\"]\n[\"%41\",]\n\"%42\"\n";
  Options options = values(Format::jsonl);
  options.on_error = OnError::keep;
  EXPECT_EQ(filtered(input, options, "url-decode:strict"), "%41\n%\nB\n");
  options.on_error = OnError::skip;
  const Filtered skipped = attempt(input, options, factory_of("url-decode:strict"));
  EXPECT_EQ(skipped.text, "B\n");
  EXPECT_THAT(skipped.report.counts, testing::FieldsAre(3, 1, 0, 2, 0));
}

TEST(Changes, NameThePlaceAndTheField) {
  EXPECT_EQ(filtered("a\n%41%1B\n", changes(Format::lines)), "line 2\n- %41%1B\n+ A\\x1B\n");
  EXPECT_EQ(filtered("u,v\n\"\n\",%41\n%42,\n", changes(Format::csv, {"U", "2"})),
            "line 3: column 2\n- %41\n+ A\nline 4: U\n- %42\n+ B\n");
  EXPECT_EQ(filtered("[1,\n{\"l\": [{\n\"a.b\": \"%22\"}]}]", changes(Format::json)),
            "line 3: .[1].l[0][\"a.b\"]\n- %22\n+ \"\n");
  EXPECT_EQ(filtered("<r>\n<a k='%41'>&lt;%42</a></r>", changes(Format::xml)),
            "line 2: a/@k\n- %41\n+ A\nline 2: a\n- <%42\n+ <B\n");
}

TEST(Changes, ShowALongValueAroundItsFirstDifference) {
  EXPECT_EQ(
      filtered(repeated("あ", 20'000) + "%41" + repeated("い", 20'000), changes(Format::lines)),
      "line 1\n- ..." + repeated("あ", 10) + "%41" + repeated("い", 29) + "...\n+ ..." +
          repeated("あ", 10) + "A" + repeated("い", 29) + "...\n");
}

TEST(Changes, AreColouredOnRequest) {
  EXPECT_EQ(filtered("%41", {.view = View::changes, .colour = true}),
            "\x1B[1mline 1\x1B[m\n\x1B[31m- %41\x1B[m\n\x1B[32m+ A\x1B[m\n");
}

TEST(Changes, LeaveOutARecordThatWouldBeKept) {
  EXPECT_EQ(filtered("[\"%41\",]\n",
                     {.format = Format::jsonl, .on_error = OnError::keep, .view = View::changes}),
            "");
}

TEST(Changes, OfAPlainStreamIncludeDecodedLineEnds) {
  const Request request(stream_by_line, {.view = View::changes}, factory_of("url-decode"));
  EXPECT_EQ(attempt("a%0A\n", request).text, "line 1\n- a%0A\n+ a\\x0A\n");
}

}  // namespace
}  // namespace escpipe::records
