#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/support/filter_checks.hpp"

namespace escpipe::page::markup_test {
namespace {

std::string decoded(std::string_view page) { return testing::filtered("html-decode:markup", page); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// In `pattern`, `@` is a reference that must be decoded and `^` is one that must stay.
void expect_page(const std::string& pattern) {
  const std::string kept = replaced(pattern, "^", "&eacute;");
  EXPECT_EQ(decoded(replaced(kept, "@", "&eacute;")), replaced(kept, "@", "é"));
}

/// After `start`, the context is known to be HTML: `<style>` is raw text and `<!--` is nothing in
/// it.
void expect_html_after(const std::string& start) { expect_page(start + "<style><!--</style>@-->"); }

/// After `start`, `<style>` may be an element with a comment in it.
void expect_doubt_after(const std::string& start) {
  expect_page(start + "<style><!--</style>^--></style>@");
}

TEST(Markup, DecodesOnlyWhatIsWhollyNonAscii) {
  EXPECT_EQ(decoded("&#x3042;&#233&nGt;&notit;&#0;&#128;"), "あé≫⃒¬it;\uFFFD€");
  const std::string kept = "&lt;&amp;lt;&#39;&#x027&nvgt;&fjlig;&NewLine;&bogus;&#;&";
  EXPECT_EQ(decoded(kept), kept);
}

TEST(Markup, KeepsWhatWouldBecomeAByteOrderMark) {
  EXPECT_EQ(decoded("&#xFEFF;&#xFEFF;"), "&#xFEFF;\uFEFF");
  EXPECT_EQ(decoded("&#xFF21;&#65279;"), "Ａ\uFEFF");
}

TEST(Markup, AttributeValuesHaveTheirOwnRule) {
  EXPECT_EQ(decoded("<a b=\"&copy=&copy\" c='&copyx' d=&copy=1 e=&copy>&copy="),
            "<a b=\"&copy=©\" c='&copyx' d=&copy=1 e=©>©=");
}

TEST(Markup, CombinesWithStrictAndSemicolon) {
  EXPECT_EQ(testing::filtered("html-decode:markup,semicolon", "&copy &copy;"), "&copy ©");
  EXPECT_EQ(testing::filtered("html-decode:markup,strict", "<!--&#0;-->&copy;&copy"),
            "<!--&#0;-->©<error at 17>");
}

TEST(Markup, Tags) {
  expect_page("<a^ ^=@ b = '>@' c=\"'@\"=^ /^ d/=^>@");
  expect_page("<a b=c\"d ^ e=f/@>@");
  expect_page("<@<<a ^>< a @</ ^>@</>@<?^>@<!doctype '>@");
  expect_page(repeated("<a href=\"@\" class='@'>@@</a><script>^</script>", 20));
}

TEST(Markup, Comments) {
  expect_page("<!-->@<!--->@<!---->@<!-^>@");
  expect_page("<!--^>^->^--!>@<!--!>^--->@<!---!>^--!-->@<!--<!-->@");
}

TEST(Markup, Cdata) {
  expect_page("<![CDATA[^>^]>^]]]>@<![cdata[>@");
  expect_page("<![CDATA[><script>]]>^</script>@");
  expect_page("<svg><![CDATA[><script>]]>@");
}

TEST(Markup, CdataStaysWhereXmlHasNoRawText) {
  expect_page("<rss><title/><d><![CDATA[^]]></d><title>@</title><d>@</d>");
  expect_page("<title>@<![CDATA[^]^]]^]>^]]]>@</title>@");
  expect_page("<textarea/><![CDATA[^</textarea>^]]>@");
  expect_page("<script><![CDATA[ '</script>^' ]]></script>@");
  expect_page("<script><!--<![CDATA[--></script><a b=^>^]]>@");
  expect_page("<!-- <![CDATA[ -->@<a b='<![CDATA['>@");
  expect_page("<script>//<![CDATA[\n" + repeated("a[b[^]] > 1;", 30) + "//]]></script>@");
}

TEST(Markup, AnEmptyElementOfXmlHidesNoScript) {
  expect_page("<script/>^</script>@");
  expect_page("<title/>@<script>^</script>@");
}

TEST(Markup, ReadsAPageInItsCharset) {
  EXPECT_EQ(decoded("<meta charset=sjis>\x95\x5C&eacute;&lt;"), "<meta charset=utf-8>表é&lt;");
  EXPECT_EQ(decoded("<meta charset=latin1 title=&eacute;>&eacute;"),
            "<meta charset=utf-8 title=é>é");
  EXPECT_EQ(testing::filtered("html-decode:markup,charset=latin1", "\xE9&eacute;"), "éé");
  EXPECT_EQ(testing::filtered("html-decode:markup,fallback=koi8-r", "\xF1 &eacute;"), "Я é");
}

TEST(Markup, CopiesWhatItCannotRead) {
  EXPECT_EQ(decoded("<meta charset=utf-8>\xB0&eacute;"), "<meta charset=utf-8>\xB0é");
  const std::string unknown = "\x93\xFA\x96 &eacute;" + std::string(20000, ' ') + "&eacute;";
  EXPECT_EQ(make_pipeline("html-decode:markup").apply(unknown), unknown);
  EXPECT_EQ(decoded("&lt\x93 &eacute;"), "&lt\x93 &eacute;");
}

TEST(Markup, AnErrorIsPlacedInTheBytesThatWereGiven) {
  EXPECT_EQ(
      testing::filtered("html-decode:markup,strict,charset=latin1", "\xE9\xE9&copy;\xE9&copy&"),
      "éé©é<error at 9>");
}

TEST(Markup, LeavesPlainTextAlone) {
  const std::string text = "<meta charset=gbk>?a=1&copy=2\xE9";
  const Constraints plain{.charset = "latin1", .served_as = ServedAs::plain_text};
  EXPECT_EQ(testing::filtered("html-decode:markup", text, plain), text);
}

TEST(Markup, RawText) {
  for (const char* name : {"script", "style", "noscript", "xmp", "iframe", "noembed", "noframes"}) {
    expect_page(replaced("<N a=@/>^<a b=^></Nx>^</a>^</N\n>@<Nx>@", "N", name));
  }
  expect_page("<sTyle><!--</StYle a='>'>@");
  expect_page("<plaintext>^</plaintext>^");
}

TEST(Markup, TitleAndTextareaAreText) {
  expect_page("<title><!--@<a @></titl@</title><textarea><script>@</textarea><!--^-->");
}

TEST(Markup, EscapesInScripts) {
  expect_page("<script><!--</script>@");
  expect_page("<script><!--<script></script>^</script>@");
  expect_page("<script><!--<script>--></script>@");
  expect_page("<script><!--><script></script>@");
  expect_page("<script><!--<scripts></script>@");
  expect_page("<script><!--<script></script><script/></script>^</script>@");
}

TEST(Markup, ForeignContent) {
  expect_page("<svg a=@><text>@</text><title>@<!--^--></title><style>^</style><xmp>@</svg>");
  expect_page("<svg><style/>@<style><!--</style>^--></style>@");
  expect_page("<svg><foreignObject><xmp>^</xmp></foreignObject><xmp>@");
  expect_page("<math><mi><xmp>^</xmp><mglyph><xmp>@");
}

TEST(Markup, HtmlGoesOnAfterWellFormedContent) {
  expect_html_after("<svg/>");
  expect_html_after("<svg><svg></svg><g><path></g><title>a</title><font></font></svg>");
  expect_html_after("<svg><foreignObject><p>a<br><svg></svg></p></foreignObject></svg>");
  expect_html_after("<math><mi>a</mi><annotation-xml><b>a</b></annotation-xml></math>");
  expect_html_after("<select><option>@</select>");
  expect_html_after("<template></template><table><col>");
}

TEST(Markup, SomeTagsEndForeignContent) {
  expect_html_after("<svg><g><p>");
  expect_html_after("<svg></p>");
  expect_html_after("<a><svg></a><div>");
  expect_html_after("<select><input>");
}

TEST(Markup, ReferencesStayWhereOnlyTheTreeCouldTell) {
  expect_doubt_after("<svg></div>");
  expect_doubt_after("<svg><font>");
  expect_doubt_after("<math><annotation-xml>");
  expect_doubt_after("<svg><desc><p><b></p></desc>");
  expect_doubt_after("<svg><a><desc><a><a></a></a>");
  expect_doubt_after("<svg><desc><td></td></desc>");
  expect_doubt_after("<math><mi><p><hr><mglyph>");
  expect_doubt_after("<select>");
  expect_doubt_after("<select><template></select></template>");
  expect_doubt_after("<frameset>");
  expect_doubt_after("<template><col>");
}

TEST(Markup, Limits) {
  expect_html_after(repeated("<svg>", 32) + repeated("</svg>", 32));
  expect_doubt_after(repeated("<svg>", 33) + repeated("</svg>", 33));
  expect_page("<frameset><script>" + repeated("<script>", 20) + "</script>@");
  expect_page(
      "<frameset><script><style><xmp><iframe><noembed><noframes><noscript><title>"
      "</script></style></xmp></iframe></noembed></noframes></noscript></title>^");
}

}  // namespace
}  // namespace escpipe::page::markup_test
