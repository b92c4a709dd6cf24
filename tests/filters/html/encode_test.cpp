#include "filters/charset/utf8.hpp"
#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(HtmlEncode, EachSetHasItsOwnCharacters) {
  const std::string_view text = "&<>\"'\u00A0é😀\xC2<\xFF";
  EXPECT_EQ(filtered("html-encode", text), "&amp;&lt;&gt;&quot;&#39;\u00A0é😀\xC2&lt;\xFF");
  EXPECT_EQ(filtered("html-encode:set=text", text), "&amp;&lt;&gt;\"'&nbsp;é😀\xC2&lt;\xFF");
  EXPECT_EQ(filtered("html-encode:set=attribute", text),
            "&amp;&lt;&gt;&quot;'&nbsp;é😀\xC2&lt;\xFF");
}

TEST(HtmlEncode, DotnetEscapesLatinOneAndAstralCharacters) {
  EXPECT_EQ(filtered("html-encode:dotnet", "<'\u0085é日😀"), "&lt;&#39;\u0085&#233;日&#128512;");
  EXPECT_EQ(filtered("html-encode:dotnet,set=attribute", "<>'é"), "&lt;>&#39;é");
}

TEST(HtmlEncode, WritesNonAsciiInEachForm) {
  EXPECT_EQ(filtered("html-encode:non-ascii=decimal", "é😀\xE6\x97"), "&#233;&#128512;&#65533;");
  EXPECT_EQ(filtered("html-encode:non-ascii=hex", "\u0080\u0081"), "\u0080&#x81;");
  // HTML 4's name, even where another is shorter; else the shortest; and U+2329 has lost its name.
  EXPECT_EQ(filtered("html-encode:non-ascii=named", "Å½✓\u27E8\u2329あ"),
            "&Aring;&frac12;&check;&lang;&#x2329;&#x3042;");
}

TEST(HtmlEncode, EveryCharacterComesBack) {
  std::string text;
  for (char32_t c = 0; c < 0x1E000; ++c) {
    if (!charset::is_surrogate(c)) text += charset::to_utf8(c).view();
  }
  for (const std::string form : {"decimal", "hex", "named"}) {
    EXPECT_TRUE(make_pipeline("html-encode:non-ascii=" + form + "|html-decode").apply(text) == text)
        << form;
  }
}

TEST(HtmlEncode, ReadsLabelledTextInItsCharsetWhereThatMatters) {
  EXPECT_EQ(filtered("html-encode", "\x95\x5C<", {.charset = "sjis"}), "\x95\x5C&lt;");
  EXPECT_EQ(filtered("html-encode:non-ascii=hex", "\x95\x5C", {.charset = "sjis"}), "&#x8868;");
  EXPECT_EQ(filtered("html-encode", "\x1B$B<!\x1B(B<", {.charset = "iso-2022-jp"}), "次&lt;");
}

}  // namespace escpipe::testing
