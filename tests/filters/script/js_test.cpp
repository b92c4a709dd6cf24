#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(JsDecode, DecodesEachForm) {
  EXPECT_EQ(filtered("js-decode", R"(\b\f\n\r\t\v\xe9\u7A93\u{1F600}\q\8\\n\é)"),
            "\b\f\n\r\t\vé窓😀q8\\né");
  EXPECT_EQ(filtered("js-decode", R"(\1011\377\400\18)"), "A1ÿ 0\0018");
}

TEST(JsDecode, PairsSurrogates) {
  EXPECT_EQ(filtered("js-decode", R"(\uD83D\uD83D\uDE00\uDE00\u{D83D}\u{de00}\uD83D\u12)"),
            "�😀�😀�\\u12");
}

TEST(JsDecode, TakesAtMostThirtyTwoDigits) {
  const std::string zeros(28, '0');
  EXPECT_EQ(filtered("js-decode", "\\u{" + zeros + "D83D}\\u{" + zeros + "DE00}"), "😀");
  const std::string too_long = "\\u{" + zeros + "00041}";
  EXPECT_EQ(filtered("js-decode", too_long), too_long);
}

TEST(JsDecode, JoinsContinuedLines) {
  EXPECT_EQ(filtered("js-decode", "a\\\nb\\\r\nc\\\rd\\\u2028e\\\u2029f\\\u2027"), "abcdef\u2027");
  EXPECT_FALSE(make_pipeline("js-decode | url-decode").traits().resets_at_line_feed);
}

TEST(JsDecode, CopiesWhatIsMalformedUnlessStrict) {
  for (const std::string bad : {"\\x4g", "\\u12", "\\u{}", "\\u{110000}", "\\u{41", "\\"}) {
    EXPECT_EQ(filtered("js-decode", "\\x41" + bad), "A" + bad);
    EXPECT_EQ(filtered("js-decode:strict", "\\x41" + bad), "A<error at 4>");
  }
}

TEST(JsDecode, WritesBytesOnlyWhereTheyMayStand) {
  const std::string_view logged = R"(\xE7\252\x93\xE7\xAA\u00e9)";
  EXPECT_EQ(filtered("js-decode:bytes", logged), "窓\xE7\xAAé");
  EXPECT_EQ(filtered("js-decode:bytes", logged, {.output_must_be_utf8 = true}), R"(窓\xE7\xAAé)");
}

TEST(JsDecode, KeepsOnlyWhatALaterStageReadsAsACharacter) {
  for (const std::string later : {"transcode:from=shift_jis", "url-decode:charset=auto"}) {
    EXPECT_EQ(filtered("js-decode:bytes | " + later, R"(\x97\\\x92\xe8\x95\x5C\\\")",
                       {.keep = ByteSet("\"\\")}),
              R"(予定表\\\")");
  }
}

TEST(JsDecode, DecodesLongRunsOfUnits) {
  std::string escaped;
  std::string plain;
  for (int i = 0; i < 40; ++i) {
    escaped += i % 9 == 8 ? R"(\\u3042\ud83d\ude00)" : R"(\u7a93\u0416 \u00E9\uFF0C)";
    plain += i % 9 == 8 ? "\\u3042😀" : "窓Ж é，";
  }
  EXPECT_EQ(filtered("js-decode", escaped), plain);
}

TEST(JsDecode, DecodesLongRunsOfLoggedBytes) {
  std::string logged;
  std::string plain;
  for (int i = 0; i < 20; ++i) {
    logged += R"(\xE7\xaa\x93\x22\xFF\x80\x7F\x8g\xE7\\xE7)";
    plain += "窓\\x22\xFF\x80\x7F\\x8g\xE7\\xE7";
  }
  EXPECT_EQ(filtered("js-decode:bytes", logged, {.keep = ByteSet("\"")}), plain);
}

TEST(JsDecode, KeepsWhatItIsTold) {
  EXPECT_EQ(filtered(R"(js-decode:keep="\%0A)", R"(\"\\x41\n\12\u000a\x41)"),
            R"(\"\\x41\n\12\u000aA)");
  EXPECT_EQ(
      filtered("js-decode:bytes", R"(\uFFFF\xEF\xBF\xBE\uFFFD)", {.keep_noncharacters = true}),
      R"(\uFFFF\xEF\xBF\xBE�)");
}

}  // namespace escpipe::testing
