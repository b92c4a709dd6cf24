#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(Options, ContradictionsAreNamed) {
  EXPECT_EQ(refusal_of("url-encode:dotnet,set=path"),
            "url-encode: 'dotnet' contradicts 'set'; it combines only with charset");
  EXPECT_EQ(refusal_of("html-decode:markup,attribute"),
            "html-decode: 'markup' contradicts 'attribute'; it combines only with strict, "
            "semicolon, charset, fallback");
  for (const char* pipeline :
       {"url-decode:dotnet,strict", "url-decode:dotnet,charset=auto",
        "html-decode:dotnet,attribute", "html-encode:dotnet,set=text",
        "html-encode:dotnet,non-ascii=hex", "url-decode:strict,keep-invalid,charset=utf-8"}) {
    EXPECT_NE(refusal_of(pipeline).find("contradicts"), std::string::npos) << pipeline;
  }
}

TEST(Options, ValuesAreChecked) {
  EXPECT_EQ(refusal_of("url-decode:repeat=9"), "url-decode: repeat must be from 1 to 8, not '9'");
  EXPECT_EQ(refusal_of("url-decode:keep=é"), "url-decode: keep='é' may have only ASCII characters");
  EXPECT_EQ(refusal_of("url-encode:safe=%"),
            "url-encode: safe='%' has a '%' without two hex digits; write '%' itself as %25");
  EXPECT_EQ(refusal_of("transcode:from=shift_jsi"),
            "transcode: unknown charset 'shift_jsi'; did you mean 'shift_jis'?");
  EXPECT_NE(refusal_of("transcode:from=iso-2022-kr").find("no decoder"), std::string::npos);
}

}  // namespace escpipe::testing
