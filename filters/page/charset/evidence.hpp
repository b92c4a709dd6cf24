// What a document's bytes show of its charset. `choose_charset` weighs it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "engine/simd/byte_finder.hpp"
#include "engine/simd/utf8_validator.hpp"
#include "filters/page/charset/converter.hpp"
#include "filters/page/charset/sniffing.hpp"
#include "filters/page/rewrite/charset_rule.hpp"
#include "filters/page/rewrite/rewriter.hpp"

namespace escpipe::page {

constexpr bool is_markup(ServedAs served_as) {
  return served_as != ServedAs::plain_text && served_as != ServedAs::css;
}

enum class CharsetSource {
  byte_order_mark,
  transport,
  valid_utf8,
  meta,
  xml_declaration,
  charset_rule,
  fallback,
  guess,
};

struct CharsetChoice {
  const charset::Charset* charset;
  CharsetSource source;
};

/// A character that is cut off by the end of the bytes counts as nothing.
class Evidence {
 public:
  /// Whether at most one in ten of the non-ASCII characters is invalid. In UTF-8, ISO-2022-JP's
  /// escape sequences count as invalid.
  bool fits(std::string_view bytes, const charset::Charset& charset);

  /// Whether there are this many non-ASCII characters, valid or not.
  bool has_characters(std::string_view bytes, const charset::Charset& charset, std::uint64_t count);

  /// Whether there are so many, and none that is invalid.
  bool is_valid(std::string_view bytes, const charset::Charset& charset, std::uint64_t count);

  /// Whether there are as many valid non-ASCII characters as invalid ones, or under four of those.
  bool may_be_damaged_utf8(std::string_view bytes);

  /// Starts on a new document. `whole` is all of it, and its markup is read only as far as `label`
  /// needs. A stream is given to `look_for_label` instead.
  void start(ServedAs served_as, std::string_view whole = {});
  void look_for_label(std::string_view bytes) { read_labels(bytes, 0); }
  /// Valid, to its last byte.
  bool whole_is_utf8() const { return whole_is_utf8_; }

  /// The known charsets that are declared so far, by rank from 0.
  std::optional<CharsetChoice> label(std::size_t rank = 0);
  /// Whether nothing further on can change that.
  bool label_is_final(std::size_t rank = 0) const;
  /// Where `label` finds none: whether that is because the one declared is unknown.
  bool has_unknown_label() const {
    return reader_.declared().has_unknown_label || !rule_.label().empty();
  }

 private:
  /// Stops soon after `most`, since errors are slow to read.
  std::uint64_t count_invalid(std::string_view bytes, const charset::Charset& charset,
                              std::uint64_t most);
  void read_labels(std::string_view& bytes, std::size_t rank);

  ServedAs served_as_ = ServedAs::unknown;
  std::string_view unread_;
  bool whole_is_utf8_ = false;
  simd::Utf8Validator validator_;
  Converter converter_;
  simd::ByteFinder lead_bytes_{ByteSet::range(0xC0, 0xFF)};
  /// Its output is dropped. So a declaration is exactly what would be relabelled.
  PageRewriter reader_;
  CharsetRule rule_;
};

}  // namespace escpipe::page
