#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

Options csv(std::vector<std::string> fields = {}) { return {Format::csv, std::move(fields)}; }
Options tsv(std::vector<std::string> fields = {}) { return {Format::tsv, std::move(fields)}; }

TEST(Tsv, HasNoQuoting) {
  EXPECT_EQ(filtered("\"%41\t%22%09%0A\"\t%41\nshort\n", tsv({"2"})),
            "\"%41\t\"%09%0A\"\t%41\nshort\n");
  EXPECT_THAT(attempt("a\tb", tsv(), always("\t")).error, HasSubstr("delimiter"));
}

TEST(Tsv, RefusesAQuotedCellThatShiftsTheColumns) {
  for (const char* row : {"\"x\ty\"\t%41\n", "\"x\ny\"\t%41\n"}) {
    const Filtered result = attempt(std::string("a\tb\n") + row, tsv({"b"}));
    EXPECT_THAT(result.error, StartsWith("line 2: column 1 opens a quote"));
    EXPECT_EQ(result.problem.likely_format, "csv");
  }
  EXPECT_EQ(filtered("a\tb\n\"x\t%41\n\"y\" z\n", tsv({"b"})), "a\tb\n\"x\tA\n\"y\" z\n");
}

TEST(Tsv, LeavesAnotherDelimiterEncoded) {
  EXPECT_EQ(filtered("%41|%7C%42", {.format = Format::tsv, .fields = {"2"}, .delimiter = '|'}),
            "%41|%7CB");
}

TEST(Csv, QuotesACellIfItWasQuotedOrNeedsToBe) {
  EXPECT_EQ(filtered("%41,\"%41\",%2C,%22,%0A,%0D,%3B,\"a\"\"%41\"\n", csv()),
            "A,\"A\",\",\",\"\"\"\",\"\n\",\"\r\",;,\"a\"\"A\"\n");
}

TEST(Csv, TakesAQuoteInsideABareCellAsText) {
  EXPECT_EQ(filtered("5\" disk,%41\n6\"%41,%42\n", csv()), "5\" disk,A\n\"6\"\"A\",B\n");
}

TEST(Csv, DoesNotLoseARowWhoseOnlyCellBecomesEmpty) {
  EXPECT_EQ(attempt("a\nb,c\n", csv(), always("")).text, "\"\"\n,\n");
}

TEST(Csv, CountsTheLinesInsideQuotes) {
  const Filtered result = attempt("\"%41\r\nb\",1\r\n\"c\"d,2\r\n", csv());
  EXPECT_EQ(result.text, "\"A\r\nb\",1\r\n");
  EXPECT_EQ(result.error, "line 3: column 1: text follows its closing quote");
}

TEST(Csv, LosesOnlyOneRowToAQuoteThatIsNeverClosed) {
  const std::string_view input = "1,%41\n\"2\n\",\"%42\n3,%43\n";
  EXPECT_EQ(attempt(input, csv()).error, "line 2: column 2: its quote is never closed");
  EXPECT_EQ(filtered(input, {.format = Format::csv, .on_error = OnError::skip}), "1,A\n3,C\n");
}

TEST(CsvDelimiter, IsTheOneThatSplitsMostRowsAlike) {
  EXPECT_EQ(filtered("a;b\n1,5;%3B\n", csv({"2"})), "a;b\n1,5;\";\"\n");
  EXPECT_EQ(filtered("\n\na\t%41\n", csv({"2"})), "\n\na\tA\n");
  EXPECT_EQ(filtered("\"a;b\",%41\n", csv({"2"})), "\"a;b\",A\n");
  EXPECT_EQ(filtered("%2C\n%3B\n", csv()), "\",\"\n;\n");
}

TEST(CsvDelimiter, ComesFromTheFirstTwentyRowsThatAreNotEmpty) {
  const std::string first = repeated("x\n\n", 9) + repeated("a;b\n", 11);
  EXPECT_EQ(filtered(first + repeated("%2C,1\n", 30), csv()), first + repeated(",,1\n", 30));
}

