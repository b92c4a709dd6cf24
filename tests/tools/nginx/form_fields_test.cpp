#include <gtest/gtest.h>

#include <string>

#include "tests/tools/nginx/filtered_form.hpp"

namespace {

constexpr const char* to_sjis = "url-normalize:to=shift_jis";
constexpr const char* form_data = "multipart/form-data; boundary=cut";

/// The result, which must be the same wherever the form is cut in two, and a byte at a time.
std::string at_every_cut(const std::string& form, const char* type = form_data,
                         const char* pipeline = to_sjis) {
  std::string result = filtered_form(pipeline, type, form, 1, 1);
  for (std::size_t cut = 0; cut <= form.size(); ++cut) {
    EXPECT_EQ(filtered_form(pipeline, type, form, cut, form.size()), result) << cut;
  }
  return result;
}

std::string part(const std::string& from_name_on) {
  return "--cut\r\nContent-Disposition: form-data; name=" + from_name_on + "\r\n";
}

std::string form_of(const std::string& from_name_on) { return part(from_name_on) + "--cut--\r\n"; }

TEST(FormData, ConvertsTextAndNames) {
  EXPECT_EQ(at_every_cut(part("\"表\"\r\n\r\nテ &=+%41☃\r\n\r\n") +
                         form_of("ソ ;\r\n filename=\"表\"\r\n\r\nテ")),
            part("\"\x95\\\"\r\n\r\n\x83\x65 &=+%41&#9731;\r\n\r\n") +
                form_of("\x83\\ ;\r\n filename=\"\x95\\\"\r\n\r\nテ"));
}

TEST(FormData, KeepsAllElse) {
  for (const std::string& form : {
           std::string("--cut--"),
           "テ\r\n--cu\r\n--cut \t\r\ncontent-disposition:FORM-DATA;NAME=a\r\n\r\n\r\n--cut--テ" +
               part("b\r\n\r\nテ"),
           form_of("a\r\n\r\n--cu\r\r\n\r\n--cuts\r\n--cut-\r\n--cut-s\n--cut\r\n-"),
           form_of("a\r\n"),
           form_of("\"\"; filename=\"\"\r\n\r\nテ"),
           form_of("a; filename*=UTF-8''%E3%83%86\r\n\r\nテ"),
           form_of("\"a;%22\\\"b\"; filename=\"C:\\\"\r\nContent-Length: 3\r\n\r\nテ"),
           form_of("\"\x95\\\"; filename=\"\x95\\\"\r\n\r\nテ"),
           form_of("a\r\nContent-Type: application/json; charset=utf-8\r\n\r\n\"テ\""),
           form_of("a\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nテ"),
           form_of("_charset_; filename=a\r\n\r\nEUC-JP"),
       }) {
    EXPECT_EQ(at_every_cut(form), form);
  }
  EXPECT_EQ(at_every_cut("--a;b c--", "Multipart/Form-Data; a=b; Boundary=\"a;b c\""), "--a;b c--");
}

TEST(FormData, ObeysDeclaredCharsetsAndMakesThemTrue) {
  EXPECT_EQ(at_every_cut(part("a\r\n\r\n\xA5\xC6") + form_of("\"_charset_\"\r\n\r\neuc-jp")),
            part("a\r\n\r\n\x83\x65") + form_of("\"_charset_\"\r\n\r\nShift_JIS"));
  EXPECT_EQ(at_every_cut(form_of("_charset_\r\n")), form_of("_charset_\r\n\r\nShift_JIS"));
  const std::string typed = "a\r\nContent-Type: text/plain; charset=";
  EXPECT_EQ(at_every_cut(part(typed + "\"utf-8\"\r\nContent-Length: 3\r\n\r\nテ") +
                             form_of("b\r\n\r\n\xA5\xC6"),
                         "multipart/form-data; charset=euc-jp; boundary=cut"),
            part(typed + "\"Shift_JIS\"\r\n\r\n\x83\x65") + form_of("b\r\n\r\n\x83\x65"));
  const std::string unconverted = form_of("_charset_\r\n\r\nsjis");
  EXPECT_EQ(at_every_cut(unconverted, form_data, "url-normalize"), unconverted);
}

TEST(FormData, NoPipelineCanForgeAHeaderOrAPart) {
  const char* const decodes = "url-decode:repeat=2 | url-encode:set=form";
  EXPECT_EQ(at_every_cut(form_of("\"%22%0D%0A %41\"; filename=%3B%41\r\n\r\n"), form_data, decodes),
            form_of("\"%22%0D%0A A\"; filename=%3BA\r\n\r\n"));
  for (const std::string content : {"%2D-cut", "a%0D%0A--cut--", "%0D%0A--cut%0D%0Ab"}) {
    EXPECT_EQ(at_every_cut(form_of("a\r\n\r\n" + content), form_data, decodes),
              "rejected: part 1: filtered, it holds the boundary");
  }
}

TEST(FormData, NamesWhatIsMalformed) {
  const std::string good = part("a\r\n\r\nb");
  for (const auto& [rest, fault] : {
           std::pair<std::string, std::string>{"--cut-", "1: the body ends without a closing"},
           {"--cut x\r\n", "1: a boundary's line does not end with CR LF"},
           {"--cut\r\n\r\n\r\n--cut--", "2: it needs exactly one Content-Disposition"},
           {form_of("a\r\nContent-Disposition: form-data; name=b\r\n"), "2: it needs exactly one"},
           {"--cut\r\nContent-Disposition: inline\r\n\r\n", "2: its disposition is not form-data"},
           {"--cut\r\nContent-Disposition: form-data\r\n\r\n", "2: it has no name"},
           {form_of("a\r\nb\r\n"), "2: a header has no colon"},
           {form_of("\"a\"b\"; filename=\"c\"\r\n"),
            "2: its Content-Disposition has a stray quote"},
       }) {
    const std::string result = at_every_cut(good + rest);
    EXPECT_TRUE(result.starts_with("rejected: part " + fault)) << result;
  }
  const std::string long_head = form_of(std::string(16384, 'a') + "\r\n");
  EXPECT_EQ(filtered_form(to_sjis, form_data, long_head, 1, 1),
            "rejected: part 1: its headers are over the limit of 16 KiB");
  const std::string long_boundary = form_data + std::string(68, 't');
  EXPECT_EQ(at_every_cut("a", long_boundary.c_str()),
            "rejected: its Content-Type needs a boundary of 1 to 70 characters");
  const std::string refusal =
      at_every_cut(good + form_of("a\r\n\r\n%zz"), form_data, "url-decode | url-decode:strict");
  EXPECT_TRUE(refusal.starts_with("rejected: part 2: url-decode (stage 2): byte 0")) << refusal;
}

TEST(FormData, EveryStartOfAFormIsRejected) {
  const std::string form = part("a\r\n\r\nb") + part("c; filename=d\r\n\r\ne") + "--cut--";
  for (std::size_t size = 0; size < form.size(); ++size) {
    EXPECT_TRUE(
        filtered_form(to_sjis, form_data, form.substr(0, size), 1, 1).starts_with("rejected"));
  }
}

TEST(Urlencoded, ObeysTheCharsetFieldAndMakesItTrue) {
  EXPECT_EQ(at_every_cut("a=%A5%C6&&_charset_=euc-jp", nullptr), "a=%83%65&&_charset_=Shift_JIS");
  EXPECT_EQ(at_every_cut("_charset_=&a=_charset_=b&_charset_", nullptr),
            "_charset_=Shift_JIS&a=_charset_=b&_charset_");
  EXPECT_EQ(at_every_cut("_charset_=sjis&a=%83e", nullptr, "url-normalize"),
            "_charset_=sjis&a=%83e");
}

}  // namespace
