#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(Transcode, ReplacesEachMaximalInvalidPrefix) {
  EXPECT_EQ(filtered("transcode", "\xF0\x9F\x98x\xC0\x80\xF4\x90\xE0\x9F\xE6\x97"), "�x�������");
  EXPECT_EQ(filtered("transcode:strict", "日\xE6\x97x"), "日<error at 3>");
}

TEST(Transcode, FollowsTheJapaneseIndexes) {
  EXPECT_EQ(filtered("transcode:from=shift_jis", "\x87\x40\x81\x60\xB1\x80\xF0\x40\xA0"),
            "①～ｱ\u0080\uE000�");
  EXPECT_EQ(filtered("transcode:from=euc-jp", "\x8F\xA2\xB7\x8E\xE0"), "～�");
  EXPECT_EQ(filtered("transcode:to=shift_jis", "¥‾−ⅰ〜\uE000"),
            "\\~\x81\x7C\xFA\x40&#12316;&#57344;");
  EXPECT_EQ(filtered("transcode:to=euc-jp", "ｱⅰ丂"), "\x8E\xB1\xFC\xF1&#19970;");
  EXPECT_EQ(filtered("transcode:to=euc-jp,strict", "aé"), "a<error at 1>");
}

TEST(Transcode, ReadsAndWritesUtf16) {
  using namespace std::string_literals;
  EXPECT_EQ(filtered("transcode:from=utf-16be", "\xD8\x3D\xDE\x00\xD8\x3D\x00z\x00"s), "😀�z�");
  EXPECT_EQ(filtered("transcode:to=utf-16le", "z😀"), "z\x00\x3D\xD8\x00\xDE"s);
}

TEST(Transcode, MendsWhatIconvDoesOtherwise) {
  EXPECT_EQ(filtered("transcode:from=latin1", "\x80\x81\xE9"), "€\u0081é");
  EXPECT_EQ(filtered("transcode:from=windows-1258", "a\xEC"), "a\u0301");
  EXPECT_EQ(filtered("transcode:from=gbk", "\x80\x81\x30<\x81\x30"), "€�0<�");
  EXPECT_EQ(filtered("transcode:from=euc-kr", "\xA2\xE8x\xFE\xA0x"), "�x�x");
  EXPECT_EQ(filtered("transcode:from=big5", "\x88\x62"), "Ê\u0304");
  EXPECT_EQ(filtered("transcode:from=iso-2022-jp", "\x1B$B$\"\x1B(B\x1B(Bx"), "あ�x");
  EXPECT_EQ(filtered("transcode:to=gbk", "€😀"), "\x80&#128512;");
}

TEST(Transcode, EveryKernelReadsEveryPairAsItsMachineDoes) {
  std::string pairs;
  for (unsigned pair = 0x8000; pair <= 0xFFFF; ++pair) {
    pairs += {static_cast<char>(pair >> 8), static_cast<char>(pair), '\n'};
  }
  for (const std::string label : {"shift_jis", "euc-jp", "gbk", "big5", "euc-kr", "utf-8"}) {
    Pipeline machine = make_for(simd::InstructionSet::scalar, "transcode:from=" + label);
    Pipeline kernel = make_pipeline("transcode:from=" + label);
    for (std::size_t at = 0; at < pairs.size(); at += 3) {
      const std::string text = kernel.apply(pairs.substr(at, 3));
      ASSERT_EQ(text, machine.apply(pairs.substr(at, 3))) << label << ", pair " << at / 3;
      ASSERT_TRUE(text.size() > 1 && text.ends_with('\n')) << label << ", pair " << at / 3;
    }
  }
}

TEST(Transcode, ThisSystemHasEveryCharset) {
  for (const std::string label :
       {"866",       "l2",        "l3",      "l4",          "cyrillic",
        "arabic",    "greek",     "visual",  "logical",     "l6",
        "iso885913", "iso885914", "l9",      "iso-8859-16", "koi8",
        "koi8-u",    "mac",       "tis-620", "cp1250",      "cp1251",
        "cp1253",    "cp1254",    "cp1256",  "cp1257",      "x-mac-cyrillic"}) {
    const std::string text = make_pipeline("transcode:strict,from=" + label).apply("a\xE4");
    EXPECT_EQ(make_pipeline("transcode:strict,to=" + label).apply(text), "a\xE4") << label;
  }
}

}  // namespace escpipe::testing