TEST(CsvDelimiter, MustSplitTheHeaderAndMostRowsFromThere) {
  EXPECT_EQ(filtered("/a\n/b;%41\n", csv({"1"})), "/a\n/b;A\n");
  EXPECT_EQ(filtered("url\n/a;%41\n/b;%42\n", csv({"url"})), "url\n/a;A\n/b;B\n");
  const std::string head = "a,b\nc,d\ne,f\nid;url\n";
  EXPECT_EQ(filtered(head + "%41;%42\n", csv({"url"})), head + "%41;B\n");
}

TEST(CsvDelimiter, IsNotTheEndOfAReference) {
  EXPECT_EQ(filtered("a &amp; b\n&#233;x\n&#x41;x\n", csv(), "html-decode"), "a & b\néx\nAx\n");
  EXPECT_EQ(filtered("1,&lt;x\n2,&gt;y\n", csv({"2"}), "html-decode"), "1,<x\n2,>y\n");
  EXPECT_EQ(filtered("R&D;%41\n", csv({"2"})), "R&D;A\n");
}

TEST(Csv, AllowsSpacesBeforeAnOpeningQuote) {
  EXPECT_EQ(filtered(" \"a,b\",  \"c,\n%41\", %42\n", csv({"2"})), " \"a,b\",  \"c,\nA\", %42\n");
  EXPECT_EQ(filtered("id, \"a,b\"\n%41, %42\n", csv({"a,b"})), "id, \"a,b\"\n%41, B\n");
  EXPECT_EQ(filtered("a  \"%41 b\"\n", {.format = Format::csv, .fields = {"3"}, .delimiter = ' '}),
            "a  \"A b\"\n");
}

TEST(Csv, TakesSpacesAfterDelimitersAsLayoutIfTheHeaderHasThem) {
  EXPECT_EQ(filtered("a, \"b\", c\n x, y z,  \n", csv({"a,b,c"}), "url-encode"),
            "a, \"b\", c\n%20x, y%20z,  \n");
  EXPECT_EQ(filtered("a, b\n1, %2C\n2, %3Dx\n", csv({"b"})), "a, b\n1,\" ,\"\n2,' =x\n");
  EXPECT_EQ(filtered("a, b,c\n1, y,2\n", csv({"b"}), "url-encode"), "a, b,c\n1,%20y,2\n");
  EXPECT_EQ(filtered("1, y\n", csv({"2"}), "url-encode"), "1,%20y\n");
}

TEST(FieldList, IsOfNumbersOrNames) {
  EXPECT_EQ(filtered("%41\t%42\t%43\n", tsv({"3, 1"})), "A\t%42\tC\n");
  EXPECT_EQ(filtered("a\tb\tc\n%41\t%42\t%43\n", tsv({"C,1"})), "a\tb\tc\nA\t%42\tC\n");
  EXPECT_THAT(attempt("a\tb\n", tsv({"a,x"})).error, HasSubstr("column 'a,x'"));
  EXPECT_THAT(attempt("a\tb\n", tsv({"9,1", "1,2"})).report.missing_fields, ElementsAre("9,1"));
}

TEST(FieldList, GivesWayToAColumnOfThatName) {
  EXPECT_EQ(filtered("a\tb\ta,b\n%41\t%42\t%43", tsv({"a,b"})), "a\tb\ta,b\n%41\t%42\tC");
  EXPECT_EQ(filtered("T\na\tb\t1,2\n%41\t%42\t%43", tsv({"1,2"})), "T\na\tb\t1,2\n%41\t%42\tC");
  // Further down, that is a decimal number.
  EXPECT_EQ(filtered("%41\t%42\t0\n%41\t%42\t1,2", tsv({"1,2"})), "A\tB\t0\nA\tB\t1,2");
}

TEST(CsvDelimiter, IsAskedForOnATie) {
  const Filtered tie = attempt("a,b;c\n", csv());
  EXPECT_EQ(tie.error, "the delimiter could be ',' or ';'");
  EXPECT_EQ(tie.problem.kind, Problem::Kind::ambiguous_delimiter);
  EXPECT_EQ(filtered("%41,b;%41\n", {.format = Format::csv, .fields = {"2"}, .delimiter = ';'}),
            "%41,b;A\n");
  EXPECT_THROW(attempt("", {.format = Format::csv, .delimiter = '"'}), UsageError);
}

