#include <random>

#include "engine/records/escaper.hpp"
#include "engine/records/json/json_filter.hpp"
#include "engine/simd/instruction_set.hpp"
#include "tests/engine/records/support.hpp"

namespace escpipe::records {
namespace {

Options jsonl(std::vector<std::string> paths = {}) { return {Format::jsonl, std::move(paths)}; }

/// The letters, in order, of the strings that `paths` select in one fixed document.
std::string selected_by(std::vector<std::string> paths) {
  return capitals_in(filtered(
      R"({"t":"%41","l":[{"u":"%42","v":"%43"},"%44",{"u":["%45"]}],"a.b":"%46","\u00e9\"":"%47","t":"%48"})",
      jsonl(std::move(paths))));
}

TEST(JsonPath, SelectsTheStringsAtOrUnderIt) {
  const std::pair<const char*, const char*> cases[] = {
      {".", "ABCDEFGH"},    {".[]", "ABCDEFGH"}, {".t", "AH"},       {"t", "AH"},
      {".l", "BCDE"},       {".l[].u", "BE"},    {"l.[].u[]", "E"},  {".l[1]", "D"},
      {R"(.["a.b"])", "F"}, {R"(["a.b"])", "F"}, {R"(."a.b")", "F"}, {R"(.["é\""])", "G"},
      {".a.b", ""},         {".l.u", ""},        {".T", ""},         {".u", ""}};
  for (const auto& [path, letters] : cases) EXPECT_EQ(selected_by({path}), letters) << path;
  EXPECT_EQ(selected_by({".l[].v", ".t"}), "ACH");
}

TEST(JsonPath, FiltersAValueOnceHoweverManySelectIt) {
  EXPECT_EQ(filtered(R"({"a":{"b":"%2541"}})", jsonl({".a", ".a.b", "a"})), R"({"a":{"b":"%41"}})");
}

TEST(JsonPath, ThatIsMalformedIsWrongUsage) {
  for (const char* path : {"", "..", ".a.", ".a[", ".a[x]", ".a[-1]", ".a]", ".a[]b", R"(.["a)",
                           R"(.["a\)", R"(.["\q"])"}) {
    EXPECT_THROW(attempt("", jsonl({path})), UsageError) << path;
  }
}

TEST(JsonPath, ThatNoRecordHasIsReported) {
  EXPECT_THAT(attempt("{\"a\":1}\n{\"b\":null}\n", jsonl({"a", "c", "b"})).report.missing_fields,
              ElementsAre("c"));
}

TEST(Jsonl, ChangesNoOtherByte) {
  EXPECT_EQ(
      filtered(" { \"%41\" : \"%41\" ,\"n\":-1.10E+999 ,\"s\":\"\\/\\u00e9%\"}\t\r\n \n", jsonl()),
      " { \"%41\" : \"A\" ,\"n\":-1.10E+999 ,\"s\":\"\\/\\u00e9%\"}\t\r\n \n");
}

TEST(Jsonl, TakesAnyValueAsARecord) {
  EXPECT_EQ(filtered("\"%41\"\n[\"%42\"]\n7\nnull\n{}", jsonl()), "\"A\"\n[\"B\"]\n7\nnull\n{}");
}

TEST(Jsonl, UnescapesBeforeAndEscapesAfter) {
  EXPECT_EQ(filtered(R"("\u002541\/\ud83d\ude00%22%5C%08%0C%0A%0D%09%00%1F%7F")", jsonl()),
            "\"A/😀\\\"\\\\\\b\\f\\n\\r\\t\\u0000\\u001f\x7F\"");
}

TEST(Jsonl, CopiesLoneSurrogatesAndFiltersAroundThem) {
  EXPECT_EQ(filtered(R"({"\udc00":"%41\uD800%42\ud800\ud83d\ude00%43\\ud800\uDC00"})", jsonl()),
            R"({"\udc00":"A\uD800B\ud800😀C\\ud800\uDC00"})");
  EXPECT_EQ(filtered(R"(["\udc00 ","\ud800\u0041 "])", jsonl(), "url-encode"),
            R"(["\udc00%20","\ud800A%20"])");
}

TEST(Jsonl, StaysUtf8) {
  EXPECT_EQ(filtered(R"("%FF%41")", jsonl()), R"("%FFA")");
  EXPECT_EQ(filtered(R"("日本/%93%FA")", jsonl(), "url-decode:charset=sjis"), R"("日本/日")");
  EXPECT_THAT(attempt(R"("日")", jsonl(), factory_of("transcode:to=sjis")).error,
              HasSubstr("UTF-8"));
}

