#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

TEST(Lines, KeepTheirEndsAndTheBom) {
  EXPECT_EQ(filtered("\xEF\xBB\xBF"
                     "a b\r\n\n\r\nc d",
                     {}, "url-encode"),
            "\xEF\xBB\xBF"
            "a%20b\r\n\n\r\nc%20d");
  EXPECT_EQ(filtered("", {}), "");
  EXPECT_EQ(filtered("\xEF\xBB", {}, "url-encode"), "%EF%BB");
}

TEST(Lines, LeaveLineEndsEncoded) {
  EXPECT_EQ(filtered("a%0D%0Ab%09&#10;&NewLine;\n", {}, "url-decode|html-decode"),
            "a%0D%0Ab\t&#10;&NewLine;\n");
  EXPECT_EQ(filtered("%0a\n", {}, "url-decode|url-encode"), "%0A\n");
}

TEST(Lines, TakeALoneCarriageReturnAsPartOfTheValue) {
  EXPECT_EQ(filtered("a\rb%41\n", {}), "a\rbA\n");
  EXPECT_EQ(filtered("a\rb\r", {}, "url-encode"), "a%0Db%0D");
}

TEST(Lines, AreEachAStreamOfTheirOwn) {
  EXPECT_EQ(filtered("%E6%97\n%A5\n", {}, "url-decode:charset=utf-8"), "\uFFFD\n\uFFFD\n");
}

TEST(Lines, RefuseAResultThatWouldSplitThem) {
  EXPECT_EQ(attempt("\nx\n", {}, always("a\nb")).error,
            "line 2: the value 'x' would gain a line end");
  EXPECT_THAT(attempt("x\n", {}, always("a\rb")).error, HasSubstr("line end"));
  EXPECT_THAT(attempt("x\ry\n", {}, always("x\r")).error, HasSubstr("line end"));
  EXPECT_THAT(attempt("%0A\n", {}, factory_of("url-decode|url-encode:safe=%0A")).error,
              HasSubstr("line end"));
}

TEST(Lines, MayGrowPastAnyBuffer) {
  EXPECT_EQ(filtered(repeated(" ", 100'000), {}, "url-encode"), repeated("%20", 100'000));
}

TEST(Lines, HaveNoFieldsOrTableOptions) {
  EXPECT_THROW(attempt("", {.fields = {"1"}}), UsageError);
  EXPECT_THROW(attempt("", {.header = true}), UsageError);
}

}  // namespace
}  // namespace escpipe::records
