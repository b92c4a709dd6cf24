#include "filters/charset/guess.hpp"

#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

charset::Guess guess_of(std::string_view text, const std::string& label) {
  return charset::Guesser().guess(make_pipeline("transcode:strict,to=" + label).apply(text));
}

TEST(Guess, TellsSearchTermsApart) {
  for (const char* term :
       {"天気", "東京 ラーメン", "ありがとう", "確定申告", "珈琲", "湿疹", "PC用", "iPhone 修理",
        "犬", "自動車", "ＤＶＤ", "札幌市中央区", "ｱﾏｿﾞﾝ", "ﾃﾞｼﾞｶﾒ", "ｶﾗｵｹ", "ﾆｭｰｽ", "ｹﾞｰﾑ攻略"}) {
    EXPECT_EQ(guess_of(term, "utf-8"), charset::Guess::utf8) << term;
    EXPECT_EQ(guess_of(term, "shift_jis"), charset::Guess::shift_jis) << term;
    EXPECT_EQ(guess_of(term, "euc-jp"), charset::Guess::euc_jp) << term;
  }
}

TEST(Guess, DoesNotReadOtherLanguagesAsJapanese) {
  for (const char* term :
       {"café", "résultats", "Äpfel", "don’t", "©", "Größe", "20°C", "école", "mañana"}) {
    EXPECT_EQ(guess_of(term, "windows-1252"), charset::Guess::none) << term;
  }
  EXPECT_EQ(guess_of("погода", "windows-1251"), charset::Guess::none);
}

}  // namespace escpipe::testing