TEST(Jsonl, ValidatesWhatItDoesNotSelect) {
  for (const std::string value : {"tru",
                                  "truee",
                                  "-NaN",
                                  "nan",
                                  "01",
                                  "1.",
                                  "-",
                                  "+1",
                                  "1e",
                                  ".5",
                                  "1 2",
                                  "1\"a\"",
                                  "",
                                  "[1,]",
                                  "[,1]",
                                  "[1}",
                                  "{\"a\"}",
                                  "{\"a\":}",
                                  "{\"a\":1,}",
                                  "{1:2}",
                                  "[\"a\":1]",
                                  "[[\"a\":1],2]]",
                                  "\"a",
                                  "\"\\q\"",
                                  "\"\\u12\"",
                                  "\"\\ud800\\q\"",
                                  "{\"\\q\":1}",
                                  "\"\t\"",
                                  "\"\xFF\"",
                                  "'a'",
                                  "[",
                                  "]"}) {
    EXPECT_THAT(attempt("{}\n{\"x\":" + value + ",\"a\":\"%41\"}\n", jsonl({"a"})).error,
                StartsWith("line 2: invalid JSON: "))
        << value;
  }
}

TEST(Jsonl, HasOneValueOnALine) {
  for (const char* line : {"{}{}", "{},{}", "{},", "1],[2", "1]", "[1", "]", ",", "{} x", "\f"}) {
    EXPECT_THAT(attempt(line, jsonl()).error, StartsWith("line 1: invalid JSON: ")) << line;
  }
}

