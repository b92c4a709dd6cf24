#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/support/filter_checks.hpp"

namespace escpipe::page::extract_test {
namespace {

using namespace std::string_literals;
using testing::filtered;

const Constraints one_value{.whole_values = true};

std::string text(std::string_view page, const std::string& options = "") {
  return filtered(options.empty() ? "html-text" : "html-text:" + options, page, one_value);
}

std::string links(std::string_view page) { return filtered("html-links", page); }

TEST(Text, WhiteSpaceCollapsesAndBlocksAreLines) {
  EXPECT_EQ(text(" a \r\n\t<b> b</b>c&#32; &nbsp;d "), "a bc \u00A0d");
  EXPECT_EQ(text("<div>a</div> <div><p>b<br><br>c</div>d"), "a\nb\nc\nd");
  EXPECT_EQ(text("<table><tr><td>a <td><td> b<tr><th>c</table>d"), "a\t\tb\nc\nd");
  EXPECT_EQ(text(repeated("ab  cd e\n", 20) + "f"), repeated("ab cd e ", 20) + "f");
}

TEST(Text, EmptyCellsKeepTheColumnsInPlace) {
  EXPECT_EQ(text("<table><tr><td><td>a<td> <td>b<td><tr><td><td><tr><th><th><th>c"),
            "\ta\t\tb\n\t\tc");
  EXPECT_EQ(text("<table><td>a<td><p>b</p><td>c<td><table><td>d</table><td>e"),
            "a\nb\n\tc\nd\n\te");
  EXPECT_EQ(text("<table><td class=x>a<td>b<td>c", "skip=.x"), "b\tc");
  EXPECT_EQ(text("<table><tr>a<td>b"), "a b");
  EXPECT_EQ(text("<table><tr><noscript><td>a</noscript><td>b<td>c", "noscript"), "a\nb\tc");
  EXPECT_EQ(text("<table><td>a<td>b", "only=td"), "a\nb");
}

TEST(Text, NeighboursThatWouldMisleadAreParted) {
  EXPECT_EQ(text("a<button>b</button><button>c</button><input>d"), "a b c d");
  EXPECT_EQ(text("10<sup>3</sup> 10<sup>-3</sup> 2<sup><b>&minus;</b>1</sup> 2<sup>\u2212"),
            "10^3 10^-3 2^\u22121 2^\u2212");
  EXPECT_EQ(text("1<sup>st</sup> m<sup>2</sup> 1 <sup>2</sup> 1<sup></sup>2 1<sup>\u2217"),
            "1st m2 1 2 12 1\u2217");
}

TEST(Text, NoscriptIsMarkupOnRequestAndEndsAtItsEndTag) {
  EXPECT_EQ(text("a<noscript><p>b &amp; c</noscript>d", "noscript"), "a\nb & c\nd");
  EXPECT_EQ(text("a<noscript><i>b</i></noscript>c", "only=noscript"), "b");
  for (const std::string open : {"<iframe>x", "<!--x", "<a href='x", "<svg><g>x", "<select>"}) {
    const std::string page = "<noscript>" + open + repeated(" ", 99) + "</NOSCRIPT ><b>a</b>";
    EXPECT_EQ(text(page, "noscript"), "a") << open;
  }
  EXPECT_EQ(text("<nav><noscript></nav></noscript>x</nav>a", "noscript,skip=nav"), "a");
}

TEST(Text, PreformattedTextKeepsItsSpace) {
  EXPECT_EQ(text("a<pre>\r\n b\r\n\r<i> c&#13;</i>\n</pre>d"), "a\n b\n\n c\r\nd");
  EXPECT_EQ(text("<pre><!---->\na</pre><xmp>\n&lt;<b></xmp>"), "\na\n\n&lt;<b>");
  EXPECT_EQ(text("<textarea>&#10;<b> &lt;</text</textareas></textarea>"),
            "<b> <</text</textareas>");
}

TEST(Text, WhatAReaderDoesNotSee) {
  EXPECT_EQ(text("\uFEFF<title>x</title><style>x</style>a<script>x</script><!--x-->b<![CDATA[x]]>"
                 "<template><p>x</template><noscript><p>x</noscript><svg><text>x</svg>c"),
            "abc");
  EXPECT_EQ(text("<ruby>a<rp>(<rt>b<rp>)</ruby>c"), "ac");
  EXPECT_EQ(text("a<video>x</video><audio>x</audio><math><mi>b<annotation>x</math>"), "ab");
  EXPECT_EQ(text("a<template shadowrootmode=open><p>b<template>x</template></template>c"),
            "a\nb\nc");
}

TEST(Text, WhatOnlyLooksLikeMarkup) {
  EXPECT_EQ(text("a < b <<3 <&lt; </>&notit; &x &"), "a < b <<3 << ¬it; &x &");
  EXPECT_EQ(text("a</"), "a</");
  EXPECT_EQ(text("a<b c"), "a");
  EXPECT_EQ(text("a\0b<xmp>\0"s), "ab\n\uFFFD");
  EXPECT_EQ(text("<math><![CDATA[a]]&lt;]]]></math>"), "a]]&lt;]");
}

TEST(Text, TagsThatAParserIgnoresOrSupplies) {
  EXPECT_EQ(text("a</div>b<td>c</p>d</br>e"), "abc\nd\ne");
  EXPECT_EQ(text("<form>a<form>b<span></form>c</span>d"), "abc\nd");
  EXPECT_EQ(text("<select><option>a<div>b<option>c</select>d"), "ab\nc\nd");
  EXPECT_EQ(text("<table><td>a</table>b", "only=tbody"), "a");
}

TEST(Text, AnUnclosedElementEndsWhereABrowserEndsIt) {
  EXPECT_EQ(text("<div><svg><path></div>a"), "a");
  EXPECT_EQ(text("<svg><g><p>a"), "a");
  EXPECT_EQ(text("<span><datalist><option>x</span>a"), "a");
  EXPECT_EQ(text("<section><nav>x</section>a", "skip=nav"), "a");
  EXPECT_EQ(text("<p>x<b>x<div>a", "skip=p"), "a");
  EXPECT_EQ(text("<li><nav-bar>x<li>a", "skip=nav-bar"), "a");
  EXPECT_EQ(text("<table><td><aside>x<td>a", "skip=aside"), "\ta");
  EXPECT_EQ(text("<h1>x</h2>a", "skip=h1"), "a");
  EXPECT_EQ(text("<a><div>x</a>a", "skip=a"), "a");
}

TEST(Text, ElementsThatMatterStillDoBeyondTheDepthLimit) {
  const std::string deep = repeated("<span>", 2000) + "a<svg>x</svg><nav>x</nav><p>b";
  EXPECT_EQ(make_pipeline("html-text:skip=nav").apply(deep), "a\nb\n");
  const std::string hidden = "<nav>" + repeated("<span>", 2000) + "x</nav>a";
  EXPECT_EQ(make_pipeline("html-text:skip=nav").apply(hidden), "a\n");
}

TEST(Text, SkipAndOnly) {
  const std::string page = "<title> t </title><nav><nav>n</nav>n</nav><p>a<b>b</b><b>c<i>d</i></b>";
  EXPECT_EQ(text(page, "skip=NAV+i"), "abc");
  EXPECT_EQ(text(page, "only=title+b"), "t\nb\ncd");
  EXPECT_EQ(text(page, "only=p,skip=b"), "a");
  EXPECT_EQ(text(page, "only=body"), text(page));
  EXPECT_EQ(text("<body class=a>b", "only=body.a") + text("<body class=x>x", "only=body.a"), "b");
  EXPECT_EQ(text("a<ruby>b<rt>c</ruby><script id=s>d</script>", "only=rt+#s"), "c");
  EXPECT_EQ(text("<script type=a+b>c</script><script>x</script>", "only=script[type=a+b]"), "c");
  EXPECT_EQ(text("<svg><title>x</title></svg><title>t</title>", "only=title"), "t");
}

TEST(Text, XmlHasEmptyElementsAndCdata) {
  EXPECT_EQ(
      filtered("html-text", "<title/><script/>a<![CDATA[<b>]]>", {.served_as = ServedAs::xml}),
      "a<b>\n");
  EXPECT_EQ(filtered("html-text:only=title", "<title><![CDATA[a<b]]></title>x",
                     {.served_as = ServedAs::xml}),
            "a<b\n");
}

TEST(Text, TheLastLineAndRecords) {
  EXPECT_EQ(filtered("html-text", "<p>a"), "a\n");
  EXPECT_EQ(filtered("html-text", "<pre>a\n"), "a\n");
  EXPECT_EQ(filtered("html-text", "<p> "), "");
  const Constraints cell{.keep = ByteSet("\t\r\n\""), .whole_values = true};
  EXPECT_EQ(filtered("html-text", "<table><td>a<td>&quot;<pre>b&#10;c&#9;d&#13;e", cell),
            "a &quot; b c d e");
  EXPECT_EQ(filtered("html-links", "<a href=a><a href=b>", cell), "a b");
  EXPECT_EQ(filtered("html-links", "<a href=a><a href=b>", one_value), "a\nb");
}

TEST(Text, ReadsAPageInItsCharsetAndLeavesPlainTextAlone) {
  EXPECT_EQ(text("<meta charset=sjis>\x95\x5C&hearts;"), "表♥");
  EXPECT_EQ(text("\xF1 ", "fallback=koi8-r"), "Я");
  EXPECT_EQ(text("a\xF1 "), "a<error at 1>");
  for (const char* filter : {"html-text", "html-links"}) {
    EXPECT_EQ(filtered(filter, "a  <b>", {.served_as = ServedAs::plain_text}), "a  <b>");
  }
}

TEST(Links, AsWrittenButDecodedAndTrimmed) {
  EXPECT_EQ(links("<A x HREF = ' &#1;?a&copy=1&amp;b\r\n\tc d&#32; ' href=x><area href=\0&copy>"s),
            "?a&copy=1&bc d\n\uFFFD©\n");
  EXPECT_EQ(links("<a href href=x><a href=' '><a hrefs=x><b href=x></a href=x><a href='x'"), "");
}

TEST(Links, OnlyThoseOfThePage) {
  EXPECT_EQ(links("<!--<a href=x>--><script><a href=x></script><template><a href=x></template>"
                  "<textarea><a href=x></textarea><svg><a href=a /></svg>"),
            "a\n");
}

TEST(Links, OtherAttributes) {
  EXPECT_EQ(filtered("html-links:of=img@src+IMG@data-src+script@src",
                     "<a href=x><img data-src=a src=b><script src=c></script>"),
            "a\nb\nc\n");
}

TEST(Links, CandidatesAndTheAttributesOfRoots) {
  EXPECT_EQ(filtered("html-links:of=img@srcset", "<img srcset=' a 1x,b,c,, d,e (f,g) 2x , h'>"),
            "a\nb,c\nd,e\nh\n");
  EXPECT_EQ(filtered("html-links:of=html@manifest+body@background",
                     "<html manifest=a><body background=b>"),
            "a\nb\n");
}

TEST(Links, OfAPartOfThePage) {
  const std::string page =
      "<nav><a href=a></a></nav><video><a href=b></a></video><noscript><a href=c></noscript>";
  EXPECT_EQ(filtered("html-links:skip=nav", page), "b\n");
  EXPECT_EQ(filtered("html-links:noscript,skip=video", page), "a\nc\n");
  EXPECT_EQ(filtered("html-links:only=nav", page), "a\n");
}

TEST(Links, LongOnesAreLeftOut) {
  const std::string longest(std::size_t{32} * 1024, 'a');
  const std::string spaces(40000, ' ');
  EXPECT_EQ(
      make_pipeline("html-links")
          .apply("<a href='" + spaces + longest + spaces + "'><a href=a" + longest + "><a href=b>"),
      longest + "\nb\n");
}

TEST(PageOptions, BadNamesAreRefused) {
  EXPECT_EQ(testing::refusal_of("html-text:skip=nav+1a"),
            "html-text: '1a' is not the name of an element or attribute");
  EXPECT_EQ(testing::refusal_of("html-links:of=img"),
            "html-links: 'img' is not ELEMENT@ATTRIBUTE, as in of=img@src");
  EXPECT_NE(testing::refusal_of("html-text:only=" + std::string(41, 'a')).find("at most 40"),
            std::string::npos);
}

}  // namespace
}  // namespace escpipe::page::extract_test
