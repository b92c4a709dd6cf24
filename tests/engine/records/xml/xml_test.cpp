#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

Options xml(std::vector<std::string> paths = {}) { return {Format::xml, std::move(paths)}; }
Options xml_with(OnError policy) { return {.format = Format::xml, .on_error = policy}; }

TEST(XmlPath, IsTheEndOfAnElementsPath) {
  const std::string document =
      "<r k='%41'>%42<a k='%43' j='%44'>%45<b>%46</b>%47</a><b>%48</b><p:b>%49</p:b></r>";
  const std::pair<const char*, const char*> cases[] = {
      {"b", "FH"},   {"a/b", "F"},   {"r/b", "H"}, {"a", "EG"},    {"@k", "AC"},
      {"a/@k", "C"}, {"/r", "B"},    {"/b", ""},   {"//b", "FH"},  {"r/*/b", "F"},
      {"p:b", "I"},  {"a/@*", "CD"}, {"B", ""},    {"x/r/a/b", ""}};
  for (const auto& [path, letters] : cases) {
    EXPECT_EQ(capitals_in(filtered(document, xml({path}))), letters) << path;
  }
  EXPECT_EQ(capitals_in(filtered(document, xml())), "ABCDEFGHI");
}

TEST(XmlPath, ThatIsMalformedIsWrongUsage) {
  for (const char* path : {"", "/", "a/", "a//b", "@", "@a/b", "a@b", ".a", "a[1]", "text()"}) {
    EXPECT_THROW(attempt("", xml({path})), UsageError) << path;
  }
}

TEST(XmlPath, ThatNeverOccursIsReported) {
  EXPECT_THAT(attempt("<a k=''><b/></a>", xml({"b", "c", "@k", "b/@k"})).report.missing_fields,
              ElementsAre("c", "b/@k"));
}

TEST(Xml, ChangesNoOtherByte) {
  const auto with = [](const std::string& value) {
    return "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!DOCTYPE r SYSTEM \"a >\" [\n<!-- it's ]> -->\n"
           "<!ENTITY e \"<r>a b</r>\"> %p; ]>\n<r xmlns='a b' xmlns:p = \"a b\"\n>\n  <?pi a > b?>"
           "<!-- <t>a b</t> -->\n  <e /><t>&#97;</t>\t<t>" +
           value + "</t >\n</r>\n";
  };
  EXPECT_EQ(filtered(with("a b"), xml(), "url-encode"), with("a%20b"));
}

TEST(Xml, UnescapesBeforeAndEscapesAfter) {
  EXPECT_EQ(
      filtered("<a>&#37;41&#x25;42&#x1F600;&#233;&quot;&apos;%3C%3E%26%0D%0A\r\n\r</a>", xml()),
      "<a>AB😀é\"'&lt;&gt;&amp;&#xD;\n\n\n</a>");
  EXPECT_EQ(filtered("<a b=\"%22%27%09&#10;%0D\t\r\n\" c='%22%27'/>", xml()),
            "<a b=\"&quot;'&#x9;&#xA;&#xD;  \" c='\"&apos;'/>");
}

TEST(Xml, UnescapesLongValuesAtEveryOffset) {
  const std::string written = "&lt;&gt;&amp;&quot;&apos;&#xA;&#xD;&#65;\r\n&l;\t&lt;";
  const std::string head = "%3C%3E%26%22'%0A%0DA";
  const auto document = [](const std::string& attribute, const std::string& text) {
    return "<a b=\"" + attribute + "\">" + text + "</a>";
  };
  for (std::size_t offset = 0; offset < 70; ++offset) {
    const std::string plain(offset, 'x');
    const std::string value = repeated(plain + written, 8);
    const auto result = [&](const char* tail) { return repeated(plain + head + tail, 8); };
    EXPECT_EQ(filtered(document(value, value), xml(), "url-encode"),
              document(result("%20&l;%20%3C"), result("%0A&l;%09%3C")));
  }
}

TEST(Xml, UnescapesAnyNumberInALongValue) {
  const std::string plain(200, 'x');
  for (char letter = '?'; letter <= '~'; ++letter) {
    EXPECT_EQ(filtered("<a>%41&#" + std::to_string(letter) + ";" + plain + "</a>", xml()),
              "<a>A" + (letter + plain) + "</a>");
  }
}

TEST(Xml, CopiesWhatItDoesNotDefineAndFiltersAroundIt) {
  EXPECT_EQ(
      filtered("<a>a b&nbsp;c d&#1;&#xD800;&#X41;&#99999999999;&#; & &x</a>", xml(), "url-encode"),
      "<a>a%20b&nbsp;c%20d&#1;&#xD800;&#X41;&#99999999999;&#;%20&%20&x</a>");
  EXPECT_EQ(filtered("<a>%4&e;1</a>", xml()), "<a>%4&e;1</a>");
}

TEST(Xml, ExpandsNoEntity) {
  std::string document = "<!DOCTYPE a [<!ENTITY e0 'ha'>";
  for (int level = 1; level <= 30; ++level) {
    document += "<!ENTITY e" + std::to_string(level) + " '" +
                repeated("&e" + std::to_string(level - 1) + ";", 10) + "'>";
  }
  EXPECT_EQ(filtered(document + "]><a>&e30;%41</a>", xml()), document + "]><a>&e30;A</a>");
}

