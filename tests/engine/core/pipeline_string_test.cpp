#include <gtest/gtest.h>

#include <string>

#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(PipelineString, IgnoresCaseAndSpaces) {
  EXPECT_EQ(filtered(" URL-Decode : Plus , Charset = SJIS |url-encode:SET=Form ", "%83e+"),
            "%E3%83%86+");
}

TEST(PipelineString, ValuesKeepTheirCaseAndSeparators) {
  EXPECT_EQ(filtered("url-decode:keep=A:=%2C%7C", "%41%61%3A%3D%2C%7C"), "%41a%3A%3D%2C%7C");
}

TEST(PipelineString, SuggestsTheNearestWord) {
  EXPECT_EQ(refusal_of("urldecode"), "unknown filter 'urldecode'; did you mean 'url-decode'?");
  EXPECT_EQ(refusal_of("html-decode:attr"),
            "unknown html-decode option 'attr'; did you mean 'attribute'?");
  EXPECT_EQ(refusal_of("url-encode:set=froms"),
            "url-encode option 'set': unknown value 'froms'; did you mean 'form'?");
}

TEST(PipelineString, NamesWhatIsMissingOrExtra) {
  EXPECT_EQ(refusal_of(""), "stage 1 of the pipeline is empty; expected the name of a filter");
  EXPECT_EQ(refusal_of("url-decode|"),
            "stage 2 of the pipeline is empty; expected the name of a filter");
  EXPECT_EQ(refusal_of("url-decode:plus,"), "url-decode has an empty option");
  EXPECT_EQ(refusal_of("url-decode:plus=1"), "url-decode option 'plus' takes no value");
  EXPECT_EQ(refusal_of("url-decode:keep"), "url-decode option 'keep' needs a value: keep=CHARS");
  EXPECT_EQ(refusal_of("url-encode:set=path,set=form"),
            "url-encode option 'set' is given two values");
}

TEST(PipelineString, AWordCannotForgeALineOfALog) {
  EXPECT_TRUE(refusal_of("a\nb").starts_with("unknown filter 'a\\x0Ab'"));
}

TEST(PipelineString, RepeatsCountAsStages) {
  const std::string full =
      "url-decode:repeat=8|html-decode:repeat=8|url-decode:repeat=8|html-decode:repeat=8";
  EXPECT_EQ(make_pipeline(full).size(), 32);
  EXPECT_EQ(refusal_of(full + "|url-encode"),
            "too many stages: a pipeline has at most 32, repeats counted");
}

TEST(PipelineString, AGroupStandsForCopiesOfItsStages) {
  EXPECT_EQ(filtered(" ( url-decode | html-decode ) * 2 ", "%26%2337;26amp;lt;"), "&lt;");
  EXPECT_EQ(make_pipeline("transcode|(url-decode:repeat=2|html-decode)*3|(transcode)").size(), 11);
  EXPECT_EQ(make_pipeline("(url-decode|html-decode)*8|(url-decode|html-decode)*8").size(), 32);
  EXPECT_EQ(refusal_of("(url-decode|html-decode|transcode|url-encode|html-encode)*7"),
            "too many stages: a pipeline has at most 32, repeats counted");
}

TEST(PipelineString, AParenthesisEndsOnlyAGroup) {
  EXPECT_EQ(filtered("(url-decode:keep=(%29)|url-encode:set=form,safe=)*2", "%28%29)"),
            "%2528%2529)");
}

TEST(PipelineString, NamesWhatIsWrongWithAGroup) {
  EXPECT_EQ(refusal_of("(url-decode|transcode"),
            "the group '(url-decode|transcode' is not closed with ')'");
  EXPECT_EQ(refusal_of("(transcode|(url-decode)*2)*2"), "a group cannot hold another group");
  EXPECT_EQ(refusal_of("(url-decode)*9"), "the count of a group must be from 1 to 8, not '9'");
  EXPECT_EQ(refusal_of("(url-decode)*"), "the count of a group must be from 1 to 8, not ''");
  EXPECT_TRUE(refusal_of("(url-decode:keep=))").ends_with("needs a value: keep=CHARS"));
  EXPECT_TRUE(refusal_of("(url-decode:keep=a)b)").ends_with("write ')' as %29"));
  EXPECT_TRUE(refusal_of("transcode|()").starts_with("stage 2 of the pipeline is empty"));
}

TEST(Catalogue, RefusesANameThatIsTaken) {
  Catalogue catalogue = builtin_catalogue();
  EXPECT_THROW(catalogue.add({.name = "url-decode"}), UsageError);
}

}  // namespace escpipe::testing
