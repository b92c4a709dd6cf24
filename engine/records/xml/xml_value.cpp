#include "engine/records/xml/xml_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>

#include "engine/records/escaper.hpp"
#include "engine/records/framing.hpp"
#include "engine/records/xml/xml_kernel.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

/// https://www.w3.org/TR/xml/#NT-Char
bool is_allowed(std::uint32_t c) {
  if (c < 0x20) return c == '\t' || c == '\n' || c == '\r';
  return c < 0xD800 || (c >= 0xE000 && c < 0xFFFE) || (c >= 0x10000 && c <= 0x10FFFF);
}

bool has_forbidden_character(std::string_view text) {
  static const simd::ByteFinder suspects((ByteSet::range(0x00, 0x1F) - ByteSet(xml_spaces)) |
                                         ByteSet("\xEF"));
  for (; text.remove_prefix(suspects.find(text)), !text.empty(); text.remove_prefix(1)) {
    if (text[0] != '\xEF' || text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) return true;
  }
  return false;
}

struct Reference {
  std::size_t size = 1;
  /// 0 if XML itself does not define it.
  char32_t character = 0;
};

/// `text` starts with `&`. One that starts no reference is taken for an undefined one.
Reference read_reference(std::string_view text) {
  if (text.starts_with("&lt;")) return {4, '<'};
  if (text.starts_with("&gt;")) return {4, '>'};
  if (text.starts_with("&amp;")) return {5, '&'};
  if (text.starts_with("&quot;")) return {6, '"'};
  if (text.starts_with("&apos;")) return {6, '\''};
  const bool is_numeric = text.starts_with("&#");
  std::size_t end = is_numeric ? 2 : 1;
  while (end < text.size() && xml_name_bytes.contains(text[end])) ++end;
  if (end == 1 || !text.substr(end).starts_with(';')) return {};
  if (!is_numeric) return {end + 1};
  const bool is_hex = text[2] == 'x';
  std::uint32_t number = 0;
  const char* const read =
      std::from_chars(&text[2 + is_hex], &text[end], number, is_hex ? 16 : 10).ptr;
  return {end + 1, read == &text[end] && is_allowed(number) ? number : 0};
}

char* write_utf8(char32_t c, char* out) {
  const int continuations = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  *out++ =
      static_cast<char>(continuations == 0 ? c : 0xFF80 >> continuations | c >> 6 * continuations);
  for (int i = continuations - 1; i >= 0; --i)
    *out++ = static_cast<char>(0x80 | (c >> 6 * i & 0x3F));
  return out;
}

/// Unescapes up to the first undefined reference, and takes that much off `written`. Line ends and
/// an attribute's white space are normalised: https://www.w3.org/TR/xml/#AVNormalize
std::string_view unescape(std::string_view& written, bool is_attribute, io::Buffer& scratch) {
  static const simd::ByteFinder in_text(xml_notable_in_text);
  static const simd::ByteFinder in_attribute(xml_notable_in_attribute);
  const simd::ByteFinder& notable = is_attribute ? in_attribute : in_text;
  // No reference is shorter than its character.
  char* const start = scratch.room(written.size()).data();
  char* out = start;
  for (;;) {
    out = unescape_usual_xml(written, is_attribute, out);
    const std::size_t plain = notable.copy_until(written, out);
    out += plain;
    written.remove_prefix(plain);
    if (written.empty()) break;
    if (written[0] == '&') {
      const Reference reference = read_reference(written);
      if (reference.character == 0) break;
      out = write_utf8(reference.character, out);
      written.remove_prefix(reference.size);
    } else {
      *out++ = is_attribute ? ' ' : '\n';
      written.remove_prefix(written.starts_with("\r\n") ? 2 : 1);
    }
  }
  return {start, out};
}

std::string spell_in_xml(char c) {
  switch (c) {
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '&': return "&amp;";
    case '"': return "&quot;";
    case '\'': return "&apos;";
    default: return fmt::format("&#x{:X};", int{c});
  }
}

