#include "filters/page/charset/sniffing.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

constexpr ByteSet binary_data_bytes = ByteSet::range(0x00, 0x1F) - ByteSet("\t\n\f\r\x1B");

/// https://mimesniff.spec.whatwg.org/#identifying-a-resource-with-an-unknown-mime-type
constexpr std::array<std::string_view, 17> html_patterns{"<!DOCTYPE HTML",
                                                         "<HTML",
                                                         "<HEAD",
                                                         "<SCRIPT",
                                                         "<IFRAME",
                                                         "<H1",
                                                         "<DIV",
                                                         "<FONT",
                                                         "<TABLE",
                                                         "<A",
                                                         "<STYLE",
                                                         "<TITLE",
                                                         "<B",
                                                         "<BODY",
                                                         "<BR",
                                                         "<P",
                                                         "<!--"};

std::string_view without_leading_space(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, sniffed_size);
  return bytes.substr(std::min(start.find_first_not_of(" \t\n\f\r"), start.size()));
}

}  // namespace

const ByteOrderMark* mark_of(std::string_view bytes) {
  for (const ByteOrderMark& mark : byte_order_marks) {
    if (bytes.starts_with(mark.bytes)) return &mark;
  }
  return nullptr;
}

std::string_view without_utf8_mark(std::string_view bytes) {
  const std::string_view rest = without_leading_space(bytes);
  return rest.starts_with(utf8_mark.bytes) ? rest.substr(utf8_mark.bytes.size()) : bytes;
}

bool is_binary(std::string_view start, const charset::Charset* labelled) {
  if (start.starts_with("%PDF-") || start.starts_with("%!PS-Adobe-")) return true;
  const ByteOrderMark* const mark = mark_of(start);
  if (mark ? mark->label != utf8_mark.label : labelled && labelled->is_utf16()) return false;
  start = start.substr(0, sniffed_size);
  const auto count =
      std::ranges::count_if(start, [](char byte) { return binary_data_bytes.contains(byte); });
  return 100 * count > std::ssize(start);
}

bool looks_like_html(std::string_view start) {
  start = without_leading_space(without_utf8_mark(start.substr(0, sniffed_size)));
  return std::ranges::any_of(html_patterns, [start](std::string_view pattern) {
    return start.size() > pattern.size() &&
           ascii::equal_ignoring_case(start.substr(0, pattern.size()), pattern) &&
           (start[pattern.size()] == ' ' || start[pattern.size()] == '>');
  });
}

}  // namespace escpipe::page
