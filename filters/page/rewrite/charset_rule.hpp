// https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding
#pragma once

#include <cstddef>
#include <string_view>

#include "filters/charset/charset.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::page {

/// Reads the `@charset "LABEL";` that starts a style sheet. As in browsers, no other spelling
/// counts.
class CharsetRule {
 public:
  static constexpr std::size_t max_size = 64;

  /// Takes bytes off `text` until it is decided whether there is a rule.
  void read(std::string_view& text);
  bool is_decided() const { return is_decided_; }

  /// All that was taken.
  std::string_view bytes() const { return bytes_.view(); }
  /// A part of those. Empty without a rule.
  std::string_view label() const { return bytes().substr(label_start_, label_size_); }

 private:
  bool may_go_on();

  FixedString<max_size> bytes_;
  std::size_t label_start_ = 0;
  std::size_t label_size_ = 0;
  bool is_decided_ = false;
};

}  // namespace escpipe::page
