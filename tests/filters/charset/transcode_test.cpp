#include <algorithm>
#include <random>

#include "filters/charset/coder.hpp"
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

TEST(Transcode, FollowsTheSingleByteIndexes) {
  EXPECT_EQ(filtered("transcode:from=latin1", "\x80\x81\xE9"), "€\u0081é");
  EXPECT_EQ(filtered("transcode:from=windows-1258", "a\xEC"), "a\u0301");
  EXPECT_EQ(filtered("transcode:from=koi8-u", "\xAE\xBE"), "ўЎ");
  EXPECT_EQ(filtered("transcode:from=windows-1255", "\xCA\xD9"), "\u05BA�");
  EXPECT_EQ(filtered("transcode:from=x-user-defined", "\x80\xFF"), "\uF780\uF7FF");
  EXPECT_EQ(filtered("transcode:to=windows-1251", "я€é�"), "\xFF\x88&#233;&#65533;");
}

TEST(Transcode, ReadsGb18030InTwoAndFourBytes) {
  EXPECT_EQ(filtered("transcode:from=gbk", "\x80\xA3\xA0\xA6\xD9\x81\x30\x81\x30\x81\x35\xF4\x37"),
            "€\u3000\uFE10\u0080\uE7C7");
  EXPECT_EQ(filtered("transcode:from=gbk", "\x84\x31\xA4\x39\x84\x31\xA5\x30\xE3\x32\x9A\x35"),
            "\uFFFF�\U0010FFFF");
  EXPECT_EQ(filtered("transcode:from=gbk", "\x81\x30<\x81\x30\x81<\x81\x30"), "�0<�0�<�");
}

TEST(Transcode, WritesFourBytesOnlyAsGb18030) {
  EXPECT_EQ(filtered("transcode:to=gbk", "€\uE78D😀"), "\x80\xA6\xD9&#128512;");
  EXPECT_EQ(filtered("transcode:to=gb18030", "€\uE78D😀\uE7C7\uE5E5"),
            "\xA2\xE3\xA6\xD9\x94\x39\xFC\x36\x81\x35\xF4\x37&#58853;");
}

TEST(Transcode, ReadsHongKongsCharactersInBig5ButDoesNotWriteThem) {
  EXPECT_EQ(filtered("transcode:from=big5", "\x88\x62\x88\xA5\x87\x45\x87\x40\x81x"),
            "Ê\u0304ê\u030C\U00027267䏰�x");
  EXPECT_EQ(filtered("transcode:to=big5", "䏰十═"), "&#17392;\xA4\x51\xF9\xF9");
}

TEST(Transcode, ReadsAllOfWindows949AsEucKr) {
  EXPECT_EQ(filtered("transcode:from=euc-kr", "\x8C\x63\xA2\xE8x\xFE\xA0x"), "똠�x�x");
}

TEST(Transcode, FollowsTheShiftsOfIso2022Jp) {
  const auto read = [](std::string_view text) {
    return filtered("transcode:from=iso-2022-jp", text);
  };
  EXPECT_EQ(read("\x1B$B$\"-!\x1B(J\\~\x1B(I1\x1B(B\\"), "あ①¥‾ｱ\\");
  EXPECT_EQ(read("\x1B$B\x1B(Bx\x0E\x1B(x\x1B$"), "�x��(x�$");
  EXPECT_EQ(read("\x1B$B$\xA2\n$\x1B(Bx"), "���x");
}

TEST(Transcode, ShiftsAsTheStandardDoesAroundWhatIso2022JpLacks) {
  EXPECT_EQ(filtered("transcode:to=iso-2022-jp", "ｱé¥aé\\\x1Bあ"),
            "\x1B$B%\"\x1B(B&#233;\x1B(J\\a&#233;\x1B(B\\&#65533;\x1B$B$\"\x1B(B");
}

TEST(Transcode, JisVariantsAreWrittenAsTheirTwins) {
  const std::string variants = "\u301C\u2016\u2014¢£¬";
  for (const std::string label : {"shift_jis", "euc-jp", "iso-2022-jp"}) {
    EXPECT_EQ(filtered("transcode:jis-variants,to=" + label, variants),
              filtered("transcode:strict,to=" + label, "\uFF5E\u2225\u2015￠￡￢"));
  }
  EXPECT_EQ(filtered("transcode:jis-variants,to=latin1", "\u2014¢"), "\x97\xA2");
}

