#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(UrlDecode, CopiesWhatIsMalformed) {
  EXPECT_EQ(filtered("url-decode", "%%41%4g%e6%97%A5+%2"), "%A%4g日+%2");
  EXPECT_EQ(filtered("url-decode", "%2541"), "%41");
  EXPECT_EQ(filtered("url-decode:plus", "1+1%2B"), "1 1+");
}

TEST(UrlDecode, KnowsExactlyTheHexDigits) {
  const std::string_view digits = "0123456789abcdefABCDEF";
  for (int byte = 0; byte < 256; ++byte) {
    const char c = static_cast<char>(byte);
    const std::string text{'%', c, '1', '%', '1', c};
    EXPECT_EQ(filtered("url-decode", text).size(), digits.find(c) == digits.npos ? 6 : 2) << byte;
  }
}

TEST(UrlDecode, StrictNamesTheEscape) {
  EXPECT_EQ(filtered("url-decode:strict", "a%41%4z"), "aA<error at 4>");
  EXPECT_EQ(filtered("url-decode:strict", "%FF%"), "\xFF<error at 3>");
  EXPECT_EQ(filtered("url-decode:strict,charset=utf-8", "%41%E6%97x"), "A<error at 3>");
  EXPECT_EQ(filtered("url-decode:strict,charset=shift_jis", "%83e%83%zz"), "テ<error at 4>");
  EXPECT_EQ(filtered("url-decode:strict,unicode", "%u0041%uD83Dx"), "A<error at 6>");
}

TEST(UrlDecode, ACharacterMayBeEscapedLiteralOrHalfOfEach) {
  EXPECT_EQ(filtered("url-decode:charset=shift_jis", "%83%65%83e\x83%65\x83\x65"), "テテテテ");
  EXPECT_EQ(filtered("url-decode:charset=euc-jp", "%8F\xB0%A1%8E%B1"), "丂ｱ");
  EXPECT_EQ(filtered("url-decode:charset=utf-8", "%EF%BB%BF\xE6%97\xA5"), "\uFEFF日");
}

TEST(UrlDecode, AnInvalidSequenceCostsNoAsciiCharacter) {
  EXPECT_EQ(filtered("url-decode:charset=shift_jis", "%83%22%85A%83"), "�\"�A�");
  EXPECT_EQ(filtered("url-decode:charset=euc-jp", "%8F%B0<%C6<"), "�<�<");
  EXPECT_EQ(filtered("url-decode:charset=utf-8", "%E6%97<%ED%A0%80"), "�<���");
}

TEST(UrlDecode, KeepsInvalidBytesAsWritten) {
  EXPECT_EQ(filtered("url-decode:keep-invalid", "%e6%97%41%E6\x97%a5\xFF%fF"), "%e6%97A日\xFF%fF");
  EXPECT_EQ(filtered("url-decode:keep-invalid,unicode", "%udc00%u0041"), "%udc00A");
  EXPECT_EQ(filtered("url-decode:keep-invalid,repeat=2", "%ff%25E6%97%25A5"), "%ff日");
}

TEST(UrlDecode, KeepsCharactersButNotTrailBytes) {
  EXPECT_EQ(filtered("url-decode:keep=\\,charset=shift_jis", "%95%5c%5c"), "表%5c");
  EXPECT_EQ(filtered("url-decode:keep=%0A,unicode", "%u000a%0a"), "%u000a%0a");
  EXPECT_EQ(filtered("url-decode:keep=%20,plus", "a+%20"), "a+%20");
}

TEST(UrlDecode, ReadableKeepsTheMeaning) {
  EXPECT_EQ(filtered("url-decode:readable", "%41%7e%2F%25%20%C3%A9%FF"), "A~%2F%25%20é%FF");
  EXPECT_EQ(filtered("url-decode:readable", "%%34%31 %4%31"), "%%341 %4%31");
  for (const char* invisible : {"%C2%85", "%C2%A0", "%D8%9C", "%E1%9A%80", "%E1%A0%8E", "%E2%80%8B",
                                "%E2%80%AE", "%E2%81%A9", "%e3%80%80", "%EF%BB%BF"}) {
    EXPECT_EQ(filtered("url-decode:readable", invisible), invisible);
  }
}

TEST(UrlDecode, ReadableMakesNoNewEscapeWithAnyOtherOption) {
  EXPECT_EQ(filtered("url-decode:readable,repeat=2", "%%34%31"), "%%341");
  EXPECT_EQ(filtered("url-decode:readable,charset=auto", "%FF%%34%31"), "%FF%%341");
  EXPECT_EQ(filtered("url-decode:readable,unicode", "%%750041 %u004%31"), "%%750041 %u004%31");
  EXPECT_EQ(filtered("url-decode:readable,plus", "a+b%20c"), "a+b%20c");
}

TEST(UrlDecode, KeepsTheNoncharactersThatXmlForbids) {
  const Constraints xml{.keep_noncharacters = true};
  EXPECT_EQ(filtered("url-decode:unicode", "%EF%BF%BD%EF%BF%BE%uFFFF", xml), "�%EF%BF%BE%uFFFF");
  EXPECT_EQ(filtered("url-decode", "%EF%BF%BF%41", xml), "%EF%BF%BFA");
}

TEST(UrlDecode, WritesOneCharsetWhenTheInputIsLabelled) {
  const Constraints labelled{.charset = "sjis"};
  EXPECT_EQ(filtered("url-decode:readable", "\x95\x5C%E7%AA%93", labelled), "表窓");
  EXPECT_EQ(filtered("url-decode:charset=shift_jis", "\x83%65", labelled), "テ");
  EXPECT_EQ(filtered("url-decode", "\x95\x5C%95%5C", labelled), "\x95\x5C\x95\x5C");
}

