#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {

TEST(CssDecode, ANumberTakesSixDigitsAndOneWhiteSpace) {
  EXPECT_EQ(filtered("css-decode", "\\41  \\0000421\\7a93\r\n\\1F600\t\\43\f\\44"), "A B1窓😀CD");
  EXPECT_EQ(filtered("css-decode", "\\0 \\d800 \\110000"), "���");
}

TEST(CssDecode, ABackslashVanishesButAtTheEnd) {
  EXPECT_EQ(filtered("css-decode", "a\\\nb\\\r\nc\\\rd\\\fe\\:\\\\41\\é\\"), "abcde:\\41é\\");
}

TEST(CssDecode, KeepsAnEscapeWithItsWhiteSpace) {
  EXPECT_EQ(filtered("css-decode:keep=<", "\\3c \\<\\3e x"), "\\3c \\<>x");
}

TEST(CssDecode, TakesNoTrailByteForABackslash) {
  EXPECT_EQ(filtered("css-decode", "\x95\\41\\41", {.charset = "shift_jis"}), "表41A");
}

}  // namespace escpipe::testing