TEST(Transcode, ConvertsNothingTwice) {
  EXPECT_EQ(filtered("transcode:from=shift_jis", "表", {.input_is_utf8 = true}), "表");
  EXPECT_EQ(filtered("transcode:from=sjis | transcode:from=sjis", "\x95\x5C"), "表");
  EXPECT_EQ(filtered("url-decode | transcode:from=sjis", "%95%5C", {.input_is_utf8 = true}), "表");
}

TEST(Transcode, ReadsWhatItIsToldThatItIsGiven) {
  EXPECT_EQ(filtered("transcode:to=sjis | transcode:to=euc-jp", "表"), "\xC9\xBD");
  EXPECT_EQ(filtered("transcode:to=latin1 | transcode:from=utf-8", "Ã©"), "é");
  EXPECT_EQ(make_pipeline("transcode:to=sjis").traits().output_charset, "Shift_JIS");
}

/// The machine's output for `text`, once every kernel has given the same.
std::string by_every_kernel(const std::string& pipeline, std::string_view text) {
  const std::string expected = make_for(simd::InstructionSet::scalar, pipeline).apply(text);
  for (const simd::InstructionSet set : simd::available().subspan(1)) {
    EXPECT_TRUE(make_for(set, pipeline).apply(text) == expected)
        << pipeline << ", " << name_of(set);
  }
  return expected;
}

/// Every character that a byte or two stand for in the charset, in runs and with gaps of any size.
std::string repertoire_of(const charset::Charset& charset) {
  charset::Decoder decoder(charset);
  const std::unique_ptr<charset::Encoder> encoder = charset::make_encoder(charset);
  std::mt19937 random(1);
  std::string text;
  for (unsigned pair = 0x8000; pair <= 0xFFFF; ++pair) {
    const Character character = decoder.read(charset::bytes_of(pair).view(), true);
    if (character.kind != Character::valid || (character.length == 1 && pair % 64 != 0)) continue;
    if (encoder->write(character.code_point).empty()) continue;
    text += charset::to_utf8(character.code_point).view();
    if (random() % 4 == 0) text.append(random() % 8 == 0 ? random() % 80 : 1, 'x');
  }
  return text;
}

TEST(Transcode, EveryCharacterComesBackFromEveryCharset) {
  for (const charset::Charset& charset : charset::all_charsets()) {
    const std::string name(charset.name);
    const std::string text =
        repertoire_of(charset.has_state() ? charset::charset_for("euc-jp") : charset);
    ASSERT_GT(text.size(), 200U) << name;
    const std::string bytes = by_every_kernel("transcode:to=" + name, text);
    const std::string back = by_every_kernel("transcode:strict,from=" + name, bytes);
    EXPECT_TRUE(charset.has_state() || back == text) << name;
    EXPECT_TRUE(by_every_kernel("transcode:to=sjis,from=" + name, bytes) ==
                make_pipeline("transcode:to=sjis").apply(back))
        << name;
  }
}

TEST(Transcode, AnyByteEndsARunOfAscii) {
  for (const std::string label : {"utf-16le", "utf-16be", "iso-2022-jp", "euc-kr", "latin1"}) {
    const std::string plain = make_pipeline("transcode:to=" + label).apply(std::string(19, 'a'));
    std::string text;
    for (unsigned byte = 0; byte <= 0xFF; ++byte) {
      const char odd = static_cast<char>(byte);
      text.append(plain).append({odd}).append(plain).append({'\0', odd, '\0'});
    }
    const std::string read = by_every_kernel("transcode:from=" + label, text);
    EXPECT_GT(by_every_kernel("transcode:to=" + label, read).size(), text.size() / 2) << label;
    by_every_kernel("transcode:to=" + label, text);
  }
}

TEST(Transcode, NoPairCostsTheLineFeedAfterIt) {
  std::string pairs;
  for (unsigned pair = 0x8000; pair <= 0xFFFF; ++pair) {
    pairs += {static_cast<char>(pair >> 8), static_cast<char>(pair), '\n'};
  }
  for (const std::string label : {"shift_jis", "euc-jp", "gbk", "big5", "euc-kr", "utf-8"}) {
    const std::string text = by_every_kernel("transcode:from=" + label, pairs);
    EXPECT_EQ(std::ranges::count(text, '\n'), std::ranges::count(pairs, '\n')) << label;
  }
}

}  // namespace escpipe::testing