TEST(UrlDecode, PairsSurrogates) {
  EXPECT_EQ(filtered("url-decode:unicode", "%uD83D%uD83D%uDE00%uDE00%uD83D%41%U0041%u12"),
            "�😀��A%U0041%u12");
}

TEST(UrlDecode, RepeatTakesPlusFirstAndTheCharsetLast) {
  EXPECT_EQ(filtered("url-decode:repeat=2,plus,charset=shift_jis", "+%2B%2583e%83e"), " +テテ");
}

TEST(UrlDecode, LeavesKnownUtf8Alone) {
  const Constraints text{.input_is_utf8 = true};
  EXPECT_EQ(filtered("url-decode:charset=shift_jis", "日本/%93%FA%93日", text), "日本/日�日");
  EXPECT_EQ(filtered("url-decode:charset=shift_jis,repeat=2", "本%93%FA", text), "本日");
  EXPECT_EQ(filtered("html-decode | url-decode:charset=auto", "&eacute;/%93%FA%96%7B", text),
            "é/日本");
}

TEST(UrlDecode, DotnetHasItsOwnRecovery) {
  EXPECT_EQ(filtered("url-decode:dotnet", "a+%u00e9%E3%81é%"), "a é�é%");
  EXPECT_EQ(filtered("url-decode:dotnet,charset=shift_jis", "%83\"x%83日%A0"), "・x・日\uF8F0");
  EXPECT_EQ(filtered("url-decode:dotnet,charset=euc-jp", "%8F%C6%FC%C6"), "・日・");
}

TEST(UrlDecode, AutoChoosesForEachLine) {
  EXPECT_EQ(filtered("url-decode:charset=auto",
                     "%E6%97%A5%E6%9C%AC\n%93%FA%96%7B\n%C6%FC%CB%DC\ncaf%E9%20au"),
            "日本\n日本\n日本\ncaf%E9 au");
}

TEST(UrlDecode, AutoTakesAValueOfTwoCharsetsInParts) {
  EXPECT_EQ(filtered("url-decode:charset=auto", "/%E6%A4%9C%E7%B4%A2/%93%FA?q=%96%7B%8C%EA"),
            "/検索/日?q=本語");
  Pipeline filter = make_pipeline("url-decode:charset=auto");
  EXPECT_EQ(filter.apply("/%C3%A9/caf%E9%20\n%C3%A9\n%FF"), "/é/caf%E9 \né\n%FF");
  EXPECT_EQ(filter.left_encoded(), 2);
  EXPECT_EQ(filtered("url-decode:charset=auto,strict", "%C3%A9/%FF"), "é/<error at 7>");
}

TEST(UrlDecode, KeepsOnlyWhatALaterStageReadsAsACharacter) {
  const Constraints in_quotes{.keep = ByteSet("\"\\")};
  EXPECT_EQ(filtered("url-decode | transcode:from=shift_jis", "%95%5C%5C%22", in_quotes),
            "表%5C%22");
  EXPECT_EQ(filtered("url-decode | transcode:from=euc-jp", "%C9%BD%5C", in_quotes), "表%5C");
}

TEST(UrlDecode, AutoReadsALineAsIfItStoodAlone) {
  const std::array<std::string, 9> lines{"%E6%97%A5%E6%9C%AC\n",
                                         "%93%FA%96%7B\n",
                                         "%C6%FC%CB%DC\n",
                                         "caf%E9%20au\n",
                                         "a%20%u3042%5C\n",
                                         "plain\n",
                                         "\n",
                                         "ie=iso-2022-jp&q=%1B$B%46%7C\n",
                                         "ie=latin1&q=%E9\n"};
  Pipeline filter = make_pipeline("url-decode:charset=auto,unicode");
  for (const std::string& first : lines) {
    for (const std::string& second : lines) {
      for (const std::string& third : lines) {
        const std::string alone = filter.apply(first) + filter.apply(second) + filter.apply(third);
        ASSERT_EQ(filter.apply(std::string(first).append(second).append(third)), alone);
      }
    }
  }
}

TEST(UrlDecode, AutoKeepsTheLiteralsOfInputThatIsFalselySaidToBeUtf8) {
  Pipeline filter = make_pipeline("url-decode:charset=auto", {.input_is_utf8 = true});
  EXPECT_EQ(whole(filter, "%41\xFF\n%93%FA%96%7B\n%41\xFF\n\xFF"),
            (Outcome{"A\xFF\n日本\nA\xFF\n\xFF", ErrorKind::none, 0, 0, 6}));
}

TEST(UrlDecode, AutoObeysAHintThatFits) {
  EXPECT_EQ(filtered("url-decode:charset=auto", "?q=%B1%B2&IE=Shift_JIS"), "?q=ｱｲ&IE=Shift_JIS");
  EXPECT_EQ(filtered("url-decode:charset=auto", "?ei=UTF-8&q=%93%FA%96%7B"), "?ei=UTF-8&q=日本");
  EXPECT_EQ(filtered("url-decode:charset=auto", "?movie=sjis&q=%C6%FC%CB%DC"),
            "?movie=sjis&q=日本");
}

TEST(UrlDecode, AutoRefusesALineOverOneMebibyte) {
  const std::string longest(1 << 20, 'a');
  Pipeline lines = make_pipeline("url-decode:charset=auto");
  EXPECT_EQ(whole(lines, longest + "\n").error, ErrorKind::none);
  EXPECT_EQ(whole(lines, "b\na" + longest), (Outcome{"b\n", ErrorKind::limit_exceeded, 0, 2}));
  Pipeline values = make_pipeline("url-decode:charset=auto", {.whole_values = true});
  EXPECT_EQ(whole(values, "a" + longest).error, ErrorKind::none);
}

}  // namespace escpipe::testing
