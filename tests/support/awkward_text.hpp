#pragma once

#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>

namespace escpipe::testing {

/// Random text that is dense with escapes, parts of escapes, and characters of every charset. Each
/// text draws on a few fragments only, so that some are clean enough to stay in a kernel.
inline std::string awkward_text(std::mt19937& random, std::size_t size) {
  using namespace std::string_view_literals;
  // clang-format off
  static constexpr std::array fragments{
      "a"sv, "4"sv, "F"sv, " "sv, "+"sv, "."sv, "\n"sv, "\0"sv, "="sv, ";"sv, "<"sv, "\""sv, "'"sv,
      "plain words, long enough to fill a vector or two with nothing to do at all"sv,
      "%"sv, "%4"sv, "%41"sv, "%2f"sv, "%0A"sv, "%20"sv, "%25"sv, "%2541"sv, "%26"sv, "%zz"sv, "%2E"sv,
      "%E6%97%A5"sv, "%e3%80%80"sv, "%E2%80%AE"sv, "%C2%A0"sv, "%F0%9F%98%80"sv, "%E6%97"sv, "%FF"sv,
      "%ED%A0%80"sv, "%83e"sv, "%83A"sv, "%95%5C"sv, "%83"sv, "%B1"sv, "%C6%FC"sv, "%8F%B0%A1"sv,
      "%8E%B1"sv, "%810%810"sv, "%88b"sv, "%A2%E8"sv, "%1B$B"sv, "%1B(B"sv, "ie=sjis&"sv,
      "%u"sv, "%u65E5"sv, "%u000A"sv, "%uD83D"sv, "%uDE00"sv, "%uD83D%uDE00"sv,
      "&"sv, "&&"sv, "&amp;"sv, "&amp"sv, "&lt;"sv, "&quot;"sv, "&notit;"sv, "&notin;"sv, "&copy"sv,
      "&nGt;"sv, "&fjlig;"sv, "&NewLine;"sv, "&lang;"sv, "&AMP;"sv, "&bogus;"sv, "&thetasym;"sv,
      "&CounterClockwiseContourIntegral;"sv, "&DoubleLongLeftRightArro"sv,
      "&#"sv, "&#x"sv, "&#39;"sv, "&#10"sv, "&#x3042;"sv, "&#xfF0c;"sv, "&#12354;"sv, "&#65293;"sv,
      "&#x0041;"sv, "&#xD800;"sv, "&#xFFFE;"sv, "&#99999;"sv, "&#128;"sv, "&#x1F600;"sv, "&# +65 ;"sv,
      "&#00000000000000000000000000000000000060;"sv,
      "日本"sv, "é"sv, "\u00A0"sv, "\u0085"sv, "∳"sv, "😀"sv, "\xE6\x97"sv, "\xC2"sv, "\x80"sv, "\xFF"sv,
      "\xED\xA0\x80"sv, "\xF4\x90\x80\x80"sv, "\xE0\x9F\x80"sv, "\x93\xFA"sv, "\xC6\xFC"sv,
      "<p a=\""sv, "<script>"sv, "</script>"sv, "<!--"sv, "-->"sv, ">"sv, "</p>"sv, "<title>"sv,
      "<meta charset=sjis>"sv, "<meta charset=utf-8>"sv, "<a href='"sv, "<![CDATA["sv, "]]>"sv,
      "\\"sv, "\\\\"sv, "\\n"sv, "\\\r"sv, "\r"sv, "\u2028"sv, "\\x4"sv, "\\xE6\\x97\\xA5"sv, "\\377"sv, "\\0"sv,
      "\\u65E5"sv, "\\uD83D"sv, "\\uDE00"sv, "\\u{"sv, "\\u{1F600}"sv, "\\3c "sv, "\\ffff"sv, "%EF%BF%BF"sv,
      "\\u0416"sv, "\\u007F"sv, "\\uFFFE"sv, "\\3042"sv, "\\416 "sv, "\\00ff0c"sv, "\\d800 "sv, "\\07f"sv,
      "%C5%B9"sv, "&#&#123;4;"sv, "&#1234a;"sv,
  };
  // clang-format on
  std::array<std::string_view, 12> chosen;
  for (std::string_view& fragment : chosen) fragment = fragments[random() % fragments.size()];
  const std::size_t variety = 1 + random() % chosen.size();

  std::string text;
  while (text.size() < size) text += chosen[random() % variety];
  return text;
}

}  // namespace escpipe::testing
