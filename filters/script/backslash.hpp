// What the languages whose escapes begin with a backslash have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <escpipe/catalogue.hpp>
#include <escpipe/codec.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/hex.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/options/option_reader.hpp"

namespace escpipe::script {

/// Reads an escape from bytes that may stop short of it. A reader can go on as if the text ended
/// there, and ask afterwards whether its result rests on that.
class Cursor {
 public:
  Cursor(std::string_view bytes, bool last) : bytes_(bytes), last_(last) {}

  /// Whether more input could have changed an answer.
  bool starved() const { return starved_; }
  std::string_view taken() const { return bytes_.substr(0, position_); }
  std::size_t position() const { return position_; }
  void go_back_to(std::size_t position) { position_ = position; }

  bool at_end() {
    if (position_ < bytes_.size()) return false;
    starved_ = !last_;
    return true;
  }

  /// Takes the next byte if `accepts` it.
  template <class Predicate>
  std::optional<std::uint8_t> take_if(Predicate accepts) {
    if (at_end() || !accepts(static_cast<std::uint8_t>(bytes_[position_]))) return std::nullopt;
    return bytes_[position_++];
  }

  /// Takes all of `text`, or nothing.
  bool take(std::string_view text) {
    const std::size_t start = position_;
    for (const std::uint8_t wanted : text) {
      if (take_if([wanted](std::uint8_t byte) { return byte == wanted; })) continue;
      position_ = start;
      return false;
    }
    return true;
  }

  /// Takes LF, CR or CRLF.
  bool take_line_end() { return take("\n") || take("\r\n") || take("\r"); }

  /// Takes up to `most` hex digits. Their value, or one past U+10FFFF if it is larger; none if they
  /// are fewer than `least`.
  std::optional<char32_t> take_hex(std::size_t least, std::size_t most) {
    char32_t value = 0;
    std::size_t count = 0;
    for (; count < most && !at_end(); ++count, ++position_) {
      const unsigned digit = hex_value(bytes_[position_]);
      if (digit > 0xF) break;
      value = std::min<char32_t>(value * 16 + digit, charset::max_code_point + 1);
    }
    return count < least ? std::nullopt : std::optional(value);
  }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
  bool last_;
  bool starved_ = false;
};

/// Writes decoded characters, but for those that must stay encoded.
class CharacterWriter {
 public:
  /// Reads the option `keep`.
  CharacterWriter(const OptionReader& options, const Constraints& constraints)
      : keep_((constraints.keep - ascii::non_ascii) | options.characters("keep")),
        keep_noncharacters_(constraints.keep_noncharacters) {}

  /// For an escape that stands for `code_point`, or for nothing.
  void write(std::optional<char32_t> code_point, std::string_view escape, Emitter& out) const {
    if (code_point && keeps(*code_point)) return out.put(escape);
    if (code_point) out.put(charset::to_utf8(*code_point).view());
    out.count_escape();
  }

 private:
  bool keeps(char32_t c) const {
    return c < 0x80 ? keep_.contains(c) : keep_noncharacters_ && (c == 0xFFFE || c == 0xFFFF);
  }

  ByteSet keep_;
  bool keep_noncharacters_;
};

/// A line feed is a trigger since an escape can swallow it, and later stages then never see it.
inline constexpr Traits backslash_traits{
    .triggers = ByteSet("\\\n"), .resets_at_line_feed = true, .preserves_utf8 = true};

}  // namespace escpipe::script