TEST(Header, IsFoundBelowTitlesWhateverItsCaseAndSpaces) {
  const std::string head = "\xEF\xBB\xBF%41,\n\n%42,\" URL\u00A0\",ÜBER\n";
  EXPECT_EQ(filtered(head + "%41,%42,%43\n", csv({"url", "über"})), head + "%41,B,C\n");
}

TEST(Header, SelectsEachColumnOfTheNameAndMixesWithNumbers) {
  EXPECT_EQ(filtered("%41\tu\tx\tU\n%41\t%42\t%43\t%44", tsv({"u", "1"})),
            "%41\tu\tx\tU\nA\tB\t%43\tD");
}

TEST(Header, MustBeInTheFirstTwentyRows) {
  EXPECT_EQ(filtered(repeated("t\n", 19) + "u\n%41", csv({"u"})), repeated("t\n", 19) + "u\nA");
  EXPECT_THAT(attempt(repeated("t\n", 20) + "u\n%41", csv({"u"})).error, HasSubstr("20 rows"));
}

TEST(Header, ThatIsMissingListsTheColumnsAndNoData) {
  EXPECT_EQ(attempt("Title\nid,url\n1,secret\n", csv({"link"})).error,
            "none of the first 20 rows has a column 'link'; columns seen: 'Title', 'id', 'url'");
  EXPECT_EQ(attempt("\x93\xFA,b\n", csv({"日"})).problem.kind, Problem::Kind::not_utf8);
  EXPECT_EQ(attempt("\"id\"\t\"url\"\n", tsv({"url"})).problem.likely_format, "csv");
  EXPECT_EQ(attempt("id;url\n", tsv({"url"})).problem.likely_format, "csv");
  EXPECT_EQ(attempt("#Fields: a url\n", tsv({"url"})).problem.likely_format, "log");
  EXPECT_THAT(attempt("", csv({"link"})).report.missing_fields, ElementsAre("link"));
}

TEST(Header, IsTheFirstRowWhenFieldsAreNumbers) {
  EXPECT_EQ(filtered("\n%41\n%41\n", {.format = Format::csv, .fields = {"1"}, .header = true}),
            "\n%41\nA\n");
}

TEST(Header, FoldsCaseInOtherAlphabets) {
  for (const auto& [written, typed] : {std::pair("ΟΔΌΣ", "οδός"),
                                       {"ССЫЛКА Ё", "ссылка ё"},
                                       {"ŁÓDŹ", "łódź"},
                                       {"ＵＲＬ　", "ｕｒｌ"},
                                       {"ĐỊA", "địa"}}) {
    EXPECT_THAT(filtered(std::string(written) + "\n%41", tsv({typed})), testing::EndsWith("\nA"));
  }
  EXPECT_NE(attempt("ā\n", tsv({"Ă"})).error, "");
  EXPECT_NE(attempt("\xC9\n", tsv({"é"})).error, "");
}

