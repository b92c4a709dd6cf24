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
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "😀&%ff%E6%97&"), "%26%23128512%3B&%FF%E6%97&");
  EXPECT_EQ(filtered("url-normalize:from=shift_jis", "%83&%85A%83"), "%83&%85A%83");
  EXPECT_EQ(filtered("url-normalize:to=shift_jis", "〜"), "%26%2312316%3B");
  EXPECT_EQ(filtered("url-normalize:to=shift_jis,jis-variants", "〜"), "%81%60");
}

TEST(UrlNormalize, KeepsThePartsThatAreInTheTargetCharset) {
  EXPECT_EQ(filtered("url-normalize:to=shift_jis", "/青森/?q=%90%c2%90X&r=%E9%9D%92"),
            "/%90%C2%90%58/?q=%90%C2%90X&r=%90%C2");
  // NEC's and IBM's codes for one character.
  EXPECT_EQ(filtered("url-normalize:to=shift_jis", "%ED%40;%FA%5C"), "%ED%40;%FA%5C");
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "%CB%CC%B3%A4\n%E9%A7%85"), "%CB%CC%B3%A4\n%B1%D8");
}

TEST(UrlNormalize, TellsKanjiFromTheLettersThatHaveTheirBytes) {
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "q=%C5%B9+%C5%B9"), "q=%C5%B9+%C5%B9");
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "a%C5%B9=%C5%B91"), "a%26%23377%3B=%26%23377%3B1");
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "%D0%B0"), "%A7%D1");
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "%C5%B9", {.charset = "utf-8"}), "%26%23377%3B");
  EXPECT_EQ(filtered("url-normalize:to=euc-jp", "%D0%B0", {.charset = "euc-jp"}), "%D0%B0");
}

TEST(UrlNormalize, TakesWordsInEitherCharsetHoweverTheyAreCut) {
  for (const std::string label : {"shift_jis", "euc-jp"}) {
    Pipeline as_utf8 = make_pipeline("url-encode");
    Pipeline as_old = make_pipeline("url-encode:charset=" + label);
    Pipeline decode = make_pipeline("url-decode:charset=" + label);
    std::string query;
    std::string words;
    for (int round = 0; round < 60; ++round) {
      for (const char* word : {"青森県", "北海道", "店", "ソフト", "鹿児島", "大分", "表示"}) {
        query.append(as_utf8.apply(word)).append("=").append(as_old.apply(word)).append("&");
        words.append(word).append("=").append(word).append("&");
      }
    }
    EXPECT_EQ(decode.apply(filtered("url-normalize:to=" + label, query)), words);
  }
}

TEST(UrlNormalize, JudgesALongPartByItsStart) {
  Pipeline filter = make_pipeline("url-normalize:to=euc-jp");
  const std::string letters(9000, 'a');
  EXPECT_EQ(filter.apply(letters + "%E9%A7%85%FF"), letters + "%E9%A7%85%FF");
  EXPECT_EQ(filter.apply("%E9%A7%85" + letters + "%FF"), "%B1%D8" + letters + "%FF");
}

TEST(UrlNormalize, StrictRefusesAPartThatIsValidInNeitherCharset) {
  EXPECT_EQ(filtered("url-normalize:to=euc-jp,strict", "駅&%B1%D8&%B1%D8%FF"),
            "%B1%D8&%B1%D8&%B1%D8<error at 17>");
  EXPECT_EQ(filtered("url-normalize:strict", "é%C3"), "%C3%A9<error at 2>");
}

TEST(UrlNormalize, ReadsUnicodeEscapesIfAsked) {
  EXPECT_EQ(filtered("url-normalize", "%u6771"), "%25u6771");
  EXPECT_EQ(filtered("url-normalize:unicode", "%u6771%u0041%u0026%uD83D%uDE00%uD83D.%u12"),
            "%E6%9D%B1A%26%F0%9F%98%80%EF%BF%BD.%25u12");
  EXPECT_EQ(filtered("url-normalize:unicode,to=shift_jis", "%u6771&%8B%9E%u6771"),
            "%93%8C&%8B%9E%93%8C");
  EXPECT_EQ(filtered("url-normalize:unicode,strict", "a%uDE00"), "a<error at 1>");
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
