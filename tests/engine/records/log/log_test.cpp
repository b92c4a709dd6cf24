#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

Options log_fields(std::vector<std::string> fields = {}) {
  return {Format::log, std::move(fields)};
}

TEST(Log, TakesQuotesAndBracketsAsOneField) {
  const std::string line = R"(%41 [%42 %43] "%44 \"%45\" \xE6" "%46\\" %47)";
  EXPECT_EQ(filtered(line, log_fields({"2"})), R"(%41 [B C] "%44 \"%45\" \xE6" "%46\\" %47)");
  EXPECT_EQ(filtered(line, log_fields({"3"})), R"(%41 [%42 %43] "D \"E\" \xE6" "%46\\" %47)");
  EXPECT_EQ(filtered(line, log_fields({"5", "1"})), R"(A [%42 %43] "%44 \"%45\" \xE6" "%46\\" G)");
}

TEST(Log, CountsRunsOfSpacesOnceAndEmptyQuotesAsAField) {
  EXPECT_EQ(filtered(R"( %41   "" %42 %43 )", log_fields({"3"})), R"( %41   "" B %43 )");
}

TEST(Log, KeepsTextAfterACloserInItsField) {
  EXPECT_EQ(filtered("[%41]:%42 %43", log_fields({"1"})), "[A]:B %43");
  EXPECT_EQ(filtered("[%41][%42 %43] %44", log_fields({"2"})), "[%41][B C] %44");
}

TEST(Log, ReadsATruncatedFieldToTheEndOfItsLine) {
  EXPECT_EQ(filtered("1 \"%41 %42\n2 %43\n", log_fields({"2"})), "1 \"A B\n2 C\n");
}

TEST(Log, LeavesWhatWouldBreakItEncoded) {
  EXPECT_EQ(filtered("%20%22%5C%5B%5D%00%1B%7F+%41", log_fields(), "url-decode:plus"),
            "%20%22%5C%5B%5D%00%1B%7F+A");
}

TEST(Log, EncodesValuesButNotTheirQuotes) {
  EXPECT_EQ(filtered(R"("a b" [c d] é)", log_fields(), "url-encode"), R"("a%20b" [c%20d] %C3%A9)");
}

TEST(Log, RefusesAResultThatWouldShiftItsFields) {
  EXPECT_THAT(attempt("a b", log_fields(), always("")).error, HasSubstr("empty"));
  EXPECT_THAT(attempt("a b", log_fields(), always("x y")).error, HasSubstr("space"));
  EXPECT_THAT(attempt("a b", log_fields(), always("[x")).error, HasSubstr("bracket"));
  EXPECT_THAT(attempt("[a] b", log_fields({"1"}), always("]")).error, HasSubstr("close"));
  EXPECT_THAT(attempt("\"a\" b", log_fields({"1"}), always("x\\")).error, HasSubstr("escape"));
  EXPECT_EQ(attempt("\"a\" b", log_fields({"1"}), always("")).text, "\"\" b");
}

TEST(Log, RefusesALeadByteThatSwallowsTheBackslashOfAQuote) {
  EXPECT_THAT(attempt(R"("%83\"x")", log_fields(), factory_of("url-decode:charset=sjis")).error,
              HasSubstr("close its field"));
}

TEST(Log, CountsItsFieldsFromOne) {
  for (const char* field : {"0", "", "99999999999999999999999"}) {
    EXPECT_THROW(attempt("", log_fields({field})), UsageError) << field;
  }
}

TEST(W3cLog, NamesTheColumnsOfTheRowsUnderEachFieldsLine) {
  EXPECT_EQ(
      filtered(
          "%41 %41\n#Note: %41\n#Fields: a CS(Referer)\r\n%41 %42\n#Fields: cs(referer) a\n%43 %41",
          log_fields({"cs(Referer)"})),
      "%41 %41\n#Note: %41\n#Fields: a CS(Referer)\r\n%41 B\n#Fields: cs(referer) a\nC %41");
}

TEST(W3cLog, IsPartedAtTabsIfItHasThem) {
  EXPECT_EQ(filtered("#Fields: a b c d\n\"%41 %41\t\t%42 %09\t%41\n", log_fields({"c"})),
            "#Fields: a b c d\n\"%41 %41\t\tB %09\t%41\n");
  EXPECT_EQ(filtered("%41\t%42 %41\n", log_fields({"1"})), "A\tB %41\n");
  EXPECT_THAT(attempt("#Fields: a b\n1\t2", log_fields(), always("\t")).error, HasSubstr("tab"));
}

TEST(W3cLog, JoinsWordsInQuotesOnlyIfItHasTooMany) {
  EXPECT_EQ(filtered("#Fields: a b c\n\"%41 [%41 %42\n\"%41 %41\" %41 %43\n", log_fields({"c"})),
            "#Fields: a b c\n\"%41 [%41 B\n\"%41 %41\" %41 C\n");
}

TEST(W3cLog, DoublesAQuoteAndHasNoEscapes) {
  const std::string head = "#Fields: a b c\n", row = R"("%41 ""x"" y" "C:\ %42\" %43)";
  EXPECT_EQ(filtered(head + row, log_fields({"a,c"})), head + R"("A ""x"" y" "C:\ %42\" C)");
  EXPECT_EQ(filtered(head + row, log_fields({"b"})), head + R"("%41 ""x"" y" "C:\ B\" %43)");
  EXPECT_EQ(filtered(head + R"("""" - -)", log_fields({"a"}), "url-encode"), head + R"("%22" - -)");
}

TEST(Log, HasTheNamesOfTheCombinedFormatUntilAFieldsLine) {
  const std::string input = R"(%41 - - [t z] "%42 x" 200 1 "%43" "%44 y")"
                            "\n#Fields: referer b\n%45 %46 - - %47";
  const std::pair<const char*, const char*> cases[] = {
      {"request", "BF"}, {"Referer", "CFE"}, {"user-agent", "DF"}, {"1,user-agent", "ADFE"}};
  for (const auto& [field, letters] : cases) {
    EXPECT_EQ(capitals_in(filtered(input, log_fields({field}))), letters) << field;
  }
}

TEST(W3cLog, DoesNotFindAFieldInItsComments) {
  const Filtered result = attempt("#Fields: a b c d\n1\t2\n", log_fields({"b", "4", "x"}));
  EXPECT_THAT(result.report.missing_fields, ElementsAre("4", "x"));
  EXPECT_EQ(result.report.counts.records, 1);
}

TEST(W3cLog, CannotBeGivenAForgedComment) {
  EXPECT_THAT(attempt("%23Fields: a", log_fields()).error, HasSubstr("comment"));
}

TEST(Log, MayEndItsLinesInCarriageReturns) {
  EXPECT_EQ(filtered("#Fields: a b\r%41 %42\r%41 %43\r", log_fields({"b"})),
            "#Fields: a b\r%41 B\r%41 C\r");
}

}  // namespace
}  // namespace escpipe::records