TEST(Xml, LeavesForbiddenCharactersEncoded) {
  EXPECT_EQ(filtered("<a>%00%1B%FF%EF%BF%BE%EF%BF%BD%41</a>", xml()),
            "<a>%00%1B%FF%EF%BF%BE\uFFFDA</a>");
  EXPECT_THAT(filtered("<a>&amp;#1;&amp;#65535;&amp;eacute;</a>", xml(), "html-decode"),
              "<a>&amp;#1;&amp;#65535;é</a>");
  EXPECT_THAT(attempt("<a>b</a>", xml(), always("\x01")).error, HasSubstr("forbids"));
  EXPECT_THAT(attempt("<a>b</a>", xml(), always("\uFFFF")).error, HasSubstr("forbids"));
  EXPECT_THAT(attempt("<a>b</a>", xml(), always("\xE9")).error, HasSubstr("UTF-8"));
}

TEST(Xml, KeepsCdataCdata) {
  EXPECT_EQ(filtered("<a>\n <![CDATA[<b>&lt; ]]>\n</a>", xml(), "url-decode|html-decode"),
            "<a>\n <![CDATA[<b>< ]]>\n</a>");
  EXPECT_EQ(filtered("<a>%41<![CDATA[%5D%5D%3E%0D]]>%3C</a>", xml()),
            "<a>A<![CDATA[]]]]><![CDATA[>]]>&#xD;<![CDATA[]]>&lt;</a>");
  EXPECT_EQ(filtered("<a><![CDATA[%4]]><![CDATA[1\r\n]]></a>", xml()), "<a><![CDATA[A\n]]></a>");
}

TEST(Xml, NamesTheLineOfAFault) {
  const std::pair<const char*, const char*> cases[] = {
      {"<b></a>", "'a' ends before 'b' does"}, {"</b></a>", "no element 'b' is open"},
      {"1 < 2</a>", "starts no tag"},          {"<b c=d></b></a>", "has no quotes"},
      {"<b c></b></a>", "has no value"},       {"<b c='d <e f='g'></b></a>", "closing quote"},
      {"<b <c></b></a>", "lacks its '>'"},     {"<!ELEMENT b></a>", "a declaration"},
      {"</a>b", "outside the root"},           {"<![CDATA[</a>", "ends inside the element 'a'"},
      {"</a><!-- ", "ends inside markup"}};
  for (const auto& [rest, cause] : cases) {
    const std::string document = std::string("<a k='%41'>\n") + rest;
    EXPECT_THAT(attempt(document, xml({"@k"})).error,
                AllOf(StartsWith("line 2: invalid XML: "), HasSubstr(cause)));
    const Filtered kept =
        attempt(document, {.format = Format::xml, .fields = {"@k"}, .on_error = OnError::skip});
    EXPECT_EQ(kept.text, std::string("<a k='A'>\n") + rest);
    EXPECT_GE(kept.report.counts.kept, 1) << rest;
  }
}

TEST(Xml, GoesOnAfterAnElementThatIsNeverClosed) {
  EXPECT_EQ(filtered("<r><d>a<br>b</d><t>%41</t></r>",
                     {.format = Format::xml, .fields = {"r/t"}, .on_error = OnError::keep}),
            "<r><d>a<br>b</d><t>A</t></r>");
}

TEST(Xml, TakesAValueForARecord) {
  const std::string document = "<a k='%' j='%41'>%<b>%42</b></a>";
  EXPECT_EQ(filtered(document, xml_with(OnError::keep), "url-decode:strict"),
            "<a k='%' j='A'>%<b>B</b></a>");
  EXPECT_EQ(filtered(document, xml_with(OnError::skip), "url-decode:strict"),
            "<a k='' j='A'><b>B</b></a>");
}

TEST(Xml, LimitsOnlyTheSelectedValues) {
  const std::string text = repeated("%41", 10);
  const Options options{.format = Format::xml, .fields = {"b"}, .max_record = 3};
  const std::string start = "<a k='" + text + "'><!--" + text + "-->" + text;
  EXPECT_EQ(filtered(start + "<b>%41</b></a>", options), start + "<b>A</b></a>");
  EXPECT_EQ(attempt("<b>%41a</b>", options).problem.kind, Problem::Kind::too_long);
}

TEST(Xml, LimitsDepthAndNamesWhateverThePolicy) {
  const auto nested = [](std::size_t depth) {
    return repeated("<a>", depth) + repeated("</a>", depth);
  };
  EXPECT_EQ(attempt(nested(1024), xml()).error, "");
  EXPECT_THAT(attempt(nested(1025), xml_with(OnError::keep)).error, HasSubstr("1024 levels"));
  EXPECT_EQ(attempt("<" + repeated("a", 1024) + "/>", xml()).error, "");
  EXPECT_THAT(attempt("<" + repeated("a", 1025) + "/>", xml_with(OnError::keep)).error,
              HasSubstr("longer than 1024"));
}

TEST(Xml, DoesNotTakeMarkupIntoAnAttribute) {
  const std::string_view input = R"(<a><b x="%41>y</b><c z='%42'/></a>)";
  EXPECT_THAT(attempt(input, xml()).error, HasSubstr("closing quote"));
  EXPECT_EQ(filtered(input, {.format = Format::xml, .on_error = OnError::keep}),
            R"(<a><b x="%41>y</b><c z='B'/></a>)");
}

TEST(Xml, MustBeUtf8UnlessItWasConverted) {
  EXPECT_EQ(attempt("<?xml version='1.0' encoding='latin1'?><a>%C3%A9</a>", xml()).problem.kind,
            Problem::Kind::not_utf8);
  EXPECT_EQ(attempt("<a>\xE9%41</a>", xml()).problem.kind, Problem::Kind::not_utf8);
  EXPECT_EQ(attempt("<?xml version='1.0' encoding='UTF-8'?><a/>", xml()).error, "");
}

TEST(Xml, SaysWhenTheInputIsJson) {
  EXPECT_EQ(attempt("{\"a\": 1}", xml()).problem.likely_format, "json");
}

}  // namespace
}  // namespace escpipe::records