TEST(Jsonl, LimitsNesting) {
  const auto nested = [](std::size_t depth, const char* inner) {
    return repeated("[", depth) + inner + repeated("]", depth);
  };
  EXPECT_EQ(filtered(nested(max_json_depth, "\"%41\""), jsonl()), nested(max_json_depth, "\"A\""));
  EXPECT_THAT(attempt(nested(max_json_depth + 1, ""), jsonl()).error, HasSubstr("1024 levels"));
  EXPECT_THAT(attempt(repeated("{\"a\":", 100'000), jsonl()).error, HasSubstr("1024 levels"));
}

TEST(Jsonl, CopiesPythonsNumbers) {
  EXPECT_EQ(filtered("[NaN,Infinity ,-Infinity,\"%41\"]\nNaN", jsonl()),
            "[NaN,Infinity ,-Infinity,\"A\"]\nNaN");
}

TEST(Jsonl, HasNoNameForAKeyWithALoneSurrogate) {
  const std::string line = R"({"\ud800":"%41"})";
  EXPECT_EQ(filtered(line, jsonl({R"(.["\"ud800"])", R"(.["\\ud800"])", ".[0]"})), line);
  EXPECT_EQ(filtered(line, jsonl({".[]"})), R"({"\ud800":"A"})");
}

TEST(Jsonl, SaysWhenTheInputIsSomethingElse) {
  for (const char* input :
       {"[\n {}\n]", "{}\r{}", "{}{}", "\n{\r\n\"a\": 1}", "[{\"a\": 1},\n{}]"}) {
    EXPECT_EQ(attempt(input, jsonl()).problem.likely_format, "json") << input;
  }
  EXPECT_EQ(attempt("[1, 2, 3]", {.format = Format::jsonl, .max_record = 5}).problem.likely_format,
            "json");
  EXPECT_EQ(attempt("<?xml version='1.0'?>", jsonl()).problem.likely_format, "xml");
  EXPECT_EQ(attempt("{\"a\":tru}", jsonl()).problem.likely_format, "");
  EXPECT_EQ(attempt("{}\n{\n", jsonl()).problem.likely_format, "");
  EXPECT_EQ(attempt(R"({"agent":"\x22a\x22"})", jsonl()).problem.kind, Problem::Kind::byte_escape);
}

Options json(std::vector<std::string> paths = {}) { return {Format::json, std::move(paths)}; }
Options json_with(OnError policy) { return {.format = Format::json, .on_error = policy}; }

TEST(Json, TakesAnyLayout) {
  const auto with = [](const std::string& v) {
    return "\xEF\xBB\xBF {\r\n \"a\" :\n \"" + v + "]\" }{\"b\":\"\\\\\"}\"" + v +
           "\"7 NaN[] [ ]\n[\n \"" + v + "\" ,[\"" + v + "\", {}]\n]\n-1";
  };
  const Filtered result = attempt(with("%41"), json());
  EXPECT_EQ(result.text, with("A"));
  EXPECT_THAT(result.report.counts, testing::FieldsAre(8, 4, 0, 0, 0));
}

TEST(Json, HasPathsThatStartAboveTheArray) {
  const std::string input = R"([{"u":"%41"},{"u":"%42","v":"%43"}] {"u":"%44"})";
  const std::pair<const char*, const char*> cases[] = {
      {".", "ABCD"}, {".[].u", "AB"}, {".[1]", "BC"}, {".u", "D"}, {".[0].v", ""}};
  for (const auto& [path, letters] : cases) {
    EXPECT_EQ(capitals_in(filtered(input, json({path}))), letters) << path;
  }
}

TEST(Json, NamesTheLineAndIndexOfABadElement) {
  const Filtered result = attempt("[\n \"%41\",\n tru,\n 3]", json());
  EXPECT_EQ(result.text, "[\n \"A\"");
  EXPECT_EQ(result.error, "line 3: .[1]: invalid JSON: 'tru' is not a value");
  for (const char* input : {"[1,]", "[,1]", "[1 2]", "[1}]", "[[1}]", "]", "{},{}", "{\"a\"}"}) {
    EXPECT_THAT(attempt(input, json()).error, HasSubstr("invalid JSON")) << input;
  }
}

TEST(Json, StaysValidWhenElementsAreSkipped) {
  const std::pair<const char*, const char*> cases[] = {
      {"[\n x,\n x,\n 1,\n x,\n 2,\n x\n]", "[\n 1,\n 2\n]"},
      {"[x,x][x,1]", "[][1]"},
      {"1 x 2", "1  2"}};
  for (const auto& [input, output] : cases) {
    EXPECT_EQ(filtered(input, json_with(OnError::skip)), output);
    EXPECT_EQ(filtered(input, json_with(OnError::keep)), input);
  }
}

TEST(Json, LosesOnlyOneRecordToAStrayQuote) {
  const std::pair<const char*, const char*> cases[] = {
      {"[\n{\"a\":\"x},\n{\"a\":\"%41\"},\n{\"a\":\"5\" y\"}\n]", "[\n{\"a\":\"A\"}\n]"},
      {"[{\r\n\"a\": \"[1],\r\n\"b\": 1\r\n}, \"%41\", {\"a\": \"x\\\n}]", "[ \"A\"]"},
      {"[\"x, 5, \n\"%41\",\n\"y]\n", "[ \n\"A\"]\n"},
      {"{\"a\":\"x}\n{\"a\":\"%41\"}\n\"y 5\n", "\n{\"a\":\"A\"}\n\n"}};
  for (const auto& [input, output] : cases) {
    const Request request(json_with(OnError::skip), factory_of("url-decode"));
    for (const std::size_t block_size : {1, 2, 7, 100}) {
      const Filtered result = attempt(input, request, {.block_size = block_size});
      EXPECT_EQ(result.text, output);
      EXPECT_EQ(result.report.counts.skipped, 2) << input;
    }
  }
}

TEST(Json, PassesOverAStrayQuoteInARecordThatIsTooLong) {
  const Options options{.format = Format::json, .on_error = OnError::skip, .max_record = 5};
  const Request request(options, factory_of("url-decode"));
  for (const std::size_t block_size : {1, 2, 7, 100}) {
    EXPECT_EQ(attempt("[\"far too long\n,\"%41\"]", request, {.block_size = block_size}).text,
              "[\"A\"]");
  }
}

TEST(Json, ThatIsCutOffFailsWhateverThePolicy) {
  for (const char* input : {"[", "[1", "[1,", "{\"a\":1", "\"a", "[{\"a\":1,{\"b\":2}]"}) {
    EXPECT_THAT(attempt(input, json_with(OnError::skip)).error, HasSubstr("input ends")) << input;
  }
}

TEST(Json, LimitsEachElementAndNotTheArray) {
  const Options options{.format = Format::json, .on_error = OnError::skip, .max_record = 5};
  EXPECT_EQ(filtered(R"(["%41a","%41","%42",[1,2,3]])", options), R"(["A","B"])");
  EXPECT_EQ(attempt(repeated("[", 1024) + repeated("]", 1024), json()).error, "");
  EXPECT_THAT(attempt(repeated("[", 1025) + repeated("]", 1025), json()).error,
              HasSubstr("1024 levels"));
}

TEST(Cdxj, FiltersOnlyTheJsonThatEndsALine) {
  const std::string head = "!OpenWayback-CDXJ 1.0\n@context [\"%41\"]\norg,h)/{%41} 2020 ";
  EXPECT_EQ(filtered(head + "{\"url\": \"%41 {\"}\n", {Format::cdxj}),
            head + "{\"url\": \"A {\"}\n");
  EXPECT_THAT(attempt("org,h)/ 2020 http://h/\n", {Format::cdxj}).error,
              StartsWith("line 1: no JSON"));
}

TEST(Escaper, IsUndoneByAParserWithEveryInstructionSet) {
  const auto spell = [](char c) {
    return std::string("\\u00") + "0123456"[c / 16] + "0123456789abcdef"[c % 16];
  };
  std::mt19937 random(1);
  for (const std::size_t size : {0, 1, 127, 128, 129, 1000, 40'000}) {
    for (const unsigned rarity : {1, 3, 100}) {
      std::string text(size, 'a');
      for (char& c : text) c = random() % rarity ? c : static_cast<char>(random() % 0x60);
      for (const simd::InstructionSet set : simd::available()) {
        const simd::Override use(set);
        io::Buffer escaped;
        Escaper(ByteSet::range(0x00, 0x1F) | ByteSet("\"\\"), spell).append(text, escaped);
        ASSERT_EQ(parse_json_string('"' + std::string(escaped.view()) + '"'), text)
            << simd::name_of(set);
      }
    }
  }
}

}  // namespace
}  // namespace escpipe::records
