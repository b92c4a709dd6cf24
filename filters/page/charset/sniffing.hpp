// What the first bytes of a document show, mostly by https://mimesniff.spec.whatwg.org/.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "filters/charset/charset.hpp"

namespace escpipe::page {

/// The standard's resource header. Nothing here looks further.
inline constexpr std::size_t sniffed_size = 1445;

struct ByteOrderMark {
  std::string_view bytes;
  /// Empty for UTF-32, which the Encoding Standard lacks.
  std::string_view label;

  const charset::Charset* charset() const { return charset::find_charset(label); }
};

inline constexpr ByteOrderMark utf8_mark{"\xEF\xBB\xBF", "utf-8"};
/// UTF-32LE's starts as UTF-16LE's does, and comes before it.
inline constexpr std::array<ByteOrderMark, 5> byte_order_marks{{utf8_mark,
                                                                {{"\xFF\xFE\0\0", 4}, ""},
                                                                {{"\0\0\xFE\xFF", 4}, ""},
                                                                {"\xFF\xFE", "utf-16le"},
                                                                {"\xFE\xFF", "utf-16be"}}};

/// The one that `bytes` start with, or null.
const ByteOrderMark* mark_of(std::string_view bytes);

/// What follows UTF-8's mark, even behind white space, where scripts that include files leave it.
/// Without a mark, all of `bytes`.
std::string_view without_utf8_mark(std::string_view bytes);

/// Whether it is PDF or PostScript, or over one in a hundred of its bytes are binary data bytes.
/// What a mark or `labelled` says is UTF-16 or UTF-32 is text.
bool is_binary(std::string_view start, const charset::Charset* labelled = nullptr);

/// By the standard's patterns for a resource of unknown type, which here may follow UTF-8's mark.
bool looks_like_html(std::string_view start);

}  // namespace escpipe::page
