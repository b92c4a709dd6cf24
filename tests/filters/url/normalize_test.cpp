#include "tests/support/awkward_text.hpp"
#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(UrlNormalize, GivesEachByteOneSpelling) {
  EXPECT_EQ(filtered("url-normalize", "/%7e%41%2f%e9?a=b+c d&é=[%%34%31]\r\n%4"),
            "/~A%2F%E9?a=b+c%20d&%C3%A9=[%2541]\r\n%254");
  EXPECT_EQ(filtered("url-normalize", "%2d%2e", {.keep = ByteSet("-")}), "%2D.");
}

TEST(UrlNormalize, EscapesEveryByteOfARespelledCharacter) {
  EXPECT_EQ(filtered("url-normalize:to=shift_jis", "q=%E3%83%86表&x=a+b"), "q=%83%65%95%5C&x=a+b");
  EXPECT_EQ(filtered("url-normalize:from=shift_jis,to=euc-jp", "%83e\x83%65%41"), "%A5%C6%A5%C6A");
  EXPECT_EQ(filtered("url-normalize:from=big5", "%88b"), "%C3%8A%CC%84");
  EXPECT_EQ(filtered("url-normalize:to=utf-16", "é"), "%C3%A9");
}

TEST(UrlNormalize, LosesNothingThatACharsetCannotHold) {
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "😀%ff%E6%97&"), "%26%23128512%3B%FF%E6%97&");
  EXPECT_EQ(filtered("url-normalize:from=shift_jis", "%83&%85A%83"), "%83&%85A%83");
  EXPECT_EQ(filtered("url-normalize:to=shift_jis", "〜"), "%26%2312316%3B");
  EXPECT_EQ(filtered("url-normalize:to=shift_jis,jis-variants", "〜"), "%81%60");
}

TEST(UrlNormalize, ShiftsBackBeforeEachDelimiter) {
  const std::string_view shifted = "%1B%24%42%46%7C%1B%28%42&%1B%24%42%4B%5C%1B%28%42";
  EXPECT_EQ(filtered("url-normalize:to=iso-2022-jp", "日&本"), shifted);
  EXPECT_EQ(filtered("url-normalize:from=iso-2022-jp", shifted), "%E6%97%A5&%E6%9C%AC");
}

TEST(UrlNormalize, ReadsLiteralsAsUtf8WhereTheyAreKnownToBe) {
  EXPECT_EQ(filtered("url-normalize:from=shift_jis", "%93%FA%93日", {.input_is_utf8 = true}),
            "%E6%97%A5%93%E6%97%A5");
}

TEST(UrlNormalize, KeepsTheBytesAndIsDoneAfterOnePass) {
  std::mt19937 random(6);
  Pipeline normalize = make_pipeline("url-normalize");
  Pipeline decode = make_pipeline("url-decode");
  for (int round = 0; round < 1000; ++round) {
    const std::string text = awkward_text(random, 60);
    const std::string normal = normalize.apply(text);
    ASSERT_EQ(decode.apply(normal), decode.apply(text)) << printable(text);
    ASSERT_EQ(normalize.apply(normal), normal) << printable(text);
  }
}

}  // namespace escpipe::testing
