#include "engine/core/ascii.hpp"
#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

/// The printable characters other than letters and digits that a pipeline leaves alone.
std::string literal_punctuation(const std::string& text) {
  Pipeline pipeline = make_pipeline(text);
  std::string literal;
  for (char c = ' '; c <= '~'; ++c) {
    if (!ascii::is_alphanumeric(c) && pipeline.apply({&c, 1}) == std::string{c}) literal += c;
  }
  return literal;
}

TEST(UrlEncode, EachSetLeavesItsOwnPunctuation) {
  EXPECT_EQ(literal_punctuation("url-encode"), "!'()*-._~");
  EXPECT_EQ(literal_punctuation("url-encode:set=form"), "*-._");
  EXPECT_EQ(literal_punctuation("url-encode:set=rfc3986"), "-._~");
  EXPECT_EQ(literal_punctuation("url-encode:set=userinfo"), "!$%&'()*+,-._~");
  EXPECT_EQ(literal_punctuation("url-encode:set=path"), "!$%&'()*+,-./:;=@[\\]_|~");
  EXPECT_EQ(literal_punctuation("url-encode:set=query"), "!$%&'()*+,-./:;=?@[\\]^_`{|}~");
  EXPECT_EQ(literal_punctuation("url-encode:set=special-query"), "!$%&()*+,-./:;=?@[\\]^_`{|}~");
  EXPECT_EQ(literal_punctuation("url-encode:set=fragment"), "!#$%&'()*+,-./:;=?@[\\]^_{|}~");
  EXPECT_EQ(literal_punctuation("url-encode:set=uri"), "!#$&'()*+,-./:;=?@_~");
  EXPECT_EQ(literal_punctuation("url-encode:set=c0").size(), 33);
  EXPECT_EQ(literal_punctuation("url-encode:dotnet"), "!()*-._");
}

TEST(UrlEncode, SpacesAndCase) {
  EXPECT_EQ(filtered("url-encode", "é \x7F\xFF"), "%C3%A9%20%7F%FF");
  EXPECT_EQ(filtered("url-encode:set=form,lower,safe=/", "é /+"), "%c3%a9+/%2b");
  EXPECT_EQ(filtered("url-encode:set=form,safe=%20", "a b"), "a b");
}

TEST(UrlEncode, ConvertsBeforeItEscapes) {
  EXPECT_EQ(filtered("url-encode:charset=shift_jis,set=query", "ア−😀"), "%83A%81|%26%23128512%3B");
  EXPECT_EQ(filtered("url-encode:charset=iso-2022-jp", "あ😀あ"),
            "%1B%24B%24%22%1B(B%26%23128512%3B%1B%24B%24%22%1B(B");
  EXPECT_EQ(filtered("url-encode:charset=utf-16", "é\xFF"), "%C3%A9%EF%BF%BD");
}

TEST(UrlEncode, DotnetWritesLookAlikesAndQuestionMarks) {
  EXPECT_EQ(filtered("url-encode:dotnet,charset=shift_jis", "ア é¢−😀\uE000"),
            "%83A+e%81%91%3f%3f%3f%f0%40");
}

TEST(UrlEncode, ReadsLabelledTextInItsCharsetWhereItConverts) {
  EXPECT_EQ(filtered("url-encode", "\x95\x5C", {.charset = "sjis"}), "%95%5C");
  EXPECT_EQ(filtered("url-encode:charset=euc-jp", "\x95\x5C", {.charset = "sjis"}), "%C9%BD");
  EXPECT_EQ(filtered("url-encode:dotnet", "\x95\x5C", {.charset = "sjis"}), "%e8%a1%a8");
}

TEST(UrlEncode, WritesTheWaveDashWithJisVariants) {
  EXPECT_EQ(filtered("url-encode:charset=shift_jis", "\u301C"), "%26%2312316%3B");
  EXPECT_EQ(filtered("url-encode:charset=shift_jis,jis-variants", "\u301C"), "%81%60");
}

}  // namespace escpipe::testing
