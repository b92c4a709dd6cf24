#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/support/filter_checks.hpp"

namespace escpipe::page::to_utf8_test {
namespace {

using namespace std::string_literals;
using testing::filtered;

constexpr std::size_t window = std::size_t{16} * 1024;

std::string converted(std::string_view page, const Constraints& constraints = {}) {
  return filtered("to-utf8", page, constraints);
}

/// For pages that are too long to try at every cut.
std::string converted_once(std::string_view page) { return make_pipeline("to-utf8").apply(page); }

/// What has come out when more of the page may follow.
std::string so_far(std::string_view start, const Constraints& constraints = {}) {
  std::string out(4 * start.size(), '\0');
  out.resize(make_pipeline("to-utf8", constraints).step(start, out, false).produced);
  return out;
}

/// `pattern` has `@` for a label that declares the page's charset.
void expect_declares(const std::string& pattern) {
  const std::size_t at = pattern.find('@');
  EXPECT_EQ(converted(std::string(pattern).replace(at, 1, "KOI8-R") + "\xF1"),
            std::string(pattern).replace(at, 1, "utf-8") + "Я");
}

void expect_no_declaration(const std::string& page) {
  EXPECT_EQ(filtered("to-utf8:fallback=latin1", page + "\xF1 "), page + "ñ ");
}

TEST(ToUtf8, AByteOrderMarkOutranksAll) {
  EXPECT_EQ(filtered("to-utf8:charset=gbk", "\uFEFF<?xml encoding='gbk'?>é"),
            "\uFEFF<?xml encoding='utf-8'?>é");
  EXPECT_EQ(filtered("to-utf8:charset=gbk", "\xFF\xFE<\0\xE9\0"s), "<é");
  EXPECT_EQ(converted("\xFE\xFF\0<\0\xE9"s), "<é");
  EXPECT_EQ(filtered("to-utf8:charset=latin1", "\xEF\xBB"), "ï»");
  EXPECT_EQ(converted("\xEF\xBB<meta charset=latin1>"), "ï»<meta charset=utf-8>");
}

TEST(ToUtf8, Utf32IsRefused) {
  EXPECT_EQ(converted("\xFF\xFE\0\0a\0\0\0"s), "<error at 0>");
  EXPECT_EQ(filtered("html-text:charset=utf-8", "\0\0\xFE\xFF\0\0\0a"s), "<error at 0>");
  EXPECT_EQ(converted("\xFF\xFE\0\x4E"s), "一");
  EXPECT_EQ(filtered("to-utf8:fallback=latin1", "\0\0\xFE "s), "\0\0þ "s);
}

TEST(ToUtf8, TheTransportOutranksThePage) {
  const std::string page = "<meta charset=gbk>\xF1";
  EXPECT_EQ(converted(page, {.charset = "koi8-r"}), "<meta charset=utf-8>Я");
  EXPECT_EQ(filtered("to-utf8:charset=latin1", page, {.charset = "koi8-r"}),
            "<meta charset=utf-8>ñ");
  EXPECT_EQ(converted("<meta charset=koi8-r>\xF1", {.charset = "none"}), "<meta charset=utf-8>Я");
}

TEST(ToUtf8, NothingIsConvertedTwice) {
  EXPECT_EQ(filtered("to-utf8:charset=gbk", "<meta charset=gbk>é", {.input_is_utf8 = true}),
            "<meta charset=utf-8>é");
  EXPECT_EQ(filtered("transcode:from=latin1 | to-utf8:charset=latin1", "\xE9"), "é");
  EXPECT_EQ(filtered("to-utf8 | html-text:charset=latin1", "<meta charset=latin1>\xE9"), "é\n");
}

TEST(ToUtf8, EightCharactersOfUtf8OutrankADeclaration) {
  EXPECT_EQ(converted("<meta charset=latin1>éééééééé"), "<meta charset=utf-8>éééééééé");
  EXPECT_EQ(converted("<meta charset=latin1>ééééééé"), "<meta charset=utf-8>Ã©Ã©Ã©Ã©Ã©Ã©Ã©");
  EXPECT_EQ(converted("é"), "é");
}

TEST(ToUtf8, OneCharacterInTenMayBeInvalid) {
  EXPECT_EQ(converted("\xFF ééééééééé"), "\uFFFD ééééééééé");
  EXPECT_EQ(converted("a\xFF éééééééé"), "a<error at 1>");
  EXPECT_EQ(converted("é\xE3\x81"), "é\uFFFD");
}

TEST(ToUtf8, Iso2022JpDoesNotFitUtf8) {
  EXPECT_EQ(converted("<title>\x1B$BF|\x1B(B</title><meta charset=iso-2022-jp>"),
            "<title>日</title><meta charset=utf-8>");
  EXPECT_EQ(converted("a\x1B$BF|\x1B(B"), "a<error at 1>");
  EXPECT_EQ(converted("\x1B[0m"), "\x1B[0m");
}

TEST(ToUtf8, Declarations) {
  expect_declares("<meta charset=@>");
  expect_declares("<META\nCHARSET = ' @ ' />");
  expect_declares("<meta charset=@/>");
  expect_declares("<meta/charset=\"@\" charset=gbk>");
  expect_declares("<meta http-equiv=Content-Type content='text/html;charset=@;a=b'>");
  expect_declares("<meta content=\"charsetcharset = '@'\" a b=c http-equiv='content-type'>");
  expect_declares("<meta name=a content='" + std::string(5000, 'a') + "' charset=@>");
  expect_declares("<title/><meta charset='@'/>");
  expect_declares("<?xml version='1.0' encoding = \"@\"?>");
  expect_declares("\n<?xml\tencoding='@'?>");
}

TEST(ToUtf8, WhatOnlyLooksLikeADeclaration) {
  expect_no_declaration("<!-- > <meta charset=gbk> -->");
  expect_no_declaration("<script>'<meta charset=gbk>'</script>");
  expect_no_declaration("<![CDATA[ > <meta charset=gbk> ]]>");
  expect_no_declaration(
      "<a b='<meta charset=gbk>' charset=gbk></meta charset=gbk><metal charset=gbk>");
  expect_no_declaration("<meta name=a content='charset=gbk'><meta charset charset=gbk>");
  expect_no_declaration("<?xml-stylesheet encoding='gbk'?><?xml encoding='gbk'?>");
}

TEST(ToUtf8, OnlyWhatIsShapedLikeALabelIsReplaced) {
  expect_no_declaration("<meta charset=\"gbk><title>Kept</title><a b=\"c\">");
  expect_no_declaration("<meta charset='gbk and more'><meta charset=''>");
  expect_no_declaration("<meta http-equiv=content-type content='charset=gbk><p>Kept'>");
  expect_no_declaration("<meta charset=" + std::string(41, 'a') + ">");
  expect_no_declaration("<?xml encoding=\"gbk?><a>Kept</a>");
  EXPECT_EQ(converted("<meta charset=UTF8><meta charset=x>"),
            "<meta charset=UTF8><meta charset=utf-8>");
}

TEST(ToUtf8, WhichDeclarationCounts) {
  EXPECT_EQ(converted("<meta charset=x><meta charset=koi8-r><meta charset=gbk>\xF1"),
            "<meta charset=utf-8><meta charset=utf-8><meta charset=utf-8>Я");
  EXPECT_EQ(converted("<meta content=charset=gbk charset=koi8-r http-equiv=content-type>\xF1"),
            "<meta content=charset=utf-8 charset=utf-8 http-equiv=content-type>Я");
  EXPECT_EQ(converted("<meta charset=utf-16>é"), "<meta charset=utf-8>é");
  EXPECT_EQ(converted("<meta charset=x-user-defined>\x80"), "<meta charset=utf-8>€");

  const std::string both = "<?xml encoding='koi8-r'?><meta charset='latin1'/>\xF1";
  EXPECT_TRUE(converted(both).ends_with("ñ"));
  EXPECT_TRUE(converted(both, {.served_as = ServedAs::xml}).ends_with("Я"));
  EXPECT_EQ(converted("<?xml encoding='utf-8'?>\xF1<meta charset=koi8-r>"),
            "<?xml encoding='utf-8'?>Я<meta charset=utf-8>");
}

TEST(ToUtf8, PlainTextDeclaresNothing) {
  const Constraints plain{.served_as = ServedAs::plain_text};
  EXPECT_EQ(filtered("to-utf8:fallback=latin1", "<meta charset=gbk>\xF1 ", plain),
            "<meta charset=gbk>ñ ");
}

TEST(ToUtf8, TheTypeSaysWhatDeclares) {
  const std::string meta = "<meta charset=koi8-r>\xF1 ";
  EXPECT_EQ(filtered("to-utf8:type=text,fallback=latin1", meta), "<meta charset=koi8-r>ñ ");
  EXPECT_EQ(filtered("to-utf8:type=css,fallback=latin1", meta), "<meta charset=koi8-r>ñ ");
  EXPECT_EQ(filtered("to-utf8:type=xml,fallback=latin1", meta), "<meta charset=utf-8>ñ ");
  EXPECT_EQ(filtered("to-utf8:type=html", meta, {.served_as = ServedAs::css}),
            "<meta charset=utf-8>Я ");
}

TEST(ToUtf8, AStyleSheetDeclaresInOneSpelling) {
  const auto sheet = [](const std::string& start) {
    return filtered("to-utf8:fallback=latin1", start + "\xF1 ", {.served_as = ServedAs::css});
  };
  EXPECT_EQ(sheet("@charset \"KOI8-R\";"), "@charset \"utf-8\";Я ");
  EXPECT_EQ(sheet("@charset \"utf-16\";"), "@charset \"utf-8\";\uFFFD ");
  EXPECT_EQ(sheet("@charset \"x\";"), "@charset \"utf-8\";ñ ");
  EXPECT_EQ(sheet("\uFEFF@charset \"gbk\";"), "\uFEFF@charset \"utf-8\";\uFFFD ");
  for (const std::string& start : {"@charset 'gbk';"s, " @charset \"gbk\";"s, "@charset \"gbk\" ;"s,
                                   "@charset \"" + std::string(99, 'a') + "\";"}) {
    EXPECT_EQ(sheet(start), start + "ñ ");
  }
  EXPECT_EQ(filtered("to-utf8:type=css", "@charset \"gb"), "@charset \"gb");
  EXPECT_EQ(filtered("html-text", "a<b>", {.served_as = ServedAs::css}), "a<b>");
}

TEST(ToUtf8, TheLibraryAloneCannotGuess) {
  EXPECT_NE(testing::refusal_of("to-utf8:fallback=auto").find("the command"), std::string::npos);
}

TEST(ToUtf8, OnlyAnOptionMaySpellALabelLoosely) {
  for (const std::string label : {"932", "CP932", "windows-932", "shiftjis", "MS-Kanji"}) {
    EXPECT_EQ(filtered("to-utf8:charset=" + label, "\x95\x5C"), "表") << label;
  }
  for (const std::string label : {"51932", "cp20932", "euc_jp", "eucjp"}) {
    EXPECT_EQ(filtered("to-utf8:charset=" + label, "\xC9\xBD"), "表") << label;
  }
  EXPECT_EQ(filtered("to-utf8:charset=1251", "\xDF"), "Я");
  EXPECT_EQ(filtered("to-utf8:charset=65001", "Я"), "Я");
  EXPECT_NE(testing::refusal_of("to-utf8:charset=437").find("unknown"), std::string::npos);
  EXPECT_NE(testing::refusal_of("to-utf8:charset=iso2022_kr").find("iconv"), std::string::npos);
  EXPECT_EQ(converted("<meta charset=cp932>\x95\x5C"), "<meta charset=utf-8><error at 20>");
}

TEST(ToUtf8, TheChoiceIsMadeWithinTheWindow) {
  const std::string meta = "<meta charset=koi8-r>";
  const std::string start = std::string(3 * window, 'a') + "\xF1";
  const std::string gap(window - 1 - meta.size(), ' ');
  EXPECT_TRUE(converted_once(start + gap + meta + "\xF1").ends_with("<meta charset=utf-8>Я"));
  try {
    converted_once(start + gap + " " + meta);
    FAIL() << "the declaration is too late";
  } catch (const DataError& error) {
    EXPECT_NE(std::string(error.what()).find("fallback="), std::string::npos);
  }
}

TEST(ToUtf8, WaitsNoLongerThanItMust) {
  EXPECT_EQ(so_far("<html><meta name=a content='b"), "<html><meta name=a content='b");
  EXPECT_EQ(so_far("<meta charset=gb"), "<meta charset=");
  EXPECT_EQ(so_far("<meta charset=utf-8>é\xFF"), "<meta charset=utf-8>é\uFFFD");
  EXPECT_EQ(so_far("<?xml encoding='UTF-8'?>é"), "<?xml encoding='UTF-8'?>é");
  EXPECT_EQ(so_far("é<meta charset=utf-8>"), "é<meta charset=utf-8>");
  EXPECT_EQ(so_far("aééééééé"), "a");
  EXPECT_EQ(so_far("aéééééééé"), "aéééééééé");
  EXPECT_EQ(so_far("a\xE9", {.charset = "latin1"}), "aé");
}

TEST(ToUtf8, InvalidBytes) {
  EXPECT_EQ(converted("<meta charset=sjis>\x93\xFA\x93 \x93"),
            "<meta charset=utf-8>日\uFFFD \uFFFD");
  EXPECT_EQ(filtered("to-utf8:strict", "<meta charset=sjis>\x93\xFA\x93 "),
            "<meta charset=utf-8>日<error at 21>");
  EXPECT_EQ(filtered("to-utf8:strict",
                     "\xFF\xFE"
                     "a\0\0\xD8"s),
            "a<error at 4>");
}

TEST(ToUtf8, AFallbackMustHaveAscii) {
  EXPECT_NE(testing::refusal_of("to-utf8:fallback=utf-16").find("charset="), std::string::npos);
}

}  // namespace
}  // namespace escpipe::page::to_utf8_test