void escape_text(std::string_view text, io::Buffer& out) {
  static const Escaper escaper(ByteSet("<>&\r"), spell_in_xml);
  escaper.append(text, out);
}

template <char Quote>
void escape_attribute(std::string_view text, io::Buffer& out) {
  static const Escaper escaper(ByteSet(std::string("<>&\t\r\n") + Quote), spell_in_xml);
  escaper.append(text, out);
}

/// Two sections with nothing between them, which is how one holds its own end.
constexpr std::string_view cdata_joint = "]]><![CDATA[";

/// `out` ends inside a section, which is left for a moment where it cannot hold the text.
void escape_cdata(std::string_view text, io::Buffer& out) {
  static const simd::ByteFinder notable(ByteSet(">\r"));
  for (std::size_t at; (at = notable.find(text)) < text.size(); text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at));
    if (text[at] == '\r') {
      out.append("]]>&#xD;<![CDATA[");
    } else {
      if (out.view().ends_with("]]")) out.append(cdata_joint);
      out.append(">");
    }
  }
  out.append(text);
}

void append_with_line_feeds(std::string_view text, io::Buffer& out) {
  for (std::size_t at; (at = text.find('\r')) != npos; text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at));
    if (text.substr(at, 2) != "\r\n") out.append("\n");
  }
  out.append(text);
}

}  // namespace

void XmlValueFilter::filter_content(std::string_view written, std::string_view field) {
  start(written, field);
  for (std::string_view rest = written; !rest.empty();) {
    if (rest.starts_with('<')) {
      rest.remove_prefix(filter_cdata(rest));
      continue;
    }
    const std::string_view text = rest.substr(0, rest.find('<'));
    rest.remove_prefix(text.size());
    // White space around the sections is layout.
    const bool is_outermost = text.data() == written.data() || rest.empty();
    if (is_outermost && text.find_first_not_of(xml_spaces) == npos) continue;
    filter_escaped(text, escape_text, false);
  }
  editor_.end_value();
}

void XmlValueFilter::filter_attribute(std::string_view written, char quote,
                                      std::string_view field) {
  start(written, field);
  filter_escaped(written, quote == '"' ? escape_attribute<'"'> : escape_attribute<'\''>, true);
  editor_.end_value();
}

void XmlValueFilter::start(std::string_view written, std::string_view field) {
  if (!is_utf8_ && !is_utf8(written))
    throw BadRecord({"the text is not UTF-8", Problem::Kind::not_utf8});
  field_ = field;
}

void XmlValueFilter::filter_escaped(std::string_view rest, Escape escape, bool is_attribute) {
  while (!rest.empty()) {
    const char* const start = rest.data();
    unescaped_.clear();
    const std::string_view text = unescape(rest, is_attribute, unescaped_);
    filter_part({{start, rest.data()}, text, escape});
    if (rest.empty()) return;
    const std::string_view undefined = rest.substr(0, read_reference(rest).size);
    editor_.copy_part(undefined);
    rest.remove_prefix(undefined.size());
  }
}

/// Filters the sections that `written` starts with as one text, and returns their size.
std::size_t XmlValueFilter::filter_cdata(std::string_view written) {
  unescaped_.clear();
  std::size_t end = 0;
  for (std::size_t start = cdata_start.size();; start = end + cdata_joint.size()) {
    end = written.find(cdata_end, start);
    append_with_line_feeds(written.substr(start, end - start), unescaped_);
    if (!written.substr(end).starts_with(cdata_joint)) break;
  }
  filter_part({written.substr(0, end).substr(cdata_start.size()), unescaped_.view(), escape_cdata});
  return end + cdata_end.size();
}

void XmlValueFilter::filter_part(const Value& part) {
  const auto result = editor_.filter_part(part, [&] { return field_; });
  if (!result) return;
  if (!editor_.traits().preserves_utf8 && !is_utf8(*result)) {
    refuse_result(part.text, "not be UTF-8, which the document is");
  }
  if (has_forbidden_character(*result) && !has_forbidden_character(part.text)) {
    refuse_result(part.text, "gain a character that XML forbids");
  }
}

}  // namespace escpipe::records