TEST(Header, MayNameAVeryLargeNumberOfColumnsAlike) {
  // In quadratic time this would take many minutes.
  const std::string header = repeated("u,", 500'000) + "v\n";
  EXPECT_TRUE(filtered(header + repeated("%41,", 500'001), csv({"u"})) ==
              header + repeated("A,", 500'000) + "%41,");
}

TEST(LineEnds, MayBeCarriageReturnsAlone) {
  EXPECT_EQ(filtered("a,b\r1,%41\r", csv({"2"})), "a,b\r1,A\r");
  EXPECT_EQ(filtered("\"a\";\"b\"\r\"1\n\r\";\"%41\"", csv({"b"})), "\"a\";\"b\"\r\"1\n\r\";\"A\"");
  EXPECT_EQ(filtered("a\tb\r1\t%41%0D\r2\t%42\r\n", tsv({"b"})), "a\tb\r1\tA%0D\r2\tB\r\n");
  EXPECT_EQ(filtered("a b\rc d\r", tsv(), "url-encode"), "a%20b\rc%20d\r");
  EXPECT_THAT(attempt("a,b\r1,2\r\"3\"x,4\r", csv()).error, StartsWith("line 3: "));
}

TEST(LineEnds, ElsewhereACarriageReturnIsText) {
  EXPECT_EQ(filtered("\"a\rb\",%41", csv()), "\"a\rb\",A");
  EXPECT_EQ(filtered("a\rb\t%41\nc\t%42\n", tsv({"1"}), "url-encode"), "a%0Db\t%41\nc\t%42\n");
  EXPECT_EQ(filtered("a\nb\rc\rd\re\n", tsv(), "url-encode"), "a\nb%0Dc%0Dd%0De\n");
}

TEST(SeparatorLine, GivesTheDelimiterAndIsCopied) {
  EXPECT_EQ(filtered("sep=|\r\nID|URL\r\n1|a%7Cb\r\n", csv({"url"})),
            "sep=|\r\nID|URL\r\n1|\"a|b\"\r\n");
  EXPECT_EQ(filtered("\xEF\xBB\xBF\"SEP=;\"\ra b;c,d\r", csv(), "url-encode"),
            "\xEF\xBB\xBF\"SEP=;\"\ra%20b;c%2Cd\r");
  EXPECT_EQ(filtered("sep=|\n%41|%7C%42\n", tsv({"2"})), "sep=|\n%41|%7CB\n");
  EXPECT_EQ(filtered("sep=;\n%41\n%41", {.format = Format::csv, .header = true}), "sep=;\n%41\nA");
  EXPECT_EQ(filtered("sep=%41\n", csv()), "sep=A\n");
}

TEST(StrayQuote, CostsOneRowWhereverTheNextQuoteIs) {
  const Options skip{.format = Format::csv, .delimiter = ',', .on_error = OnError::skip};
  EXPECT_EQ(filtered("1,\"oops\n2,%41\n3,\"a,%43\"\n", skip), "2,A\n3,\"a,C\"\n");
  EXPECT_EQ(filtered("\"1\",\"oops\n\"2\",\"%41\"\n", skip), "\"2\",\"A\"\n");
  EXPECT_EQ(filtered("1,\"oops\n2,\"\"\n3,\"oops\n4,%41", skip), "2,\"\"\n4,A");

  Options small = skip;
  small.max_record = 100;
  const Filtered far = attempt("1,\"oops\n" + repeated("2,%41\n", 400'000), small);
  EXPECT_THAT(far.report.counts, testing::FieldsAre(400'001, 400'000, 0, 1, 0));
}

TEST(StrayQuote, AfterABackslashGetsAdvice) {
  EXPECT_THAT(attempt("1,\"a \\\"b\\\" c\"\n", csv()).error, HasSubstr("backslash"));
}

TEST(Formulas, IncludeThoseBehindWhiteSpaceAndInFullWidth) {
  EXPECT_EQ(filtered("%09=1,%0D@a,%20+a,%EF%BC%9D1,%EF%BC%A0a,%09a,%09-1,%EF%BC%A1\n", csv()),
            "'\t=1,\"'\r@a\",' +a,'＝1,'＠a,\ta,\t-1,Ａ\n");
  EXPECT_EQ(attempt(" =1,a\n", csv({"1"}), always("=1")).text, "'=1,a\n");
}

TEST(Formulas, ThatFilteringMakesAreDisarmedAndCounted) {
  const Filtered result = attempt("%3D1,%2Bx,%2D,%40a%2Cb,%2Dinf,%2D1e,=A%31\n", csv());
  EXPECT_EQ(result.text, "'=1,'+x,'-,\"'@a,b\",'-inf,'-1e,=A1\n");
  EXPECT_EQ(result.report.counts.formulas, 6);
  EXPECT_EQ(filtered("%3D1", tsv()), "'=1");
  EXPECT_EQ(filtered("%3D1", {.format = Format::tsv, .allow_formulas = true}), "=1");
}

TEST(Formulas, DoNotIncludeNumbers) {
  EXPECT_EQ(filtered("%2D5,%2B1.5,%2D.5,%2D1E-3,%2D1e999", csv()), "-5,+1.5,-.5,-1E-3,-1e999");
}

TEST(Formulas, OfARecordThatIsKeptAreNotCounted) {
  const Filtered result =
      attempt("%3D1,\"a\"b\n", {.format = Format::csv, .on_error = OnError::keep});
  EXPECT_EQ(result.text, "%3D1,\"a\"b\n");
  EXPECT_EQ(result.report.counts.formulas, 0);
}

}  // namespace
}  // namespace escpipe::records
