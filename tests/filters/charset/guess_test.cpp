#include "filters/charset/guess/guess.hpp"

#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

std::string_view guess_of(std::string_view text, const std::string& label) {
  const charset::Charset* const guess =
      charset::Guesser().guess(make_pipeline("transcode:strict,to=" + label).apply(text));
  return guess ? guess->name : "none";
}

TEST(Guess, TellsSearchTermsApart) {
  for (const char* term : {"天気", "東京 ラーメン", "ありがとう", "確定申告", "珈琲", "湿疹",
                           "PC用", "iPhone 修理", "犬", "自動車", "ＤＶＤ", "札幌市中央区",
                           "━━━━━━", "ｱﾏｿﾞﾝ", "ﾃﾞｼﾞｶﾒ", "ｶﾗｵｹ", "ﾆｭｰｽ", "ｹﾞｰﾑ攻略"}) {
    EXPECT_EQ(guess_of(term, "utf-8"), "UTF-8") << term;
    EXPECT_EQ(guess_of(term, "shift_jis"), "Shift_JIS") << term;
    EXPECT_EQ(guess_of(term, "euc-jp"), "EUC-JP") << term;
  }
}

TEST(Guess, DoesNotReadOtherLanguagesAsJapanese) {
  for (const char* term :
       {"café", "résultats", "Äpfel", "don’t", "©", "Größe", "20°C", "école", "mañana"}) {
    EXPECT_EQ(guess_of(term, "windows-1252"), "none") << term;
  }
  EXPECT_EQ(guess_of("погода", "windows-1251"), "none");
}

TEST(Guess, DoesNotReadChineseOrKoreanAsJapanese) {
  for (const char* term : {"北京天气", "免费下载", "今天的新闻", "怎么做红烧肉"}) {
    EXPECT_EQ(guess_of(term, "gbk"), "none") << term;
  }
  for (const char* term : {"台北天氣", "免費下載", "今天的新聞"}) {
    EXPECT_EQ(guess_of(term, "big5"), "none") << term;
  }
  for (const char* term : {"서울 날씨", "무료 다운로드", "오늘의 뉴스", "김치찌개"}) {
    EXPECT_EQ(guess_of(term, "euc-kr"), "none") << term;
  }
}

TEST(Guess, ObeysAHintOfAnyCharset) {
  const auto decoded = [](std::string_view url) {
    return filtered("url-decode:charset=auto", url);
  };
  EXPECT_EQ(decoded("?ie=gb2312&q=%B1%B1%BE%A9"), "?ie=gb2312&q=北京");
  EXPECT_EQ(decoded("?q=%EE%EA%ED%EE&charset=cp1251"), "?q=окно&charset=cp1251");
  EXPECT_EQ(decoded("?ie=iso-2022-jp&q=%1B$B$%22%1B(B"), "?ie=iso-2022-jp&q=あ");
  EXPECT_EQ(decoded("?ie=gbk&q=%C2%A5"), "?ie=gbk&q=楼");
}

TEST(Guess, PassesOverAHintThatCannotBeRight) {
  const auto decoded = [](std::string_view url) {
    return filtered("url-decode:charset=auto", url);
  };
  EXPECT_EQ(decoded("?charset=latin1&q=%E6%97%A5"), "?charset=latin1&q=日");
  EXPECT_EQ(decoded("?ie=utf-16&q=%E6%97%A5%E6%9C%AC"), "?ie=utf-16&q=日本");
  EXPECT_EQ(decoded("?ie=big5&q=%93%8C%8B%9E"), "?ie=big5&q=東京");
}

TEST(Guess, ReadableMakesNoNewEscapeWhereNoCharsetFits) {
  EXPECT_EQ(filtered("url-decode:readable,charset=auto", "%FF%%34%31"), "%FF%%341");
}

}  // namespace escpipe::testing
