// What a page's bytes show of its charset. `PageFilter` weighs this for a stream, and
// `WholePageReader` for a page that is all at hand.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "engine/simd/byte_finder.hpp"
#include "filters/page/charset/converter.hpp"
#include "filters/page/rewrite/rewriter.hpp"

namespace escpipe::page {

struct ByteOrderMark {
  std::string_view bytes;
  std::string_view label;
};

inline constexpr ByteOrderMark utf8_mark{"\xEF\xBB\xBF", "utf-8"};
inline constexpr std::array<ByteOrderMark, 3> byte_order_marks{
    {utf8_mark, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"}}};

/// So many non-ASCII characters that fit UTF-8 outweigh whatever a page declares.
inline constexpr std::size_t convincing_characters = 8;

class Evidence {
 public:
  /// Whether at most one in ten of the non-ASCII characters is invalid. One that is cut off by the
  /// end does not count. In UTF-8, ISO-2022-JP's escape sequences count as invalid.
  bool fits(std::string_view bytes, const charset::Charset& charset);

  /// Whether there are this many non-ASCII characters, valid or not.
  bool has_characters(std::string_view bytes, const charset::Charset& charset, std::uint64_t count);

  /// Starts on the declarations of a new page.
  void start(ServedAs served_as);

  /// Reads on for declarations, until there is one that no later one can outrank.
  void look_for_label(std::string_view& bytes);
  void look_for_all_labels(std::string_view bytes);

  bool label_is_final() const {
    return served_as_ == ServedAs::plain_text || !declared().metas().empty() ||
           (served_as_ == ServedAs::xml && declared().xml);
  }

  /// The declaration that ranks first so far, or null.
  const charset::Charset* label() const;
  const Declared& declared() const { return reader_.declared(); }

 private:
  ServedAs served_as_ = ServedAs::unknown;
  Converter converter_;
  simd::ByteFinder lead_bytes_{ByteSet::range(0xC0, 0xFF)};
  /// Its output is dropped. So a declaration is exactly what would be relabelled.
  PageRewriter reader_;
};

}  // namespace escpipe::page
