// The text of XML: unescaped, filtered, and escaped again so that a parser reads the result.
#pragma once

#include <string_view>

#include "engine/io/buffer.hpp"
#include "engine/records/editor.hpp"

namespace escpipe::records {

inline constexpr std::string_view xml_spaces = " \t\r\n";
inline constexpr std::string_view cdata_start = "<![CDATA[";
inline constexpr std::string_view cdata_end = "]]>";

/// The bytes of names: https://www.w3.org/TR/xml/#NT-Name, with anything beyond ASCII allowed.
inline constexpr ByteSet xml_name_starts = ByteSet::range('A', 'Z') | ByteSet::range('a', 'z') |
                                           ByteSet("_:") | ByteSet::range(0x80, 0xFF);
inline constexpr ByteSet xml_name_bytes = xml_name_starts | ByteSet("0123456789-.");

/// Each function takes a value as it is written and what a listing calls it, and throws
/// `BadRecord`.
class XmlValueFilter {
 public:
  /// `is_utf8` says that the values need no check.
  XmlValueFilter(Editor& editor, bool is_utf8) : editor_(editor), is_utf8_(is_utf8) {}

  /// Text and whole CDATA sections, with no other markup between them.
  void filter_content(std::string_view written, std::string_view field);
  /// What stands between two of `quote`.
  void filter_attribute(std::string_view written, char quote, std::string_view field);

 private:
  void start(std::string_view written, std::string_view field);
  void filter_escaped(std::string_view written, Escape escape, bool is_attribute);
  std::size_t filter_cdata(std::string_view written);
  void filter_part(const Value& part);

  Editor& editor_;
  bool is_utf8_;
  std::string_view field_;
  io::Buffer unescaped_;
};

}  // namespace escpipe::records
