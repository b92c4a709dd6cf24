#include <cstdio>

#include "filters/html/entities.hpp"
#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(HtmlDecode, KnowsEveryName) {
  std::string names;
  std::string texts;
  for (const html::Entity& entity : html::entities()) {
    names.append("&").append(entity.name()).append(" ");
    texts.append(entity.text.view()).append(" ");
  }
  EXPECT_EQ(html::entities().size(), 2231);
  for (const simd::InstructionSet set : simd::available()) {
    EXPECT_EQ(make_for(set, "html-decode").apply(names), texts) << name_of(set);
  }
}

TEST(HtmlDecode, TakesTheLongestName) {
  EXPECT_EQ(filtered("html-decode", "&notin;&notit;&notin &AMP&amp;amp;&Amp;&nGt;&"),
            "∉¬it;¬in &&amp;&Amp;≫⃒&");
}

TEST(HtmlDecode, AnAttributeShieldsBareNames) {
  EXPECT_EQ(filtered("html-decode:attribute", "?a&copy=1&copy2&notit;&copy;=&copy"),
            "?a&copy=1&copy2&notit;©=©");
}

TEST(HtmlDecode, NumbersSaturateAndAreMapped) {
  EXPECT_EQ(
      filtered("html-decode", "&#65&#X41;&#;&#xg&#0;&#xD83D;&#x110000;&#4294967361;&#128;&#x81;"),
      "AA&#;&#xg����€\u0081");
  EXPECT_EQ(filtered("html-decode", "&#" + std::string(5000, '0') + "65;"), "A");
}

TEST(HtmlDecode, EveryKernelReadsEveryEightByteNumber) {
  std::string references;
  for (unsigned number = 0; number < 100000; ++number) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), number % 2 ? "&#%05u;&#x%04x;" : "&#x%04X;&#%05u;",
                  number, number);
    references += text.data();
  }
  const std::string expected =
      make_for(simd::InstructionSet::scalar, "html-decode").apply(references);
  for (const simd::InstructionSet set : simd::available()) {
    EXPECT_TRUE(make_for(set, "html-decode").apply(references) == expected) << name_of(set);
  }
}

TEST(HtmlDecode, StrictRejectsEachParseError) {
  const auto kind = [](std::string_view text) {
    return outcome_of("html-decode:strict", text).error;
  };
  EXPECT_EQ(filtered("html-decode:strict", "a & b&c &; &lt;&bogus;"), "a & b&c &; <<error at 15>");
  EXPECT_EQ(kind("&" + std::string(100, 'a') + ";"), ErrorKind::unknown_name);
  EXPECT_EQ(kind("&amp"), ErrorKind::missing_semicolon);
  EXPECT_EQ(kind("&#65 "), ErrorKind::missing_semicolon);
  EXPECT_EQ(kind("&#x;"), ErrorKind::malformed_escape);
  for (const char* number :
       {"&#0;", "&#13;", "&#127;", "&#x80;", "&#xD800;", "&#xFDD0;", "&#x1FFFF;", "&#x110000;"}) {
    EXPECT_EQ(kind(number), ErrorKind::forbidden_code_point) << number;
  }
  EXPECT_EQ(filtered("html-decode:strict,attribute", "&copy=&#9;"), "&copy=\t");
}

TEST(HtmlDecode, KeepsReferencesAsWritten) {
  EXPECT_EQ(filtered("html-decode:keep=<j", "&lt&LT;&#x03c;&#60&nvlt;&fjlig;&gt;"),
            "&lt&LT;&#x03c;&#60&nvlt;&fjlig;>");
  EXPECT_EQ(filtered("html-decode:keep=<", "&#" + std::string(40, '0') + "60"), "&#60;");
  EXPECT_EQ(filtered("html-decode:semicolon", "&amp &amp; &#38"), "&amp & &");
}

TEST(HtmlDecode, DotnetNeedsSemicolonsAndOldNames) {
  using namespace std::string_literals;
  EXPECT_EQ(filtered("html-decode:dotnet", "&amp &AMP;&check;&apos;&lang;&\0lt;"s),
            "&amp &AMP;&check;'\u2329<");
  EXPECT_EQ(filtered("html-decode:dotnet", "&#\n+65 \0;&#-0;&#-1;&#x 41;&#x80;&#xD800;"s),
            "A\0&#-1;&#x 41;\u0080&#xD800;"s);
}

TEST(HtmlDecode, DotnetCopiesANumberOverSixteenKibibytes) {
  const auto of_length = [](std::size_t size) { return "&#" + std::string(size - 5, ' ') + "65;"; };
  Pipeline pipeline = make_pipeline("html-decode:dotnet");
  EXPECT_EQ(pipeline.apply(of_length(16384)), "A");
  EXPECT_EQ(pipeline.apply(of_length(16385)), of_length(16385));
}

TEST(HtmlDecode, JoinsSurrogatesOnlyWhereTheyAdjoin) {
  const auto joined = [](std::string_view text) {
    return filtered("html-decode:surrogates", text);
  };
  EXPECT_EQ(joined("&#55357;&#56397;&#xd83d&#XDE00 &#xD83D;&#xD83D;&#xDE00;"), "👍😀 �😀");
  EXPECT_EQ(joined("&#xD83D; &#xDE00;&#xD83D;&amp;&#xD83D;&#65;&#xD83D;&#x&#xD83D;&&#xD83D"),
            "� ��&�A�&#x�&�");
  EXPECT_EQ(filtered("html-decode", "&#xD83D;&#xDE00;"), "��");
  EXPECT_EQ(filtered("html-decode:surrogates,keep=<", "&#xD83D;&#60;&#xD83D;&lt;"), "�&#60;�&lt;");
}

TEST(HtmlDecode, OnlyALoneSurrogateIsAnErrorWhenTheyJoin) {
  EXPECT_EQ(filtered("html-decode:surrogates,strict", "&#xD83D;&#xDE00;&#xD83D;&#65;"),
            "😀<error at 16>");
  EXPECT_EQ(filtered("html-decode:surrogates,strict", "a&#xDE00;"), "a<error at 1>");
}

TEST(HtmlDecode, KeepsWhatXmlCannotHold) {
  for (const char* pipeline : {"html-decode", "html-decode:dotnet"}) {
    EXPECT_EQ(filtered(pipeline, "&#xFFFD;&#xFFFE;&#65535;", {.keep_noncharacters = true}),
              "�&#xFFFE;&#65535;");
  }
}

TEST(HtmlDecode, NeverMixesUtf8IntoAnotherCharset) {
  EXPECT_EQ(filtered("html-decode", "\x95\x5C&hearts;", {.charset = "sjis"}), "表♥");
}

}  // namespace escpipe::testing
